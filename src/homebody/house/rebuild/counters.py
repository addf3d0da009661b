"""What the boxes leave out: the real outline of L- and U-shaped things, counter bases and stove bodies."""

from collections.abc import Sequence

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.camera import BODY_RADIUS
from homebody.core.ids import Point
from homebody.core.rooms import Rectangle
from homebody.house.geometry import Bounds, Box
from homebody.house.rebuild.matching import TABLES, Draft
from homebody.house.rebuild.plans import Plan

OVERHANG = -0.01
"""Of a counter over the boxes of the doors under it, which take in their handles."""
BASE_INSET = 0.07
NARROWEST = 0.2
RUN_DEPTH, WIDEST_RUN = 0.66, 1.3
STANDING = TABLES | {"Fridge", "GarbageCan", "Stove", "Toilet", "Bathtub"}


def stove_bodies(drafts: Sequence[Draft], floor_level: float) -> list[Draft]:
    """Under the burners. A hob that is set into a counter gets only its plate."""
    burners = [draft for draft in drafts if draft.cls == "StoveBurner"]
    if not burners:
        return []
    rest = Bounds(*_hull([burner.box.bounds for burner in burners])).grown(0.07, 0, 0.07)
    body = Draft(
        "",
        "Stove",
        _facing(rest._replace(y0=floor_level, y1=rest.y0 + 0.004), burners[0].box),
        rest.box.center,
    )
    inner = body.box.bounds.grown(-0.15, -0.05, -0.15)
    if any(each.cls in ("Cabinet", "Drawer") and inner.overlaps(each.box.bounds) for each in drafts):
        body.cls, body.box = "Hob", body.box.between(body.box.top - 0.02, body.box.top)
    return [body]


def carve_counters(drafts: Sequence[Draft], floor: Doubles, resting: Sequence[Point]) -> None:
    counters = sorted((draft for draft in drafts if draft.cls == "CounterTop"), key=_area)
    fronts = [draft.box for draft in drafts if draft.cls in ("Cabinet", "Drawer")]
    for index, counter in enumerate(counters):
        bounds = counter.box.bounds
        width, _, depth = counter.box.size
        under = [box for box in fronts if box.center[1] < bounds.y0]
        doorsteps = np.array([box.to_room((0, 0, box.size[2] / 2 + 0.15))[::2] for box in under]).reshape(
            -1, 2
        )
        if min(width, depth) < WIDEST_RUN and not _covers(counter.box, np.concatenate([floor, doorsteps]), 0):
            continue
        counter.box = bounds.box
        plan = Plan(bounds)
        plan.take_around(floor, BODY_RADIUS + 0.01)
        for box in under:
            # A door in a corner may be partly behind the other run.
            front, half = box.size[2] / 2, max(box.size[0] / 2 - 0.09, 0.05) if box.size[0] < 0.6 else 0.1
            plan.take(box.part(Bounds(-half, 0, front + OVERHANG, half, 0, front + 0.4)).bounds)
        for other in drafts:
            if other.cls in STANDING and other.box.top > bounds.y0 - 0.1:
                plan.take(other.box.bounds.grown(-0.02, 0, -0.02))
        for smaller in counters[:index]:
            for x0, z0, x1, z1 in _rectangles(smaller) if abs(smaller.box.top - bounds.y1) < 0.1 else ():
                plan.take(Bounds(x0, 0, z0, x1, 0, z1))
        signs = [box.center for box in under]
        on_top = [*resting, *(each.box.between(each.box.bottom, each.box.bottom).center for each in drafts)]
        signs += [
            point for point in on_top if -0.25 < point[1] - bounds.y1 < 0.15 and point != counter.box.center
        ]
        signs = [point for point in signs if bounds._replace(y0=-1, y1=3).contains(point)]
        plan.take(_between_runs(bounds, _supported(plan, signs), signs))
        counter.footprint = _supported(plan, signs)


def _supported(plan: Plan, signs: Sequence[Point]) -> tuple[Rectangle, ...]:
    found = list(plan.rectangles(NARROWEST))
    return tuple(each for each in found if _holds(each, signs)) or tuple(found[:1])


