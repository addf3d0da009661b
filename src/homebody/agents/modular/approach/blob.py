"""FILM's deterministic policy: walk up to the cells of a class, and act when its mask is near."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from homebody.agents.modular.approach.aims import Aim, Place, Want, aim_at
from homebody.agents.modular.config import Config
from homebody.agents.modular.kinds import flags, indices
from homebody.agents.modular.mapping.grid import camera_at, distance_across
from homebody.agents.modular.robot import WALKING_HORIZON, Robot, Steps
from homebody.agents.modular.subtasks import Verb
from homebody.core.actions import Action
from homebody.core.arrays import Doubles, Ints, Mask
from homebody.core.camera import AHEAD, CELL, REACH, Pose
from homebody.core.classes import CONTAINERS

STOP_DISTANCE = 0.55
_SEARCH_DISTANCES = 0.7, 1.0
"""Active search opens many doors, and stands clear of them to stay within the limit of failures."""
_CENTRAL = 65 / 300, 235 / 300
"""A receptacle's mask has to be centred between these shares of the picture's width."""
_BLOB_GAP = 0.45
_BACK_STEPS = 2
_MOST_STEPS = 120
"""On the way to one blob."""


class BlobApproach:
    def __init__(self, robot: Robot, config: Config) -> None:
        self._robot, self._map, self._config = robot, robot.map, config
        self._points: Doubles = np.zeros((0, 3))
        self._glimpse: tuple[Want, Doubles] | None = None

    def knows(self, want: Want) -> bool:
        if want.thing >= 0:
            self._points = self._map.things.all["centre"][[want.thing]]
            return not want.misses and not want.failures
        self._points = self._map.surfaces.patches["centre"][self._mapped(want)]
        if self._config.vision_first:
            if len(in_view := self._in_view(want)) and not want.misses:
                self._glimpse = want, self._map.sightings["centre"][in_view]
            if self._glimpse and self._glimpse[0] is want:
                self._points = self._glimpse[1]
        self._points = self._points[_allowed(want, self._points)]
        return bool(len(self._points))

    def advance(self, want: Want) -> Steps[Aim | None]:
        robot = self._robot
        distances = _SEARCH_DISTANCES if want.verb is Verb.SEARCH else (0.0, STOP_DISTANCE)
        for _ in range(_MOST_STEPS):
            if aim := self._ready(want, stopped=False):
                return aim
            goal = robot.routes.nearest_facing(self._points, distances, WALKING_HORIZON)
            if goal == robot.pose:
                break
            yield from robot.step_towards(goal)
            if not self.knows(want):
                return None
        aim = yield from self._scan(want)
        if not aim and self._config.back_away:
            yield from self._back_up(_BACK_STEPS)
            aim = yield from self._scan(want)
        if not aim:
            self._erase(want)
        return aim

    def failed(self, want: Want, aim: Aim) -> Steps[None]:
        want.tried.add(aim.pose)
        if aim.cls in CONTAINERS and len(want.tried) % 2:
            yield from self._back_up(1)
            want.misses.clear()
        elif len(want.tried) % 2 == 0:
            want.failures[aim.thing] += 1
            self._erase(want)

    def _mapped(self, want: Want) -> Ints:
        return np.flatnonzero(self._map.surfaces.votes[:, indices(want.classes)].any(axis=1)).astype(np.int32)

    def _in_view(self, want: Want) -> Ints:
        sightings = self._map.sightings
        suitable = flags(want.classes)[sightings["cls"]] & sightings["usable"]
        suitable &= _allowed(want, sightings["centre"])
        if want.thing >= 0:
            suitable &= Place(self._points[0], _BLOB_GAP / 2).holds(sightings["centre"]) | (
                sightings["thing"] == want.thing
            )
        return np.flatnonzero(suitable).astype(np.int32)

    def _ready(self, want: Want, stopped: bool) -> Aim | None:
        placing = want.verb in (Verb.PUT, Verb.STOW, Verb.SEARCH)
        if (placing and not stopped) or self._robot.pose in want.tried:
            return None
        sightings, found = self._map.sightings, self._robot.observation.detections
        for index in sorted(self._in_view(want).tolist(), key=lambda each: -found.pixels[each]):
            middle = (found.boxes[index, 0] + found.boxes[index, 2]) / 2 / len(found.labels)
            if sightings["least_depth"][index] <= REACH and (
                not placing or _CENTRAL[0] <= middle <= _CENTRAL[1]
            ):
                return aim_at(self._robot, index)
        return None

    def _scan(self, want: Want) -> Steps[Aim | None]:
        """Four turns looking down, and four looking level."""
        robot = self._robot
        for horizon in (WALKING_HORIZON, 0):
            for _ in range(4):
                while not (aim := self._ready(want, stopped=True)) and robot.pose.horizon != horizon:
                    yield from robot.step_towards(robot.pose._replace(horizon=horizon))
                if aim:
                    return aim
                yield from robot.do(Action.RotateLeft)
        return self._ready(want, stopped=True)

    def _back_up(self, cells: int) -> Steps[None]:
        i, j, turn, _ = self._robot.pose
        for back in range(cells, 0, -1):
            goal = Pose(i - back * AHEAD[turn][0], j - back * AHEAD[turn][1], turn, WALKING_HORIZON)
            if self._robot.routes.cost_to(goal) < 6 + 2 * back:
                yield from self._robot.go(goal)
                return

    def _erase(self, want: Want) -> None:
        """Forget the nearest blob."""
        want.misses[want.thing] += 1
        self._glimpse = None
        mapped = self._mapped(want)
        if want.thing < 0 and len(mapped):
            centres = self._map.surfaces.patches["centre"][mapped]
            _, blobs = connected_components(cdist(centres, centres) < _BLOB_GAP)
            nearest = distance_across(centres, camera_at(self._robot.pose)[0]).argmin()
            self._map.surfaces.erase(mapped[blobs == blobs[nearest]], indices(want.classes))


def _allowed(want: Want, points: Doubles) -> Mask:
    """Those away from what was delivered: a map of classes cannot tell one thing from another."""
    allowed = np.ones(len(points), np.bool_)
    for place in filter(None, [want.outside, *(each.place for each in want.left_alone)]):
        allowed &= ~place._replace(radius=max(place.radius, CELL)).holds(points)
    return allowed
