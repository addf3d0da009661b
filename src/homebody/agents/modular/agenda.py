"""The list of subtasks, how far the robot has got, and the ways in which the list gets rewritten."""

from homebody.agents.modular.config import Config
from homebody.agents.modular.subtasks import Subtask, Verb, subtasks_of
from homebody.core.agent import Plan
from homebody.core.tasks import Task


class Agenda:
    def __init__(self, task: Task, config: Config, another: bool = False) -> None:
        self._config = config
        self.another = another
        """What was delivered for earlier tasks has to stay where it is."""
        self.task, self.subtasks, self.done = task, subtasks_of(task, config), 0
        self.errand: Subtask | None = None
        """Put in before the present subtask: to search a container, or to empty the hand."""

    @property
    def finished(self) -> bool:
        return self.done == len(self.subtasks)

    @property
    def present(self) -> Subtask:
        return self.subtasks[self.done]

    @property
    def past(self) -> list[Subtask]:
        return self.subtasks[: self.done]

    @property
    def role(self) -> str:
        """The field of the instruction's `Hints` that is about the present target."""
        if self.present.verb is Verb.LOAD:
            return "movable"
        if self.task.sliced and self.done == 0:
            return "knife"
        return "second" if self.present in self.past else "object"

    def change_to(self, task: Task) -> None:
        """What is done stays done if the other task begins the same way."""
        past, self.task, self.subtasks = self.past, task, subtasks_of(task, self._config)
        if self.past != past:
            self.done = 0

    def rewind(self) -> None:
        """Go back to the last subtask that took something up, and drop what was added since."""
        self.subtasks = subtasks_of(self.task, self._config)
        self.done = max(index for index, each in enumerate(self.past) if each.verb is Verb.TAKE)

    def plan(self) -> Plan:
        subtasks = [*self.past, *filter(None, [self.errand]), *self.subtasks[self.done :]]
        target = subtasks[self.done].name if self.done < len(subtasks) else ""
        return Plan(self.task, tuple(map(str, subtasks)), self.done, target)
