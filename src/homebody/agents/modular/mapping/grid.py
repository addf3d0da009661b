"""The map's frame. The robot starts in the middle, facing +z, so that every coordinate is positive."""

import math
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from homebody.core.arrays import Doubles
from homebody.core.camera import AHEAD, CELL, EYE_HEIGHT, Pose

GRID = 129
"""Cells of one step along each side: 16 m in every direction."""
HOME = Pose(GRID // 2, GRID // 2, 0)
SIGHT = 6.0
"""Metres of depth beyond which nothing is mapped."""

LEAST_SHARE = 0.42
"""Of the evidence about an object or a patch that has to speak for a class, for it to be believed."""

Records: TypeAlias = NDArray[np.void]
Camera: TypeAlias = Doubles
"""Four rows in the map's frame: the eye, then the picture's right, its down and the view's axis."""


@lru_cache(maxsize=4096)
def camera_at(pose: Pose) -> Camera:
    x, z = AHEAD[pose.turn]
    sin, cos = math.sin(math.radians(pose.horizon)), math.cos(math.radians(pose.horizon))
    eye = (pose.i * CELL, EYE_HEIGHT, pose.j * CELL)
    return np.array([eye, (z, 0, -x), (-sin * x, -cos, -sin * z), (cos * x, -sin, cos * z)])


def distance_across(points: Doubles, other: Doubles) -> Doubles:
    """Horizontal distances from one point, or from each of many, to another."""
    distances: Doubles = np.hypot(points[..., 0] - other[0], points[..., 2] - other[2])
    return distances
