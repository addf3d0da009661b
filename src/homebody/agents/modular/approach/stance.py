"""Going to a pose that is chosen for one remembered object or patch of surface."""

from collections import Counter

import numpy as np

from homebody.agents.modular.approach.aims import Aim, Want, aim_at
from homebody.agents.modular.approach.targets import (
    PATCH_KEYS,
    PLACE_KEY,
    is_too_small,
    needs_good_view,
    safe_reach,
    targets_of,
)
from homebody.agents.modular.kinds import SPREAD, flags, indices
from homebody.agents.modular.mapping.cloud import NOTHING, enlarged, sampled
from homebody.agents.modular.mapping.floorplan import Daring
from homebody.agents.modular.mapping.grid import Records, camera_at
from homebody.agents.modular.mapping.things import SURE
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.subtasks import Verb
from homebody.agents.modular.viewpoints import TARGET, best_stance, project
from homebody.core.arrays import Ints, Mask
from homebody.core.camera import REACH, Pose
from homebody.core.classes import CLASSES, CONTAINERS, FIXED, PICKUPABLE

_MISSES_BEFORE_GUESS = 3
_MOST_VISITS = 4
"""To one pose for one target. More means that the choice of pose swings back and forth."""
_DECENT_PIXELS = 2500
"""Of a receptacle that it passes on its way: with fewer, it would not see where the thing lands."""
_NO_POINTS = np.zeros((0, 3))


