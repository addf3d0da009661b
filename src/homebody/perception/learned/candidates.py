"""What the object classifier reads about each group of regions: a crop, its size, and its context."""

import math
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Colour, Floats, Ints, Labels
from homebody.core.camera import FRAME_SIZE
from homebody.core.jit import jit
from homebody.perception.learned.layout import Layout
from homebody.perception.learned.regions import (
    AREA,
    BOTTOM,
    COLOUR,
    END,
    LEFT,
    RIGHT,
    ROW,
    START,
    TOP,
    XX,
    XY,
    YY,
    Regions,
    X,
    Y,
    measure,
)

CROP = 24
SLENDER = 3.0
"""An object this many times as long as wide is cropped along its own axes, which keeps a fork's tines."""


class Candidates(NamedTuple):
    crops: Colour
    """Rows, columns, then mask, brightness against the object's mean, and difference in tint. No hue."""
    shapes: Floats
    """Rows of `measure`."""
    places: Floats
    """Nearness, its doubt, and the camera's horizon."""
    contexts: Floats
    """The mean of the regions' embeddings."""


def describe(rgb: Colour, regions: Regions, layout: Layout) -> Candidates:
    """A candidate for each object of a layout that has at least one."""
    owners = layout.object_of[regions.of_run]
    labels, shapes = paint_labels(regions.runs, owners), measure(regions.runs, owners)
    weights = (layout.object_of == np.arange(len(shapes))[:, None]) * np.sqrt(regions.measures[:, AREA])
    weights /= weights.sum(axis=1, keepdims=True)
    places = np.empty((len(shapes), 3), np.float32)
    places[:, 0], places[:, 1] = weights @ layout.nearness, weights @ layout.doubts
    places[:, 2] = layout.reading.horizon
    return Candidates(_crops(rgb, labels, shapes), shapes, places, weights @ layout.reading.embeddings)


@jit
def paint_labels(runs: Ints, owners: Ints) -> Labels:
    labels = np.zeros((FRAME_SIZE, FRAME_SIZE), np.uint16)
    for run in range(len(runs)):
        if owners[run] >= 0:
            labels[runs[run, ROW], runs[run, START] : runs[run, END]] = owners[run] + 1
    return labels


@jit
def _crops(rgb: Colour, labels: Labels, shapes: Floats) -> Colour:
    crops = np.zeros((len(shapes), CROP, CROP, 3), np.uint8)
    for index in range(len(shapes)):
        shape, crop = shapes[index], crops[index]
        x, y, cosine, sine, width, height = _window(shape)
        mean = shape[COLOUR] + shape[COLOUR + 1] + shape[COLOUR + 2] + 1.5
        for row in range(CROP):
            down = ((row + 0.5) / CROP - 0.5) * height
            for column in range(CROP):
                across = ((column + 0.5) / CROP - 0.5) * width
                u, v = x + across * cosine - down * sine, y + across * sine + down * cosine
                if not (0 <= u < FRAME_SIZE and 0 <= v < FRAME_SIZE):
                    continue
                i, j = np.uint32(v), np.uint32(u)
                brightness = 1.5 + rgb[i, j, 0] + rgb[i, j, 1] + rgb[i, j, 2]
                tint = 0.0
                for channel in range(3):
                    tint += abs(
                        (rgb[i, j, channel] + 0.5) * mean - (shape[COLOUR + channel] + 0.5) * brightness
                    )
                crop[row, column, 0] = 255 if labels[i, j] == index + 1 else 64
                crop[row, column, 1] = min(max(128 + 400 * (brightness - mean) / (brightness + mean), 0), 255)
                crop[row, column, 2] = 255 * tint / (tint + 0.08 * brightness * mean)
    return crops


@jit
def _window(shape: Floats) -> tuple[float, float, float, float, float, float]:
    """The centre, the cosine and sine of the turn, the width and the height of an object's crop."""
    mean, spread = (shape[XX] + shape[YY]) / 2, math.hypot((shape[XX] - shape[YY]) / 2, shape[XY])
    long, short = math.sqrt(mean + spread), math.sqrt(max(mean - spread, 0.0))
    if long > SLENDER * short:
        angle = math.atan2(2 * shape[XY], shape[XX] - shape[YY]) / 2
        return shape[X], shape[Y], math.cos(angle), math.sin(angle), 4.2 * long + 2, 5 * short + 2
    x, y = (shape[LEFT] + shape[RIGHT]) / 2, (shape[TOP] + shape[BOTTOM]) / 2
    return x, y, 1.0, 0.0, 1.1 * (shape[RIGHT] - shape[LEFT]) + 2, 1.1 * (shape[BOTTOM] - shape[TOP]) + 2
