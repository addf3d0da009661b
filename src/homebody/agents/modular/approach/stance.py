"""Going to a pose that is chosen for one remembered object or patch of surface."""

import numpy as np

from homebody.agents.modular.approach.aims import Aim, Want, aim_at
from homebody.agents.modular.approach.stances import TARGET, best_stance
from homebody.agents.modular.kinds import FURNITURE, SPREAD, flags, indices
from homebody.agents.modular.mapping.cloud import NOTHING, enlarged, sampled
from homebody.agents.modular.mapping.grid import Records, camera_at
from homebody.agents.modular.mapping.sight import project
from homebody.agents.modular.mapping.things import SURE
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.subtasks import Verb
from homebody.core.arrays import Ints
from homebody.core.camera import EYE_HEIGHT, REACH, Pose
from homebody.core.classes import CLASSES, CONTAINERS

PATCH_KEYS = 10_000
"""A target's key is its number among the objects, or this plus its number among the patches."""
_PLACE_KEY = -1
_MOST_MISSES, _MOST_FAILURES = 7, 2
_MISSES_BEFORE_GUESS = 3
_MOST_PATCHES = 24
_CLEARANCE = {"Cabinet": 0.65, "Drawer": 0.6, "Fridge": 0.9, "Microwave": 0.7, "Safe": 0.65}
_FUSSY = CONTAINERS | {"Box", "SinkBasin"}
"""The robot has to see into these."""


