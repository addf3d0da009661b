"""The remembered objects and patches of surface that are worth going to, as rows for `best_stance`."""

import math

import numpy as np

from homebody.agents.modular.approach.aims import MOST_FAILURES, MOST_MISSES, Want
from homebody.agents.modular.kinds import SPREAD, indices
from homebody.agents.modular.mapping.grid import Records, camera_at
from homebody.agents.modular.mapping.things import SURE
from homebody.agents.modular.robot import Robot
from homebody.agents.modular.subtasks import Verb
from homebody.agents.modular.viewpoints import TARGET
from homebody.core.camera import REACH
from homebody.core.classes import CLASSES, CONTAINERS

PATCH_KEYS = 10_000
"""A target's key is its number among the objects, or this plus its number among the patches."""
PLACE_KEY = -1
"""Of the place where something has to be, while nothing is known there."""
_MOST_PATCHES = 16
_CLEARANCE = {"Cabinet": 0.65, "Drawer": 0.6, "Fridge": 0.9, "Microwave": 0.7, "Safe": 0.65}
"""Metres from which a door or drawer swings clear of the robot."""


def safe_reach(robot: Robot) -> float:
    return REACH * (0.99 - 2 * robot.map.error)


def needs_good_view(want: Want, cls: str) -> bool:
    """Whether the robot has to see into the target, or onto it."""
    return (
        cls in CONTAINERS
        or want.verb is Verb.SEARCH
        or want.watch
        or (cls, want.verb) == ("SinkBasin", Verb.PUT)
    )


def is_too_small(thing: np.void) -> bool:
    """Among many cabinets, one is bound to be called a fridge several times."""
    return bool(CLASSES[thing["cls"]] == "Fridge" and thing["half"][1] < 0.45)


def targets_of(want: Want, robot: Robot) -> Records:
    targets = _objects(want, robot)
    if spread := want.classes & SPREAD:
        patches = _patches(want, spread, robot)
        targets = np.concatenate([targets, patches], dtype=TARGET) if len(targets) else patches
    if not len(targets) and want.within and want.misses[PLACE_KEY] < MOST_MISSES:
        targets = np.zeros(1, TARGET)
        targets["centre"] = targets["seen_from"] = want.within.centre
        targets["key"], targets["care"] = PLACE_KEY, 3
        targets["most"], targets["reach"] = 1.1, safe_reach(robot)
    return targets


def _objects(want: Want, robot: Robot) -> Records:
    things, reach = robot.map.things, safe_reach(robot)
    numbers = [want.thing] if want.thing >= 0 else things.plausible(want.classes, want.least_share).tolist()
    rows = []
    for number in numbers:
        thing, failures, misses = things.all[number], want.failures[number], want.misses[number]
        if not want.is_worth_trying(number, thing["centre"]):
            continue
        cls, centre, half = CLASSES[thing["cls"]], thing["centre"].copy(), thing["half"]
        penalty: float = (
            15 * failures + 2 * misses + 3 * max(SURE - thing["support"], 0) * bool(robot.map.error)
        )
        penalty += 25 * bool(robot.map.error and is_too_small(thing))
        penalty += 40 * max(0.8 - things.share(number), 0)
        if want.within:
            penalty += 20 * math.dist(centre, want.within.centre)
        front, least, most = np.zeros(3), 0.0, (reach - 0.04) * 0.75**failures
        if cls in CONTAINERS:
            front, least = things.front_of(number), _CLEARANCE[cls] + 0.2 * failures
            if cls == "Cabinet":
                least = max(least, min(2 * max(half[0], half[2]) + 0.22, 0.9))
            elif cls == "Drawer":
                centre += 0.15 * front
            elif cls == "Fridge":
                centre[1] = 1.0
            most = min(max(least + 0.35, 0 if cls == "Drawer" else reach - 0.3), reach)
        elif needs_good_view(want, cls):
            most = min(most, (0.3 if want.verb is Verb.SEARCH else 0.8) + 0.1 * misses)
        care = 6 if needs_good_view(want, cls) else 2
        rows.append((number, centre, half, thing["seen_from"], front, least, most, reach, care, penalty))
    return np.array(rows, TARGET)


def _patches(want: Want, classes: frozenset[str], robot: Robot) -> Records:
    surfaces = robot.map.surfaces
    numbers = surfaces.of_furniture(classes, want.least_share)
    support = surfaces.votes[numbers[:, None], indices(classes)].max(axis=1)
    penalties = 3 * np.maximum(SURE - support, 0) * bool(robot.map.error)
    penalties += 30 * np.maximum(0.8 - support / surfaces.patches["views"][numbers], 0)
    if want.misses or want.failures:
        keys = (numbers + PATCH_KEYS).tolist()
        misses, failures = (
            np.array([record.get(key, 0) for key in keys]) for record in (want.misses, want.failures)
        )
        kept = (misses < MOST_MISSES) & (failures < MOST_FAILURES)
        numbers, penalties = numbers[kept], (penalties + misses + 25 * failures)[kept]
    centres = surfaces.patches["centre"][numbers]
    order = np.argsort(penalties + 4 * np.abs(centres - camera_at(robot.pose)[0]).sum(axis=1))
    # The nearest, and a few of the rest in case a wall is in the way.
    rest = order[_MOST_PATCHES:]
    order = np.concatenate([order[:_MOST_PATCHES], rest[:: len(rest) // 8 + 1]])
    targets = np.zeros(len(order), TARGET)
    targets["key"], targets["penalty"] = numbers[order] + PATCH_KEYS, penalties[order]
    targets["centre"] = targets["seen_from"] = centres[order]
    targets["most"] = targets["reach"] = safe_reach(robot) - 0.04
    targets["care"] = 2
    if want.watch:
        targets["most"], targets["care"] = 1.0, 6
    return targets
