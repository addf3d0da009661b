"""A building as a graph of viewpoints, with each viewpoint's neighbours in MatterSim's order."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from homebody.core.arrays import Doubles, Ints, Mask
from homebody.core.errors import HomebodyError
from homebody.viewpoints.angles import HALF_FIELD, VIEW_ELEVATIONS, VIEW_HEADINGS, wrapped

Indices: TypeAlias = NDArray[np.intp]
NOWHERE = -1


class Building:
    """Viewpoints are numbered in the order of `viewpoints`. Positions are in metres, with z up.

    `neighbours`, `bearings`, `elevations`, `lengths` and `pointing_views` have a row for each viewpoint and
    a column for each candidate. Past a viewpoint's degree, `neighbours` holds `NOWHERE` and the rest hold 0.
    """

    def __init__(self, name: str, viewpoints: Sequence[str], positions: ArrayLike, edges: ArrayLike) -> None:
        """`edges` are pairs of viewpoint numbers. Each can be walked both ways, however often it is given."""
        self.name = name
        self.viewpoints = tuple(viewpoints)
        self.numbers = {viewpoint: number for number, viewpoint in enumerate(self.viewpoints)}
        self.positions: Doubles = np.array(positions, np.float64).reshape(len(self.viewpoints), 3)
        pairs = np.array(edges, np.int32).reshape(-1, 2)
        if len(self.numbers) < len(self) or ((pairs < 0) | (pairs >= len(self))).any():
            raise HomebodyError(f"{name} needs distinct viewpoints, and edges between their numbers.")
        joined = np.zeros((len(self), len(self)), np.bool_)
        joined[pairs[:, 0], pairs[:, 1]] = joined[pairs[:, 1], pairs[:, 0]] = True
        np.fill_diagonal(joined, False)
        self.joined: Mask = joined
        self.degrees: Ints = joined.sum(axis=1, dtype=np.int32)

        origins, targets = joined.nonzero()
        dx, dy, dz = (self.positions[targets] - self.positions[origins]).T
        bearings, elevations = np.arctan2(dx, dy) % (2 * np.pi), np.arctan2(dz, np.hypot(dx, dy))
        sideways = wrapped(bearings[:, None] - VIEW_HEADINGS)
        offsets = np.hypot(sideways, elevations[:, None] - VIEW_ELEVATIONS)
        first_sightings = (np.abs(sideways) <= HALF_FIELD).argmax(axis=1)
        order = np.lexsort((offsets[np.arange(len(origins)), first_sightings], first_sightings, origins))
        filled = np.arange(self.degrees.max(initial=1)) < self.degrees[:, None]

        def table(values: ArrayLike, blank: np.generic) -> NDArray[Any]:
            rows = np.full(filled.shape, blank)
            rows[filled] = np.asarray(values)[order]
            return rows

        self.neighbours: Ints = table(targets, np.int32(NOWHERE))
        self.bearings: Doubles = table(bearings, np.float64(0))
        self.elevations: Doubles = table(elevations, np.float64(0))
        self.lengths: Doubles = table(np.sqrt(dx * dx + dy * dy + dz * dz), np.float64(0))
        self.pointing_views: Ints = table(offsets.argmin(axis=1), np.int32(0))

    def __len__(self) -> int:
        return len(self.viewpoints)

    def number(self, viewpoint: str) -> int:
        if viewpoint not in self.numbers:
            raise HomebodyError(f"{self.name} has no viewpoint {viewpoint!r}.")
        return self.numbers[viewpoint]

    @cached_property
    def distances(self) -> Doubles:
        """Metres along the graph from each viewpoint to each other, and infinite where there is no way."""
        from scipy.sparse import csr_array  # Slow to import, and walking needs no distances.
        from scipy.sparse.csgraph import dijkstra

        filled = self.neighbours != NOWHERE
        starts = np.concatenate(([0], self.degrees.cumsum()), dtype=np.int32)
        graph = csr_array((self.lengths[filled], self.neighbours[filled], starts), (len(self), len(self)))
        return np.asarray(dijkstra(graph))

    def towards(self, viewpoint: int, goal: int) -> int:
        """The next viewpoint on a shortest way to the goal, or `NOWHERE` at the goal or with no way to it."""
        if viewpoint == goal or np.isinf(self.distances[viewpoint, goal]):
            return NOWHERE
        neighbours = self.neighbours[viewpoint, : self.degrees[viewpoint]]
        by_way_of = self.lengths[viewpoint, : len(neighbours)] + self.distances[goal, neighbours]
        return int(neighbours[by_way_of.argmin()])
