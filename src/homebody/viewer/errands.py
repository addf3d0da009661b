"""Carrying out a request from start to finish: the Python side of `homebody do`."""

from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from homebody.agents.language.names import name_of
from homebody.agents.language.requests import understand
from homebody.agents.language.wording import describe
from homebody.agents.modular.agent import Modular
from homebody.agents.registry import DEFAULT_AGENT, make_agent
from homebody.core.actions import MAX_FAILURES, MAX_STEPS, Action
from homebody.core.agent import ModularAgent
from homebody.core.descriptions import Description
from homebody.core.errors import HomebodyError
from homebody.core.ids import Point
from homebody.core.tasks import Instruction, Task
from homebody.envs.generated import GeneratedEnv
from homebody.evaluation.records import Step
from homebody.evaluation.rollout import AgentError, Moment, rollout
from homebody.house.goals import pickupables_matching
from homebody.perception.modes import make_perceiver
from homebody.viewer.lookalikes import Lineup
from homebody.viewer.narration import Narrator, caption
from homebody.viewer.staging import stage
from homebody.viewer.video import PANEL, Mark, Video

_USES = Action.PickupObject.name, Action.SliceObject.name
_NOT_STAGED = {
    "ALFRED's": "ALFRED's rooms are used as they are",
    "generated": "no room could be staged in which that singles one out",
}


class Outcome(NamedTuple):
    """Of one chore, as the simulator judges it."""

    task: Task
    success: bool
    met: int
    total: int
    """Goal conditions."""
    steps: tuple[Step, ...]
    """Without Stop."""
    mistaken: str = ""
    """The look-alike that it took in place of the one described, in words."""

    def __str__(self) -> str:
        failures = sum(step.failure is not None for step in self.steps)
        if self.success:
            which = ", with the one that was meant" if self.task.instance else ""
            return f"Done in {len(self.steps)} steps{which}."
        if self.mistaken:
            return f"Not done: it took a look-alike, {self.mistaken}."
        cause = "ran out of steps" if len(self.steps) >= MAX_STEPS else "stopped"
        cause = f"failed {failures} times" if failures >= MAX_FAILURES else cause
        return f"Not done: it {cause} at step {len(self.steps)}, with {self.met} of {self.total} goals met."


class Errand(NamedTuple):
    room: str
    tasks: tuple[Task, ...]
    outcomes: tuple[Outcome, ...]
    """One for each task, up to the first that failed."""
    descriptions: tuple[Description, ...] = ()
    """One for each task. Where one is not empty, the outcome's task has the id of the thing meant."""

    @property
    def success(self) -> bool:
        return all(outcome.success for outcome in self.outcomes)


def do(
    sentence: str,
    *,
    room: str | None = None,
    seed: int = 0,
    agent: str = DEFAULT_AGENT,
    perception: str = "oracle",
    video: str | PathLike[str] | None = None,
    say: Callable[[str], object] = lambda line: None,
) -> Errand:
    """Understand a request, and have an agent carry out its chores in turn. `say=print` narrates it.

    Raises `HomebodyError`, before anything moves, if the request is not understood or no room can serve it.
    """
    request = understand(sentence)
    film = None if video is None else Video(Path(video))
    robot = _Robot(agent, perception, seed, film, say)
    scene, episode, tasks, staged = stage(request, room, seed, robot.heeds_descriptions)
    descriptions = staged or (Description(),) * len(tasks)
    chores = [describe(task, description) for task, description in zip(tasks, descriptions, strict=True)]
    say(f"Understood: {'; then '.join(chores)}.")
    for note in request.notes:
        say(f"  {note}")
    origin = "ALFRED's" if scene.room.name.startswith("FloorPlan") else "generated"
    if any(request.descriptions) and not staged:
        cause = _NOT_STAGED[origin] if robot.heeds_descriptions else f"{agent} cannot tell look-alikes apart"
        for task, description in zip(tasks, request.descriptions, strict=True):
            if description:
                name = name_of(task.object)
                say(f"  Any {name} will do for {description.phrase(name, name_of)}: {cause}.")
    say(f"Room: {scene.room.name} ({origin}). Agent: {agent}, with {perception} perception.")

    robot.env.start(scene, episode)
    robot.agent.reset(Instruction(describe(tasks[0])))
    outcomes: list[Outcome] = []
    for number, task in enumerate(tasks):
        if len(tasks) > 1:
            say(f"Chore {number + 1} of {len(tasks)}: {chores[number]}.")
        outcomes.append(robot.carry_out(task, request.another[number], descriptions[number]))
        say(str(outcomes[-1]))
        if not outcomes[-1].success:
            break
    if film:
        film.save()
        say(f"Wrote {video}.")
    by_class = tuple(replace(task, instance="") for task in tasks)
    return Errand(scene.room.name, by_class, tuple(outcomes), descriptions)


