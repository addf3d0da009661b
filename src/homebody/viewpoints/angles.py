"""MatterSim's discrete camera. Headings are radians clockwise from +y, and elevations radians upwards."""

import math
from typing import TypeVar

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.panoramas import HEADINGS, VIEWS

STEP = 2 * math.pi / HEADINGS
HALF_FIELD = math.radians(40)
"""MatterSim scales its vertical field of 60 degrees by 640 / 480, which is not a pinhole's true width."""
VIEW_HEADINGS: Doubles = np.arange(VIEWS, dtype=np.float64) % HEADINGS * STEP
VIEW_ELEVATIONS: Doubles = (np.arange(VIEWS, dtype=np.float64) // HEADINGS - 1) * STEP

Angle = TypeVar("Angle", float, Doubles)


def wrapped(angle: Angle) -> Angle:
    """The same direction, from -pi up to pi."""
    return (angle + math.pi) % (2 * math.pi) - math.pi


def nearest_view(heading: float, elevation: float = 0.0) -> int:
    """Halves of a step round up, as in C++ and unlike Python's `round`."""
    step = math.floor(heading % (2 * math.pi) / STEP + 0.5) % HEADINGS
    level = 0 if elevation < -STEP / 2 else 2 if elevation > STEP / 2 else 1
    return HEADINGS * level + step
