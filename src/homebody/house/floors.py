"""A room's floor, ceiling and walls, and the cells in which the robot's body fits."""

from collections.abc import Iterable, Sequence

import numpy as np

from homebody.core.arrays import Ints, Mask
from homebody.core.camera import AHEAD, BODY_RADIUS, CELL, Cell
from homebody.core.rooms import Room
from homebody.house.geometry import Bounds, Box

BODY_HEIGHT = 1.8
STEP_HEIGHT = 0.05
"""The robot rolls over anything lower."""
CEILING = 2.7


def hull(room: Room) -> Bounds:
    x0, z0, x1, z1 = zip(*room.floor, strict=True)
    tops = [fixture.center[1] + fixture.size[1] / 2 for fixture in room.fixtures]
    return Bounds(
        min(x0), room.floor_level, min(z0), max(x1), max([room.floor_level + CEILING, *tops]), max(z1)
    )


def inner_walls(room: Room) -> list[Box]:
    """The blocks that fill the hull where there is no floor."""
    whole = hull(room)
    spaces = [Bounds(x0, whole.y0, z0, x1, whole.y1, z1) for x0, z0, x1, z1 in room.floor]
    return [block.box for block in whole.without(spaces)]


def walkable_cells(room: Room, obstacles: Iterable[Box]) -> frozenset[Cell]:
    """The known cells and the clear ones that join them; with none known, the largest clear area."""
    space = hull(room).grown(-BODY_RADIUS, 0, -BODY_RADIUS)
    columns = range(int(np.ceil(space.x0 / CELL)), int(np.floor(space.x1 / CELL)) + 1)
    rows = range(int(np.ceil(space.z0 / CELL)), int(np.floor(space.z1 / CELL)) + 1)
    cells = [(i, j) for i in columns for j in rows]
    taken = cells_touched(cells, [*obstacles, *inner_walls(room)], room.floor_level)
    clear = set(cells) - taken
    if room.known_cells:
        return frozenset(_flood(room.known_cells, clear))
    areas = []
    while clear:
        areas.append(_flood([min(clear)], clear))
    return frozenset(max(areas, key=len, default=()))


def cells_touched(cells: Sequence[Cell], boxes: Iterable[Box], floor_level: float) -> frozenset[Cell]:
    """Those in which the robot's body would touch one of the upright boxes."""
    in_the_way = [
        (*box.center, box.axes[0], box.axes[2], *box.size)
        for box in boxes
        if box.top > floor_level + STEP_HEIGHT and box.bottom < floor_level + BODY_HEIGHT
    ]
    grid: Ints = np.array(cells, np.int32).reshape(-1, 2)
    x, _, z, cos, sin, width, _, depth = np.array(in_the_way).reshape(-1, 8).T
    dx, dz = grid[:, :1] * CELL - x, grid[:, 1:] * CELL - z
    across = np.maximum(np.abs(cos * dx - sin * dz) - width / 2, 0)
    along = np.maximum(np.abs(sin * dx + cos * dz) - depth / 2, 0)
    touched: Mask = (across**2 + along**2 < BODY_RADIUS**2).any(axis=1)
    return frozenset(cells[index] for index in np.flatnonzero(touched).tolist())


def _flood(seeds: Iterable[Cell], clear: set[Cell]) -> set[Cell]:
    """The seeds and the cells joined to them, which are taken out of `clear`."""
    queue = list(seeds)
    clear.difference_update(queue)
    for i, j in queue:
        joined = clear.intersection((i + di, j + dj) for di, dj in AHEAD)
        clear -= joined
        queue += joined
    return set(queue)
