"""Where an object can be put down, and how it is held."""

import math
from collections.abc import Sequence

import numpy as np

from homebody.core.arrays import Doubles, Floats
from homebody.core.camera import REACH
from homebody.core.classes import MOVABLE_RECEPTACLES
from homebody.core.ids import Point
from homebody.core.jit import jit
from homebody.house.catalogue import shape_of
from homebody.house.fixtures import HEADROOM
from homebody.house.geometry import (
    UPRIGHT,
    Axes,
    Bounds,
    Box,
    add,
    compose,
    inverse,
    rotate,
    rotation,
    turned,
)
from homebody.house.things import Thing

HOLDERS = {
    "CoffeeMachine": frozenset({"Mug"}),
    "HandTowelHolder": frozenset({"HandTowel"}),
    "StoveBurner": frozenset({"Kettle", "Pan", "Pot"}),
    "Toaster": frozenset({"BreadSliced"}),
    "ToiletPaperHanger": frozenset({"ToiletPaper"}),
    "TowelHolder": frozenset({"Towel"}),
}
"""Each takes one object, of these classes only."""
LIE_FLAT = frozenset({"BaseballBat", "HandTowel", "TennisRacket", "Towel"})
SQUEEZE = 0.75
"""Boxes are larger than what they hold, so only this share of one has to be free."""
SPACING = 0.04
HAND = (0.0, -0.16, 0.4)
"""In the camera's axes."""
_ON_END = rotation((-90, 0, 0))


def surface_of(vessel: Thing) -> Box:
    """The space in a movable receptacle."""
    shape, (width, height, depth) = shape_of(vessel.cls), vessel.box.size
    x0, x1, z0, z1 = shape.holds
    floor = (shape.level - 0.5) * height
    own = Bounds(
        (x0 - 0.5) * width,
        floor,
        (z0 - 0.5) * depth,
        (x1 - 0.5) * width,
        floor + HEADROOM,
        (z1 - 0.5) * depth,
    )
    return vessel.box.part(own)


def in_hand(size: Point, horizon: int) -> Box:
    """As in THOR, a thing stands upright on the hand when it is lifted, and then turns with the camera.

    A tall or bulky one, which would fill the view, is held further out and down.
    """
    width, height, depth = size
    axes = inverse(rotation((horizon, 0, 0)))
    x, y, z = add(HAND, rotate(axes, (0, (min(height, 0.24) - max(height - 0.35, 0)) / 2, 0)))
    bulk = min(max(min(width, max(height, depth)) - 0.2, 0), 0.2)
    return Box((x, y - bulk, z + bulk / 2), axes, size)


def on_holder(thing: Thing, holder: Thing) -> Box:
    assert holder.built
    size, space = thing.box.size, holder.built.surfaces[0]
    if holder.cls == "ToiletPaperHanger":
        center = holder.box.to_room((0, -0.02, 0.35 * holder.box.size[2]))
        return Box(center, compose(space.axes, rotation((0, 0, 90))), size)
    if holder.cls.endswith("TowelHolder"):
        drop = holder.box.size[1] / 2 + size[1] / 2 - 0.04
        return Box(holder.box.to_room((0, -drop, 0.3 * holder.box.size[2])), space.axes, size)
    return Box(space.between(space.bottom, space.bottom + size[1]).center, space.axes, size)


def in_vessel(thing: Thing, vessel: Thing, others: Sequence[Thing]) -> Box | None:
    """On top of what is there, and on end if it is too long for a deep vessel. None if it is too large."""
    space, size, rim = surface_of(vessel), thing.box.size, vessel.box.size[1]
    opening = min(vessel.box.size[0], vessel.box.size[2])
    level = max([space.bottom, *(other.box.bounds.y1 for other in others)])
    if SQUEEZE * sorted(size)[1] > 1.25 * opening or level > space.bottom + rim + 0.1:
        return None
    axes = space.axes
    if size[2] > opening and rim > 0.7 * opening:
        axes = compose(axes, _ON_END)
    elif max(size[0], size[2]) > opening:
        level = max(level, vessel.box.bounds.y1 - 0.3 * size[1])
    x, _, z = space.center
    return Box((x, level + Box((0, 0, 0), axes, size).bounds.y1, z), axes, size)


