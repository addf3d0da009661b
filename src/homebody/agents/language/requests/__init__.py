"""Reading a request as a person types it. Every word must have its place, or the request is refused.

The learned parser always answers, which suits a benchmark. A robot that is told to mow the lawn must not.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from homebody.agents.language.requests.chores import paired, wanting_another
from homebody.agents.language.requests.clauses import ClauseReader, NotUnderstoodError
from homebody.agents.language.requests.describing import describe_things
from homebody.agents.language.requests.idioms import plain_words
from homebody.agents.language.requests.lexicon import Part, Word, lexicon, vocabulary
from homebody.agents.language.requests.meaning import Interpreter
from homebody.agents.language.requests.spelling import respellings
from homebody.agents.language.text import phrases
from homebody.core.descriptions import Description
from homebody.core.rooms import RoomKind
from homebody.core.tasks import Task
from homebody.core.text import fold

__all__ = ["EXAMPLES", "MAX_CHARACTERS", "MAX_CHORES", "NotUnderstoodError", "Request", "understand"]

MAX_CHARACTERS, MAX_CHORES = 1000, 10
EXAMPLES = (
    "put a heated tomato slice on the table",
    "rinse a mug, then put two forks in the sink",
    "look at a book under the lamp",
)
_MOST_SPELLINGS = 500
_ROOMS = {kind.replace("_", " "): kind for kind in RoomKind} | {"lounge": RoomKind.LIVING_ROOM}
_FORBIDDING = frozenset({"dont", "never", "not"})
"""If a typo may be one of these, no other way to mend it counts."""


class Request(NamedTuple):
    chores: tuple[tuple[Task, ...], ...]
    """In order. Each is the tasks that would satisfy it, the likeliest first: tables are of many kinds."""
    notes: tuple[str, ...]
    """What was respelt, ignored or taken for granted, for the person to read."""
    another: tuple[bool, ...]
    """For each chore, whether it wants another thing of a kind that an earlier chore has seen to."""
    room: RoomKind | None
    """Where it names exactly one kind."""
    descriptions: tuple[Description, ...] = ()
    """For each chore, what singles out its thing among others of the class. It may be empty."""
    definite: tuple[bool, ...] = ()
    """For each chore, whether it is about "the" thing, and not "a" thing."""


def understand(sentence: str) -> Request:
    """Raises `NotUnderstoodError`, with the cause and examples, unless there is exactly one reading."""
    try:
        if len(sentence) > MAX_CHARACTERS:
            raise NotUnderstoodError(f"A request has at most {MAX_CHARACTERS:,} characters: split it up")
        return _only_reading(plain_words(sentence), is_question="?" in fold(sentence))
    except NotUnderstoodError as cause:
        examples = ", or ".join(f'"{example}"' for example in EXAMPLES)
        raise NotUnderstoodError(f"{cause}. Homebody can, for example, {examples}.") from None


def _only_reading(typed: list[str], is_question: bool) -> Request:
    """Try every way to mend the typos. Those that make sense must agree."""
    mends = {word: respellings(word) or [word] for word in typed if word not in vocabulary()}
    if math.prod(map(len, mends.values())) > _MOST_SPELLINGS:
        raise NotUnderstoodError("That has too many misspelt words: check its spelling")
    readings: dict[object, tuple[dict[str, str], Request]] = {}
    refusals = []
    for choice in product(*mends.values()):
        spelling = {word: mended for word, mended in zip(mends, choice, strict=True) if word != mended}
        try:
            request = _read(" ".join(spelling.get(word, word) for word in typed).split(), is_question)
            readings.setdefault((request.chores, request.descriptions), (spelling, request))
        except NotUnderstoodError as refusal:
            if _FORBIDDING.intersection(spelling.values()):
                raise
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    (spelling, request), *others = readings.values()
    for other, _ in others:
        word = next(word for word in spelling if spelling[word] != other[word])
        raise NotUnderstoodError(
            f'"{word}" could be "{spelling[word]}" or "{other[word]}": check its spelling'
        )
    respelt = (f'Read "{word}" as "{mended}".' for word, mended in spelling.items())
    return request._replace(notes=(*respelt, *request.notes))


def _read(typed: Sequence[str], is_question: bool) -> Request:
    words, asides = _known_words(typed)
    reader = ClauseReader(words)
    is_order = not is_question and any(Part.PLEASE in word.parts for word in words)
    meaning = Interpreter(reader.clauses, is_order)
    ignored = [*reader.ignored, *meaning.ignored]
    doubts = describe_things(meaning.chores, ignored)
    joined = paired(meaning.chores)
    chores = tuple(chore.tasks() for chore in joined)
    if not chores:
        raise NotUnderstoodError("That names no chore")
    if len(chores) > MAX_CHORES:
        raise NotUnderstoodError(f"A request has at most {MAX_CHORES} chores: split it up")
    rooms = {word.text: _ROOMS[word.text] for word in words if word.text in _ROOMS}
    room = next(iter(rooms.values())) if len(set(rooms.values())) == 1 else None
    unused = [text for text in (*ignored, *asides) if not (room and text.endswith((*rooms,)))]
    listed = ", ".join(f'"{text}"' for text in dict.fromkeys([*unused, *(() if room else rooms)]))
    notes = (*([f"Ignored {listed}."] if listed else []), *doubts, *meaning.notes)
    descriptions = tuple(chore.description for chore in joined)
    definite = tuple(chore.mention.definite for chore in joined)
    return Request(chores, notes, wanting_another(joined), room, descriptions, definite)


def _known_words(typed: Sequence[str]) -> tuple[list[Word], list[str]]:
    """The words of the request, and apart from them its asides, such as "because I am hungry"."""
    found = list(phrases(typed, lexicon()))
    for text, word in found:
        if word and Part.NEGATION in word.parts:
            raise NotUnderstoodError(
                f'Homebody does nothing on a request with "{text}" in it: say only what to do'
            )
    words: list[Word] = []
    asides: list[list[str]] = []
    in_aside = False
    for text, word in found:
        parts = word.parts if word else frozenset()
        if Part.BECAUSE in parts:
            asides.append([])
        in_aside = Part.BECAUSE in parts or (in_aside and not parts & {Part.AND, Part.THEN})
        if Part.CONDITION in parts:
            raise NotUnderstoodError(f'Homebody cannot wait or choose: leave out the part with "{text}"')
        if in_aside and Part.PUT in parts and not text.endswith(("need", "want")):
            raise NotUnderstoodError(
                f'Cannot tell whether "{text}" is asked for: begin a new sentence with it'
            )
        if in_aside:
            asides[-1].append(text)
        elif Part.MANY in parts or (word is None and text.isdecimal()):
            raise NotUnderstoodError(f'Homebody moves one or two of a thing, not "{text:.30}"')
        else:
            words.append(word or Word(text, frozenset({Part.UNKNOWN})))
    return words, [" ".join(aside) for aside in asides]
