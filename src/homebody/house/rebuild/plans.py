"""A floor plan as a fine grid, to cut free space into rectangles."""

from collections.abc import Iterator

import numpy as np

from homebody.core.arrays import Doubles, Mask
from homebody.core.jit import jit
from homebody.core.rooms import Rectangle
from homebody.house.geometry import Bounds

GRAIN = 0.025


class Plan:
    def __init__(self, area: Bounds) -> None:
        self._area = area
        shape = (
            max(round((high - low) / GRAIN), 1) for low, high in ((area.x0, area.x1), (area.z0, area.z1))
        )
        self._free: Mask = np.ones(tuple(shape), np.bool_)
        self._step = (area.x1 - area.x0) / len(self._free), (area.z1 - area.z0) / self._free.shape[1]

    def take(self, bounds: Bounds) -> None:
        rows = (max(round((x - self._area.x0) / self._step[0]), 0) for x in (bounds.x0, bounds.x1))
        columns = (max(round((z - self._area.z0) / self._step[1]), 0) for z in (bounds.z0, bounds.z1))
        self._free[slice(*rows), slice(*columns)] = False

    def take_around(self, points: Doubles, radius: float) -> None:
        area = self._area.grown(radius, 0, radius)
        for x, z in points.tolist():
            if area.x0 < x < area.x1 and area.z0 < z < area.z1:
                self.take(Bounds(x - radius, 0, z - radius, x + radius, 0, z + radius))

    def rectangles(self, narrowest: float) -> Iterator[Rectangle]:
        """Free rectangles that do not overlap, largest first."""
        (dx, dz), x, z = self._step, self._area.x0, self._area.z0
        free = self._free.copy()
        while (found := _largest(free, round(narrowest / GRAIN)))[2]:
            i0, j0, i1, j1 = found
            free[i0:i1, j0:j1] = False
            yield x + i0 * dx, z + j0 * dz, x + i1 * dx, z + j1 * dz


@jit
def _largest(free: Mask, narrowest: int) -> tuple[int, int, int, int]:
    """Row by row, the largest rectangle under the histogram of free runs."""
    rows, columns = free.shape
    runs, stack = np.zeros(columns + 1, np.int64), np.empty(columns + 1, np.int64)
    best, found = 0, (0, 0, 0, 0)
    for row in range(rows):
        depth = 0
        for column in range(columns + 1):
            runs[column] = runs[column] + 1 if column < columns and free[row, column] else 0
            while depth and runs[stack[depth - 1]] >= runs[column]:
                depth -= 1
                length, start = runs[stack[depth]], stack[depth - 1] + 1 if depth else 0
                if min(length, column - start) >= narrowest and length * (column - start) > best:
                    best, found = length * (column - start), (row + 1 - length, start, row + 1, column)
            stack[depth] = column
            depth += 1
    return found