class Spots:
    """Every free place for a thing on a fixture's surfaces, on a grid, in each way that it can lie."""

    def __init__(
        self, thing: Thing, surfaces: Sequence[Box], obstacles: Sequence[Bounds], yaw: float, squeeze: float
    ) -> None:
        self._size = width, height, depth = thing.box.size
        standing = (UPRIGHT, (width, height, depth)), (_ON_END, (width, depth, height))
        ways: Sequence[tuple[Axes, Point]] = (
            standing[::-1] if thing.cls in LIE_FLAT or thing.cls.endswith("Sliced") else standing
        )
        if thing.cls in MOVABLE_RECEPTACLES or squeeze == 1:
            ways = ways[:1]
        taken = np.array(obstacles).reshape(-1, 6)
        spaces = np.array([(*box.center, box.axes[0], box.axes[2], *box.size) for box in surfaces])
        for self._posture, size in ways:
            self.places = _free_places(spaces, size, taken, math.radians(yaw), squeeze)
            """A row for each: x, y and z of the box's centre, its yaw in radians, and its height."""
            if len(self.places):
                break

    def box(self, index: int) -> Box:
        x, y, z, yaw, _ = self.places[index].tolist()
        return Box((x, y, z), compose(turned(math.degrees(yaw)), self._posture), self._size)

    def handiest(self, view: Doubles, focal: float, depth: Floats) -> Box:
        """The place nearest the robot, among those in its view and reach if there are any."""
        return self.box(_handiest(self.places, view, focal, depth))


@jit
def _free_places(
    spaces: Doubles, size: tuple[float, float, float], taken: Doubles, facing: float, squeeze: float
) -> Doubles:
    places: list[tuple[float, float, float, float, float]] = []
    for x, y, z, cos, sin, width, height, depth in spaces:
        if squeeze * size[1] > height:
            continue
        level, yaw = y - height / 2, math.atan2(sin, cos)
        near = taken[(taken[:, 1] < level + size[1]) & (taken[:, 4] > level + 0.001)]
        first = round((facing - yaw) / (math.pi / 2))
        for quarter in (first, first + 1):
            across, along = (size[2], size[0]) if quarter % 2 else (size[0], size[2])
            if squeeze * across > width or squeeze * along > depth:
                continue
            reach_x = squeeze * (abs(cos) * across + abs(sin) * along) / 2
            reach_z = squeeze * (abs(sin) * across + abs(cos) * along) / 2
            spacing = max(SPACING, math.sqrt(width * depth) / 20)
            spare_u, spare_v = max(width - across, 0.0) / 2, max(depth - along, 0.0) / 2
            count = len(places)
            for u in np.linspace(-spare_u, spare_u, 2 * math.ceil(spare_u / spacing) + 1):
                for v in np.linspace(-spare_v, spare_v, 2 * math.ceil(spare_v / spacing) + 1):
                    px, pz = x + cos * u + sin * v, z - sin * u + cos * v
                    for k in range(len(near)):
                        if near[k, 0] - reach_x < px < near[k, 3] + reach_x:  # noqa: SIM102
                            if near[k, 2] - reach_z < pz < near[k, 5] + reach_z:
                                break
                    else:
                        places.append((px, level + size[1] / 2, pz, yaw + quarter * math.pi / 2, size[1]))
            if len(places) > count + 8:
                break
    table = np.empty((len(places), 5))
    for row, place in enumerate(places):
        table[row] = place
    return table


@jit
def _handiest(places: Doubles, view: Doubles, focal: float, depth: Floats) -> int:
    best, lowest, middle = 0, np.inf, len(depth) / 2
    for index in range(len(places)):
        dx, dz = places[index, 0] - view[3, 0], places[index, 2] - view[3, 2]
        cost = math.hypot(dx, dz)
        cost += 8 * (cost > REACH)
        for share in (-0.25, 0.5):
            dy = places[index, 1] + share * places[index, 4] - view[3, 1]
            ahead = view[2, 0] * dx + view[2, 1] * dy + view[2, 2] * dz
            right = focal * (view[0, 0] * dx + view[0, 1] * dy + view[0, 2] * dz) / ahead
            up = focal * (view[1, 0] * dx + view[1, 1] * dy + view[1, 2] * dz) / ahead
            off_centre = max(abs(right), abs(up)) / middle
            if ahead <= 0 or off_centre >= 0.98:
                cost += 4
            else:
                cost += 3 * (depth[int(middle - up), int(middle + right)] < ahead - 0.02) + (
                    off_centre > 0.85
                )
        if cost < lowest:
            best, lowest = index, cost
    return best
