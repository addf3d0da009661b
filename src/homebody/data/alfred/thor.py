"""The values that AI2-THOR writes in all of its files."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from homebody.core.camera import CELL, Cell, Pose
from homebody.core.ids import Point

Number: TypeAlias = Annotated[float, Meta(ge=-1000, le=1000)]
"""Metres or degrees."""
ObjectId: TypeAlias = Annotated[str, Meta(pattern=r"^\w+(\|[+-]?\d+\.\d+){3}(\|.+)?$")]


class Vector(Struct):
    x: Number
    y: Number
    z: Number

    @property
    def point(self) -> Point:
        return self.x, self.y, self.z


def cell_at(x: float, z: float) -> Cell:
    return round(x / CELL), round(z / CELL)


def pose_at(x: float, z: float, yaw: float, horizon: float) -> Pose:
    return Pose(*cell_at(x, z), round(yaw / 90) % 4, round(horizon))
