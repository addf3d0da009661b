"""Word vectors from a pretrained text encoder, which know what a rare word resembles."""

import re
from collections.abc import Mapping, Sequence

import torch
from torch.nn.functional import normalize

from homebody.grounding.wordpiece import pieces_of
from homebody.training.encoders import input_embeddings

LENGTH = 3.0
"""Of each vector, which sets how fast its projection learns."""


def word_vectors(encoder: str, words: Sequence[str]) -> torch.Tensor:
    """The mean input embedding of each word's pieces. `encoder` is a folder, or a name on Hugging Face."""
    index, table = input_embeddings(encoder)
    vectors = torch.stack([table[_rows(word, index)].mean(dim=0).nan_to_num() for word in words])
    return LENGTH * normalize(vectors - vectors.mean(dim=0))


def _rows(text: str, index: Mapping[str, int]) -> list[int]:
    return [index[piece] for word in re.findall(r"\w+|\S", text) for piece in pieces_of(word, index)]
