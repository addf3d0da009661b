"""ALFRED's object ids: `Class|x|y|z` from the starting position, with one more field for a part."""

from decimal import ROUND_HALF_UP, Decimal
from typing import TypeAlias

Point: TypeAlias = tuple[float, float, float]


def object_id(cls: str, position: Point) -> str:
    return "|".join([cls, *map(_coordinate, position)])


def _coordinate(value: float) -> str:
    # Unity prints seven digits of a float32, rounds halves away from zero, and leaves -0.00 unsigned.
    rounded = Decimal(f"{value:.7g}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return "00.00" if value < 0 and not rounded else f"{rounded:+06.2f}"


def class_of(identifier: str) -> str:
    """`Sink|…|SinkBasin` is a SinkBasin, and `Apple|…|AppleSliced_1` an AppleSliced."""
    fields = identifier.split("|")
    return fields[4].partition("_")[0] if len(fields) > 4 else fields[0]


def position_of(identifier: str) -> Point:
    x, y, z = identifier.split("|")[1:4]
    return float(x), float(y), float(z)
