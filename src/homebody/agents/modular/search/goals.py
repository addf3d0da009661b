"""FILM's search: every 25 steps a new goal, drawn at random or from the search network."""

from collections.abc import Iterator

import numpy as np

from homebody.agents.modular.approach.aims import Want
from homebody.agents.modular.config import Config
from homebody.agents.modular.kinds import searchable
from homebody.agents.modular.robot import WALKING_HORIZON, Robot, Steps
from homebody.agents.modular.search import semantic
from homebody.core.actions import Action
from homebody.core.arrays import Doubles
from homebody.core.camera import CELL, LOOK_STEP
from homebody.core.classes import FIXED

GOAL_STEPS = 25
UNIFORM_STEPS = 30
"""Until then, the map shows too little for the network."""
_ARRIVAL = 0.3
_LEAST_SUPPORT = 1.5
_BEYOND = 4
"""Cells by which the room is taken to extend past what has been seen."""
_TILTS = WALKING_HORIZON // LOOK_STEP
_SCAN = ([Action.LookUp] * _TILTS + [Action.LookDown] * _TILTS + [Action.RotateLeft]) * 4


class GoalSearch:
    def __init__(self, robot: Robot, config: Config, rng: np.random.Generator) -> None:
        self._robot, self._config, self._rng = robot, config, rng
        self._goal: Doubles = np.zeros((1, 3))
        self.restart()

    def restart(self) -> None:
        self._began, self._drawn_at = self._robot.steps, -GOAL_STEPS
        self._scan: Iterator[Action] | None = None
        self._next_scan_step = -1

    def advance(self, want: Want, hint: str) -> Steps[int]:
        robot = self._robot
        if (container := self._container_for(want)) >= 0:
            return container
        if robot.steps - self._drawn_at >= GOAL_STEPS:
            self._goal, self._drawn_at, self._scan = self._draw(want), robot.steps, None
        if self._scan is None or self._next_scan_step != robot.steps:
            goal = robot.routes.nearest_facing(self._goal, (0.0, _ARRIVAL), WALKING_HORIZON)
            if robot.pose.horizon != WALKING_HORIZON:
                goal = robot.pose._replace(horizon=WALKING_HORIZON)
            if goal != robot.pose:
                yield from robot.step_towards(goal)
                return -1
            self._scan = iter(_SCAN)
        yield from robot.do(next(self._scan, Action.RotateLeft))
        self._next_scan_step = robot.steps
        return -1

    def _container_for(self, want: Want) -> int:
        """After long enough: the fridge, and then the nearest container that was not searched yet."""
        robot, config = self._robot, self._config
        if not config.active_search or want.classes <= FIXED or robot.steps - self._began < config.patience:
            return -1
        things = robot.map.things
        for classes in (frozenset({"Fridge"}), searchable(config)):
            containers = things.plausible(classes)
            known = things.all[containers]
            if len(containers := containers[(known["searched"] == 0) & (known["support"] > _LEAST_SUPPORT)]):
                return int(containers[robot.routes.cost_near(things.all["centre"][containers], 1.0).argmin()])
        return -1

    def _draw(self, want: Want) -> Doubles:
        robot = self._robot
        low, high = robot.map.floor.bounds[:2] - _BEYOND, robot.map.floor.bounds[2:] + _BEYOND
        cells = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1)
        chances = None
        if self._config.search == "semantic" and robot.steps >= UNIFORM_STEPS and not want.classes <= FIXED:
            chances = semantic.chances_at(robot, want.classes, cells)
        i, j = self._rng.choice(cells, p=chances, axis=1)
        return np.array([[i * CELL, 0, j * CELL]])
