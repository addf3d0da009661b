"""Doing again what a demonstration or a record says was done."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from homebody.core.actions import Action, Command, Failure
from homebody.core.observations import Observation
from homebody.core.tasks import Instruction
from homebody.envs.household import HouseholdEnv
from homebody.evaluation.records import Step


class ReplayingExpert:
    """Follows the episode's demonstration, aiming with the simulator's own masks. It sees everything."""

    def __init__(self, env: HouseholdEnv) -> None:
        self._env = env

    def reset(self, instruction: Instruction) -> None:
        demonstration = self._env.episode.demonstration
        self._steps = iter(demonstration.steps if demonstration else ())

    def act(self, observation: Observation) -> Command:
        step = next(self._steps, None)
        if step is None:
            return Command(Action.Stop)
        return Command(step.action, self._env.mask_of(step.target) if step.target else None)


def replay(env: HouseholdEnv, steps: Iterable[Step]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Repeat recorded steps in an environment that was just reset, and yield each one's frames and info."""
    nothing = np.zeros((env.size, env.size), np.bool_)
    for step in steps:
        missed = nothing if step.failure is Failure.NOTHING_SELECTED else None
        frames, *_, info = env.act(step.action, env.mask_of(step.target) if step.target else missed)
        yield frames, info
