"""Geometry of boxes, each a row of left, top, right and bottom."""

import numpy as np

from homebody.core.arrays import Floats


def areas(corners: Floats) -> Floats:
    return np.asarray((corners[:, 2] - corners[:, 0]) * (corners[:, 3] - corners[:, 1]) + 1e-9)


def centres(corners: Floats) -> Floats:
    return (corners[:, :2] + corners[:, 2:]) / 2


def shared_sides(first: Floats, second: Floats) -> Floats:
    """Width and height of each pair's overlap. A negative one is the gap between them."""
    result: Floats = np.minimum(first[:, None, 2:], second[:, 2:]) - np.maximum(
        first[:, None, :2], second[:, :2]
    )
    return result


def shared_areas(first: Floats, second: Floats) -> Floats:
    sides = np.maximum(shared_sides(first, second), 0)
    return sides[..., 0] * sides[..., 1]


def ious(first: Floats, second: Floats) -> Floats:
    shared = shared_areas(first, second)
    return np.asarray(shared / (areas(first)[:, None] + areas(second) - shared))
