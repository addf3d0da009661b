"""From a depth frame to points in the room.

The camera's height is known, so the floor shows how far off the depth is wherever it is in view. A Gaussian
process spreads that correction over the frame.
"""

import math
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from homebody.agents.modular.mapping.grid import SIGHT, Camera, Records
from homebody.core.arrays import Doubles, Floats, Ints, Labels, Mask
from homebody.core.camera import CELL, focal_length
from homebody.core.jit import jit

SAMPLES = 75
"""Points along each side of the frame."""
NOTHING, FLOOR, SOLID = 0, 1, 2
FLOOR_BAND = 0.08
"""Metres above the floor that still count as floor."""

_BLOCKS = 6
_LARGEST_ERROR = 0.2
_FLAT = 0.012
"""From row to row, the ratio of depth to the floor's depth changes less than this on level ground."""
_ERROR_SPAN = SAMPLES / 4
_ERROR_NOISE = 0.04
"""The variance of one block's measurement, relative to that of the error itself."""
_EXACT, _OFFSET = 0.0004, 0.03
_UNSCALED, _NO_SAMPLES = np.ones((SAMPLES, SAMPLES), np.float32), np.zeros((SAMPLES, SAMPLES), np.bool_)

Pixel = TypeVar("Pixel", bound=np.generic)

SIGHTING = np.dtype(
    [
        ("cls", "i4"),
        ("vote", "f8"),  # Its weight as evidence.
        ("pixels", "i4"),
        ("usable", "?"),  # Scored high enough, near enough and not in the hand.
        ("held", "?"),
        ("cut", "?"),  # By the frame's edge.
        ("centre", "f8", 3),
        ("half", "f8", 3),
        ("near", "f8"),  # The least horizontal distance.
        ("least_depth", "f8"),
        ("depth", "f8"),
        ("thing", "i4"),  # The remembered object that it shows, or -1.
    ],
    align=True,
)


class Cloud(NamedTuple):
    """SAMPLES x SAMPLES points."""

    points: Floats
    kinds: Ints
    labels: Ints
    depth: Floats
    """Corrected, and zero where the held object is in the way."""
    scale: Floats
    error: float
    """The relative error of the depth on the floor before correction; negative with no floor in view."""


