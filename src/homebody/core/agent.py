"""What the evaluator and the viewer ask of an agent."""

from typing import NamedTuple, Protocol, runtime_checkable

from homebody.core.actions import Command
from homebody.core.arrays import Colour
from homebody.core.descriptions import Description
from homebody.core.observations import Observation
from homebody.core.tasks import Instruction, Task


class Agent(Protocol):
    def reset(self, instruction: Instruction) -> None:
        """Begin an episode. Nothing may carry over from the last."""

    def act(self, observation: Observation) -> Command: ...


class Plan(NamedTuple):
    task: Task
    """The agent's present reading of the instruction."""
    subtasks: tuple[str, ...]
    """In plain words: "pick up the knife"."""
    done: int
    """How many of them it believes to be done."""
    target: str
    """The class that the present subtask needs; empty after the last."""


@runtime_checkable
class ModularAgent(Agent, Protocol):
    """An agent that works from a task and a map, and can show both."""

    def assign(self, task: Task, another: bool = False, description: Description | None = None) -> None:
        """Work on this task from here on, in place of the parsed one, and keep the map.

        With `another`, what it delivered for earlier tasks is to stay where it is. `description` says which
        one of the task's class is meant, and is only given to an agent that heeds descriptions.
        """

    def plan(self) -> Plan: ...

    def draw_map(self, size: int) -> Colour: ...
