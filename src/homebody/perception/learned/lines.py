"""Evidence of the camera's pitch: straight edges that point at a vanishing point."""

import math

import numpy as np

from homebody.core.arrays import Floats, Ints
from homebody.core.camera import FRAME_SIZE, HIGHEST_LOOK, LOOK_STEP, LOWEST_LOOK, focal_length
from homebody.core.jit import jit
from homebody.core.measures import RED, ROW, START

HORIZONS = tuple(range(HIGHEST_LOOK, LOWEST_LOOK + 1, LOOK_STEP))
MIDDLE, FOCAL = FRAME_SIZE / 2, focal_length(FRAME_SIZE)
SHORTEST = 6
"""Rows that an edge must span to have a direction."""


@jit
def vanishing_votes(runs: Ints, touching: Ints, of_run: Ints) -> Floats:
    """For each region and horizon, the votes of its left and right edges for being upright or running ahead.

    Edges that run across the room are level in the frame at every pitch, so only the others are traced.
    """
    below = np.full(len(runs), -1, np.int32)
    for pair in range(len(touching)):
        a, b = touching[pair, 0], touching[pair, 1]
        if runs[a, ROW] < runs[b, ROW] and runs[a, START] and runs[b, START] and _same_edge(runs, a, b):
            below[a] = b
    votes = np.zeros((of_run.max() + 1, len(HORIZONS), 4), np.float32)
    for first in range(len(runs)):
        if below[first] < 0:
            continue
        count, x, y, slope, scatter = _trace(runs, below, first)
        if count < SHORTEST or scatter > 0.15:
            continue
        variance = 2 / count**3 + 0.25 / count**2 * (scatter < 0.04) + 1e-5
        worth = 0.1 / math.sqrt(variance)
        for index, horizon in enumerate(HORIZONS):
            sine, cosine = math.sin(math.radians(horizon)), math.cos(math.radians(horizon))
            for axis, (down, ahead) in enumerate(((cosine, sine), (-sine, cosine))):
                error = (slope - x * ahead / (y * ahead - FOCAL * down)) ** 2 / variance
                if error < 30:
                    vote = math.log1p(worth * math.exp(-error / 4))
                    votes[of_run[first], index, axis] += vote
                    votes[of_run[first - 1], index, 2 + axis] += vote
    return votes


@jit
def _same_edge(runs: Ints, a: int, b: int) -> bool:
    """Whether the same two colours meet at the starts of both runs."""
    for channel in range(RED, RED + 3):
        if runs[a, channel] != runs[b, channel] or runs[a - 1, channel] != runs[b - 1, channel]:
            return False
    return True


@jit
def _trace(runs: Ints, below: Ints, run: int) -> tuple[int, float, float, float, float]:
    """Follow an edge down to its first bend, using up its links.

    Returns its rows, its centre from the frame's middle, its slope in x per y, and its scatter about that.
    """
    count, least, most = 0, FRAME_SIZE, -FRAME_SIZE
    x = y = xx = xy = yy = 0.0
    while True:
        across, down = runs[run, START] - MIDDLE, runs[run, ROW] + 0.5 - MIDDLE
        count += 1
        x, y, xx, xy, yy = x + across, y + down, xx + across**2, xy + across * down, yy + down**2
        following, below[run] = below[run], -1
        if following < 0:
            break
        step = runs[following, START] - runs[run, START]
        least, most = min(least, step), max(most, step)
        if most - least > 1:
            break
        run = following
    x, y = x / count, y / count
    xx, xy, yy = xx / count - x * x, xy / count - x * y, yy / count - y * y
    return count, x, y, xy / yy, xx - xy * xy / yy
