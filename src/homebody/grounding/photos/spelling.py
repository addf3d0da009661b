"""A description as words, with slips in the words that matter put right."""

import difflib
import re
from collections.abc import Callable
from functools import cache

from homebody.core.errors import HomebodyError
from homebody.core.text import fold
from homebody.grounding.photos import lexicon

MAX_WORDS = 60
_LIKENESS = 0.8
_SLIPS = {
    "rite": "right",
    "ight": "right",
    "lef": "left",
    "form": "from",
    "frm": "from",
    "teh": "the",
    "w": "with",
    "isnt": "not",
}


def words_of(sentence: str, is_common: Callable[[str], bool]) -> list[str]:
    """A common word is never corrected, so that "light" does not become "right"."""
    typed = re.findall(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+", fold(sentence[:10_000]))
    if not typed:
        raise HomebodyError('The sentence has no words: say which thing you mean, such as "the red mug".')
    if len(typed) > MAX_WORDS or len(sentence) > 10_000:
        raise HomebodyError(f"The sentence is too long: describe one thing in at most {MAX_WORDS} words.")
    return [word for each in typed for word in _corrected(each, is_common)]


def _corrected(word: str, is_common: Callable[[str], bool]) -> list[str]:
    places, known = _known()
    if word in _SLIPS:
        return [_SLIPS[word]]
    if not 3 <= len(word) <= 20 or word in known or word.removesuffix("s") in known or is_common(word):
        return [word]
    for cut in range(2, len(word) - 1):
        halves = [word[:cut], word[cut:]]
        if known.issuperset(halves) and places.intersection(halves):
            return halves
    alike = sorted(each for each in known if each[0] == word[0] and len(each) > 3)
    return difflib.get_close_matches(word, alike, 1, _LIKENESS) or [word]


@cache
def _known() -> tuple[frozenset[str], frozenset[str]]:
    """The words for places, and all words."""
    places = frozenset(
        phrase for phrases in lexicon.PLACES.values() for phrase in phrases if phrase.isalpha()
    )
    relations = [phrase for phrases in lexicon.RELATIONS.values() for phrase in phrases]
    others = [*relations, *lexicon.KINDS, *lexicon.COLOURS, *lexicon.TRAITS, *lexicon.PEOPLE]
    return places, places.union(" ".join([*others, *lexicon.GARMENTS, *lexicon.FILLERS]).split())
