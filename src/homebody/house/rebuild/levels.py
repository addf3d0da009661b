"""The heights of seats, shelves and basin floors, from the things that have lain on them."""

import statistics
from collections.abc import Sequence

from homebody.core.classes import CONTAINERS, RECEPTACLES
from homebody.core.ids import Point
from homebody.house.catalogue import shape_of
from homebody.house.placement import HOLDERS
from homebody.house.rebuild.matching import Draft

SAME_LEVEL = 0.04
CLOSEST_SHELVES = 0.14
SINKS = {"SinkBasin": "Sink", "BathtubBasin": "Bathtub"}
ENCLOSED = CONTAINERS | {"Shelf", "GarbageCan", *SINKS}


def set_levels(drafts: Sequence[Draft], resting: Sequence[Point]) -> None:
    """`resting` has the middle of the underside of each thing."""
    unclaimed = set(resting)
    receptacles = [draft for draft in drafts if draft.cls in RECEPTACLES - HOLDERS.keys()]
    for draft in sorted(receptacles, key=lambda each: (each.cls not in SINKS, each.cls not in ENCLOSED)):
        box, enclosed = draft.box, draft.cls in ENCLOSED
        low, high = (
            (box.bottom - 0.06, box.top - 0.02)
            if enclosed
            else (box.bottom + 0.3 * box.size[1] - 0.08, box.top + 0.05)
        )
        reach = box.bounds._replace(y0=low, y1=high)
        points = [
            point for point in unclaimed if reach.contains(point) and not box.distance(point[0], point[2])
        ]
        if enclosed:
            unclaimed.difference_update(points)
        groups = _groups(sorted(point[1] for point in points))
        if draft.cls in ("Cabinet", "Fridge"):
            draft.levels = _shelves(groups)
        elif groups and draft.cls not in ("Microwave", "Safe"):
            level = statistics.median_low(groups[0])
            usual = box.bottom + shape_of(draft.cls).level * box.size[1]
            if len(groups[0]) > 2 or abs(level - usual) < 0.05:
                draft.levels = (level,)
    for basin in (draft for draft in drafts if draft.cls in SINKS):
        basin.levels = basin.levels or (basin.box.bottom,)
        for sink in drafts:
            if sink.cls == SINKS[basin.cls] and not sink.box.distance(
                basin.box.center[0], basin.box.center[2]
            ):
                sink.levels = (min(sink.levels + basin.levels),)


def _groups(heights: list[float]) -> list[list[float]]:
    """Runs of nearly equal heights, the longest first."""
    groups: list[list[float]] = []
    for height in heights:
        if groups and height - groups[-1][0] < SAME_LEVEL:
            groups[-1].append(height)
        else:
            groups.append([height])
    return sorted(groups, key=len, reverse=True)


def _shelves(groups: list[list[float]]) -> tuple[float, ...]:
    levels: list[float] = []
    for level in map(statistics.median_low, groups):
        if all(abs(level - other) > CLOSEST_SHELVES for other in levels):
            levels.append(level)
    return tuple(sorted(levels))
