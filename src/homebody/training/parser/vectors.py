"""Word vectors from a pretrained text encoder, which know what a rare word resembles."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch.nn.functional import normalize

from homebody.core.errors import HomebodyError

LENGTH = 3.0
"""Of each vector, which sets how fast its projection learns."""


def word_vectors(encoder: str, words: Sequence[str]) -> torch.Tensor:
    """The mean input embedding of each word's pieces. `encoder` is a folder, or a name on Hugging Face."""

    def fetched(name: str) -> Path:
        return Path(encoder, name) if Path(encoder).is_dir() else Path(hf_hub_download(encoder, name))

    try:
        pieces = fetched("vocab.txt").read_text("utf-8").split("\n")
        with safe_open(fetched("model.safetensors"), "pt") as file:
            table = file.get_tensor("embeddings.word_embeddings.weight").float()
    except Exception as error:  # The hub, its HTTP client and safetensors share no narrower class.
        raise HomebodyError(
            f"Cannot read the encoder {encoder} ({type(error).__name__}): check the connection, or give "
            "--encoder a folder with a BERT model's vocab.txt and model.safetensors."
        ) from None
    index = {piece: row for row, piece in enumerate(pieces[: len(table)])}
    vectors = torch.stack([table[list(_pieces(word, index))].mean(dim=0).nan_to_num() for word in words])
    return LENGTH * normalize(vectors - vectors.mean(dim=0))


def _pieces(text: str, index: Mapping[str, int]) -> Iterator[int]:
    """WordPiece: the longest known piece, from the left."""
    for word in re.findall(r"\w+|\S", text):
        prefix = ""
        while end := next((end for end in range(len(word), 0, -1) if prefix + word[:end] in index), 0):
            yield index[prefix + word[:end]]
            prefix, word = "##", word[end:]
