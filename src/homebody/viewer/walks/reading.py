"""The rooms and things that a typed sentence names. This sets the scene: the agent reads the words itself."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from spellchecker import SpellChecker

from homebody.agents.language.text import phrases, slips, words_of
from homebody.core.descriptions import COLOURS
from homebody.core.errors import HomebodyError
from homebody.house.generator.names import plural
from homebody.house.homes.home import Home, Kind
from homebody.house.homes.names import PAINTED, ROOM_NAMES, SYNONYMS
from homebody.house.homes.phrases import Thing
from homebody.house.homes.wording import vocabulary

MAX_CHARACTERS = 600
EXAMPLE = "leave the bedroom and stop by the sofa"

_ALIASES = {
    "gray": "grey",
    "violet": "purple",
    "loo": "bathroom",
    "wc": "bathroom",
    "lavatory": "bathroom",
    "ensuite": "bathroom",
    "den": "living room",
    "livingroom": "living room",
    "diningroom": "dining room",
    "passage": "hallway",
    "telly": "television",
    "loveseat": "sofa",
    "trashcan": "trash can",
    "dustbin": "trash can",
    "rubbish": "trash",
}
_SPLIT = re.compile(r"\b(bed|bath|hall)[\s-]+(room|way)\b", re.IGNORECASE)
_VAGUE = {
    "table": ("dining table", "coffee table", "side table"),
    "lamp": ("floor lamp", "table lamp"),
    "chair": ("chair", "armchair"),
    "cabinet": ("cabinets",),
    "cupboard": ("cabinets",),
    "shelf": ("shelves",),
    "stool": ("stools",),
    "curtain": ("curtains",),
}
_PLAIN = """
    youre are i am im me my we our an is it this these those them both few bit little
    two three one 1st 2nd 3rd side sides
    corner back wall walls floor exit area place spot step steps house start starting begin beginning from off
    towards toward behind between before when once again also but or if so will should thanks thank
    come run proceed return enters entering leaving exiting passing going walking turning
    direction archway arch closed open nearest closest same slightly room rooms end of small
