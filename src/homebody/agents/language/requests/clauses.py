"""Grouping a request's words into clauses: a verb, its objects, and the phrases that say where or how."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from homebody.agents.language.requests.lexicon import VERBS, Part, Word, lexicon
from homebody.agents.language.requests.spelling import neighbours
from homebody.core.classes import FIXED, LAMPS
from homebody.core.errors import HomebodyError

STATES = {Part.WASHED: Part.WASH, Part.HEATED: Part.HEAT, Part.CHILLED: Part.CHILL, Part.SLICED: Part.SLICE}
"""Each adjective, with the verb that brings it about."""
_PREPOSITIONS = frozenset({Part.AT, Part.TO, Part.FROM, Part.NEAR, Part.WITH, Part.OF})
_DETERMINERS = frozenset({Part.A, Part.THE, Part.TWO, Part.ONE})
_PIECES = frozenset({Part.PIECE, Part.PIECES})
_NOMINAL = frozenset({*STATES, *_DETERMINERS, *_PIECES, Part.THING, Part.LOOKS, Part.ROOM, Part.TOAST})
_PLURAL_IN_NAME_ONLY = frozenset({"key", "car key", "boot", "shoe", "tissue", "paper towel"})
_ANOTHER = frozenset({"other", "second"})
_BUILT_IN = frozenset({"Drawer", "Cabinet"})


class NotUnderstoodError(HomebodyError):
    """Why a request is refused."""


@dataclass
class Mention:
    """A noun phrase. Without classes it refers back: "it", "a slice"."""

    text: str = ""
    classes: tuple[str, ...] = ()
    count: int | None = 1
    """None for a plural with no number."""
    definite: bool = True
    states: set[Part] = field(default_factory=set)
    """The verbs that its adjectives imply."""
    is_room: bool = False
    """Or a landmark such as a window, which can only say where something else is."""
    looks: list[str] = field(default_factory=list)
    """Its other adjectives."""
    following: list["Phrase"] = field(default_factory=list)
    """The phrases after it in its clause. The first ones may say which one is meant."""

    @property
    def is_fixed(self) -> bool:
        return bool(self.classes) and self.classes[0] in FIXED

    @property
    def is_lamp(self) -> bool:
        return bool(LAMPS.intersection(self.classes))


@dataclass
class Phrase:
    preposition: Part
    word: str
    mention: Mention | None
    """None where the preposition stands alone: "put it inside", "turn it on"."""

    @property
    def text(self) -> str:
        return f"{self.word} {self.mention.text}" if self.mention else self.word


@dataclass
class Clause:
    verb: Part | None = None
    word: str = ""
    objects: list[Mention] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    away: bool = False
    earlier: bool = False
    """It is to be done before the clause that it follows."""

    @property
    def is_empty(self) -> bool:
        return not (self.verb or self.objects or self.phrases)


class ClauseReader:
    """Reads from left to right, and refuses any word for which the sentence has no place."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = [word for word in words if not word.parts <= {Part.FILLER, Part.PLEASE}]
        self._next = 0
        self.clauses = [Clause()]
        self.ignored: list[str] = []
        self._postponed: list[Clause] = []
        while self._next < len(self._words):
            self._read()
        self.clauses = [clause for clause in self.clauses if not clause.is_empty]
        self._order()

    def _parts(self, ahead: int = 0) -> frozenset[Part]:
        index = self._next + ahead
        return self._words[index].parts if index < len(self._words) else frozenset()

    def _take(self) -> Word:
        word = self._words[self._next]
        if Part.UNKNOWN in word.parts:
            raise _unknown(word.text)
        self._next += 1
        return word

    def _begin(self) -> Clause:
        if not self.clauses[-1].is_empty:
            self.clauses.append(Clause())
        return self.clauses[-1]

    def _read(self) -> None:
        clause, parts = self.clauses[-1], self._parts()
        if self._at_verb(0, opening=clause.is_empty):
            self._verb()
        elif Part.TO in parts and self._at_purpose():
            self._take()
            self._verb()
        elif parts & _PREPOSITIONS:
            self._phrase(clause)
        elif parts & {*_NOMINAL, Part.IT, Part.THEM}:
            self._object(clause)
        elif Part.AND in parts:
            self._conjunction(clause)
        else:
            self._adverb(clause, self._take())

    def _at_verb(self, ahead: int, opening: bool) -> bool:
        """A word such as "clean" or "microwave" is a verb where a clause opens, or before its own object."""
        parts = self._parts(ahead)
        if not parts & VERBS:
            return False
        return opening or not parts & _NOMINAL or bool(self._parts(ahead + 1) & {*_DETERMINERS, Part.IT})

    def _at_purpose(self) -> bool:
        """As in "put it in the fridge to cool"."""
        ends = Part.THING not in self._parts(1) and not self._parts(2) & _NOMINAL
        return self._words[self._next].text == "to" and self._at_verb(1, opening=ends)

    def _verb(self) -> None:
        word, clause = self._take(), self.clauses[-1]
        [verb] = word.parts & VERBS
        if word.text == "holding" and clause.objects and clause.verb is not Part.SWITCH:
            clause.phrases.append(Phrase(Part.WITH, word.text, self._mention()))
        elif clause.verb is None and (clause.objects or clause.phrases):
            needed = word.text.split()[0].endswith("ing")  # "The mug needs washing".
            if (clause.objects and not needed) or any(each.mention is None for each in clause.phrases):
                raise NotUnderstoodError(f'Cannot tell what "{word.text}" asks for here: begin with the verb')
            clause.verb, clause.word = verb, word.text
        else:
            clause = self._begin()
            clause.verb, clause.word = verb, word.text

    def _phrase(self, clause: Clause) -> None:
        word = self._take()
        [preposition] = word.parts & _PREPOSITIONS
        if preposition in (Part.AT, Part.FROM) and self._at_side():
            side = Phrase(Part.SIDE, f"{word.text} {self._take().text} {self._take().text}", None)
            self.ignored.append(side.text)
            _follows(clause, side)
            return
        mention = self._landmark() if preposition in (Part.FROM, Part.NEAR) else None
        if mention is None and self._parts() & {*_NOMINAL, Part.IT, Part.THEM}:
            mention = self._mention()
        if mention and not clause.objects and word.text in ("on", "off") and clause.verb is Part.SWITCH:
            clause.phrases.append(Phrase(preposition, word.text, None))
            clause.objects.append(mention)
        else:
            clause.phrases.append(Phrase(preposition, word.text, mention))
            _follows(clause, clause.phrases[-1])

    def _at_side(self) -> bool:
        """As in "on the left", but not in "on the left shelf"."""
        texts = [word.text for word in self._words[self._next : self._next + 2]]
        named = self._parts(2) & {*_NOMINAL, Part.OF} - {Part.A, Part.THE}
        return texts in (["the", "left"], ["the", "middle"], ["the", "right"]) and not named

    def _landmark(self) -> Mention | None:
        """In "next to the piano" the thing need not be known, for it is ignored anyway."""
        length = 0
        while self._parts(length) & {Part.A, Part.THE, Part.LOOKS}:
            length += 1
        if not length or not self._parts(length) & {Part.UNKNOWN, Part.ONE}:
            return None
        words = self._words[self._next : self._next + length + 1]
        self._next += len(words)
        return Mention(" ".join(word.text for word in words), is_room=True)

    def _object(self, clause: Clause) -> None:
        if clause.objects and self._parts() & STATES.keys() and not self._parts(1) & _NOMINAL:
            # "Get the apple cold", "serve it chilled".
            clause.objects[-1].states.add(STATES[next(iter(self._take().parts & STATES.keys()))])
            return
        mention = self._mention()
        if clause.objects:
            raise NotUnderstoodError(f'Cannot tell what "{mention.text}" has to do with the rest')
        clause.objects.append(mention)

    def _conjunction(self, clause: Clause) -> None:
        """It joins two objects, or else two clauses, of which the second may leave out the verb."""
        comma = True
        while Part.AND in self._parts():
            comma &= self._take().text == ","
        more = self._parts() & _NOMINAL and not self._at_verb(0, opening=True)
        placed = any(each.preposition in (Part.AT, Part.TO) for each in clause.phrases)
        if more and clause.objects and not placed:
            if any(phrase.preposition is Part.WITH for phrase in clause.phrases):
                raise NotUnderstoodError("Homebody carries one thing in a vessel: name only one")
            clause.objects.append(self._mention())
        elif clause.phrases and not (clause.verb or clause.objects):
            return  # "On the table, put a plate".
        elif not self._parts() & _PREPOSITIONS or (placed and not comma):
            self._begin()

    def _adverb(self, clause: Clause, word: Word) -> None:
        if Part.THERE in word.parts:
            clause.phrases.append(Phrase(Part.AT, word.text, None))
        elif Part.AWAY in word.parts:
            clause.away = True
        elif Part.FIRST in word.parts:
            clause.earlier = True
        elif Part.AFTER in word.parts:
            follows = not clause.is_empty
            self._begin().earlier = follows
        elif Part.BEFORE in word.parts:
            if clause.is_empty:
                self._postponed.append(clause)
            self._begin()
        elif Part.THEN in word.parts:
            self._begin()
        else:
            raise NotUnderstoodError(f'Cannot tell what "{word.text}" asks for here')

    def _order(self) -> None:
        """In "before you do this, do that", the second clause comes first."""
        for clause, following in zip(self.clauses, self.clauses[1:], strict=False):
            following.earlier |= any(clause is each for each in self._postponed)

    def _mention(self) -> Mention:
        start, parts = self._next, self._parts()
        if parts & {Part.IT, Part.THEM} and not (parts & _DETERMINERS and self._parts(1) & _NOMINAL):
            return Mention(self._take().text, count=None if Part.THEM in parts else 1)
        mention = Mention()
        two, plural = self._modifiers(mention)
        if Part.THING in self._parts():
            plural |= self._noun(mention)
        elif Part.TOAST in self._parts():
            self._take()
            mention.classes, mention.states = ("Bread",), mention.states | {Part.SLICE, Part.HEAT}
        mention.text = " ".join(word.text for word in self._words[start : self._next])
        if self._next == start:
            raise NotUnderstoodError("The request breaks off where a thing should be named")
        last = self._words[self._next - 1].parts
        mention.is_room = Part.ROOM in last
        if not (mention.classes or last & {*_PIECES, Part.ONE, Part.TWO, Part.ROOM}):
            if Part.UNKNOWN in self._parts():
                self._take()
            raise NotUnderstoodError(f'"{mention.text}" names no thing')
        mention.count = 2 if two else None if plural else 1
        return mention

    def _modifiers(self, mention: Mention) -> tuple[bool, bool]:
        """Whether they count two, and whether they are plural."""
        two = plural = False
        while (parts := self._parts()) & _NOMINAL - {Part.TOAST}:
            describes = self._parts(1) & _NOMINAL - _DETERMINERS and self._words[self._next].text == "glass"
            if Part.THING in parts and not describes:
                break
            word = self._take()
            two |= Part.TWO in parts
            mention.definite &= Part.A not in parts and word.text not in _ANOTHER
            mention.states |= {STATES[part] for part in parts & STATES.keys()}
            if parts & {Part.LOOKS, Part.THING} and word.text not in _ANOTHER:
                self.ignored.append(word.text)
                mention.looks.append(word.text)
            if parts & _PIECES:
                mention.states.add(Part.SLICE)
                plural = Part.PIECES in parts
                if Part.OF not in self._parts():
                    break
                self._take()
            elif parts & {*STATES, Part.LOOKS} and Part.AND in self._parts():
                if self._parts(1) & {*STATES, Part.LOOKS}:
                    self._take()
            elif Part.ROOM in parts and Part.THING not in self._parts():
                break
        return two, plural

    def _noun(self, mention: Mention) -> bool:
        """Whether it is plural."""
        name = self._take().name
        following = self._words[self._next].name if Part.THING in self._parts() else None
        assert name is not None
        if following and name.classes[0] in FIXED and following.classes[0] in _BUILT_IN:
            self.ignored.append(name.singular)
            name = following
            self._take()
        mention.classes = name.classes
        if self._parts() & _PIECES and not self._at_verb(0, opening=False):
            mention.states.add(Part.SLICE)
            return Part.PIECES in self._take().parts
        return name.plural and name.singular not in _PLURAL_IN_NAME_ONLY


def unplaced(phrase: Phrase) -> NotUnderstoodError:
    return NotUnderstoodError(f'Cannot tell what "{phrase.text}" has to do with the rest')


def _follows(clause: Clause, phrase: Phrase) -> None:
    if clause.objects:
        clause.objects[-1].following.append(phrase)


def _unknown(text: str) -> NotUnderstoodError:
    near = [each for each in neighbours(text) if (word := lexicon().get((each,))) and word.name]
    hint = f' (did you mean "{near[0]}"?)' if near and len(text) > 3 else ""
    return NotUnderstoodError(f'"{text:.30}" is no thing or action that Homebody knows{hint}')
