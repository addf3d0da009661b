"""Which receptacle each object starts in. ALFRED stores only positions."""

import math
from collections.abc import Sequence

import numpy as np

from homebody.core.classes import CONTAINERS, MOVABLE_RECEPTACLES
from homebody.house.geometry import Bounds
from homebody.house.placement import HOLDERS, surface_of
from homebody.house.scene import Scene
from homebody.house.things import Thing

OVERHANG = 0.12
"""How far an object's centre may lie beside a surface, where the shapes are only roughly right."""
LOWEST, HIGHEST = -0.15, 0.25
"""How far its underside may lie below and above the surface."""
SUNK = 0.25
"""The share of its height that may stay under the surface, as a tilted box is lower than what it holds."""
WALLED = CONTAINERS | {"BathtubBasin", "GarbageCan", "LaundryHamper", "SinkBasin"}


def settle(scene: Scene, things: Sequence[Thing], loose: Sequence[Thing]) -> None:
    """Give each loose thing its parent, and lift it if the rebuilt surface would bury it."""
    bounds = [thing.box.bounds for thing in loose]
    if loose and scene.surfaces:
        for thing, own, index in zip(loose, bounds, _nearest_surfaces(scene, things, bounds), strict=True):
            level = scene.room.floor_level
            if index >= 0:
                number, surface = scene.surfaces[index]
                thing.parent, level = things[number], surface.bottom
            if (lift := level - own.y0 - SUNK * (own.y1 - own.y0)) > 0:
                thing.box = thing.box.moved((0, lift, 0))
    holders = [thing for thing in things if thing.cls in HOLDERS]
    vessels = [
        (thing, own) for thing, own in zip(loose, bounds, strict=True) if thing.cls in MOVABLE_RECEPTACLES
    ]
    for thing, own in zip(loose, bounds, strict=True):
        for holder in holders:
            if thing.cls in HOLDERS[holder.cls] and _is_held_by(holder, thing, own):
                thing.parent = holder
        for vessel, around in vessels:
            if around.y0 < own.y0 < around.y1 and _is_inside(vessel, thing):
                thing.parent = vessel


def _nearest_surfaces(scene: Scene, things: Sequence[Thing], bounds: list[Bounds]) -> list[int]:
    """An index into the scene's surfaces for each box, or -1."""
    rows = [
        (
            *box.center,
            box.axes[0],
            box.axes[2],
            *box.size,
            things[number].cls in WALLED,
            things[number].cls in HOLDERS,
        )
        for number, box in scene.surfaces
    ]
    x, y, z, cos, sin, width, height, depth, walled, holder = np.array(rows).T
    x0, y0, z0, x1, y1, z1 = np.array(bounds).T[:, :, None]
    dx, dz = (x0 + x1) / 2 - x, (z0 + z1) / 2 - z
    outside = np.maximum(
        np.abs(cos * dx - sin * dz) - width / 2, np.abs(sin * dx + cos * dz) - depth / 2
    ).clip(0)
    gap = y0 - (y - height / 2)
    under_ceiling = (y0 + np.minimum(y1, y0 + 0.06)) / 2 < y + height / 2
    fits = (outside < OVERHANG) & (gap > LOWEST) & (gap < HIGHEST) & under_ceiling & (holder == 0)
    # Things stand on floors, so one that lies far from every surface's level is more likely walled in.
    cost = np.where(fits, np.abs(gap) * (1 - 0.5 * walled) + outside, np.inf)
    on_floor = np.abs(y0[:, 0] - scene.room.floor_level) + 0.03
    best: list[int] = np.where(cost.min(axis=1) < on_floor, cost.argmin(axis=1), -1).tolist()
    return best


def _is_held_by(holder: Thing, thing: Thing, own: Bounds) -> bool:
    (x, _, z), (holder_x, y, holder_z) = thing.center, holder.center
    if holder.cls == "CoffeeMachine":
        return holder.box.distance(x, z) == 0 and 0 < own.y0 - holder.box.bottom < 0.15
    return math.hypot(x - holder_x, z - holder_z) < 0.13 and own.y0 - 0.08 < y < own.y1 + 0.15


def _is_inside(vessel: Thing, thing: Thing) -> bool:
    smaller, upright = math.prod(thing.box.size) < math.prod(vessel.box.size), vessel.box.axes[4] > 0.9
    return smaller and upright and surface_of(vessel).distance(thing.center[0], thing.center[2]) == 0