def sampled(image: NDArray[Pixel]) -> NDArray[Pixel]:
    """The pixels of a frame that its cloud stands for."""
    if len(image) % SAMPLES == 0:
        stride = len(image) // SAMPLES
        return image[stride // 2 :: stride, stride // 2 :: stride]
    picks = (2 * np.arange(SAMPLES) + 1) * len(image) // (2 * SAMPLES)
    return image[np.ix_(picks, picks)]


def enlarged(samples: NDArray[Pixel], size: int) -> NDArray[Pixel]:
    picks = np.arange(size) * SAMPLES // size
    return samples[np.ix_(picks, picks)]


def points_of(mask: Mask, depth: Floats, cloud: Cloud, camera: Camera) -> Doubles:
    """Where a mask's pixels are, however few."""
    rows, columns = np.nonzero(mask)
    size = len(depth)
    along = depth[rows, columns] * cloud.scale[rows * SAMPLES // size, columns * SAMPLES // size]
    slopes = (np.stack([columns, rows], axis=1) + 0.5 - size / 2) / focal_length(size)
    points: Doubles = camera[0] + along[:, None] * (camera[3] + slopes @ camera[1:3])
    return points


def lift(depth: Floats, labels: Labels, hand: Mask, camera: Camera, exact: bool | None = False) -> Cloud:
    """`hand` marks the samples that show the held object. With `exact` None, the floor has to tell."""
    depths, kept_labels = _sample(depth, labels, hand)
    slopes, scale, level, error = _slopes(len(depth)), _UNSCALED, _NO_SAMPLES, -1.0
    if not exact:
        scale, level, error = _correction(depths, kept_labels, slopes, camera, exact is None)
        depths *= scale
    return Cloud(*_unproject(depths, level, slopes, camera), kept_labels, depths, scale, error)


@cache
def _slopes(size: int) -> Floats:
    """Of each sample's ray, in a frame of this size."""
    pixels = (2 * np.arange(SAMPLES) + 1) * size // (2 * SAMPLES)
    return ((pixels + 0.5 - size / 2) / focal_length(size)).astype(np.float32)


@jit
def _sample(depth: Floats, labels: Labels, hand: Mask) -> tuple[Floats, Ints]:
    pixels = ((2 * np.arange(SAMPLES) + 1) * len(depth) // (2 * SAMPLES)).astype(np.uint32)
    depths, kept = np.empty((SAMPLES, SAMPLES), np.float32), np.empty((SAMPLES, SAMPLES), np.int32)
    for row in range(SAMPLES):
        depth_row, label_row = depth[pixels[row]], labels[pixels[row]]
        for column in range(SAMPLES):
            depths[row, column] = depth_row[pixels[column]] * np.float32(not hand[row, column])
            kept[row, column] = label_row[pixels[column]]
    return depths, kept


@jit
def _unproject(depths: Floats, level: Mask, slopes: Floats, camera: Camera) -> tuple[Floats, Ints]:
    points, kinds = np.empty((SAMPLES, SAMPLES, 3), np.float32), np.empty((SAMPLES, SAMPLES), np.int32)
    eye, right, down, forward = camera.astype(np.float32)
    (x, y, z), (right_x, _, right_z) = eye, right
    for row in range(SAMPLES):
        ray_x, ray_y = forward[0] + slopes[row] * down[0], forward[1] + slopes[row] * down[1]
        ray_z = forward[2] + slopes[row] * down[2]
        for column in range(SAMPLES):
            along = depths[row, column]
            height = y + along * ray_y
            points[row, column, 0] = x + along * (ray_x + slopes[column] * right_x)
            points[row, column, 1] = height
            points[row, column, 2] = z + along * (ray_z + slopes[column] * right_z)
            low = height < FLOOR_BAND * (1 + level[row, column])
            kinds[row, column] = (SOLID - low) * ((along > 0) & (along < SIGHT))
    return points, kinds


@jit
def _level_ground(ratio: Floats, labels: Ints) -> Mask:
    level = np.zeros((SAMPLES, SAMPLES), np.bool_)
    for row in range(SAMPLES):
        above, below = abs(row - 1), SAMPLES - 1 - abs(SAMPLES - 2 - row)
        for column in range(SAMPLES):
            here = ratio[row, column]
            change = max(abs(here - ratio[above, column]), abs(here - ratio[below, column]))
            level[row, column] = (
                (labels[row, column] == 0) & (abs(here - 1) < _LARGEST_ERROR) & (change < _FLAT)
            )
    return level


@jit
def _correction(
    depths: Floats, labels: Ints, slopes: Floats, camera: Camera, may_be_exact: bool
) -> tuple[Floats, Mask, float]:
    falls = -(camera[3, 1] + slopes * camera[2, 1]) / camera[0, 1]
    ratio = depths * falls.astype(np.float32).reshape(-1, 1)
    level = _level_ground(ratio, labels)
    sums = np.zeros((_BLOCKS * _BLOCKS, 4))
    for row in range(SAMPLES):
        for column in range(SAMPLES):
            if level[row, column]:
                block = row * _BLOCKS // SAMPLES * _BLOCKS + column * _BLOCKS // SAMPLES
                sums[block, 0] += 1
                sums[block, 1] += row
                sums[block, 2] += column
                sums[block, 3] += 1 / ratio[row, column] - 1
    sums = sums[sums[:, 0] >= 8]
    scale = np.ones((SAMPLES, SAMPLES), np.float32)
    if len(sums) < (5 if may_be_exact else 1):
        return scale, level, -1.0
    rows, columns, errors = sums[:, 1] / sums[:, 0], sums[:, 2] / sums[:, 0], sums[:, 3] / sums[:, 0]
    error = math.sqrt(np.mean(errors**2)) + 1e-9
    typical = np.median(errors)
    # A rug or a slightly different height of the camera gives the same small error everywhere.
    if may_be_exact and abs(typical) < _OFFSET and np.median(np.abs(errors - typical)) < _EXACT:
        return scale, level, 0.0
    covariance = _kernel(rows, rows) * _kernel(columns, columns) + _ERROR_NOISE * np.eye(len(sums))
    weights = np.linalg.solve(covariance, errors)
    everywhere = np.arange(SAMPLES).astype(np.float64)
    by_row = (_kernel(everywhere, rows) * weights).astype(np.float32)
    scale += by_row @ _kernel(columns, everywhere).astype(np.float32)
    return scale, level, error


@jit
def _kernel(first: Doubles, second: Doubles) -> Doubles:
    return np.exp(-0.5 * ((first.reshape(-1, 1) - second) / _ERROR_SPAN) ** 2)


@jit
def measure(
    sightings: Records,
    boxes: Ints,
    depth: Floats,
    labels: Labels,
    scale: Floats,
    hand: Mask,
    camera: Camera,
    focal: float,
) -> None:
    """Fill in where each detection is, from some tens of its pixels."""
    size = len(depth)
    samples = np.empty((256, 3))
    for index in range(len(sightings)):
        sighting = sightings[index]
        left, top, right, bottom = boxes[index]
        stride = max(1, int(math.sqrt(sighting["pixels"] / 48)))
        count = in_hand = 0
        for y in range(top + min(stride, bottom - top) // 2, bottom, stride):
            row = y * SAMPLES // size
            for x in range(left + min(stride, right - left) // 2, right, stride):
                if labels[y, x] != index + 1 or count == len(samples):
                    continue
                column = x * SAMPLES // size
                if hand[row, column]:
                    in_hand += 1
                    continue
                samples[count, 0] = depth[y, x] * scale[row, column]
                samples[count, 1] = (x + 0.5 - size / 2) / focal
                samples[count, 2] = (y + 0.5 - size / 2) / focal
                count += 1
        sighting["thing"] = -1
        sighting["held"] = in_hand > 4 * count
        sighting["cut"] = left == 0 or top == 0 or right == size or bottom == size
        if count and not sighting["held"]:
            _bound(sighting, samples[:count], math.hypot(right - left, bottom - top) / focal, camera)
        sighting["usable"] &= 0 < sighting["depth"] < SIGHT


@jit
def _bound(sighting: np.void, samples: Doubles, angle: float, camera: Camera) -> None:
    # A mask that is a little too large takes in the far background: keep what its size in the frame allows.
    middle = np.sort(samples[:, 0])[len(samples) // 2]
    spread = CELL / 4 + 0.7 * angle * middle
    low, high = sighting["centre"], sighting["half"]
    low[:], high[:] = np.inf, -np.inf
    near = least_depth = np.inf
    for index in range(len(samples)):
        along, rightward, downward = samples[index, 0], samples[index, 1], samples[index, 2]
        if abs(along - middle) > spread:
            continue
        across = 0.0
        for axis in range(3):
            offset = along * (camera[3, axis] + downward * camera[2, axis] + rightward * camera[1, axis])
            low[axis], high[axis] = min(low[axis], offset), max(high[axis], offset)
            across += offset * offset * (axis != 1)
        near, least_depth = min(near, across), min(least_depth, along)
    for axis in range(3):
        low[axis], high[axis] = camera[0, axis] + (low[axis] + high[axis]) / 2, (high[axis] - low[axis]) / 2
    sighting["near"], sighting["least_depth"], sighting["depth"] = math.sqrt(near), least_depth, middle
