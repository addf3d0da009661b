"""Splitting text into words, and finding phrases and near misses among them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import TypeVar

from homebody.core.text import fold

Meaning = TypeVar("Meaning")

_LONGEST_PHRASE = 5


def words_of(text: str) -> list[str]:
    """Words, numbers and commas."""
    return re.findall(r"[^\W_]+|,", text.lower().replace("'", "") if text.isascii() else fold(text))


def phrases(
    words: Sequence[str], known: Mapping[tuple[str, ...], Meaning]
) -> Iterator[tuple[str, Meaning | None]]:
    """Join the words into the longest known phrases, from the left. Other words come alone, with None."""
    start = 0
    while start < len(words):
        end = min(start + _LONGEST_PHRASE, len(words))
        while end > start + 1 and tuple(words[start:end]) not in known:
            end -= 1
        yield " ".join(words[start:end]), known.get(tuple(words[start:end]))
        start = end


def slips(word: str) -> set[str]:
    """What one slip of the fingers makes of a word: a letter dropped, added, changed or swapped."""
    found = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return found - {word}
