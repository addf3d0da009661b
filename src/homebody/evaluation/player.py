"""Playing one episode under a run's settings, and writing its record."""

import pkgutil
import random
import time
import traceback
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from homebody.core.actions import MAX_FAILURES, Action
from homebody.core.agent import Agent, ModularAgent
from homebody.core.episodes import Episode
from homebody.core.errors import HomebodyError
from homebody.core.tasks import Instruction, Task
from homebody.envs.household import HouseholdEnv
from homebody.evaluation.causes import judge
from homebody.evaluation.provenance import peak_memory_mb
from homebody.evaluation.records import Ending, Record, Step
from homebody.evaluation.replay import ReplayingExpert
from homebody.evaluation.rollout import AgentError, agent_errors, rollout
from homebody.evaluation.settings import EXPERT, Settings
from homebody.evaluation.suites import open_suite
from homebody.house.scene import Scene
from homebody.perception.modes import make_perceiver
from homebody.perception.view import Perceiver

AgentFactory = Callable[..., Agent]


class Player:
    """Every episode gets a new agent and fresh seeds, so none depends on those that came before it."""

    def __init__(self, settings: Settings, factory: AgentFactory | None = None) -> None:
        self.settings, self._factory = settings, factory
        self.suite = open_suite(settings)

    def __reduce__(self) -> tuple[type["Player"], tuple[Settings, AgentFactory | None]]:
        return Player, (self.settings, self._factory)

    @cached_property
    def _perceiver(self) -> Perceiver:
        return make_perceiver(self.settings.perception, self.settings.seed)

    @cached_property
    def _env(self) -> HouseholdEnv:
        return self.suite.make_env(self._perceiver.channels)

    @cached_property
    def _replay_env(self) -> HouseholdEnv:
        return self.suite.make_env(("instance",))

    def check(self) -> None:
        """Refuse a wrong agent, agent setting or perception mode before any episode is played."""
        name, agent = self.settings.agent, self._new_agent(self._env)
        if not all(callable(getattr(agent, method, None)) for method in ("reset", "act")):
            raise HomebodyError(f"{name} is not an agent: give it reset(instruction) and act(observation).")
        if self.settings.true_task and not isinstance(agent, ModularAgent):
            raise HomebodyError(
                f"{name} cannot be assigned a task: drop --true-task, or use a modular agent."
            )

    def __call__(self, episode_id: str) -> Record:
        scene, episode = self.suite.stage(episode_id)
        detected: set[str] = set()
        with _seeded(zlib.crc32(episode_id.encode(), self.settings.seed)):
            record = self._play(scene, episode, detected)
        if (record.reading or record.error) and not record.success:
            self._replay_env.start(scene, episode)
            record = replace(record, verdict=judge(record, detected, self._replay_env))
        return replace(record, memory_mb=peak_memory_mb())

    def _play(self, scene: Scene, episode: Episode, detected: set[str]) -> Record:
        assert episode.task and episode.demonstration, "Only splits with goals are scored."
        _, info = self._env.start(scene, episode)
        steps: list[Step] = []
        began, error = time.process_time(), ""
        agent: Agent | None = None
        try:
            with agent_errors():
                agent = self._new_agent(self._env)
                self._instruct(agent, episode.instruction, episode.task)
            for moment in rollout(self._env, agent, self._perceiver):
                info = moment.info
                steps.append(moment.step)
                detected.update(moment.observation.detections.classes)
        except AgentError as raised:
            error = "".join(traceback.format_exception(raised.__cause__))
        seconds = time.process_time() - began
        reading, subtask = _last_plan(agent) if isinstance(agent, ModularAgent) else (None, "")
        return Record(
            episode=episode.id,
            room=episode.room,
            goal=episode.instruction.goal,
            task=episode.task,
            success=info["success"] and not error,
            met=info["met"],
            total=info["total"],
            length=info["steps"],
            expert_length=len(episode.demonstration.steps),
            ending=Ending.RAISED if error else _ending(steps[-1], info["failures"]),
            reading=reading,
            subtask=subtask,
            error=error,
            cpu_seconds=round(seconds, 6),
            steps=tuple(steps),
        )

    def _instruct(self, agent: Agent, instruction: Instruction, task: Task) -> None:
        agent.reset(Instruction(instruction.goal) if self.settings.goal_only else instruction)
        if self.settings.true_task and isinstance(agent, ModularAgent):
            agent.assign(task)

    def _new_agent(self, env: HouseholdEnv) -> Agent:
        name, settings = self.settings.agent, self.settings.agent_settings
        if name == EXPERT:
            if settings:
                raise HomebodyError("The expert has no settings: drop --set.")
            return ReplayingExpert(env)
        if ":" not in name:
            from homebody.agents.registry import make_agent  # Slow to import, and others' agents need none.

            return make_agent(name, settings, self.settings.seed)
        try:
            return (self._factory or pkgutil.resolve_name(name))(**settings)
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise HomebodyError(
                f"Cannot make the agent {name!r} ({error}): name a module:Class on PYTHONPATH, "
                "which takes each --set as a keyword."
            ) from error


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """The global generators, which the caller gets back as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _ending(last: Step, failures: int) -> Ending:
    if last.action == Action.Stop.name:
        return Ending.STOPPED
    return Ending.OUT_OF_FAILURES if failures == MAX_FAILURES else Ending.OUT_OF_STEPS


def _last_plan(agent: ModularAgent) -> tuple[Task | None, str]:
    try:
        with agent_errors():
            plan = agent.plan()
    except AgentError:  # An agent that raised in `reset` may have no plan.
        return None, ""
    return plan.task, plan.subtasks[plan.done] if plan.done < len(plan.subtasks) else ""
