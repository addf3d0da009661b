"""Which way each fixture faces. The rotations of built-in things say little."""

import math
from collections.abc import Sequence

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.camera import BODY_RADIUS, CELL
from homebody.house.geometry import Bounds, Box, compose, rotate, turned
from homebody.house.rebuild.matching import Draft

ON_WALLS = frozenset({"Blinds", "Curtains", "LightSwitch", "Mirror", "Painting", "Poster", "Window"})
SHOWERS = frozenset({"ShowerCurtain", "ShowerDoor", "ShowerGlass"})
FLAT = ON_WALLS | SHOWERS | {"Desk", "Dresser", "HandTowelHolder", "TVStand", "TowelHolder"}
"""Wider than they are deep."""
ANY_WAY = frozenset({"Cabinet", "Drawer", "Safe", "Shelf"})
BASINS = frozenset({"BathtubBasin", "SinkBasin"})
WIDEST_DOOR = 0.95
NARROW_TAP = 0.15
"""A tap that is wider than this both ways has its handles side by side, along its longer side."""


def turn_to_face(drafts: Sequence[Draft], floor: Doubles) -> None:
    """`floor` has the x and z of the known cells."""
    bulky = [(each, each.box.bounds) for each in drafts if each.cls in ("Cabinet", "Drawer", "Fridge")]
    basins = [each.box for each in drafts if each.cls in BASINS]
    for draft in drafts:
        options = [_quarter_turned(draft.box, quarters) for quarters in range(4)]
        if draft.cls in ON_WALLS and min(draft.box.size[0], draft.box.size[2]) > 0.5:
            options = [_across_corner(box) for box in options]
        if draft.cls == "Faucet" and basins:
            basin = min(basins, key=lambda box: box.distance(draft.pivot[0], draft.pivot[2]))
            _aim_tap(draft, options, basin)
        elif draft.cls in FLAT | ANY_WAY | {"Bed"}:
            if draft.cls not in ANY_WAY:
                options = [
                    box for box in options if (box.size[0] >= box.size[2]) == (draft.cls != "Bed")
                ] or options
            others = [bounds for each, bounds in bulky if each is not draft]
            draft.box = max(options, key=lambda box: _openness(draft, box, floor, others))
        draft.hinge = _hinge(draft)


def _quarter_turned(box: Box, quarters: int) -> Box:
    width, height, depth = box.size
    size = (depth, height, width) if quarters % 2 else box.size
    return Box(box.center, compose(box.axes, turned(90 * quarters)), size)


def _across_corner(box: Box) -> Box:
    """A flat thing with square bounds hangs along their diagonal."""
    width, height, depth = box.size
    return Box(box.center, compose(box.axes, turned(45)), (math.hypot(width, depth) - 0.1, height, 0.08))


def _aim_tap(draft: Draft, options: list[Box], basin: Box) -> None:
    if min(draft.box.size[0], draft.box.size[2]) > NARROW_TAP:
        options = [box for box in options if box.size[0] > 0.75 * box.size[2]]
    box = max(options, key=lambda box: _spout_fit(draft, box, basin))
    # A handle on one side takes the box's middle off the stem.
    draft.box = box._replace(center=box.to_room((box.to_own(draft.pivot)[0], 0, 0)))


def _spout_fit(draft: Draft, box: Box, basin: Box) -> float:
    """A tap reaches from its pivot towards the basin."""
    x, _, z = rotate(box.axes, (0, 0, 1))
    return sum(
        weight * (x * (goal[0] - draft.pivot[0]) + z * (goal[2] - draft.pivot[2]))
        for weight, goal in ((1, basin.center), (2, box.center))
    )


def _openness(draft: Draft, box: Box, floor: Doubles, others: Sequence[Bounds]) -> float:
    """Evidence that this side is the front: floor before it, nothing against it, and users who face it."""
    front = box.size[2] / 2
    x, _, z = box.to_room((0, 0, front + 0.55))
    score = -float(np.hypot(floor[:, 0] - x, floor[:, 1] - z).min())
    touching = box.to_room((0, 0, front + 0.1))
    score -= any(bounds.contains(touching) for bounds in others)
    if draft.cls == "Cabinet":
        score += 0.6 * (abs(box.to_own(draft.pivot)[2] - front) < 0.06)
    elif draft.cls == "Drawer":
        across, _, along = box.to_own(draft.pivot)
        score += 0.3 * (along > abs(across) + 0.03)
    for pose in draft.poses:
        across, _, along = box.to_own((pose.i * CELL, 0, pose.j * CELL))
        score += (0.3 * along / math.hypot(across, along, 0.01) + 0.3 * (along > front)) / len(draft.poses)
    return score


def _hinge(draft: Draft) -> int:
    width, _, depth = draft.box.size
    if draft.cls == "Cabinet":
        return 1 if draft.box.to_own(draft.pivot)[0] > 0 else -1
    if draft.cls != "Fridge":
        return 1
    users = [draft.box.to_own((pose.i * CELL, 0, pose.j * CELL)) for pose in draft.poses]
    for side in (-1, 1) if width < WIDEST_DOOR else ():
        if all(side * x < width / 2 - BODY_RADIUS or z > depth / 2 + width for x, _, z in users):
            return side
    return 0
