"""What a mistyped word may have been meant to be."""

from functools import cache

from spellchecker import SpellChecker

from homebody.agents.language.requests.lexicon import vocabulary
from homebody.agents.language.text import slips

_LONGEST_WORD = 24
_RARE = 1000
"""The dictionary has abbreviations and oddities, such as "pt" and "appel". Words this rare may be typos."""
_USUAL_SLIPS = {
    "form": "from",
    "fro": "from",
    "tow": "two",
    "than": "then",
    "draw": "drawer",
    "bred": "bread",
    "knifes": "knives",
    "shelve": "shelf",
    "shelfs": "shelves",
    "pleas": "please",
    "da": "the",
    "self": "shelf",
    "w": "with",
}


@cache
def _english() -> SpellChecker:
    return SpellChecker()


def neighbours(word: str) -> list[str]:
    """Known words one slip away. A slip seldom adds or changes a first letter: an xbox is no box."""
    if len(word) > _LONGEST_WORD or not word.isalpha():
        return []
    return sorted(
        other
        for other in slips(word) & vocabulary()
        if other[0] == word[0] or other[1:] == word or sorted(other) == sorted(word)
    )


def respellings(word: str) -> list[str]:
    """Empty for another English word: a cat is not a mistyped cart."""
    if word in _USUAL_SLIPS:
        return [_USUAL_SLIPS[word]]
    if len(word) > _LONGEST_WORD or not word.isalpha():
        return []
    if (frequency := _english()[word]) > _RARE:
        return []
    if frequency and len(word) > 3:
        return [other for other in neighbours(word) if set(other) == set(word)]
    known = vocabulary()
    halves = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)]
    run_together = [f"{head} {tail}" for head, tail in halves if head in known and tail in known]
    return [*neighbours(word), *run_together] or _two_slips(word)


def _two_slips(word: str) -> list[str]:
    """Only in a long word, which two slips leave recognisable."""
    if len(word) < 7:
        return []
    near = slips(word)
    alike = (each for each in vocabulary() if each[:2] == word[:2] and len(each) >= 7)
    return sorted(each for each in alike if near & slips(each))
