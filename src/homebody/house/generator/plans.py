"""A floor plan that is being furnished: its walls, what stands in it, and the floor that must stay free."""

import math
from random import Random
from typing import NamedTuple

from homebody.core.rooms import Rectangle
from homebody.house.generator.pieces import AISLE, Part, Piece, Spot

_TRIES = 30
_TOUCH = 1e-6


class Wall(NamedTuple):
    start: Spot
    """It faces into the room, and its x axis runs along the wall to the next one."""
    length: float


class Plan:
    def __init__(self, rng: Random, width: float, depth: float, notch: tuple[float, float] | None) -> None:
        """A `notch` is cut from the corner opposite the one where the last wall meets the first."""
        self.rng = rng
        origin = Spot(round(rng.uniform(-2, 2), 2), round(rng.uniform(-2, 2), 2), rng.randrange(4))
        self._bounds = origin.rectangle(0, 0, width, depth)
        self._taken: list[Rectangle] = []
        self._aisles: list[Rectangle] = []
        self.parts: list[Part] = []
        self.floor: tuple[Rectangle, ...] = (self._bounds,)
        corners = [(0.0, 0.0, 0), (width, 0.0, 3), (width, depth, 2), (0.0, depth, 1)]
        if notch is not None:
            x, z = width - notch[0], depth - notch[1]
            corners[2:3] = [(width, z, 2), (x, z, 3), (x, depth, 2)]
            self.floor = origin.rectangle(0, 0, width, z), origin.rectangle(0, z, x, depth)
            self._taken.append(origin.rectangle(x, z, width, depth))
        self.walls = [
            Wall(origin.at(*corner), math.dist(corner[:2], following[:2]))
            for corner, following in zip(corners, corners[1:] + corners[:1], strict=True)
        ]

    def has(self, cls: str) -> bool:
        return any(part.cls == cls for part in self.parts)

    def put(self, piece: Piece, corner: Spot) -> None:
        """Place a piece where the caller knows it to fit."""
        self.parts += piece.placed(corner)
        self._taken.append(corner.rectangle(0, 0, piece.width, piece.depth))
        if piece.clearance:
            self._aisles.append(corner.rectangle(0, piece.depth, piece.width, piece.depth + piece.clearance))

    def put_if_free(self, piece: Piece, corner: Spot, sides: float = 0.0) -> bool:
        """`sides` is the free floor that it needs to its left and right."""
        return self._try(piece, corner, (-sides, 0, piece.width + sides, piece.depth + piece.clearance))

    def against_wall(self, piece: Piece, sides: float = 0.0, in_corner: bool = False) -> bool:
        for _ in range(_TRIES):
            corner = self._along_a_wall(piece.width, sides, snug=1.0 if in_corner else 0.3)
            if corner and self.put_if_free(piece, corner, sides):
                return True
        return False

    def in_the_open(self, piece: Piece) -> bool:
        """With a way all round it."""
        x0, z0, x1, z1 = self._bounds
        around = -AISLE, -AISLE, piece.width + AISLE, piece.depth + AISLE
        for _ in range(5 * _TRIES):
            middle = Spot(
                self.rng.uniform(x0 + 1, x1 - 1), self.rng.uniform(z0 + 1, z1 - 1), self.rng.randrange(4)
            )
            if self._try(
                piece._replace(clearance=0.0), middle.at(-piece.width / 2, -piece.depth / 2), around
            ):
                return True
        return False

    def hang(self, piece: Piece) -> bool:
        """On a stretch of wall that nothing covers."""
        bottom, top = min(part.bottom for part in piece.parts), max(part.top for part in piece.parts)
        level = [part.outline for part in self.parts if part.bottom < top + 0.3 and part.top > bottom - 0.05]
        for _ in range(_TRIES):
            corner = self._along_a_wall(piece.width, 0.15, snug=0.0)
            if corner and not _meets(corner.rectangle(-0.1, 0, piece.width + 0.1, 0.6), level):
                self.parts += piece.placed(corner)
                return True
        return False

    def _along_a_wall(self, width: float, margin: float, snug: float) -> Spot | None:
        """`snug` is the chance of taking one of the wall's ends."""
        [wall] = self.rng.choices(self.walls, [wall.length for wall in self.walls])
        low, high = margin, wall.length - width - margin
        if high < low:
            return None
        offset = self.rng.choice((low, high)) if self.rng.random() < snug else self.rng.uniform(low, high)
        return wall.start.at(offset, 0.0)

    def _try(self, piece: Piece, corner: Spot, needed: Rectangle) -> bool:
        area = corner.rectangle(*needed)
        body = corner.rectangle(0, 0, piece.width, piece.depth)
        if not _within(area, self._bounds) or _meets(area, self._taken) or _meets(body, self._aisles):
            return False
        self.put(piece, corner)
        self._aisles.append(area)
        return True


def _within(inner: Rectangle, outer: Rectangle) -> bool:
    return min(inner[0] - outer[0], inner[1] - outer[1], outer[2] - inner[2], outer[3] - inner[3]) > -_TOUCH


def _meets(area: Rectangle, others: list[Rectangle]) -> bool:
    x0, z0, x1, z1 = area[0] + _TOUCH, area[1] + _TOUCH, area[2] - _TOUCH, area[3] - _TOUCH
    return any(x0 < other[2] and other[0] < x1 and z0 < other[3] and other[1] < z1 for other in others)