class StanceApproach:
    def __init__(self, robot: Robot) -> None:
        self._robot, self._map = robot, robot.map
        self._goal, self._targets, self._chosen = Pose(0, 0, 0), np.zeros(0, TARGET), 0
        self._visits: Counter[tuple[Want, Pose]] = Counter()

    def knows(self, want: Want) -> bool:
        robot, targets = self._robot, targets_of(want, self._robot)
        if not len(targets):
            return False
        robot.daring = self._daring(want)
        beside = _NO_POINTS if want.beside is None else want.beside[None]
        tried = np.array(list(want.tried), np.int32).reshape(-1, 4)
        view = robot.routes.steps, self._map.floor.top, robot.hand.samples
        index, *pose = best_stance(targets, beside, *view, tried, robot.pose.horizon, tuple(self._goal))
        if index >= 0:
            self._goal, self._targets, self._chosen = Pose(*pose), targets, index
        return index >= 0

    def advance(self, want: Want) -> Steps[Aim | None]:
        robot, target = self._robot, self._targets[self._chosen]
        self._visits[want, robot.pose] += 1
        stubborn = self._visits[want, robot.pose] > _MOST_VISITS
        if stubborn:
            yield from robot.go(self._goal, 30)
        if robot.pose not in want.tried and (aim := self._ready(want, target)):
            return aim
        if robot.pose != self._goal and not stubborn:
            yield from robot.step_towards(self._goal)
            return None
        want.tried.add(self._goal)
        key = int(target["key"])
        near = np.abs(self._targets["centre"] - target["centre"]).max(axis=1) < 0.4
        want.misses.update(self._targets["key"][near].tolist() if key >= PATCH_KEYS else [key])
        return self._guess(want, target) if want.misses[key] >= _MISSES_BEFORE_GUESS else None

    def failed(self, want: Want, aim: Aim) -> Steps[None]:
        want.tried.add(aim.pose)
        if aim.thing >= 0:
            want.failures[aim.thing] += 1
        else:
            want.failures.update((PATCH_KEYS + np.unique(self._patches_under(sampled(aim.mask)))).tolist())
        yield from ()

    def _daring(self, want: Want) -> Daring:
        """More as the search drags on, and less as collisions use up the failures that are allowed."""
        odometry = self._robot.odometry
        if odometry.bumps > 1 + want.leniency or odometry.spare_failures < 2:
            return Daring.SAFE
        desperate = want.leniency > 2 and want.verb is not Verb.SEARCH and odometry.spare_failures > 3
        return Daring.CLIMB if desperate else Daring.SQUEEZE

    def _ready(self, want: Want, target: np.void) -> Aim | None:
        """The best detection that can be acted on from here."""
        sightings, pose = self._map.sightings, self._robot.pose
        if want.beside is not None:
            x, y, z = want.beside - camera_at(pose)[0]
            if max(map(abs, project(x, y, z, pose.turn, pose.horizon))) > 0.95 or np.hypot(x, z) > REACH:
                return None
        arrived = pose == self._goal
        if (self._map.unanchored or want.watch) and not arrived:
            return None
        suitable = flags(want.classes | SPREAD if want.classes & SPREAD and self._map.error else want.classes)
        near = sightings["near"] <= safe_reach(self._robot) * (1.5 if self._map.unanchored else 1)
        found = np.flatnonzero(suitable[sightings["cls"]] & sightings["usable"] & near).tolist()
        for index in sorted(found, key=lambda each: -sightings["pixels"][each]):
            sighting = sightings[index]
            if self._map.error and sighting["pixels"] < (6 if arrived else 40):
                continue
            if want.verb is Verb.PUT and not arrived and sighting["pixels"] < _DECENT_PIXELS:
                continue
            if CLASSES[sighting["cls"]] in SPREAD:
                if self._is_wanted_surface(want, index, int(target["key"])):
                    return aim_at(self._robot, index)
            elif self._is_wanted_object(want, sighting, int(target["key"])):
                return aim_at(self._robot, index)
        return None

    def _is_wanted_object(self, want: Want, sighting: np.void, chosen: int) -> bool:
        number = int(sighting["thing"])
        if number < 0 or number not in self._targets["key"]:
            return False
        thing, arrived = self._map.things.all[number], self._robot.pose == self._goal
        if want.failures or needs_good_view(want, CLASSES[thing["cls"]]):
            if number != chosen or not arrived:
                return False
        elif number != chosen and (want.within or self._map.things.share(number) < 0.8):
            return False
        if not self._map.error:
            return True
        if is_too_small(thing) and not want.leniency:
            return False
        framed = CLASSES[thing["cls"]] in CONTAINERS or not sighting["cut"]
        small = np.linalg.norm(sighting["half"]) < 0.55 * np.linalg.norm(thing["half"])
        if framed and small and CLASSES[thing["cls"]] in FIXED and want.misses[number] < 5:
            return False  # Something smaller beside it has been given its name.
        if thing["support"] >= (0.5 * SURE if want.within else SURE):
            return self._map.things.share(number) > 1.3 * want.least_share
        # A portable thing can still be checked in the hand.
        return want.misses[number] > 2 and (want.leniency > 0 or CLASSES[thing["cls"]] not in FIXED)

    def _is_wanted_surface(self, want: Want, detection: int, chosen: int) -> bool:
        """By the votes of all the views of what the detection covers."""
        surfaces, patches = self._map.surfaces, self._patches_under(self._map.cloud.labels == detection + 1)
        if not len(patches):
            return False
        failures = [want.failures[key] for key in (patches + PATCH_KEYS).tolist()] if want.failures else [0]
        if np.mean(failures) > 0.5 and not (want.failures[chosen] and self._robot.pose == self._goal):
            return False
        if not self._map.error:
            return True
        support = surfaces.votes[patches[:, None], indices(want.classes)].sum(axis=1)
        share = support.sum() / max(surfaces.patches["views"][patches].sum(), 1e-6)
        if share < want.least_share + 0.05:
            return False
        label = self._map.sightings["cls"][detection]
        if CLASSES[label] not in want.classes and surfaces.votes[patches, label].sum() > 0.5 * support.sum():
            return False  # No slip of the detector: a shelf set into a desk, say.
        if (want.misses[chosen] > 2 and (want.leniency or share > 0.6)) or want.verb is Verb.STOW:
            return bool(support.max() > 0.9)
        if (
            surfaces.votes[patches[:, None], indices(SPREAD - want.classes)].sum(axis=0).max()
            > 1.3 * support.sum()
        ):
            return False
        return bool(support.mean() >= 0.8 * SURE and (share > 0.7 or self._robot.pose == self._goal))

    def _patches_under(self, samples: Mask) -> Ints:
        cloud = self._map.cloud
        patches = self._map.surfaces.under(cloud.points[samples & (cloud.kinds != NOTHING)])
        return patches[patches > 0]

    def _guess(self, want: Want, target: np.void) -> Aim | None:
        """A mask drawn from the map, for a target that the detector misses or misnames from here."""
        key, cloud, robot = int(target["key"]), self._map.cloud, self._robot
        if not self._map.error or key == PLACE_KEY or robot.odometry.spare_failures < 3:
            return None
        if want.verb is Verb.SEARCH:  # A container that does not show is more likely not there.
            return None
        if key >= PATCH_KEYS:
            samples, cls = self._surface_samples(want, target), min(want.classes)
        else:
            thing, cls = self._map.things.all[key], CLASSES[self._map.things.all["cls"][key]]
            if cls in PICKUPABLE:
                return self._misnamed(thing, key) if want.leniency > 2 or want.within else None
            samples = (np.abs(cloud.points - thing["centre"]) < thing["half"] + 0.04).all(axis=2)
            samples &= thing["support"] >= SURE
        if samples.sum() < (40 if key >= PATCH_KEYS else 10):
            return None
        mask = enlarged(samples, len(robot.observation.depth))
        return Aim(robot.pose, mask, cls, np.array(target["centre"]), key if key < PATCH_KEYS else -1)

    def _surface_samples(self, want: Want, target: np.void) -> Mask:
        """Those at the target's height that fall on patches which are surely of the wanted furniture."""
        cloud, surfaces = self._map.cloud, self._map.surfaces
        support = surfaces.votes[:, indices(want.classes)].sum(axis=1)
        sure = (support >= SURE) & (support > 1.7 * want.least_share * surfaces.patches["views"])
        samples: Mask = sure[surfaces.under(cloud.points.reshape(-1, 3))].reshape(cloud.kinds.shape)
        misnamed = flags(SPREAD)[self._map.sightings["cls"]] & (want.leniency > 0)
        samples &= np.append(True, misnamed)[cloud.labels]
        samples &= np.abs(cloud.points[..., 1] - target["centre"][1]) < 0.08
        return samples

    def _misnamed(self, thing: np.void, number: int) -> Aim | None:
        """The portable thing that shows in a remembered object's place, under another name."""
        sightings: Records = self._map.sightings
        apart = np.linalg.norm(sightings["centre"] - thing["centre"], axis=1)
        apart[~(flags(PICKUPABLE)[sightings["cls"]] & sightings["usable"])] = np.inf
        if apart.min(initial=np.inf) > 0.12:
            return None
        return aim_at(self._robot, int(apart.argmin()))._replace(cls=CLASSES[thing["cls"]], thing=number)
