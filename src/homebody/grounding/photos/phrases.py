"""A description taken apart: what the backbones are asked, and what `tdu` reads.

The backbones know what things look like, but not left from right. So they get the words for looks, and
`tdu` gets the words for places and relations by their sense, with each other word as the role that it plays.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from homebody.grounding.photos import lexicon

ROLES = ("name", "someone", "colour", "trait", "landmark", "detail")
SENSES = (
    "[PAD]",
    "[CLS]",
    *ROLES,
    *(place for place in lexicon.PLACES if " " not in place),
    *lexicon.RELATIONS,
)
"""The vocabulary of the photos' `tdu`."""
_LONGEST_PHRASE = 5


class Reading(NamedTuple):
    words: Sequence[str]
    senses: Sequence[tuple[str, range]]
    """Each of `tdu`'s tokens, with the words that it stands for."""
    name: str
    """What kind of thing is meant. Empty in "the red one"."""
    looks: str
    """The words for how it looks. {} stands for its kind, if it has no name."""
    relation: str = ""
    landmark: str = ""
    """What it stands in that relation to. {} stands for a thing of its own kind."""
    landmark_places: Sequence[str] = ()
    may_be_worn: bool = False
    """Whether it is a bare garment, as in "blue shirt", which is how people point at a person."""

    def of_the_wearer(self) -> "Reading":
        senses = [("name", range(0)), ("with", range(0))]
        senses += [("landmark" if sense in ROLES else sense, span) for sense, span in self.senses]
        return Reading(self.words, senses, "person", f"person in {self.looks}", "with", self.looks)


@dataclass
class _Piece:
    """A word, or a phrase of the lexicon."""

    text: str
    span: range
    kind: str
    """place, relation, filler, joint, colour, trait or noun."""
    sense: str = ""


@dataclass
class _Clause:
    relation: _Piece | None = None
    content: list[_Piece] = field(default_factory=list)
    places: list[_Piece] = field(default_factory=list)
    points_at_one: bool = False
    """As "behind the left one" does, though it has no content."""

    @property
    def sense(self) -> str:
        return self.relation.sense if self.relation else ""

    @property
    def bare_sense(self) -> str:
        """Its place if it has no landmark. "Closest" is in front, but "closest to the left" is not."""
        return (
            ""
            if self.places and self.sense in ("by", "away")
            else lexicon.WITHOUT_LANDMARK.get(self.sense, "")
        )

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.content)

    @property
    def has_noun(self) -> bool:
        return any(piece.kind == "noun" for piece in self.content)

    @property
    def names_a_thing(self) -> bool:
        """Which "with its head down" does not."""
        return any(piece.kind == "noun" and piece.text not in lexicon.LIMBS for piece in self.content)


def read(words: Sequence[str]) -> Reading:
    subject, *clauses = _clauses(list(_pieces(words)))
    name, nouns = _name(subject.content)
    tokens = [(_role(piece, nouns), piece.span) for piece in subject.content]
    places, looks = list(subject.places), [subject.text if name else f"{subject.text} {{}}"]
    for clause in clauses:
        if clause.sense == "without" and not clause.content:  # "Not the left one".
            opposed = [piece for piece in clause.places if piece.sense in lexicon.OPPOSITES]
            places += [replace(piece, text="", sense=lexicon.OPPOSITES[piece.sense]) for piece in opposed]
            clause.places.clear()
    related = [c for c in clauses if c.relation and (c.content or (c.points_at_one and c.places))]
    chief = min(
        (clause for clause in related if clause.names_a_thing or clause.sense not in lexicon.LOOSE),
        key=lambda clause: clause.sense in lexicon.LOOSE,
        default=None,
    )
    for clause in clauses:
        strict = clause.sense not in ("", *lexicon.LOOSE)
        if clause is chief and clause.relation:
            tokens += [(clause.sense, clause.relation.span), *(("landmark", p.span) for p in clause.content)]
        elif not strict:
            tokens += [("colour" if p.kind == "colour" else "detail", p.span) for p in clause.content]
        elif clause.relation and clause not in related and clause.bare_sense:
            tokens.append((clause.bare_sense, clause.relation.span))
        if clause is chief and strict:
            tokens += [("landmark", piece.span) for piece in clause.places]
        elif clause.sense not in ("without", "away"):
            places += clause.places
        if clause.content and not strict:
            looks.append(f"{clause.relation.text if clause.relation else ''} {clause.text}")
    tokens += [(sense, piece.span) for piece in places for sense in piece.sense.split()]
    seen = [piece.text for piece in places if piece.text in lexicon.PLACES_SEEN]
    reading = Reading(
        words,
        sorted(tokens, key=lambda token: token[1].start),
        name,
        " ".join(" ".join([*seen, *looks]).split()),
        may_be_worn=name.rpartition(" ")[2] in lexicon.GARMENTS and not lexicon.ARTICLES & set(words[:3]),
    )
    if chief is None:
        return reading
    return reading._replace(
        relation=chief.sense,
        landmark=chief.text if chief.has_noun else f"{chief.text} {{}}".strip(),
        landmark_places=[]
        if chief.sense in lexicon.LOOSE
        else " ".join(p.sense for p in chief.places).split(),
    )


