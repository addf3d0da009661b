"""Measuring the regions of a frame from their runs of pixels, and cutting a small picture of each."""

import math

import numpy as np

from homebody.core.arrays import Colour, Floats, Ints, Labels
from homebody.core.jit import jit

ROW, START, END, RED = range(4)
"""The columns of a run. Its end is exclusive, and green and blue follow red."""
AREA, X, Y, XX, XY, YY, LEFT, TOP, RIGHT, BOTTOM, TOP_WIDTH, BOTTOM_WIDTH, CONTRAST, COLOUR = range(14)
MEASURES = COLOUR + 3
"""The columns of `measure`, in pixels: centroid, covariance, box, and the mean colour's three channels."""

CROP = 24
SLENDER = 3.0
"""An object this many times as long as wide is cropped along its own axes, which keeps a fork's tines."""


@jit
def measure(runs: Ints, owners: Ints) -> Floats:
    """A row of MEASURES for each owner. Runs whose owner is negative are left out."""
    sums = np.zeros((owners.max() + 1, MEASURES))
    for run in range(len(runs)):
        if owners[run] < 0:
            continue
        row, start, end = runs[run, ROW], runs[run, START], runs[run, END]
        out, length, x, y = sums[owners[run]], end - start, (start + end) / 2, row + 0.5
        if not out[AREA]:
            out[LEFT], out[TOP] = start, row
        if out[BOTTOM] <= row:
            out[BOTTOM], out[BOTTOM_WIDTH] = row + 1, 0
        out[LEFT], out[RIGHT] = min(out[LEFT], start), max(out[RIGHT], end)
        out[TOP_WIDTH] += length * (row == out[TOP])
        out[BOTTOM_WIDTH] += length
        out[AREA] += length
        out[X] += length * x
        out[Y] += length * y
        out[XX] += length * (x * x + length * length / 12)
        out[XY] += length * x * y
        out[YY] += length * (y * y + 1 / 12)
        out[CONTRAST] += length * float(runs[run, RED] + runs[run, RED + 1] + runs[run, RED + 2]) ** 2
        for channel in range(3):
            out[COLOUR + channel] += length * runs[run, RED + channel]
    for out in sums:
        for column in (X, Y, XX, XY, YY, CONTRAST, COLOUR, COLOUR + 1, COLOUR + 2):
            out[column] /= out[AREA]
        out[XX] -= out[X] ** 2
        out[XY] -= out[X] * out[Y]
        out[YY] -= out[Y] ** 2
        brightness = out[COLOUR] + out[COLOUR + 1] + out[COLOUR + 2]
        out[CONTRAST] = np.sqrt(max(out[CONTRAST] - brightness**2, 0.0)) / (brightness + 1)
    return sums.astype(np.float32)


@jit
def cut_crops(rgb: Colour, labels: Labels, shapes: Floats) -> Colour:
    """Rows, columns, then mask, brightness against the region's mean, and difference in tint. No hue."""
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
                if not (0 <= u < labels.shape[1] and 0 <= v < labels.shape[0]):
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
