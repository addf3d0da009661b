"""The graph that the region network reads: regions, their borders, and links between regions of one tint."""

from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Floats, Ints
from homebody.core.jit import jit
from homebody.core.measures import (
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
    X,
    Y,
    measure,
)
from homebody.perception.learned.lines import vanishing_votes
from homebody.perception.learned.regions import SAME_TINT, Regions, connect, tint_distances

ABOVE, BELOW, BEFORE, AFTER, FOOT_X, FOOT_Y, FLAT, TINT, BORDER_MEASURES = range(YY + 1, YY + 10)
"""A border's columns, after its length, centroid and covariance, which lie where a region's do.

They count the pixel edges along which the first region is above, below, left of and right of the second. Then
come the border's lowest point, where a thing touches what it stands on, and its longest level stretch.
"""


class Graph(NamedTuple):
    regions: Floats
    votes: Floats
    patch_of: Ints
    """A patch is a connected set of regions of one tint: often an object, or one material of it."""
    patches: Floats
    pairs: Ints
    borders: Floats
    """For each pair. The length is 0 where regions of one tint are linked across something in front."""


def build_graph(regions: Regions) -> Graph:
    runs, touching, of_run, measures = regions
    pairs, borders = _borders(runs, touching, of_run, measures, tint_distances(measures))
    patch_of = connect(len(measures), pairs[(borders[:, TINT] < SAME_TINT) & (borders[:, AREA] > 0)])
    votes = vanishing_votes(runs, touching, of_run)
    return Graph(measures, votes, patch_of, measure(runs, patch_of[of_run]), pairs, borders)


@jit
def _borders(runs: Ints, touching: Ints, of_run: Ints, regions: Floats, tints: Floats) -> tuple[Ints, Floats]:
    numbers = np.full(tints.shape, -1, np.int32)
    pairs = np.empty((len(touching) + 2 * len(regions) + 1, 2), np.int32)
    count = 0
    for pair in range(len(touching)):
        a, b = of_run[touching[pair, 0]], of_run[touching[pair, 1]]
        if a != b and numbers[a, b] < 0:
            count = _link(numbers, pairs, count, a, b)
    bordering = count
    for a in range(len(regions)):
        for exactly in (True, False):
            b = _nearest_kin(regions, tints, numbers, a, exactly)
            if b >= 0:
                count = _link(numbers, pairs, count, a, b)
    if not count:  # A frame of one colour; the network needs a pair.
        count = _link(numbers, pairs, count, 0, 0)
    sums = np.zeros((count, BORDER_MEASURES))
    for pair in range(len(touching)):
        one, other = touching[pair, 0], touching[pair, 1]
        if of_run[one] != of_run[other]:
            number = numbers[of_run[one], of_run[other]]
            _add_stretch(sums[number], runs[one], runs[other], of_run[one] != pairs[number, 0])
    for number in range(count):
        out, a, b = sums[number], pairs[number, 0], pairs[number, 1]
        out[TINT] = tints[a, b]
        if number < bordering:
            for column in range(X, YY + 1):
                out[column] /= out[AREA]
            out[XX] += 1 / 12 - out[X] ** 2
            out[XY] -= out[X] * out[Y]
            out[YY] += 1 / 12 - out[Y] ** 2
        else:
            smaller = a if regions[a, AREA] < regions[b, AREA] else b
            out[X] = out[FOOT_X] = regions[smaller, X]
            out[Y] = out[FOOT_Y] = regions[smaller, Y]
            out[XX] = out[YY] = 1
    return pairs[:count].copy(), sums.astype(np.float32)


@jit
def _link(numbers: Ints, pairs: Ints, count: int, a: int, b: int) -> int:
    numbers[a, b] = numbers[b, a] = count
    pairs[count, 0], pairs[count, 1] = a, b
    return count + 1


@jit
def _nearest_kin(regions: Floats, tints: Floats, numbers: Ints, a: int, exactly: bool) -> int:
    """The nearest larger region of the same tint, or colour, that is not linked to `a` yet; else -1."""
    best, least = -1, np.inf
    for b in range(len(regions)):
        if tints[a, b] >= SAME_TINT or numbers[a, b] >= 0 or (regions[b, AREA], b) <= (regions[a, AREA], a):
            continue
        if exactly and abs(regions[a, COLOUR + 1] - regions[b, COLOUR + 1]) > 0.5:
            continue
        across = max(regions[a, LEFT] - regions[b, RIGHT], regions[b, LEFT] - regions[a, RIGHT], 0)
        down = max(regions[a, TOP] - regions[b, BOTTOM], regions[b, TOP] - regions[a, BOTTOM], 0)
        apart = abs(regions[a, X] - regions[b, X]) + abs(regions[a, Y] - regions[b, Y])
        if across + down + apart / 8 < least:
            best, least = b, across + down + apart / 8
    return best


@jit
def _add_stretch(out: np.ndarray, one: Ints, other: Ints, swapped: bool) -> None:
    """Add the border between two touching runs. A shared corner counts for a quarter of a pixel."""
    if one[ROW] == other[ROW]:
        length, x, y, spread = 1.0, float(other[START]), other[ROW] + 0.5, 0.0
        out[BEFORE + swapped] += 1
    else:
        start, end = max(one[START], other[START]), min(one[END], other[END])
        length, x, y = max(float(end - start), 0.25), (start + end) / 2, float(other[ROW])
        spread = length * length / 12
        out[ABOVE + swapped] += length
        out[FLAT] = max(out[FLAT], length)
    out[AREA] += length
    out[X] += length * x
    out[Y] += length * y
    out[XX] += length * (x * x + spread)
    out[XY] += length * x * y
    out[YY] += length * y * y
    if y > out[FOOT_Y] or (y == out[FOOT_Y] and length >= 1):
        out[FOOT_X], out[FOOT_Y] = x, y
