"""Which one is meant: the words around a thing's name that tell it from others of its class."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from homebody.agents.language.names import plural_of
from homebody.agents.language.requests.chores import MOVES, Chore
from homebody.agents.language.requests.clauses import Clause, Mention, Phrase
from homebody.agents.language.requests.lexicon import Part
from homebody.core.descriptions import COLOURS, COMPARING, LANDMARKS, SURFACES, Cue, Description

ADJECTIVES = {
    **{colour: (Cue.COLOUR, colour) for colour in COLOURS},
    "gray": (Cue.COLOUR, "grey"),
    "violet": (Cue.COLOUR, "purple"),
    **dict.fromkeys(("small", "smaller", "smallest", "little", "tiny"), (Cue.SIZE, "small")),
    **dict.fromkeys(("large", "larger", "largest", "big", "bigger", "biggest", "huge"), (Cue.SIZE, "large")),
    **{side: (Cue.SIDE, side) for side in ("left", "middle", "right")},
}
_NEXT_TO = "by", "near", "next to", "beside", "besides", "close to", "alongside"
_SCENERY = {"tv": "Television", "television": "Television", "plant": "HousePlant", "houseplant": "HousePlant"}
_KNOWN = "by colour, size, left, middle or right, a neighbour, or the furniture that they are on"


class _Clue(NamedTuple):
    text: str
    cue: Cue | None = None
    """None for words that tell nothing apart."""
    value: Any = None


def describe_things(chores: Sequence[Chore], ignored: list[str]) -> list[str]:
    """Give each chore its description, and take those words out of `ignored`. Returns notes on the rest."""
    notes = []
    for index, chore in enumerate(chores):
        if chore.again:
            continue
        clues = list(_clues(chore.mention, lambda phrase: phrase.text in ignored))
        usable, why = _usable(chore, chores[:index], [clue for clue in clues if clue.cue])
        chore.description = Description(**{str(clue.cue): clue.value for clue in usable})
        for clue in usable:
            if clue.text in ignored:
                ignored.remove(clue.text)
        if why or len(usable) < len(clues):
            notes.append(why or f"Homebody tells things apart only {_KNOWN}.")
    return list(dict.fromkeys(notes))


def are_distinct(first: Mention, second: Mention) -> bool:
    """The red mug is not the blue mug."""
    one, other = (
        {clue.cue: clue.value for clue in _clues(each, lambda phrase: phrase.preposition is not Part.AT)}
        for each in (first, second)
    )
    # A thing that has been moved is "from" somewhere else than at first.
    return any(one[cue] != other[cue] for cue in (one.keys() & other.keys()) - {None, Cue.ON})


def is_landmark(phrase: Phrase, clause: Clause, later: Sequence[Clause]) -> bool:
    """Whether a lamp says which thing to take. If the thing has no other fate, it is held up to the lamp."""
    if phrase.word.startswith("thats "):
        return phrase.preposition is Part.NEAR
    if phrase.word not in _NEXT_TO or clause.verb is Part.EXAMINE or clause.word.startswith("hold"):
        return False
    mentions = [each for other in later for each in (*other.objects, *(p.mention for p in other.phrases))]
    moved = any(each.verb in MOVES for each in later) and all(each.verb is not Part.EXAMINE for each in later)
    return moved or any(mention and mention.is_lamp for mention in mentions)


def _usable(chore: Chore, earlier: Sequence[Chore], clues: list[_Clue]) -> tuple[list[_Clue], str]:
    """The clues that can be heeded, and why others cannot."""
    plural = plural_of(chore.name)
    if not clues:
        return [], ""
    if chore.mention.classes != chore.things:
        return [], "Homebody tells apart only the things that it fetches, not the vessels for them."
    if chore.count != 1:
        return [], f"A description singles out one thing, so any two {plural} will do."
    before = [each for each in earlier if set(each.things) & {*chore.things} and not each.again]
    if not all(each.description for each in before):
        return [], f"An earlier chore may take any of the {plural}: describe that one too."
    if Part.SLICE in chore.mention.states and any(clue.cue is not Cue.COLOUR for clue in clues):
        return [clue for clue in clues if clue.cue is Cue.COLOUR][:1], "Slices are told apart only by colour."
    plain = [clue for clue in clues if clue.cue not in COMPARING]
    if plain != clues and before:
        kept, _ = _usable(chore, earlier, plain)
        return kept, f"Sizes and sides change as {plural} are moved, so they count only for the first."
    if plain != clues and "second" in chore.mention.text.split():
        return [], f"Homebody does not count along a row or by size, so any {chore.name} will do."
    for clue in clues:
        if other := next((each for each in clues if each.cue is clue.cue and each.value != clue.value), None):
            kept = [each for each in clues if sum(rest.cue is each.cue for rest in clues) == 1]
            return kept, f'Homebody heeds one of "{clue.text}" and "{other.text}": name only one.'
    return clues, ""


def _clues(mention: Mention, is_spare: Callable[[Phrase], bool]) -> Iterator[_Clue]:
    """Up to the first phrase that is not spare, which says where the thing goes."""
    for word in mention.looks:
        yield _Clue(word, *ADJECTIVES.get(word, ()))
    for phrase in mention.following:
        other = phrase.mention
        if not is_spare(phrase) or phrase.preposition in (Part.TO, Part.WITH, Part.OF):
            return
        if other is None:
            if phrase.preposition is Part.SIDE:
                yield _Clue(phrase.text, Cue.SIDE, phrase.word.split()[-1])
        elif phrase.word == "namely":
            yield from (_Clue(phrase.text, *ADJECTIVES.get(word, ())) for word in other.text.split()[1:-1])
        elif phrase.preposition is not Part.NEAR:
            on = tuple(cls for cls in other.classes if cls in SURFACES)
            if not other.is_room:
                yield _Clue(phrase.text, Cue.ON, on) if on else _Clue(phrase.text)
        elif mention.definite or phrase.word.startswith("thats "):  # "A mug by the sink" says where it goes.
            named = other.classes or (_SCENERY.get(other.text.split()[-1], ""),)
            beside = tuple(cls for cls in named if cls in LANDMARKS and cls not in mention.classes)
            heeded = beside and phrase.word.removeprefix("thats ") in _NEXT_TO
            yield _Clue(phrase.text, Cue.BESIDE, beside) if heeded else _Clue(phrase.text)
