"""What would be in view from a pose that the robot has not taken yet."""

import math

import numpy as np

from homebody.agents.modular.mapping.floorplan import TALL
from homebody.core.arrays import Floats
from homebody.core.camera import AHEAD, CELL, EYE_HEIGHT, HIGHEST_LOOK, LOOK_STEP, LOWEST_LOOK, focal_length
from homebody.core.jit import jit

HORIZONS = tuple(range(HIGHEST_LOOK, LOWEST_LOOK + 1, LOOK_STEP))
_SINES, _COSINES = np.sin(np.radians(HORIZONS)), np.cos(np.radians(HORIZONS))
_FOCAL = focal_length(2)


@jit
def project(x: float, y: float, z: float, turn: int, horizon: int) -> tuple[float, float]:
    """Rightward and downward in the picture, whose edges are at 1, of a point given relative to the eye."""
    forward, rightward = x * AHEAD[turn][0] + z * AHEAD[turn][1], x * AHEAD[turn][1] - z * AHEAD[turn][0]
    tilt = (horizon - HIGHEST_LOOK) // LOOK_STEP
    along = forward * _COSINES[tilt] - y * _SINES[tilt]
    if along < 0.05:
        return np.inf, np.inf
    return _FOCAL * rightward / along, -_FOCAL * (forward * _SINES[tilt] + y * _COSINES[tilt]) / along


@jit
def hidden_by(top: Floats, i: int, j: int, x: float, y: float, z: float, margin: float) -> bool:
    """Whether something stands between the eye and a point, further than `margin` from the point."""
    across, along = x / CELL - i, z / CELL - j
    length = math.sqrt(across * across + along * along)
    stride = 0.8 / max(length, 1e-6)
    for step in range(1, int((length - margin / CELL) / 0.8) + 1):
        share = step * stride
        height = top[int(i + share * across + 0.5), int(j + share * along + 0.5)]
        if height > min(EYE_HEIGHT + share * (y - EYE_HEIGHT) + 0.1, TALL):
            return True
    return False