class StanceApproach:
    def __init__(self, robot: Robot) -> None:
        self._robot, self._map = robot, robot.map
        self._goal = Pose(0, 0, 0)
        self._chosen: tuple[int, Want, Records, int] | None = None

    def knows(self, want: Want) -> bool:
        self._chosen = None
        targets = self._targets(want)
        if not len(targets):
            return False
        robot = self._robot
        beside = np.zeros((0, 3)) if want.beside is None else want.beside[None]
        tried = np.array(list(want.tried), np.int32).reshape(-1, 4)
        view = robot.routes.steps, self._map.floor.top, robot.hand.samples
        index, *pose = best_stance(targets, beside, *view, tried, robot.pose.horizon, np.array(self._goal))
        if index >= 0:
            self._goal, self._chosen = Pose(*pose), (robot.steps, want, targets, index)
        return index >= 0

    def advance(self, want: Want) -> Steps[Aim | None]:
        assert self._chosen and self._chosen[:2] == (self._robot.steps, want)
        robot, (_, _, targets, index) = self._robot, self._chosen
        arrived, target = robot.pose == self._goal, targets[index]
        if robot.pose not in want.tried and (aim := self._ready(want, targets, target, arrived)):
            return aim
        if not arrived:
            yield from robot.step_towards(self._goal)
            return None
        want.tried.add(robot.pose)
        key = int(target["key"])
        near = np.abs(targets["centre"] - target["centre"]).max(axis=1) < 0.4
        want.misses.update(targets["key"][near].tolist() if key >= PATCH_KEYS else [key])
        return self._guess(want, target) if want.misses[key] >= _MISSES_BEFORE_GUESS else None

    def failed(self, want: Want, aim: Aim) -> Steps[None]:
        want.tried.add(aim.pose)
        if aim.thing >= 0:
            want.failures[aim.thing] += 1
        else:
            want.failures.update((PATCH_KEYS + np.unique(self._patches_under(sampled(aim.mask)))).tolist())
        yield from ()

    @property
    def _reach(self) -> float:
        return REACH * (0.99 - 2 * self._map.error)

    def _targets(self, want: Want) -> Records:
        targets = self._objects(want)
        if spread := want.classes & SPREAD:
            targets = np.concatenate([targets, self._patches(want, spread)], dtype=TARGET)
        if not len(targets) and want.within and want.misses[_PLACE_KEY] < _MOST_MISSES:
            targets = np.zeros(1, TARGET)
            targets["key"], targets["centre"], targets["seen_from"] = _PLACE_KEY, *[want.within.centre] * 2
            targets["most"], targets["care"] = 1.1, 3
        return targets

    def _objects(self, want: Want) -> Records:
        things = self._map.things.all
        numbers = [want.thing] if want.thing >= 0 else self._map.things.plausible(want.classes).tolist()
        numbers = [number for number in numbers if self._worth_trying(want, number)]
        targets = np.zeros(len(numbers), TARGET)
        for row, number in enumerate(numbers):
            thing, failures = things[number], want.failures[number]
            cls, centre, half = CLASSES[thing["cls"]], thing["centre"].copy(), thing["half"]
            penalty = 15 * failures + 2 * want.misses[number] + 4 * max(SURE - thing["belief"], 0)
            if want.within:
                penalty += 20 * np.linalg.norm(centre - want.within.centre)
            front, least, most = np.zeros(3), 0.0, (self._reach - 0.04) * 0.8**failures
            if cls in CONTAINERS:
                least, most = _CLEARANCE[cls] + 0.2 * failures, self._reach - 0.15
                front = self._map.things.front_of(number)
                if cls == "Cabinet":
                    least = max(least, min(2 * max(half[0], half[2]) + 0.22, 0.9))
                elif cls == "Drawer":
                    most, centre = min(least + 0.35, most), centre + 0.15 * front
                elif cls == "Fridge":
                    centre[1] = 1.0
                most = max(most - 0.15 * (cls != "Drawer"), min(least + 0.25, self._reach))
            elif cls in _FUSSY and want.verb in (Verb.PUT, Verb.SEARCH):
                most = min(most, 0.8)
            care = 6 if cls in _FUSSY else 2
            targets[row] = number, centre, half, thing["seen_from"], front, least, most, care, penalty
        return targets

    def _worth_trying(self, want: Want, number: int) -> bool:
        if want.misses[number] >= _MOST_MISSES or want.failures[number] >= _MOST_FAILURES:
            return False
        return want.allows(number, self._map.things.all["centre"][number])

    def _patches(self, want: Want, classes: frozenset[str]) -> Records:
        surfaces, eye = self._map.surfaces, camera_at(self._robot.pose)[0]
        numbers = surfaces.of_furniture(classes)
        penalties = 4 * np.maximum(2 - surfaces.votes[numbers, surfaces.patches["furniture"][numbers]], 0)
        if want.misses or want.failures:
            misses = np.array([want.misses[key] for key in (numbers + PATCH_KEYS).tolist()])
            failures = np.array([want.failures[key] for key in (numbers + PATCH_KEYS).tolist()])
            kept = (misses < _MOST_MISSES) & (failures < _MOST_FAILURES)
            numbers, penalties = numbers[kept], (penalties + misses + 25 * failures)[kept]
        centres = surfaces.patches["centre"][numbers]
        order = np.argsort(penalties + 4 * np.abs(centres - eye).sum(axis=1))
        # The nearest, and a few of the rest in case a wall is in the way.
        rest = order[_MOST_PATCHES:]
        order = np.concatenate([order[:_MOST_PATCHES], rest[:: len(rest) // 8 + 1]])
        targets = np.zeros(len(order), TARGET)
        targets["key"], targets["penalty"] = numbers[order] + PATCH_KEYS, penalties[order]
        targets["centre"], targets["seen_from"] = centres[order], centres[order]
        targets["most"], targets["care"] = self._reach - 0.04, 2
        return targets

    def _ready(self, want: Want, targets: Records, chosen: np.void, arrived: bool) -> Aim | None:
        """The best detection that can be acted on from here."""
        sightings, things, pose = self._map.sightings, self._map.things.all, self._robot.pose
        if want.beside is not None:
            x, y, z = want.beside - camera_at(pose)[0]
            if max(map(abs, project(x, y, z, pose.turn, pose.horizon))) > 0.95 or np.hypot(x, z) > REACH:
                return None
        spread = bool(want.classes & SPREAD)
        suitable = flags(want.classes | SPREAD if spread else want.classes)[sightings["cls"]]
        found = np.flatnonzero(suitable & sightings["usable"] & (sightings["near"] <= self._reach))
        for index in found[np.argsort(-sightings["pixels"][found])].tolist():
            sighting = sightings[index]
            number, cls = int(sighting["thing"]), CLASSES[sighting["cls"]]
            if self._map.error and sighting["pixels"] < (12 if arrived else 40):
                continue
            if cls in SPREAD:
                if self._is_wanted_surface(want, index):
                    return aim_at(self._robot, index)
            elif number >= 0 and number in targets["key"]:
                choosy = (
                    want.failures or want.within or (cls in _FUSSY and want.verb in (Verb.PUT, Verb.SEARCH))
                )
                if choosy and (number != chosen["key"] or (not arrived and (want.failures or cls in _FUSSY))):
                    continue
                if (
                    things["belief"][number] >= SURE
                    or want.within
                    or not self._map.error
                    or want.misses[number] > 1
                ):
                    return aim_at(self._robot, index)
        return None

    def _is_wanted_surface(self, want: Want, detection: int) -> bool:
        """By the votes of all the views of what the detection covers."""
        if not self._map.error and self._robot.observation.detections.classes[detection] not in want.classes:
            return False
        patches = self._patches_under(self._map.cloud.labels == detection + 1)
        if not len(patches):
            return False
        if want.failures and np.mean([want.failures[key] for key in (patches + PATCH_KEYS).tolist()]) > 0.5:
            best = min(want.failures[key] for key in self._chosen[2]["key"].tolist()) if self._chosen else 0
            if not best or self._robot.pose != self._goal:
                return False
        if not self._map.error:
            return True
        votes = self._map.surfaces.votes[patches].mean(axis=0)
        wanted = votes[indices(want.classes)].sum()
        return bool(wanted > 1.2 and wanted > votes[indices(FURNITURE - want.classes)].max())

    def _patches_under(self, samples: np.ndarray) -> Ints:
        cloud = self._map.cloud
        patches = self._map.surfaces.under(cloud.points[samples & (cloud.kinds != NOTHING)])
        return patches[patches > 0]

    def _guess(self, want: Want, target: np.void) -> Aim | None:
        """A mask drawn from the map, for a receptacle that the detector misses from here."""
        key, cloud, robot = int(target["key"]), self._map.cloud, self._robot
        if not self._map.error or key == _PLACE_KEY or want.verb not in (Verb.PUT, Verb.STOW):
            return None
        if robot.odometry.spare_failures < 3:
            return None
        if key >= PATCH_KEYS:
            furniture = self._map.surfaces.patches["furniture"]
            cls = furniture[key - PATCH_KEYS]
            samples = (
                furniture[self._map.surfaces.under(cloud.points.reshape(-1, 3))].reshape(cloud.kinds.shape)
                == cls
            )
            samples &= np.abs(cloud.points[..., 1] - target["centre"][1]) < 0.05 * EYE_HEIGHT
        else:
            thing = self._map.things.all[key]
            if thing["belief"] < SURE:
                return None
            cls, samples = (
                thing["cls"],
                (np.abs(cloud.points - thing["centre"]) < thing["half"] + 0.04).all(axis=2),
            )
        if samples.sum() < 10:
            return None
        mask = enlarged(samples, len(robot.observation.depth))
        return Aim(
            robot.pose, mask, CLASSES[cls], np.array(target["centre"]), key if key < PATCH_KEYS else -1
        )
