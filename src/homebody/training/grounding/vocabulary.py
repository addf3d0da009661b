"""A small WordPiece vocabulary with pretrained vectors, cut from a BERT model's."""

import re
from collections.abc import Iterable

import torch

from homebody.grounding.wordpiece import SPECIALS, WordPieces, pieces_of, words_and_commas
from homebody.training.encoders import input_embeddings


def pretrained_pieces(
    encoder: str, sentences: Iterable[str], size: int, width: int
) -> tuple[WordPieces, torch.Tensor]:
    """The vocabulary, and its vectors along their first `width` principal axes.

    It has the pieces that the sentences use and all single letters. The commonest others fill it to `size`.
    """
    index, table = input_embeddings(encoder)
    words = {word for sentence in set(sentences) for word in words_and_commas(sentence)}
    kept = {piece for word in words for piece in pieces_of(word, index)}
    kept |= {piece for piece in index if re.fullmatch(r"(##)?[a-z0-9]|,", piece)}
    others = [piece for piece in index if piece not in kept and re.fullmatch(r"(##)?[a-z]+", piece)]
    pieces = sorted([*kept, *others[: max(size - len(kept) - len(SPECIALS), 0)]], key=index.__getitem__)
    vectors = table[[index[piece] for piece in pieces]]
    vectors = vectors - vectors.mean(dim=0)
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -width:]
    vectors = torch.nn.functional.normalize(vectors) * vectors.shape[1] ** 0.5
    specials = torch.eye(len(SPECIALS), vectors.shape[1]) * vectors.shape[1] ** 0.5
    return WordPieces([*SPECIALS, *pieces]), torch.cat([specials, vectors]).half()
