"""What singles out one object among several of its class."""

from collections.abc import Callable
from enum import StrEnum
from typing import Literal, TypeAlias

from msgspec import Struct

from homebody.core.classes import PORTABLE

Size: TypeAlias = Literal["", "small", "large"]
Side: TypeAlias = Literal["", "left", "middle", "right"]

COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "grey", "white")
SURFACES = frozenset(
    {"ArmChair", "Bed", "Cart", "CoffeeTable", "CounterTop", "Desk", "DiningTable", "Dresser", "Ottoman"}
    | {"Shelf", "SideTable", "SinkBasin", "Sofa", "TVStand", "Toilet"}
)
"""What a thing can be said to be on: the furniture that shows what it holds."""
LANDMARKS = PORTABLE | {
    *("CoffeeMachine", "DeskLamp", "FloorLamp", "Fridge", "HousePlant"),
    *("Microwave", "SinkBasin", "StoveBurner", "Television", "Toaster"),
}
"""What it can be said to be next to."""
NEAR, APART = 0.3, 0.7
"""Metres between two boxes. Up to NEAR they are next to each other, from APART on they are not."""


class Cue(StrEnum):
    """Each is a field of `Description`."""

    COLOUR = "colour"
    SIZE = "size"
    SIDE = "side"
    BESIDE = "beside"
    ON = "on"


COMPARING = frozenset({Cue.SIZE, Cue.SIDE})
"""These choose among the things that the other cues leave."""


class Description(Struct, frozen=True, omit_defaults=True):
    """Every cue that is not empty has to hold."""

    colour: str = ""
    size: Size = ""
    side: Side = ""
    """In a row, for someone who faces the furniture that the row stands on."""
    beside: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    """The classes that the name can mean, the likeliest first, like `beside`."""

    def __bool__(self) -> bool:
        return bool(self.cues)

    @property
    def cues(self) -> tuple[Cue, ...]:
        return tuple(cue for cue in Cue if getattr(self, cue))

    def only(self, *cues: Cue) -> "Description":
        return Description(**{cue.value: getattr(self, cue) for cue in cues})

    def phrase(self, noun: str, name_of: Callable[[str], str]) -> str:
        """Such as "the red mug next to the sink"."""
        words = ["the", self.size, self.colour, noun]
        if self.side:
            words.append("in the middle" if self.side == "middle" else f"on the {self.side}")
        if self.beside:
            words.append(f"next to the {name_of(self.beside[0])}")
        if self.on:
            words.append(f"{'in' if self.on[0] == 'SinkBasin' else 'on'} the {name_of(self.on[0])}")
        return " ".join(filter(None, words))


def with_parts(classes: tuple[str, ...]) -> frozenset[str]:
    """The classes under which a landmark shows: from afar, a sink's rim hides its basin."""
    return frozenset((*classes, *["Sink"] * ("SinkBasin" in classes)))
