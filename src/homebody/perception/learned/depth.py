"""Depth as one plane for each region, placed so that regions meet where the network says they touch.

A region's nearness is the logarithm of the inverse depth at its centroid. Inverse depth is linear over a
plane, and a region's slope is its relative change for each pixel to the right and down.
"""

import numpy as np
from scipy.linalg.lapack import dposv

from homebody.core.arrays import Doubles, Floats, Ints
from homebody.core.camera import FRAME_SIZE
from homebody.core.jit import jit
from homebody.core.measures import END, ROW, START, X, Y

LEAST_RATIO = 0.1
"""Of the inverse depth anywhere in a region to that at its centroid, however steep the slope."""
NEAREST, FARTHEST = 0.1, 15.0


def solve_nearness(guesses: Floats, pairs: Ints, steps: Floats) -> Doubles:
    """The least-squares fit to the guessed nearnesses and to the steps in nearness between pairs.

    Both come as rows of a value, its expected error, and its weight.
    """
    matrix, pull = _normal_equations(guesses, pairs, steps)
    return np.asarray(dposv(matrix.T, pull, overwrite_a=True)[1])


@jit
def _normal_equations(guesses: Floats, pairs: Ints, steps: Floats) -> tuple[Doubles, Doubles]:
    matrix, pull = np.zeros((len(guesses), len(guesses))), np.zeros(len(guesses))
    for a in range(len(guesses)):
        matrix[a, a] = guesses[a, 2]
        pull[a] = matrix[a, a] * guesses[a, 0]
    for pair in range(len(pairs)):
        a, b, step, weight = pairs[pair, 0], pairs[pair, 1], steps[pair, 0], np.float64(steps[pair, 2])
        matrix[a, a] += weight
        matrix[b, b] += weight
        matrix[a, b] -= weight
        matrix[b, a] -= weight
        pull[a] += weight * step
        pull[b] -= weight * step
    return matrix, pull


@jit
def doubts(guesses: Floats, pairs: Ints, steps: Floats) -> Floats:
    """Each region's expected relative error, along its surest chain of steps from a guess."""
    variances = guesses[:, 1] ** 2
    changed = True
    while changed:
        changed = False
        for pair in range(len(pairs)):
            a, b = pairs[pair, 0], pairs[pair, 1]
            through = np.float32(min(variances[a], variances[b]) + steps[pair, 1] ** 2)
            if through < max(variances[a], variances[b]):
                variances[a if variances[a] > variances[b] else b] = through
                changed = True
    return np.sqrt(variances)


@jit
def paint_depth(runs: Ints, of_run: Ints, regions: Floats, nearness: Doubles, slopes: Floats) -> Floats:
    depth = np.empty((FRAME_SIZE, FRAME_SIZE), np.float32)
    distances = np.exp(-nearness).astype(np.float32)
    for run in range(len(runs)):
        region, y, start = of_run[run], runs[run, ROW], runs[run, START]
        across, down, distance = slopes[region, 0], slopes[region, 1], distances[region]
        first = np.float32(
            1 + across * (start + 0.5 - regions[region, X]) + down * (y + 0.5 - regions[region, Y])
        )
        span = depth[y, start : runs[run, END]]
        for x in range(len(span)):
            ratio = max(first + across * np.float32(x), np.float32(LEAST_RATIO))
            span[x] = min(max(distance / ratio, np.float32(NEAREST)), np.float32(FARTHEST))
    return depth
