"""Sentences as WordPiece tokens."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from homebody.core.arrays import Ints
from homebody.core.text import fold

PAD, START, UNKNOWN = SPECIALS = ("[PAD]", "[CLS]", "[UNK]")
"""The first pieces of every vocabulary."""
MAX_TOKENS = 64
"""Read of a sentence, the start token included."""
_LONGEST_PIECE = 24


def pieces_of(word: str, index: Mapping[str, int]) -> Iterator[str]:
    """The longest known piece, from the left, for as long as there is one."""
    prefix = ""
    while end := next(
        (end for end in range(min(len(word), _LONGEST_PIECE), 0, -1) if prefix + word[:end] in index), 0
    ):
        yield prefix + word[:end]
        prefix, word = "##", word[end:]


def words_and_commas(sentence: str) -> list[str]:
    """Other punctuation is left out, so that a full stop or its absence changes nothing."""
    return re.findall(
        r"[^\W_]+|,", sentence.lower().replace("'", "") if sentence.isascii() else fold(sentence)
    )


class WordPieces:
    def __init__(self, pieces: Sequence[str]) -> None:
        """`pieces` begins with SPECIALS."""
        self.pieces = tuple(pieces)
        self.index = {piece: number for number, piece in enumerate(pieces)}

    def __len__(self) -> int:
        return len(self.pieces)

    def split(self, sentence: str) -> list[str]:
        found = [START]
        for word in words_and_commas(sentence)[:MAX_TOKENS]:
            found += list(pieces_of(word[: 4 * _LONGEST_PIECE], self.index)) or [UNKNOWN]
        return found[:MAX_TOKENS]

    def encode(self, sentence: str) -> Ints:
        return np.array([self.index[piece] for piece in self.split(sentence)], np.int32)
