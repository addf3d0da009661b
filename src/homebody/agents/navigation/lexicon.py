"""The words that a model knows, with their pretrained vectors and how alike they are."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from homebody.agents.language.text import slips, words_of
from homebody.core.arrays import Floats, Ints

PADDING, UNKNOWN = 0, 1
RESERVED = ("<padding>", "<unknown>")
BREAK = "."
MAX_WORDS = 160
"""Read of an instruction. R2R's longest has 154."""

_FILLERS = frozenset(
    "a an and the of on in it is are to with from at up down next through over its that has , .".split()  # noqa: SIM905
)
_MIRRORED = (("left", "right"), ("leftmost", "rightmost"), ("clockwise", "counterclockwise"))
_CORRECTED_LENGTHS = range(4, 20)
_UNRELATED = 0.35
"""The cosine below which two words have nothing to do with each other."""


def tokens_of(text: str) -> list[str]:
    """Words and commas, with a break after each sentence."""
    sentences = (words_of(sentence) for sentence in re.split(r"[.!?;\n]", text))
    return [word for words in sentences if words for word in (*words, BREAK)]


class Lexicon:
    def __init__(self, words: Sequence[str], vectors: Floats, rarity: Floats) -> None:
        """`rarity` runs from 0, for a word in every caption, to 1."""
        self.words, self.vectors, self.rarity = tuple(words), vectors, rarity
        self.index = {word: number for number, word in enumerate(words)}
        self._content = {word: number for word, number in self.index.items() if word not in _FILLERS}

    @cached_property
    def likeness(self) -> Floats:
        """Of each pair of words, from 0 to 1."""
        content = np.isin(np.arange(len(self.words)), list(self._content.values())[len(RESERVED) :])
        vectors = self.vectors * content[:, None]
        table: Floats = np.clip((vectors @ vectors.T - _UNRELATED) / (1 - _UNRELATED), 0, 1)
        return table

    @cached_property
    def mirror(self) -> Ints:
        """What each word becomes in a mirrored building."""
        swapped = np.arange(len(self.words), dtype=np.int32)
        for pair in _MIRRORED:
            if all(word in self.index for word in pair):
                numbers = [self.index[word] for word in pair]
                swapped[numbers] = numbers[::-1]
        return swapped

    def instruction(self, text: str) -> list[int]:
        return [self._number(word) for word in tokens_of(text)[:MAX_WORDS]] or [UNKNOWN]

    def caption(self, text: str) -> list[int]:
        """The known words that name something, once each."""
        return [self._content[word] for word in dict.fromkeys(words_of(text)) if word in self._content]

    def _number(self, word: str) -> int:
        if word in self.index or len(word) not in _CORRECTED_LENGTHS:
            return self.index.get(word, UNKNOWN)
        return min((self.index[near] for near in slips(word) if near in self.index), default=UNKNOWN)


def padded(sentences: Sequence[Sequence[int]], padding: int = PADDING) -> Ints:
    table = np.full((len(sentences), max(map(len, sentences))), padding, np.int32)
    for row, sentence in zip(table, sentences, strict=True):
        row[: len(sentence)] = sentence
    return table
