"""What is kept of an episode: enough to score it, read it and replay it."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from homebody.core.actions import Failure
from homebody.core.tasks import Task


class Step(Struct, frozen=True, omit_defaults=True):
    action: str
    """The name of an `Action`."""
    target: str = ""
    """The id that the mask selected."""
    failure: Failure | None = None


class Ending(StrEnum):
    STOPPED = "stopped"
    OUT_OF_STEPS = "out of steps"
    OUT_OF_FAILURES = "out of failures"
    RAISED = "raised"


class Cause(StrEnum):
    MISREAD = "misread the instruction"
    NOT_FOUND = "never found it"
    HIDDEN = "hidden in a receptacle"
    UNREACHED = "could not reach"
    INTERACTION = "interaction failed"
    LIMITS = "out of steps or failures"
    RAISED = "the agent raised"


class Verdict(Struct, frozen=True):
    cause: Cause
    detail: str


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    episode: str
    room: str
    goal: str
    task: Task
    success: bool
    met: int
    total: Annotated[int, Meta(ge=1)]
    length: int
    """The benchmark's T: every action but Stop and the failure that ends an episode."""
    expert_length: Annotated[int, Meta(ge=1)]
    ending: Ending
    verdict: Verdict | None = None
    """Why a modular agent failed."""
    reading: Task | None = None
    subtask: str = ""
    """What a modular agent was working on at the end, like `reading`."""
    error: str = ""
    """The traceback of an agent that raised."""
    cpu_seconds: float = 0.0
    memory_mb: int = 0
    """The peak of the process that played the episode, up to its end."""
    steps: tuple[Step, ...] = ()

    @property
    def trajectory(self) -> str:
        """Episodes that differ only in their wording share this."""
        return self.episode.partition("/")[0]


def describe(task: Task) -> str:
    names = (f"{task.object}Sliced" if task.sliced else task.object, task.movable, task.receptacle, task.lamp)
    return f"{task.type.name.lower()}({', '.join(filter(None, names))})"
