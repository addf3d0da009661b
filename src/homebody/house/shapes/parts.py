"""The solids that shapes are made of. Each is a stack of rings, joined by flat faces and capped.

A coordinate is a share of the object's box: x from 0 to 1 across, y upwards, z from back to front.
`cm` gives one that does not stretch with the box, such as the thickness of a board.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple, TypeAlias


class Tone(IntEnum):
    MAIN = 0
    ACCENT = 1
    DARK = 2
    LIGHT = 3
    SCREEN = 4
    """Dark, and bright while the object is on."""
    SHADE = 5
    """The accent, and bright while the object is on."""
    FLOW = 6
    """Only there while the object is on."""


class Length(NamedTuple):
    share: float
    metres: float = 0.0


Coordinate: TypeAlias = float | Length
Span: TypeAlias = tuple[Coordinate, Coordinate]
Vertex: TypeAlias = tuple[Length, ...]
Profile: TypeAlias = Sequence[tuple[float, float]]
WHOLE: Span = (0, 1)
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


class Part(NamedTuple):
    rings: list[list[Vertex]]
    tone: Tone
    inward: bool = False
    """Seen from inside, like a room."""
    base: Tone | None = None
    """For the first ring's cap, if it differs."""


def cm(centimetres: float, at: float | None = None) -> Length:
    """From the share `at`; by default from the box's low side, or from its high side when negative."""
    return Length(float(centimetres < 0) if at is None else at, centimetres / 100)


def box(x: Span = WHOLE, y: Span = WHOLE, z: Span = WHOLE, tone: Tone = Tone.MAIN) -> Part:
    rings = [[tuple(map(_length, (x[i], height, z[k]))) for i, k in _SQUARE] for height in y]
    return Part(rings, tone)


def lining(tone: Tone = Tone.LIGHT, floor: Tone | None = None) -> Part:
    return box(tone=tone)._replace(inward=True, base=floor)


def hollow(
    x: Span = WHOLE,
    y: Span = WHOLE,
    z: Span = WHOLE,
    tone: Tone = Tone.MAIN,
    opening: str = "y",
    wall: float = 1.5,
) -> Part:
    """A box that is open at the top ("y") or the front ("z"), with walls `wall` centimetres thick."""
    first, second, (closed, rim) = _across(opening, x, y, z)

    def ring(height: Length, inset: float) -> list[Vertex]:
        return [
            _vertex(
                opening, _moved(first[i], inset * (1 - 2 * i)), _moved(second[k], inset * (1 - 2 * k)), height
            )
            for i, k in _SQUARE
        ]

    inset = wall / 100
    heights = (_length(closed), _length(rim), _length(rim), _moved(closed, inset))
    return Part([ring(height, inset * (index > 1)) for index, height in enumerate(heights)], tone)


def lathe(
    profile: Profile,
    x: Span = WHOLE,
    y: Span = WHOLE,
    z: Span = WHOLE,
    tone: Tone = Tone.MAIN,
    axis: str = "y",
    sides: int = 8,
    squareness: float = 0.0,
) -> Part:
    """(radius, height) pairs turned about an axis. A profile that comes back down makes a vessel."""
    first, second, along = _across(axis, x, y, z)
    outline = []
    for side in range(sides):
        angle = 2 * math.pi * (side + 0.5) / sides
        u, v = math.cos(angle), math.sin(angle)
        stretch = (1 / max(abs(u), abs(v))) ** (1 if sides == 4 else squareness)
        outline.append((u * stretch / 2, v * stretch / 2))
    rings = [
        [
            _vertex(axis, _between(first, 0.5 + radius * u), _between(second, 0.5 + radius * v), level)
            for u, v in outline
        ]
        for radius, level in ((radius, _between(along, height)) for radius, height in profile)
    ]
    return Part(rings, tone)


def cylinder(
    x: Span = WHOLE, y: Span = WHOLE, z: Span = WHOLE, tone: Tone = Tone.MAIN, axis: str = "y", sides: int = 8
) -> Part:
    return lathe(((1, 0), (1, 1)), x, y, z, tone, axis, sides)


def ball(x: Span = WHOLE, y: Span = WHOLE, z: Span = WHOLE, tone: Tone = Tone.MAIN, axis: str = "y") -> Part:
    return lathe(((0.5, 0), (1.04, 0.3), (1.04, 0.7), (0.5, 1)), x, y, z, tone, axis)


def cushion(x: Span = WHOLE, y: Span = WHOLE, z: Span = WHOLE, tone: Tone = Tone.MAIN) -> Part:
    return lathe(((1, 0), (1, 0.75), (0.9, 1)), x, y, z, tone, sides=4)


def tube(path: Sequence[Sequence[Coordinate]], thickness: float, tone: Tone = Tone.MAIN) -> list[Part]:
    """Square bars, `thickness` centimetres across, from point to point."""
    points = [tuple(map(_length, point)) for point in path]
    bars = []
    for ends in pairwise(points):
        along = max(range(3), key=lambda axis: abs(ends[0][axis].share - ends[1][axis].share))
        rings = []
        for end in ends:
            corners = [[(i - 0.5) * thickness / 100, (k - 0.5) * thickness / 100] for i, k in _SQUARE]
            offsets = [[*corner[:along], 0.0, *corner[along:]] for corner in corners]
            rings.append([tuple(map(_moved, end, offset)) for offset in offsets])
        bars.append(Part(rings, tone))
    return bars


def legs(top: Coordinate, thickness: float, inset: float = 0, tone: Tone = Tone.MAIN) -> list[Part]:
    near, far = inset + 0.01, inset + thickness
    spans: tuple[Span, Span] = (cm(near), cm(far)), (cm(-far), cm(-near))
    return [box(x, (0, top), z, tone) for x in spans for z in spans]


def _length(value: Coordinate) -> Length:
    return value if isinstance(value, Length) else Length(value)


def _moved(value: Coordinate, metres: float) -> Length:
    share, before = _length(value)
    return Length(share, before + metres)


def _between(span: Span, share: float) -> Length:
    low, high = map(_length, span)
    return Length(*(a + (b - a) * share for a, b in zip(low, high, strict=True)))


def _across(axis: str, x: Span, y: Span, z: Span) -> tuple[Span, Span, Span]:
    """The two spans across an axis, then the one along it."""
    return {"x": (y, z, x), "y": (x, z, y), "z": (x, y, z)}[axis]


def _vertex(axis: str, first: Length, second: Length, along: Length) -> Vertex:
    return {"x": (along, first, second), "y": (first, along, second), "z": (first, second, along)}[axis]
