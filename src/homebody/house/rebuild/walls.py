"""Where the walls stand: round everything that is known to be in the room, and no further out."""

from collections.abc import Sequence

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.ids import Point
from homebody.core.rooms import Rectangle
from homebody.house.geometry import Bounds
from homebody.house.rebuild.matching import Draft
from homebody.house.rebuild.plans import Plan

ELBOW_ROOM = 0.4
"""From a known cell to a wall that nothing else places."""
SMALLEST_BLOCK = 0.75
IN_THE_WALL = frozenset({"Blinds", "Curtains", "Window"})


def floor_rectangles(
    drafts: Sequence[Draft], floor: Doubles, resting: Sequence[Point]
) -> tuple[Rectangle, ...]:
    """The hull of the contents, less the empty blocks in which no robot has been able to walk."""
    contents = [_extent(draft) for draft in drafts if not draft.footprint]
    contents += [Bounds(x0, 0, z0, x1, 0, z1) for draft in drafts for x0, z0, x1, z1 in draft.footprint]
    contents += [Bounds(*point, *point).grown(0.08, 0, 0.08) for point in resting]
    (x0, z0), (x1, z1) = floor.min(axis=0) - ELBOW_ROOM, floor.max(axis=0) + ELBOW_ROOM
    low, high = np.min(contents, axis=0), np.max(contents, axis=0)
    hull = Bounds(
        _wall(low[0], x0, -1), 0, _wall(low[2], z0, -1), _wall(high[3], x1, 1), 1, _wall(high[5], z1, 1)
    )
    plan = Plan(hull)
    plan.take_around(floor, ELBOW_ROOM)
    for bounds in contents:
        plan.take(bounds)
    blocks = [Bounds(x0, -1, z0, x1, 2, z1) for x0, z0, x1, z1 in plan.rectangles(SMALLEST_BLOCK)]
    return tuple((part.x0, part.z0, part.x1, part.z1) for part in hull.without(blocks))


def _wall(by_contents: float, by_cells: float, outward: int) -> float:
    """At the last object, unless that leaves the robot too little room."""
    return float(by_contents if (by_contents - by_cells) * outward > -0.15 else by_cells)


def _extent(draft: Draft) -> Bounds:
    box = draft.box
    if draft.cls in IN_THE_WALL:
        box = box.part(box.own._replace(z0=max(box.own.z0, box.own.z1 - 0.04)))
    return box.bounds
