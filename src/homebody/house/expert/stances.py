"""Where to stand, and how far to look down, to act on a thing."""

import math
from collections.abc import Iterator

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.camera import (
    AHEAD,
    CELL,
    EYE_HEIGHT,
    FIELD_OF_VIEW,
    HIGHEST_LOOK,
    LOOK_STEP,
    LOWEST_LOOK,
    REACH,
    Pose,
)
from homebody.house.geometry import Bounds
from homebody.house.paths import UNREACHABLE, Distances, floor_of
from homebody.house.things import Thing
from homebody.house.world import World

_COMFORTABLE_DISTANCE = 0.9
_COMFORTABLE_ANGLE = 20.0
_STEPS_PER_METRE = 8.0
"""What standing too far off is worth in steps. Walking costs 4 a metre, so the expert goes up to things."""
_STEPS_PER_DEGREE = 0.5
_HAND_HEIGHT = 1.0
_HALF_VIEW = FIELD_OF_VIEW / 2


def stances(world: World, thing: Thing) -> Iterator[Pose]:
    """The poses that the robot can walk to and that may show `thing` within reach, the handiest first."""
    floor = floor_of(world.free_cells)
    steps = Distances(floor, world.pose).grid
    rows, columns, turns = np.nonzero(steps < UNREACHABLE)
    cells = np.stack([rows, columns], axis=1) + floor.origin
    x0, y0, z0, x1, _, z1 = _bounds(thing)
    low, high = np.array((x0, z0)) - cells * CELL, np.array((x1, z1)) - cells * CELL
    forward, right = np.array(AHEAD)[turns], np.array(AHEAD)[(turns + 1) % 4]
    near, far = _span(low, high, forward)
    aside = np.abs(np.clip(0.0, *_span(low, high, right)))
    distance = np.hypot(np.clip(0.0, near, far), aside)
    drop = world.scene.room.floor_level + EYE_HEIGHT - y0
    widest = np.hypot(far, drop) * math.tan(math.radians(_HALF_VIEW))
    bearing = np.degrees(np.arctan2(aside, np.clip(_COMFORTABLE_DISTANCE, near, far)))
    cost = (
        steps[rows, columns, turns]
        + _STEPS_PER_METRE * np.maximum(distance - _COMFORTABLE_DISTANCE, 0.0)
        + _STEPS_PER_DEGREE * np.maximum(bearing - _COMFORTABLE_ANGLE, 0.0)
    )
    [usable] = np.nonzero((distance <= REACH) & (far > 0) & (aside < widest))
    for k in usable[np.argsort(cost[usable], kind="stable")]:
        yield Pose(int(cells[k, 0]), int(cells[k, 1]), int(turns[k]), world.pose.horizon)


def horizons(world: World, thing: Thing) -> list[int]:
    """The looks that may show `thing` from where the robot stands, the handiest first."""
    pose = world.pose
    bounds, eye_level = _bounds(thing), world.scene.room.floor_level + EYE_HEIGHT
    low, high = bounds[:3], bounds[3:]
    (x, z), (dx, dz) = (pose.i * CELL, pose.j * CELL), AHEAD[pose.turn]
    near, far = sorted((corner[0] - x) * dx + (corner[2] - z) * dz for corner in (low, high))

    def pitch(height: float, ahead: float) -> float:
        return math.degrees(math.atan2(eye_level - height, max(ahead, 0.05)))

    extremes = [pitch(corner[1], ahead) for corner in (low, high) for ahead in (near, far)]
    aim = pitch(min(max(_HAND_HEIGHT, low[1]), high[1]), min(max(_COMFORTABLE_DISTANCE, near), far))
    looks = range(HIGHEST_LOOK, LOWEST_LOOK + 1, LOOK_STEP)
    return sorted(
        (look for look in looks if min(extremes) - _HALF_VIEW < look < max(extremes) + _HALF_VIEW),
        key=lambda look: (max(abs(look - aim), _COMFORTABLE_ANGLE), abs(look - pose.horizon)),
    )


def _bounds(thing: Thing) -> Bounds:
    """With its door or drawer, when that stands open."""
    if not (thing.built and thing.is_open):
        return thing.box.bounds
    x0, y0, z0, x1, y1, z1 = zip(*(box.bounds for box in (thing.box, *thing.built.swing)), strict=True)
    return Bounds(min(x0), min(y0), min(z0), max(x1), max(y1), max(z1))


def _span(low: Doubles, high: Doubles, axes: Doubles) -> tuple[Doubles, Doubles]:
    """Each box's extent along its row's axis."""
    one, other = (low * axes).sum(axis=1), (high * axes).sum(axis=1)
    return np.minimum(one, other), np.maximum(one, other)
