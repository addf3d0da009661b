"""Weighing the parser's readings of the instruction against what the room turns out to hold."""

from collections.abc import Sequence
from functools import cache

from homebody.agents.language.hints import Hint, Hints
from homebody.agents.language.parser import Reading
from homebody.agents.modular.config import Config
from homebody.agents.modular.search.chances import Chances
from homebody.agents.modular.subtasks import Subtask, Verb, subtasks_of
from homebody.core.classes import WHOLE_OF
from homebody.core.tasks import Task, TaskType

_BENEFIT_OF_DOUBT = 4.0
"""A thing not yet seen counts as present until the chance of having overlooked it falls below 1 / this."""
_OVERLOOKED = 0.002
_LOYALTY = 1.3
_STARTING_OVER = 0.15
_NOTHING_TO_DO = 0.05
"""The weight of a reading that asks for a thing to be put where one already is."""
_WRONG_HINT = 0.15


class Readings:
    def __init__(
        self, readings: Sequence[Reading], hints: Hints | None, chances: Chances, config: Config
    ) -> None:
        self._readings, self._hints, self._chances = readings, hints, chances
        self._subtasks = cache(lambda task: subtasks_of(task, config))

    def best(self, past: list[Subtask], present: Task) -> Task:
        """The likeliest task, allowing for the subtasks that are done."""
        if len(self._readings) == 1:
            return present
        best, highest = present, 0.0
        taken = {each.classes for each in past}
        found = cache(lambda classes: 1.0 if classes in taken else self._found(classes))
        for task, probability in self._readings:
            if probability * _LOYALTY <= highest:
                break
            score, subtasks = probability * (_LOYALTY if task == present else 1), self._subtasks(task)
            if task != present and (len(subtasks) <= len(past) or subtasks[: len(past)] != past):
                score *= _STARTING_OVER * (len(past) == 1)
            for classes in _sought(subtasks):
                score *= found(classes) if score > highest else 1
            if score > highest and len(past) <= 1:
                score *= self._fit(task)
            if score > highest:
                best, highest = task, score
        return best

    def _found(self, classes: frozenset[str]) -> float:
        chances = self._chances
        return min(1, max(_BENEFIT_OF_DOUBT * chances.present(classes), chances.patience) + _OVERLOOKED)

    def _fit(self, task: Task) -> float:
        """How well the task suits the places in which its things were seen."""
        simple = task.type in (TaskType.PLACE, TaskType.PLACE_TWO) and not task.sliced
        fit = _NOTHING_TO_DO if simple and task.receptacle in self._chances.seen_on(task.object) else 1.0
        if self._hints:
            fit *= self._agreement(task.object, self._hints.object)
            fit *= self._agreement(task.movable, self._hints.movable) if task.movable else 1
        return fit

    def _agreement(self, cls: str, hint: Hint) -> float:
        """Whether one was seen where the instruction says, or may yet be."""
        seen_on = self._chances.seen_on(cls)
        chance = sum(
            share * (1 if place in seen_on else self._chances.unseen_on(place))
            for place, share in hint.places.items()
        )
        return min(1.0, _WRONG_HINT + 1.5 * chance)


def _sought(subtasks: list[Subtask]) -> list[frozenset[str]]:
    """What has to be in the room from the start."""
    needed = (each for each in subtasks if each.verb is not Verb.STOW and each.name not in WHOLE_OF)
    return list(dict.fromkeys(each.classes for each in needed))
