"""Several buildings in one set of arrays."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from homebody.core.arrays import Doubles, Floats
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import HEADINGS
from homebody.viewpoints.angles import VIEW_HEADINGS, wrapped
from homebody.viewpoints.building import NOWHERE, Building, Indices

LEAST_WIDTH = 13
"""The most neighbours that a viewpoint of R2R has, so that arrays have one shape in all its splits."""


class Atlas:
    """The tables of several buildings, stacked. A place is a row of them: one building's viewpoint."""

    def __init__(self, buildings: Iterable[Building]) -> None:
        self.buildings = {building.name: building for building in buildings}
        stack = self.buildings.values()
        self.spots = [(building, number) for building in stack for number in range(len(building))]
        self.viewpoints = np.array([name for building in stack for name in building.viewpoints], object)
        self.width = max(LEAST_WIDTH, *(building.neighbours.shape[1] for building in stack))
        sizes = np.array([len(building) for building in stack])
        firsts = sizes.cumsum() - sizes
        self._firsts: dict[str, int] = dict(zip(self.buildings, firsts.tolist(), strict=True))
        self._first_of = firsts.repeat(sizes)
        self.degrees: Indices = np.concatenate([building.degrees for building in stack]).astype(np.intp)
        filled = np.arange(self.width) < self.degrees[:, None]

        def stacked(tables: Iterable[NDArray[Any]]) -> NDArray[Any]:
            values = np.concatenate([t[b.neighbours != NOWHERE] for b, t in zip(stack, tables, strict=True)])
            rows = np.zeros(filled.shape, values.dtype)
            rows[filled] = values
            return rows

        numbers = stacked(building.neighbours for building in stack)
        self.neighbours: Indices = np.where(filled, numbers + self._first_of[:, None], NOWHERE)
        self.pointing_views = stacked(building.pointing_views for building in stack).astype(np.int8)
        self.lengths: Doubles = stacked(building.lengths for building in stack)
        bearings = stacked(building.bearings for building in stack)
        self.geometry: Floats = np.empty((len(filled), HEADINGS, self.width, 3), np.float32)
        """[place, camera's heading, candidate]: relative heading, elevation and distance."""
        self.geometry[..., 0] = wrapped(bearings[:, None] - VIEW_HEADINGS[:HEADINGS, None]) * filled[:, None]
        self.geometry[..., 1] = stacked(building.elevations for building in stack)[:, None]
        self.geometry[..., 2] = self.lengths[:, None]

    def place(self, building: str, viewpoint: str) -> int:
        if building not in self.buildings:
            raise HomebodyError(f"Unknown building {building!r}: give the simulator every one that it needs.")
        return self._firsts[building] + self.buildings[building].number(viewpoint)

    def distances(self, places: Indices, goals: Indices) -> Doubles:
        """Metres along the graph. Each place has to be in the building of its goal."""
        table, rows = self._distances
        return table.take(rows.take(goals) + places)

    @cached_property
    def _distances(self) -> tuple[Doubles, Indices]:
        """All buildings' matrices in one line, and what to add to a place to find it in each goal's row."""
        widths = np.array([len(building) for building, _ in self.spots])
        table = np.concatenate([building.distances.ravel() for building in self.buildings.values()])
        return table, widths.cumsum() - widths - self._first_of