class _Robot:
    def __init__(
        self, name: str, perception: str, seed: int, film: Video | None, say: Callable[[str], object]
    ) -> None:
        agent = make_agent(name, seed=max(seed, 0))
        if not isinstance(agent, ModularAgent):
            raise HomebodyError(f"The agent {name} cannot be given a chore: use {DEFAULT_AGENT}.")
        self.agent, self._film, self._say = agent, film, say
        self.heeds_descriptions = isinstance(agent, Modular) and agent.config.heeds_descriptions
        self._perceiver = make_perceiver(perception, max(seed, 0))
        self.env = GeneratedEnv(channels=self._perceiver.channels, reward="sparse")
        self._lifted: set[str] = set()
        self._delivered: set[str] = set()

    def carry_out(self, task: Task, another: bool, description: Description) -> Outcome:
        """Each chore has ALFRED's whole allowance of steps and failures. The agent keeps its map."""
        self.env.episode = replace(self.env.episode, task=task)
        self.env.restore(self.env.save()._replace(steps=0, failures=0, ended=False))
        self.agent.assign(replace(task, instance=""), another, description)
        lineup, title = Lineup(self.env.world, task, description), describe(task, description)
        if description:
            self._say(f"Look-alikes: {lineup}.")
        marks = lineup.marks() if self._film else []
        before = self._whereabouts(task)
        narrator, steps = Narrator(self._say), []
        for moment in self._moments():
            if moment.command.action is not Action.Stop:
                steps.append(moment.step)
                if moment.command.action is Action.PickupObject:
                    self._lifted.add(moment.step.target)
                narrator.tell(moment.step)
                self._shoot(
                    moment, title, f"{len(steps)}. {caption(moment.step)}", moment.step.target != "", marks
                )
                marks = lineup.marks() if self._film else []
        narrator.finish()
        moved = {name for name, _ in self._whereabouts(task) - before}
        # ALFRED's goals do not say which one, so they would be met by moving the same thing again.
        cheated = another and (not moved or not self._delivered.isdisjoint(moved))
        self._delivered |= moved
        met, total = (0 if cheated else moment.info["met"]), moment.info["total"]
        used = (step.target for step in steps if step.action in _USES and not step.failure)
        mistaken = next(filter(None, map(lineup.others.get, used)), "")
        outcome = Outcome(task, met == total, met, total, tuple(steps), mistaken)
        self._shoot(moment, title, str(outcome), True, marks)
        return outcome

    def _whereabouts(self, task: Task) -> set[tuple[str, Point]]:
        """Of the things of the task's class that the robot has lifted so far."""
        things = pickupables_matching(self.env.world, task.object)
        return {(thing.id, thing.center) for thing in things if thing.id in self._lifted}

    def _moments(self) -> Iterator[Moment]:
        try:
            yield from rollout(self.env, self.agent, self._perceiver)
        except AgentError as error:
            raise HomebodyError(
                f"The agent broke down ({error}): try another seed, and report it."
            ) from error

    def _shoot(self, moment: Moment, title: str, text: str, linger: bool, marks: list[Mark]) -> None:
        if self._film:
            view, mask = moment.observation.rgb, moment.command.mask
            self._film.add(view, mask, self.agent.draw_map(PANEL), title, text, linger, marks)