"""
_WAYS = frozenset(
    {"left", "right", "straight", "forward", "ahead", "around", "round", "door", "doorway", "room"}
)
_LEAVING = re.compile(
    r"\b(leav(e|ing)|exit(ing)?|out of|from"
    r"|(start\w*|begin\w*|standing|(you|we) are|youre|i am|im)( \w+)?) the$"
)
_SET_OFF = re.compile(r"\b(from|after \w+) the$")
_PASSING = re.compile(r"\b(past|pass(ing)?( by)?|through|across|cross|along|down|follow) the$")
_HOLDING = re.compile(
    r"^(with|containing|(that|which) (has|contains)|where (you can see|there is))( the| an?)?$"
)
_ARTICLES = "the", "a", "an", "my", "our", "your"


class Mention(NamedTuple):
    """A room, a thing, or a room and a thing in it."""

    before: str
    """The words since the last mention."""
    kind: Kind | None = None
    things: tuple[Thing, ...] = ()
    """Any of these will do: "the table" may be one of several."""
    words: str = ""
    beside: bool = False
    """Whether it is about the thing, as in "the sofa in the lounge", or about its room."""

    def rooms(self, home: Home) -> set[int]:
        rooms = {number for number, room in enumerate(home.rooms) if self.kind in (None, room.kind)}
        return rooms & {home.landmarks[each].room for each in self.landmarks(home)} if self.things else rooms

    def viewpoints(self, home: Home) -> list[int]:
        """The nearest to each thing that fits, or all those of the rooms."""
        if self.beside:
            return [int(home.gaps[:, landmark].argmin()) for landmark in self.landmarks(home)]
        return [viewpoint for room in sorted(self.rooms(home)) for viewpoint in home.viewpoints_in(room)]

    def landmarks(self, home: Home) -> list[int]:
        return [
            number
            for number, landmark in enumerate(home.landmarks)
            if self.kind in (None, home.rooms[landmark.room].kind)
            and any(thing.fits(landmark) for thing in self.things)
        ]


class Reading(NamedTuple):
    text: str
    """For the agent: as typed, unless a word was mended."""
    mentions: tuple[Mention, ...]
    start: Mention | None
    goal: Mention | None
    notes: tuple[str, ...]


def read(sentence: str) -> Reading:
    if len(sentence) > MAX_CHARACTERS:
        raise HomebodyError(f"An instruction has at most {MAX_CHARACTERS} characters: shorten it.")
    sentence = _SPLIT.sub(r"\1\2", sentence)
    typed = [words for part in re.split(r"[.;!?\n]", sentence) if (words := words_of(part))]
    mends = {word: mended for part in typed for word in part if (mended := _mended(word)) != word}
    parts = [" ".join(mends.get(word, word) for word in part) for part in typed]
    words = " , ".join(parts).split()
    pieces = list(phrases(words, _lexicon()))
    mentions = tuple(_mentions(pieces))
    left = [each for each in mentions if _LEAVING.search(each.before)]
    start = next((each for each in left if each is mentions[0] or _SET_OFF.search(each.before)), None)
    ends = [each for each in mentions if each not in left and each.before != "and the"]
    goal = ends[-1] if ends and not _PASSING.search(ends[-1].before) else None
    strangers = tuple(dict.fromkeys(_strangers(pieces)))
    unknown = [word for word in dict.fromkeys(words) if word not in _known()]
    advice = f'say where to go, as in "{EXAMPLE}", or give no sentence for suggestions'
    if not set(words) - {*unknown, ","}:
        raise HomebodyError(f"The sentence holds no word that Homebody knows: {advice}.")
    if strangers and not goal:
        raise HomebodyError(f'Homebody knows of no "{strangers[-1]}" in its homes: {advice}.')
    if not mentions and _WAYS.isdisjoint(words):
        raise HomebodyError(f"The sentence names no room, furniture or direction: {advice}.")
    notes = [f'Read "{word}" as "{mended}".' for word, mended in mends.items()]
    notes += [f'Homebody knows of no "{stranger}" in its homes.' for stranger in strangers]
    notes += [
        f'The agent is told the colours of upholstery and pictures only, not that of "{mention.words}".'
        for mention in mentions
        if set(mention.words.split()) & set(COLOURS) and not any(thing.colour for thing in mention.things)
    ]
    if unknown := [word for word in unknown if not any(word in each.split() for each in strangers)]:
        notes.append(f"The agent was not taught these words: {', '.join(unknown)}.")
    text = ". ".join(parts).replace(" ,", ",") if mends else sentence.strip()
    return Reading(text, mentions, start, goal, tuple(notes))


_Meaning = Kind | tuple[str, ...]
_Piece = tuple[str, _Meaning | None]


def _mentions(pieces: Sequence[_Piece]) -> list[Mention]:
    mentions: list[Mention] = []
    words: list[str] = []
    for text, meaning in pieces:
        if meaning is None:
            words.append(text)
            continue
        adjacent = not words
        colour = words.pop() if words and words[-1] in COLOURS and not isinstance(meaning, Kind) else ""
        while words and (words[-1] not in _known() or words[-1] in (*COLOURS, "other")):
            words.pop()
        before = " ".join([*words[:-1], "the"] if words and words[-1] in _ARTICLES else words)
        before += " the" * (not before.endswith("the"))
        if isinstance(meaning, Kind):
            new = Mention(before.strip(), meaning, words=text)
        else:
            things = tuple(Thing(name, colour * (name in PAINTED)) for name in meaning)
            beside = not re.search(r"\broom (with|containing|that|which|where)\b[\w ]*$", before)
            new = Mention(before.strip(), None, things, f"{colour} {text}".strip(), beside)
        last, words = mentions[-1] if mentions else Mention(""), []
        if last.kind and not last.things and new.things and _HOLDING.match(new.before):
            mentions[-1] = last._replace(things=new.things, words=f"{last.words} with the {new.words}")
        elif last.things and not last.kind and new.kind and new.before in ("in the", "of the"):
            mentions[-1] = last._replace(kind=new.kind, words=f"{last.words} in the {new.words}")
        elif last.kind and not last.things and new.things and adjacent:
            mentions[-1] = new._replace(before=last.before, kind=last.kind, words=f"{last.words} {new.words}")
        else:
            mentions.append(new)
    return mentions


def _strangers(pieces: Sequence[_Piece]) -> Iterator[str]:
    """The words after an article that name nothing known, unless they only describe something that is."""
    for index, (article, _) in enumerate(pieces):
        end = index + 1
        while end < len(pieces) and pieces[end][1] is None and pieces[end][0] not in _connectives():
            end += 1
        following, meaning = pieces[end] if end < len(pieces) else ("", None)
        words = [text for text, _ in pieces[index + 1 : end]]
        describes = meaning or following in ("door", "doorway", "side", "end", "corner", "wall")
        if article in _ARTICLES and words and not describes:
            yield " ".join([*words, *["room"] * (following == "room")])


def _mended(word: str) -> str:
    """Another English word is left alone: a garage is not mistyped garbage."""
    if word in _ALIASES:
        return _ALIASES[word]
    if word in _known() or not 3 < len(word) < 20:
        return word
    near = {other for other in slips(word) & _known() if other[0] == word[0]}
    return near.pop() if len(near) == 1 and word not in _english() else word


@cache
def _lexicon() -> dict[tuple[str, ...], _Meaning]:
    meanings: dict[str, _Meaning] = {name: kind for kind, names in ROOM_NAMES.items() for name in names}
    meanings |= {name: (usual,) for usual, names in SYNONYMS.items() for name in names} | _VAGUE
    plurals = {plural(name): meaning for name, meaning in meanings.items()}
    return {tuple(name.split()): meaning for name, meaning in (plurals | meanings).items()}


@cache
def _known() -> frozenset[str]:
    return vocabulary().union(*_lexicon(), _PLAIN.split(), COLOURS, ",")


@cache
def _connectives() -> frozenset[str]:
    """The known words that are no colour, and no part of a name."""
    return _known().difference(*_lexicon(), COLOURS).union(_PLAIN.split())


@cache
def _english() -> SpellChecker:
    return SpellChecker()
