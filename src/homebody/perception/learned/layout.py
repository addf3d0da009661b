"""What the region network makes of a frame: each region's plane, and which regions are one object."""

from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Doubles, Floats, Ints
from homebody.core.jit import jit
from homebody.perception.learned.depth import doubts, solve_nearness
from homebody.perception.learned.graph import Graph

SURE_BACKGROUND = 0.9


class Reading(NamedTuple):
    """The region network's outputs."""

    horizon: Floats
    """One value, in radians."""
    embeddings: Floats
    background: Floats
    slopes: Floats
    guesses: Floats
    steps: Floats
    affinities: Floats
    """For each pair, the log odds that it is one object."""


class Layout(NamedTuple):
    reading: Reading
    nearness: Doubles
    doubts: Floats
    object_of: Ints
    """For each region; -1 for the background."""


def lay_out(graph: Graph, reading: Reading) -> Layout:
    evidence = reading.guesses, graph.pairs, reading.steps
    object_of = _agglomerate(reading.background < SURE_BACKGROUND, graph.pairs, reading.affinities)
    return Layout(reading, solve_nearness(*evidence), doubts(*evidence), object_of)


@jit
def _agglomerate(kept: np.ndarray, pairs: Ints, affinities: Floats) -> Ints:
    """Join groups, the surest pair first, wherever the log odds between two groups add up to more than 0."""
    count = len(kept)
    odds = np.zeros((count, count), np.float32)
    for pair in range(len(pairs)):
        odds[pairs[pair, 0], pairs[pair, 1]] = odds[pairs[pair, 1], pairs[pair, 0]] = affinities[pair]
    leaders = np.arange(count)
    for pair in np.argsort(-affinities):
        if affinities[pair] <= 0:
            break
        a, b = leaders[pairs[pair, 0]], leaders[pairs[pair, 1]]
        if a != b and kept[a] and kept[b] and odds[a, b] > 0:
            for other in range(count):
                odds[a, other] = odds[other, a] = odds[a, other] + odds[b, other]
                if leaders[other] == b:
                    leaders[other] = a
    numbers = np.full(count, -1, np.int32)
    objects = 0
    for region in range(count):
        if kept[region] and leaders[region] == region:
            numbers[region] = objects
            objects += 1
    return numbers[leaders]
