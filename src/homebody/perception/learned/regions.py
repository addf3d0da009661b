"""Cutting a frame into regions of one colour, and measuring them. All of it works on runs of pixels."""

from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Colour, Floats, Ints
from homebody.core.jit import jit
from homebody.core.measures import COLOUR, END, RED, ROW, START, measure

MOST_RUNS = 14_000
MOST_REGIONS = 256
TOLERANCES = (0, 8, 16, 32, 64, 255)
"""How far colours within a run may differ. A textured frame takes the first that gives few enough runs."""
SMALL_FACE = 100
"""Touching faces of fewer pixels make one region if they differ in brightness alone."""
SAME_TINT = 1.0


class Regions(NamedTuple):
    runs: Ints
    touching: Ints
    """Pairs of runs that share an edge or a corner: the upper or the left one, then the other."""
    of_run: Ints
    measures: Floats


def find_regions(rgb: Colour) -> Regions:
    for tolerance in TOLERANCES:
        runs = _runs(rgb, tolerance)
        if len(runs) < MOST_RUNS:
            break
    touching = _touching(runs)
    of_run = _join(runs, touching, tolerance // 2)
    return Regions(runs, touching, of_run, measure(runs, of_run))


@jit
def _runs(rgb: Colour, tolerance: int) -> Ints:
    height, width, _ = rgb.shape
    runs = np.empty((MOST_RUNS, RED + 3), np.int32)
    count = 0
    for y in range(height):
        row = rgb[y].reshape(-1)
        x = 0
        while x < width and count < MOST_RUNS:
            start, red, green, blue = (
                x,
                np.int32(row[3 * x]),
                np.int32(row[3 * x + 1]),
                np.int32(row[3 * x + 2]),
            )
            while x < width:
                r, g, b = row[np.uint32(3 * x)], row[np.uint32(3 * x + 1)], row[np.uint32(3 * x + 2)]
                differs = r != red or g != green or b != blue
                if differs and max(abs(r - red), abs(g - green), abs(b - blue)) > tolerance:
                    break
                x += 1
            runs[count] = y, start, x, np.int64(red), np.int64(green), np.int64(blue)
            count += 1
    return runs[:count]


@jit
def _touching(runs: Ints) -> Ints:
    pairs = np.empty((5 * len(runs), 2), np.int32)
    count = first = 0
    for run in range(len(runs)):
        row, start, end = runs[run, ROW], runs[run, START], runs[run, END]
        if start:
            pairs[count] = run - 1, run
            count += 1
        while runs[first, ROW] < row - 1 or (runs[first, ROW] < row and runs[first, END] < start):
            first += 1
        above = first
        while runs[above, ROW] < row and runs[above, START] <= end:
            pairs[count] = above, run
            count += 1
            above += 1
    return pairs[:count]


@jit
def _join(runs: Ints, touching: Ints, tolerance: int) -> Ints:
    """Each run's region."""
    parents = np.arange(len(runs), dtype=np.int32)
    for pair in range(len(touching)):
        a, b = touching[pair, 0], touching[pair, 1]
        difference = 0
        for channel in range(RED, RED + 3):
            difference = max(difference, abs(runs[a, channel] - runs[b, channel]))
        if difference <= tolerance:
            _unite(parents, a, b)
    faces = _numbered(parents)
    areas = _areas(runs, faces)
    for pair in range(len(touching)):
        a, b = touching[pair, 0], touching[pair, 1]
        small = faces[a] != faces[b] and max(areas[faces[a]], areas[faces[b]]) < SMALL_FACE
        if small and tint_distance(runs[a, RED:], runs[b, RED:]) < SAME_TINT:
            _unite(parents, a, b)
    regions = _numbered(parents)
    areas = _areas(runs, regions)
    least = 1
    while len(areas) > MOST_REGIONS:
        least += 1 + least // 4
        for run in range(1, len(runs)):
            if areas[regions[run]] < least and parents[run] == run:
                _unite(parents, run, run - 1)
        regions = _numbered(parents)
        areas = _areas(runs, regions)
    return regions


@jit
def _areas(runs: Ints, owners: Ints) -> Ints:
    areas = np.zeros(owners.max() + 1, np.int32)
    for run in range(len(runs)):
        areas[owners[run]] += runs[run, END] - runs[run, START]
    return areas


@jit
def _unite(parents: Ints, a: int, b: int) -> None:
    while parents[a] != a:
        parents[a] = parents[parents[a]]
        a = parents[a]
    while parents[b] != b:
        parents[b] = parents[parents[b]]
        b = parents[b]
    parents[max(a, b)] = min(a, b)


@jit
def _numbered(parents: Ints) -> Ints:
    """Number the sets from 0. A parent always comes before its children."""
    numbers = np.empty_like(parents)
    count = 0
    for item in range(len(parents)):
        if parents[item] == item:
            numbers[item] = count
            count += 1
        else:
            numbers[item] = numbers[parents[item]]
    return numbers


@jit
def tint_distance(a: Ints | Floats, b: Ints | Floats) -> float:
    """How far two colours are from one paint under two lights, in units of the worst rounding error."""
    sum_a, sum_b = a[0] + a[1] + a[2] + 1.5, b[0] + b[1] + b[2] + 1.5
    worst = 0.0
    for channel in range(3):
        worst = max(worst, abs((a[channel] + 0.5) * sum_b - (b[channel] + 0.5) * sum_a))
    return float(worst / (0.67 * (sum_a + sum_b)))


@jit
def tint_distances(measures: Floats) -> Floats:
    distances = np.zeros((len(measures), len(measures)), np.float32)
    for a in range(len(measures)):
        for b in range(a):
            distances[a, b] = distances[b, a] = tint_distance(measures[a, COLOUR:], measures[b, COLOUR:])
    return distances


@jit
def connect(count: int, pairs: Ints) -> Ints:
    """The connected component of each of `count` items."""
    parents = np.arange(count, dtype=np.int32)
    for pair in range(len(pairs)):
        _unite(parents, pairs[pair, 0], pairs[pair, 1])
    return _numbered(parents)
