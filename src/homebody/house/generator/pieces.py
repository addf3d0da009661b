"""Groups of fixtures in their own axes, such as a dresser with its drawers, and ways to combine them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from homebody.core.camera import AHEAD
from homebody.core.classes import FIXED
from homebody.core.ids import Point, object_id
from homebody.core.rooms import Fixture, Rectangle

AISLE = 0.8
"""Wide enough for the robot's body wherever the grid of cells falls."""


class Spot(NamedTuple):
    """A place on the floor with axes of its own: `turn` counts right turns from the room's."""

    x: float
    z: float
    turn: int = 0

    def at(self, across: float, ahead: float, turn: int = 0) -> "Spot":
        (right_x, right_z), (ahead_x, ahead_z) = AHEAD[(self.turn + 1) % 4], AHEAD[self.turn]
        x = self.x + across * right_x + ahead * ahead_x
        z = self.z + across * right_z + ahead * ahead_z
        return Spot(x, z, (self.turn + turn) % 4)

    def rectangle(self, x0: float, z0: float, x1: float, z1: float) -> Rectangle:
        a, b = self.at(x0, z0), self.at(x1, z1)
        return min(a.x, b.x), min(a.z, b.z), max(a.x, b.x), max(a.z, b.z)


class Part(NamedTuple):
    cls: str
    middle: Spot
    bottom: float
    size: Point
    hinge: int = 1
    skew: float = 0.0
    """Degrees by which it stands askew."""

    @property
    def top(self) -> float:
        return self.bottom + self.size[1]

    @property
    def outline(self) -> Rectangle:
        width, _, depth = self.size
        return self.middle.rectangle(-width / 2, -depth / 2, width / 2, depth / 2)


class Piece(NamedTuple):
    """It covers x from 0 to `width` and z from 0, its back, to `depth`."""

    width: float
    depth: float
    parts: tuple[Part, ...] = ()
    clearance: float = AISLE
    """The free floor that it needs in front."""

    def placed(self, corner: Spot) -> tuple[Part, ...]:
        return tuple(part._replace(middle=corner.at(*part.middle)) for part in self.parts)

    def plus(self, *parts: Part) -> "Piece":
        return self._replace(parts=self.parts + parts)

    def centred(self, other: "Piece", back: float, turned: bool = False) -> "Piece":
        """With `other` on its centre line from z = `back` on, facing this piece when `turned`."""
        width = max(self.width, other.width)
        corner = Spot((width - other.width) / 2, back)
        parts = other.placed(corner.at(other.width, other.depth, 2) if turned else corner)
        own = self.placed(Spot((width - self.width) / 2, 0.0))
        return Piece(width, max(self.depth, back + other.depth), own + parts, self.clearance)


def box(cls: str, x: float, bottom: float, back: float, size: Point, hinge: int = 1) -> Part:
    """A part whose middle is at `x` and whose back is at z = `back`."""
    return Part(cls, Spot(x, back + size[2] / 2), bottom, size, hinge)


def single(cls: str, size: Point, bottom: float = 0.0, clearance: float = AISLE) -> Piece:
    return Piece(size[0], size[2], (box(cls, size[0] / 2, bottom, 0.0, size),), clearance)


def row(pieces: Iterable[Piece], gap: float = 0.0) -> Piece:
    """Side by side, with their backs in line."""
    x, depth, clearance = 0.0, 0.0, 0.0
    parts: tuple[Part, ...] = ()
    for piece in pieces:
        parts += piece.placed(Spot(x, 0.0))
        x, depth, clearance = x + piece.width + gap, max(depth, piece.depth), max(clearance, piece.clearance)
    return Piece(max(x - gap, 0.0), depth, parts, clearance)


def fixtures_of(parts: Iterable[Part]) -> Iterator[Fixture]:
    """A basin is named after the sink or tub that comes just before it, as in ALFRED."""
    identifier = ""
    for part in parts:
        center = part.middle.x, part.bottom + part.size[1] / 2, part.middle.z
        if part.cls.endswith("Basin"):
            identifier = f"{identifier}|{part.cls}"
        else:
            identifier = object_id(part.cls, center) if part.cls in FIXED else ""
        yield Fixture(
            identifier, part.cls, center, part.size, 90.0 * part.middle.turn + part.skew, part.hinge
        )