def _between_runs(bounds: Bounds, parts: Sequence[Rectangle], signs: Sequence[Point]) -> Bounds:
    """The inside of an L or a U, whose runs are of the usual depth unless things have lain further out."""
    edges = bounds.x0, bounds.z0, bounds.x1, bounds.z1
    depths = {}
    for side, edge in enumerate(edges):
        low, high = 1 - side % 2, 3 - side % 2
        lined = sum(part[high] - part[low] for part in parts if abs(part[side] - edge) < 0.15)
        if lined > 0.8 * (edges[high] - edges[low]):
            depths[side] = RUN_DEPTH
    if not 2 <= len(depths) <= 3:
        return Bounds(0, 0, 0, 0, 0, 0)
    for point in signs:
        distance, side = min((abs(point[side % 2 * 2] - edges[side]), side) for side in depths)
        depths[side] = max(depths[side], distance + 0.05)
    x0, z0, x1, z1 = (edge + depths.get(side, 0) * (1 if side < 2 else -1) for side, edge in enumerate(edges))
    return Bounds(x0, 0, z0, x1, 0, z1)


def carve_furniture(drafts: Sequence[Draft], floor: Doubles) -> None:
    """For corner desks and sofas, whose boxes cover floor that is walked on."""
    for draft in drafts:
        if (
            draft.cls in TABLES | {"Sofa", "Bed"}
            and _is_square(draft.box)
            and _covers(draft.box, floor, 0.02)
        ):
            plan = Plan(draft.box.bounds)
            plan.take_around(floor, BODY_RADIUS + 0.01)
            draft.footprint = tuple(plan.rectangles(0.3))


def counter_bases(drafts: Sequence[Draft], floor_level: float) -> list[Draft]:
    """Blocks under the counters, set back from the edges that do not join another part."""
    bases = []
    seats = [draft.box.bounds for draft in drafts if draft.cls in ("Chair", "GarbageCan", "Stool", "Toilet")]
    for counter in (draft for draft in drafts if draft.cls == "CounterTop"):
        top = min(counter.box.bottom, counter.box.top - 0.03)
        if not counter.footprint and not _is_square(counter.box):
            block = counter.box.part(counter.box.own.grown(-BASE_INSET, 0, -BASE_INSET)).between(
                floor_level, top
            )
            bases.append(Draft("", "CounterBase", block, block.center))
            continue
        parts = [Bounds(x0, floor_level, z0, x1, top, z1) for x0, z0, x1, z1 in _rectangles(counter)]
        for part in parts:
            sides = list(part)
            for side, inward in ((0, 1), (2, 1), (3, -1), (5, -1)):
                beyond = list(part.grown(-0.1, 0, -0.1))
                beyond[side] = part[side] - 0.02 * inward
                joined = any(other is not part and other.overlaps(Bounds(*beyond)) for other in parts)
                sides[side] += inward * BASE_INSET * (-1 if joined else 1)
            knee_room = [seat.grown(0.05, 1, 0.05) for seat in seats]
            for piece in Bounds(*sides).without(knee_room, thinnest=0.1):
                bases.append(Draft("", "CounterBase", piece.box, piece.box.center))
    return bases


def _rectangles(draft: Draft) -> tuple[Rectangle, ...]:
    x0, _, z0, x1, _, z1 = draft.box.bounds
    return draft.footprint or ((x0, z0, x1, z1),)


def _is_square(box: Box) -> bool:
    """Whether it is turned by whole quarters."""
    return max(abs(box.axes[0]), abs(box.axes[2])) > 0.999


def _area(draft: Draft) -> float:
    return draft.box.size[0] * draft.box.size[2]


def _covers(box: Box, floor: Doubles, margin: float) -> bool:
    inner = box.part(box.own.grown(-margin, 0, -margin))
    return any(not inner.distance(x, z) for x, z in floor.tolist())


def _holds(rectangle: Rectangle, points: Sequence[Point]) -> bool:
    x0, z0, x1, z1 = rectangle
    return any(x0 < x < x1 and z0 < z < z1 for x, _, z in points)


def _hull(boxes: Sequence[Bounds]) -> list[float]:
    return [*np.min(boxes, axis=0)[:3].tolist(), *np.max(boxes, axis=0)[3:].tolist()]


def _facing(bounds: Bounds, like: Box) -> Box:
    center, _, (width, height, depth) = bounds.box
    return Box(
        center, like.axes, (depth, height, width) if abs(like.axes[2]) > 0.7 else (width, height, depth)
    )
