"""Where the viewpoints of a room stand, and which of them are joined."""

import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Doubles, Mask
from homebody.core.rooms import Rectangle
from homebody.house.homes.floorplans import STEP_INSIDE
from homebody.house.homes.home import Doorway, Place, Space, gaps_to, grown

SPACING, NEAREST, LONGEST_EDGE = 2.0, 1.45, 3.0
CLEARANCE = 0.26
"""The robot's radius, and a little for chairs that stand askew of their outline."""
_STANDING_ROOM = 0.36
_GRID = 0.2


class RoomGraph(NamedTuple):
    places: list[Place]
    edges: list[tuple[int, int]]
    flanks: list[int]
    """The viewpoint at each of the doorways that were given."""


def along_hallway(hall: Space, doorways: Sequence[Doorway]) -> RoomGraph:
    """On its centre line: before every door, near each end, and in between where that leaves a long gap."""
    axis = hall.axis
    stops = {door.middle[axis] for door in doorways if door.axis != axis}
    for end in (hall.cell[axis] + 0.8, hall.cell[axis + 2] - 0.8):
        if all(abs(end - stop) > 1.2 for stop in stops):
            stops.add(end)
    for a, b in pairwise(sorted(stops)):
        count = max(round((b - a) / SPACING), 1)
        stops.update(a + (b - a) * k / count for k in range(1, count))
    across = hall.middle[1 - axis]
    places = [(across, stop) if axis else (stop, across) for stop in sorted(stops)]
    flanks = [min(range(len(places)), key=lambda k: math.dist(places[k], door.middle)) for door in doorways]
    return RoomGraph(places, list(pairwise(range(len(places)))), flanks)


def across_room(
    rng: Random, number: int, room: Space, doorways: Sequence[Doorway], obstacles: Sequence[Rectangle]
) -> RoomGraph | None:
    """One inside each doorway, then others in sight of those. None if furniture cuts the room in two."""
    blocks = np.array(obstacles)
    x0, z0, x1, z1 = grown(room.floor, -0.5)
    spots = np.mgrid[x0:x1:_GRID, z0:z1:_GRID].reshape(2, -1).T
    elbow_room = gaps_to(spots, blocks).min(1)
    spots, elbow_room = spots[elbow_room > _STANDING_ROOM], elbow_room[elbow_room > _STANDING_ROOM]
    appeal = np.minimum(elbow_room, 0.7) + [rng.uniform(0, 0.15) for _ in spots]
    nearest, in_sight = np.full(len(spots), np.inf), np.zeros(len(spots), np.bool_)
    places: list[Place] = []
    waiting = [door.inside(number, STEP_INSIDE) for door in doorways]
    while waiting:
        places.append(waiting.pop(0))
        metres = np.hypot(*(spots - places[-1]).T)
        nearest = np.minimum(nearest, metres)
        near = (metres < LONGEST_EDGE) & (nearest > NEAREST) & ~in_sight
        in_sight[near] = _clear(places[-1], spots[near], blocks)
        if not waiting and (free := in_sight & (nearest > NEAREST)).any():
            x, z = spots[np.where(free, appeal - 0.5 * abs(nearest - SPACING), -np.inf).argmax()].tolist()
            waiting.append((x, z))
    edges = _edges(places, blocks)
    reached = {0}
    for _ in places:
        reached.update(end for edge in edges if reached.intersection(edge) for end in edge)
    if len(reached) < max(len(places), 2):
        return None
    return RoomGraph(places, edges, list(range(len(doorways))))


def _edges(places: Sequence[Place], blocks: Doubles) -> list[tuple[int, int]]:
    return [
        (a, b)
        for a in range(len(places) - 1)
        for b, clear in enumerate(_clear(places[a], np.array(places[a + 1 :]), blocks).tolist(), a + 1)
        if clear and math.dist(places[a], places[b]) < LONGEST_EDGE
    ]


def _clear(start: Place, ends: Doubles, blocks: Doubles) -> Mask:
    """Whether the straight line to each end keeps its clearance from every block."""
    step = (ends - start)[:, None] + 1e-12
    low, high = (blocks[:, :2] - CLEARANCE - start) / step, (blocks[:, 2:] + CLEARANCE - start) / step
    enters, leaves = np.minimum(low, high), np.maximum(low, high)
    first = np.maximum(np.maximum(enters[..., 0], enters[..., 1]), 0.0)
    last = np.minimum(np.minimum(leaves[..., 0], leaves[..., 1]), 1.0)
    return np.asarray((first > last).all(1))
