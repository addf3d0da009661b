"""What the region encoder reads of a rendered frame: a crop of each region, its outline and its colours."""

from typing import NamedTuple

import numpy as np

from homebody.core import measures as m
from homebody.core.arrays import Colour, Floats, Ints, Labels
from homebody.core.errors import HomebodyError
from homebody.core.jit import jit
from homebody.grounding.queries import locations_of

HUES, LEVELS = 12, 6
COLOURS = HUES + 2 * LEVELS
"""The last columns of the traits: how a region's pixels spread over hue, saturation and value."""
TRAITS = 21 + COLOURS


class Sight(NamedTuple):
    """Each has a row for each region."""

    crops: Colour
    traits: Floats
    locations: Floats


def sight_of(rgb: Colour, labels: Labels) -> Sight:
    """Region k covers the pixels where `labels` is k + 1."""
    if (
        rgb.dtype != np.uint8
        or labels.dtype != np.uint16
        or rgb.shape != (*labels.shape, 3)
        or labels.ndim != 2
    ):
        raise HomebodyError(
            f"The frame is {rgb.dtype} {rgb.shape} and its labels {labels.dtype} {labels.shape}: "
            "pass uint8 of height x width x 3, and uint16 of height x width."
        )
    if not labels.any():
        raise HomebodyError("The labels show no region: pass a frame with at least one.")
    runs, owners = _runs(rgb, labels)
    shapes = m.measure(runs, owners)
    if not shapes[:, m.AREA].all():
        raise HomebodyError(f"No pixel has the label {shapes[:, m.AREA].argmin() + 1}: leave no gaps.")
    height, width = labels.shape
    locations = locations_of(shapes[:, m.LEFT : m.BOTTOM + 1], width, height)
    colours = 3 * _colours(runs, owners, len(shapes)) / shapes[:, m.AREA, None]
    traits = np.column_stack([_outlines(shapes, locations, max(height, width)), colours]).astype(np.float32)
    return Sight(m.cut_crops(rgb, labels, shapes), traits, locations)


def _outlines(shapes: Floats, locations: Floats, side: int) -> Floats:
    area, xx, xy, yy = shapes[:, [m.AREA, m.XX, m.XY, m.YY]].T
    sides = shapes[:, [m.RIGHT, m.BOTTOM]] - shapes[:, [m.LEFT, m.TOP]]
    mean, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    axes = np.sqrt(np.column_stack([mean + spread, np.maximum(mean - spread, 0.05)]))
    lengths = np.column_stack([np.sqrt(area), sides, 4 * axes]) / side
    return np.column_stack(
        [
            np.log(lengths) + 2,
            area / sides.prod(axis=1),
            area / (4 * np.pi * axes.prod(axis=1)),
            (xx - yy) / (2 * mean),
            np.abs(xy) / mean,
            shapes[:, [m.TOP_WIDTH, m.BOTTOM_WIDTH]] / sides[:, :1],
            4 * (shapes[:, m.Y] - shapes[:, m.TOP]) / sides[:, 1] - 2,
            4 * shapes[:, m.CONTRAST],
            2 * (locations[:, :2] + locations[:, 2:4] - 1),
            np.abs(2 * (locations[:, 0] + locations[:, 2] - 1)),
            locations[:, :2] == 0,
            locations[:, 2:4] == 1,
            np.log(axes[:, 0] / axes[:, 1]),
        ]
    )


@jit
def _runs(rgb: Colour, labels: Labels) -> tuple[Ints, Ints]:
    """The runs of one region and one colour, and the region of each."""
    height, width = labels.shape
    runs, owners = np.empty((labels.size, m.RED + 3), np.int32), np.empty(labels.size, np.int32)
    count = 0
    for y in range(height):
        row, numbers = rgb[y], labels[y]
        x = 0
        while x < width:
            start, number, red, green, blue = x, numbers[x], row[x, 0], row[x, 1], row[x, 2]
            while x < width:
                at = np.uint32(x)
                if numbers[at] != number or row[at, 0] != red or row[at, 1] != green or row[at, 2] != blue:
                    break
                x += 1
            if number:
                runs[count] = y, start, x, np.int64(red), np.int64(green), np.int64(blue)
                owners[count] = number - 1
                count += 1
    return runs[:count], owners[:count]


@jit
def _colours(runs: Ints, owners: Ints, count: int) -> Floats:
    """Each pixel is shared between the two nearest bins. The greyer it is, the less its hue counts."""
    bins = np.zeros((count, COLOURS), np.float32)
    for run in range(len(runs)):
        out, length = bins[owners[run]], runs[run, m.END] - runs[run, m.START]
        red, green, blue = runs[run, m.RED], runs[run, m.RED + 1], runs[run, m.RED + 2]
        value = max(red, green, blue)
        saturation = (value - min(red, green, blue)) / max(value, 1)
        hue = np.arctan2(3**0.5 * (green - blue), 2.0 * red - green - blue) / (2 * np.pi) * HUES + HUES
        weight = length * min(2.5 * saturation, 1)
        out[int(hue) % HUES] += weight * (1 - hue % 1)
        out[int(hue + 1) % HUES] += weight * (hue % 1)
        for first, share in ((HUES, saturation), (HUES + LEVELS, value / 255)):
            level = share * (LEVELS - 1.001)
            out[first + int(level)] += length * (1 - level % 1)
            out[first + int(level) + 1] += length * (level % 1)
    return bins
