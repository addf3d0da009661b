"""Search in order of chance per step: the best next view, or the best container to open."""

import numpy as np

from homebody.agents.language.hints import Hints
from homebody.agents.modular.approach.aims import Want
from homebody.agents.modular.config import Config
from homebody.agents.modular.kinds import BINS, flags, searchable
from homebody.agents.modular.mapping.floorplan import Daring
from homebody.agents.modular.mapping.grid import GRID
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.search.chances import Chances
from homebody.agents.modular.viewpoints import OVERHEAD, SEARCH_HORIZONS, best_view, expected_in_view
from homebody.core.arrays import Doubles
from homebody.core.camera import Pose
from homebody.core.classes import FIXED

_BASINS = frozenset({"BathtubBasin", "SinkBasin"})
_REPLAN_EVERY = 5
_OPENING_STEPS = 5
_DISAPPOINTMENT = 0.6
"""The share of its chance that a point loses when a view that should have shown it is taken."""


class PriorSearch:
    def __init__(self, robot: Robot, chances: Chances, hints: Hints | None, config: Config) -> None:
        self._robot, self._chances, self._hints, self._config = robot, chances, hints, config
        self._taken = np.zeros((GRID, GRID, 4), np.int32)
        self._goal: Pose | None = None
        self._planned_at, self._daring = 0, Daring.SAFE

    def restart(self) -> None:
        self._goal, self._daring = None, Daring.SAFE

    def advance(self, want: Want, hint: str) -> Steps[int]:
        robot, goal = self._robot, self._goal
        robot.daring = self._daring if robot.odometry.spare_failures > 2 else Daring.SAFE
        if robot.pose.horizon in SEARCH_HORIZONS:
            self._taken[robot.pose[:3]] |= 1 << SEARCH_HORIZONS.index(robot.pose.horizon)
        stale = robot.steps - self._planned_at >= _REPLAN_EVERY
        if goal is None or stale or goal == robot.pose or np.isinf(robot.routes.cost_to(goal)):
            container = self._plan(want, hint)
            if container >= 0:
                self._goal = None
                return container
        assert self._goal
        self._chances.note_search_step()
        yield from robot.step_towards(self._goal)
        return -1

    def _plan(self, want: Want, hint: str) -> int:
        robot, chances, floor = self._robot, self._chances, self._robot.map.floor
        places = chances.places(want.classes, getattr(self._hints, hint, None))
        points = chances.in_the_open(want.classes, places)
        if self._goal == robot.pose:
            self._discount(points)
        steps = robot.routes.steps
        rate, *view = best_view(
            points, steps, floor.seen, floor.top, floor.bounds, self._taken, robot.pose.horizon
        )
        goal = Pose(*view) if rate > 0 else robot.pose._replace(turn=(robot.pose.turn + 1) % 4)
        if self._goal and self._goal != robot.pose:
            gain = expected_in_view(points, floor.top, *self._goal) @ points[:, 3]
            if 1.5 * gain / (robot.routes.cost_to(self._goal) + OVERHEAD) > rate:
                goal = self._goal
        self._goal, self._planned_at = goal, robot.steps
        if rate == 0:
            self._daring = Daring(min(self._daring + 1, Daring.CLIMB))
        elif want.leniency > 1:
            self._daring = max(self._daring, Daring.SQUEEZE)
        if want.classes <= _BASINS:
            return self._unvisited_tap()
        containers, things = chances.survey.containers, robot.map.things.all
        if (
            want.classes <= FIXED
            or want.in_the_open
            or robot.odometry.spare_failures < 2
            or not len(containers)
        ):
            return -1
        allowed = BINS | searchable(self._config) if self._config.active_search else BINS
        costs = robot.routes.cost_near(things["centre"][containers], 1.0) + _OPENING_STEPS + OVERHEAD
        rates = chances.in_containers(places) / costs * flags(allowed)[things["cls"][containers]]
        return int(containers[rates.argmax()]) if rates.max() > rate else -1

    def _unvisited_tap(self) -> int:
        """A basin shows only from close by, but its tap from across the room."""
        things = self._robot.map.things
        taps = things.plausible(frozenset({"Faucet"}))
        taps = taps[(things.all["searched"][taps] == 0) & (things.all["support"][taps] > 1.5)]
        return (
            int(taps[self._robot.routes.cost_near(things.all["centre"][taps], 1.0).argmin()])
            if len(taps)
            else -1
        )

    def _discount(self, points: Doubles) -> None:
        """What this view was chosen for and did not show is hidden by something that the map lacks."""
        robot, survey, surfaces = self._robot, self._chances.survey, self._robot.map.surfaces
        kept = 1 - _DISAPPOINTMENT * expected_in_view(points, robot.map.floor.top, *robot.pose)
        points[:, 3] *= kept
        surfaces.air[tuple(survey.air.T)] *= kept[: len(survey.air)]
        surfaces.patches["unseen"][survey.patches] *= kept[len(survey.air) :]