@cache
def _phrase_table() -> dict[str, tuple[str, str]]:
    table = dict.fromkeys(lexicon.FILLERS, ("filler", ""))
    for kind, phrases in (("joint", lexicon.JOINTS), ("trait", [*lexicon.TRAITS, *lexicon.POSES])):
        table |= dict.fromkeys(phrases, (kind, ""))
    table |= dict.fromkeys(lexicon.KINDS, ("noun", "")) | dict.fromkeys(lexicon.COLOURS, ("colour", ""))
    table |= dict.fromkeys(("tank top", "top hat"), ("noun", ""))
    for kind, senses in (
        ("place", lexicon.PLACES),
        ("place", lexicon.RARE_PLACES),
        ("relation", lexicon.RELATIONS),
    ):
        table |= {phrase: (kind, sense) for sense, phrases in senses.items() for phrase in phrases}
    return table


def _pieces(words: Sequence[str]) -> Iterator[_Piece]:
    table, start = _phrase_table(), 0
    while start < len(words):
        ends = range(min(start + _LONGEST_PHRASE, len(words)), start, -1)
        end = next((end for end in ends if " ".join(words[start:end]) in table), start + 1)
        text = " ".join(words[start:end])
        guess = "trait" if _is_participle(text) or text.isdigit() else "noun"
        kind, sense = _in_context(text, words[:start], words[end:]) or table.get(text, (guess, ""))
        yield _Piece(text, range(start, end), kind, sense)
        start = end


def _in_context(text: str, earlier: Sequence[str], later: Sequence[str]) -> tuple[str, str] | None:
    """The kind and sense of a word that has several, where they are not its usual ones."""
    table, before = _phrase_table(), earlier[-1] if earlier else ""
    next_kind = table.get(later[0], ("noun", ""))[0] if later and later[0] not in ("one", "and") else "noun"
    kinds_so_far = {table.get(word, ("noun", ""))[0] for word in earlier}
    if (
        text == "orange"
        and before not in ("in", "wearing")
        and (not later or next_kind not in ("noun", "colour"))
    ):
        return "noun", ""
    if text == "top" and before in lexicon.COLOURS - {"orange"} and next_kind != "place":
        return "noun", ""
    if text == "light" and (not later or next_kind == "relation"):
        return "noun", ""
    if text in lexicon.VIEWS and (
        not kinds_so_far & {"noun", "relation", "joint"}
        or ("with" in earlier[-3:] and before not in ("of", "in"))
    ):
        return "noun", ""  # "The left screen", but not "left of the screen".
    if text == "camera" and any(
        word.startswith(("clos", "near", "far", "furth", "away")) for word in earlier[-3:]
    ):
        return "filler", ""
    if text == "can" and before not in ("i", "we", "you", "that", "which", "who", "please", ""):
        return None if later and later[0] in ("i", "we", "you", "see", "be") else ("noun", "")
    if (
        text in lexicon.ORDERS
        and before in ("", "please")
        and later
        and later[0] in {*lexicon.ARTICLES, "me"}
    ):
        return "filler", ""
    if text == "front of" and lexicon.ARTICLES.issuperset(earlier):
        return "place", "front"
    return None


def _is_participle(word: str) -> bool:
    return (
        len(word) > 4 and word.endswith(("ing", "ed", "est", "ish")) and word not in lexicon.NOUNS_LIKE_VERBS
    )


