"""The modular agent: its configuration chooses the parts, and this module puts them together."""

import zlib
from collections.abc import Sequence

import numpy as np

from homebody.agents.language.hints import Hints
from homebody.agents.language.parser import Parser, Reading
from homebody.agents.modular.agenda import Agenda
from homebody.agents.modular.approach.aims import Approach
from homebody.agents.modular.approach.blob import BlobApproach
from homebody.agents.modular.approach.stance import StanceApproach
from homebody.agents.modular.config import Config
from homebody.agents.modular.executor import Executor
from homebody.agents.modular.finder import Finder
from homebody.agents.modular.picture import draw_map
from homebody.agents.modular.policy import Policy
from homebody.agents.modular.readings import Readings
from homebody.agents.modular.robot import Robot
from homebody.agents.modular.search.chances import Chances
from homebody.agents.modular.search.goals import GoalSearch
from homebody.agents.modular.search.prior import PriorSearch
from homebody.agents.modular.search.searcher import Searcher
from homebody.agents.modular.skills import Skills
from homebody.core.actions import Action, Command
from homebody.core.agent import Plan
from homebody.core.arrays import Colour
from homebody.core.observations import Observation
from homebody.core.tasks import Instruction, Task

_MOST_READINGS = 60


class Modular:
    def __init__(self, config: Config, seed: int = 0) -> None:
        self.config, self._seed = config, seed

    def reset(self, instruction: Instruction) -> None:
        config, parser = self.config, Parser.load()
        self.robot = Robot(config.min_score)
        self._skills = Skills(self.robot)
        self._rng = np.random.default_rng([self._seed, zlib.crc32(instruction.goal.encode(errors="replace"))])
        self._hints = parser.hints(instruction) if config.hints else None
        self._begin(parser.readings(instruction, _MOST_READINGS if config.revise else 1), self._hints)

    def assign(self, task: Task, another: bool = False) -> None:
        # The hints are about the first chore of the instruction.
        self._begin([Reading(task, 1.0)], None if self.robot.steps else self._hints, another)

    def _begin(self, readings: Sequence[Reading], hints: Hints | None, another: bool = False) -> None:
        robot, config, chances = self.robot, self.config, Chances(self.robot)
        approach: Approach = (
            StanceApproach(robot) if config.approach == "stance" else BlobApproach(robot, config)
        )
        searcher: Searcher = (
            PriorSearch(robot, chances, hints, config)
            if config.search == "prior"
            else GoalSearch(robot, config, self._rng)
        )
        self._agenda = agenda = Agenda(readings[0].task, config, another)
        finder = Finder(robot, self._skills, approach, searcher, agenda, config)
        weighed = Readings(readings, hints, chances, config)
        executor = Executor(robot, self._skills, approach, finder)
        self._commands = Policy(robot, self._skills, executor, agenda, weighed, config).run()

    def act(self, observation: Observation) -> Command:
        self.robot.see(observation)
        return next(self._commands, Command(Action.Stop))

    def plan(self) -> Plan:
        return self._agenda.plan()

    def draw_map(self, size: int) -> Colour:
        return draw_map(
            self.robot, frozenset() if self._agenda.finished else self._agenda.present.classes, size
        )
