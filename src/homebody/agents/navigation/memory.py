"""The memory graph: the edges seen so far, and the body, which walks on those alone."""

import math
from typing import NamedTuple

import numpy as np

from homebody.agents.navigation.atlas import MAX_NEIGHBOURS, Atlas
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.jit import jit


class Graphs(NamedTuple):
    """One for each episode. A spot is a viewpoint's number in its episode's graph."""

    viewpoint: Ints
    size: Ints
    seen: Mask
    """Whether the body has stood there."""
    distance: Floats
    """Between two spots, over known edges."""
    body: Ints
    walked: Floats


class Memory:
    def __init__(self, atlas: Atlas, starts: Ints) -> None:
        self._atlas = atlas
        episodes = len(starts)
        self.graphs = Graphs(
            starts[:, None].astype(np.int32),
            np.ones(episodes, np.int32),
            np.zeros((episodes, 1), np.bool_),
            np.zeros((episodes, 1, 1), np.float32),
            np.zeros(episodes, np.int32),
            np.zeros(episodes, np.float32),
        )
        self.look()

    @property
    def whereabouts(self) -> Ints:
        return self.graphs.viewpoint[np.arange(len(self.graphs.body)), self.graphs.body]

    def spots(self, viewpoints: Ints) -> Ints:
        """Of known viewpoints, with a row for each episode."""
        return _spots(self.graphs, viewpoints)

    def look(self) -> None:
        """Add the edges of where each body stands, which the atlas must hold by now."""
        graphs, atlas = self.graphs, self._atlas
        if graphs.size.max() + MAX_NEIGHBOURS > graphs.seen.shape[1]:
            more = (0, 3 * MAX_NEIGHBOURS)
            self.graphs = graphs._replace(
                viewpoint=np.pad(graphs.viewpoint, ((0, 0), more)),
                seen=np.pad(graphs.seen, ((0, 0), more)),
                distance=np.pad(graphs.distance, ((0, 0), more, more), constant_values=np.inf),
            )
        _look(self.graphs, atlas.neighbours, atlas.degrees, atlas.offsets)

    def step_towards(self, spots: Ints) -> bool:
        """Move each body along one edge of the shortest known way. False once all have arrived."""
        return _step(self.graphs, self._atlas.neighbours, self._atlas.degrees, self._atlas.offsets, spots)


@jit
def _spot(graphs: Graphs, episode: int, viewpoint: int) -> int:
    for spot in range(graphs.size[episode]):
        if graphs.viewpoint[episode, spot] == viewpoint:
            return spot
    return -1


@jit
def _spots(graphs: Graphs, viewpoints: Ints) -> Ints:
    spots = np.full_like(viewpoints, -1)
    for episode in range(len(viewpoints)):
        for column, viewpoint in enumerate(viewpoints[episode]):
            if viewpoint >= 0:
                spots[episode, column] = _spot(graphs, episode, viewpoint)
    return spots


@jit
def _look(graphs: Graphs, neighbours: Ints, degrees: Ints, offsets: Floats) -> None:
    for episode, body in enumerate(graphs.body):
        if graphs.seen[episode, body]:
            continue
        graphs.seen[episode, body] = True
        here, distance = graphs.viewpoint[episode, body], graphs.distance[episode]
        for index in range(degrees[here]):
            spot = _spot(graphs, episode, neighbours[here, index])
            if spot < 0:
                spot = graphs.size[episode]
                graphs.size[episode] += 1
                graphs.viewpoint[episode, spot], distance[spot, spot] = neighbours[here, index], 0
            length = math.sqrt((offsets[here, index] ** 2).sum())
            for other in range(graphs.size[episode]):
                distance[body, other] = min(distance[body, other], length + distance[spot, other])
        # Every new shortest way passes through here.
        from_here = distance[body].copy()
        for first in range(graphs.size[episode]):
            for second in range(graphs.size[episode]):
                distance[first, second] = min(distance[first, second], from_here[first] + from_here[second])


@jit
def _step(graphs: Graphs, neighbours: Ints, degrees: Ints, offsets: Floats, spots: Ints) -> bool:
    moved = False
    for episode, body in enumerate(graphs.body):
        if spots[episode] < 0 or spots[episode] == body:
            continue
        here, shortest, stride = graphs.viewpoint[episode, body], math.inf, 0.0
        for index in range(degrees[here]):
            spot = _spot(graphs, episode, neighbours[here, index])
            length = math.sqrt((offsets[here, index] ** 2).sum())
            way = length + graphs.distance[episode, spot, spots[episode]]
            if way < shortest:
                graphs.body[episode], shortest, stride = spot, way, length
        graphs.walked[episode] += stride
        moved = True
    return moved