def _clauses(pieces: Sequence[_Piece]) -> list[_Clause]:
    """The subject, then a clause for each relation and for each detail that trails without one."""
    clauses = [_Clause()]
    subject = clause = clauses[0]
    for number, piece in enumerate(pieces):
        before = pieces[number - 1] if number else piece
        loose = clause.sense in ("", *lexicon.LOOSE)
        if piece.kind == "relation":
            clauses.append(clause := _Clause(piece))
        elif piece.kind == "place":
            (subject if loose or clause.content else clause).places.append(piece)
            if loose and not clause.content:  # In "on the left", "on" led to a place and no further.
                clause = subject
        elif piece.text in ("one", "ones"):
            clause.points_at_one = True
        elif piece.kind == "filler" and piece.text in lexicon.VIEWS | lexicon.VIEWERS and not clause.content:
            clause = subject  # The landmark is the picture itself.
        elif piece.kind == "joint":
            if piece.text in ("of", "and") and clause.content and before is clause.content[-1]:
                clause.content.append(piece)
        elif piece.kind != "filler":
            if _opens_the_subject(clause, subject):
                subject.places += clause.places
                clause.places.clear()
                clause = subject
            elif _opens_a_detail(clause, subject, piece, before):
                clauses.append(clause := _Clause())
            clause.content.append(piece)
    for clause in clauses:
        if clause.content and clause.content[-1].kind == "joint":
            clause.content.pop()
    if clauses[-1].sense in lexicon.LOOSE and clauses[-1].relation is pieces[-1]:
        # In "the chair that the man is sitting on", the landmark came before its relation.
        for clause in clauses[1:]:
            if clause.relation is None and clause.content[0].kind == "noun":
                clause.relation = _Piece("with", pieces[-1].span, "relation", "with")
    return clauses


def _opens_the_subject(clause: _Clause, subject: _Clause) -> bool:
    """In "closest zebra" and "nearest left chair", nearness is to the viewer."""
    if clause.relation is None or clause.content or subject.has_noun:
        return False
    return clause.relation.text.startswith(("clos", "near")) and not (
        clause.relation.text.endswith(" to") or subject.points_at_one
    )


def _opens_a_detail(clause: _Clause, subject: _Clause, piece: _Piece, before: _Piece) -> bool:
    """In "man, blue shirt" and "left zebra eating grass", the name has ended."""
    if not clause.has_noun or before.kind == "joint" or (clause is not subject and clause.relation is None):
        return False
    return piece.kind != "noun" or before.kind != "noun"


def _name(content: Sequence[_Piece]) -> tuple[str, list[_Piece]]:
    """The kind of thing, and the pieces that name it."""
    nouns = [piece for piece in content if piece.kind == "noun"]
    joined = len(nouns) > 1 and any(piece.text == "of" for piece in content)
    people = [piece for piece in nouns if piece.text in lexicon.PEOPLE]
    if people and joined and nouns[0].text in (*lexicon.GARMENTS, *lexicon.KINDS):
        return nouns[0].text, nouns[:1]
    if people and nouns[-1].text in lexicon.PEOPLE | lexicon.PARTS | lexicon.GARMENTS:
        return "person", people
    if wholes := [piece for piece in nouns if piece.text not in lexicon.PARTS]:
        nouns = wholes
    elif nouns:
        return ("person" if nouns[-1].text in ("arm", "hand", "shoulder") else ""), []
    if all(piece.text in lexicon.PORTIONS for piece in nouns):
        return "", nouns
    if joined and len(nouns) > 1:
        return f"{nouns[-2].text} of {nouns[-1].text}", nouns[-2:]
    known = nouns[-1].text.removesuffix("s") in lexicon.KINDS
    nouns = nouns[-1:] if known else nouns[-2:]
    return " ".join(piece.text for piece in nouns), nouns


def _role(piece: _Piece, nouns: Sequence[_Piece]) -> str:
    if piece.text in lexicon.PEOPLE - lexicon.ANYONE:
        return "someone"  # "Woman" names a person, and may also tell her from the men.
    if piece.kind in ("colour", "joint"):
        return "colour" if piece.text != "of" else "name"
    return "name" if piece in nouns else "trait"
