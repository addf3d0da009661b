"""Weighing the parser's readings of the instruction against what the room turns out to hold."""

from collections.abc import Sequence

from homebody.agents.language.parser import Reading
from homebody.agents.modular.config import Config
from homebody.agents.modular.search.chances import Chances
from homebody.agents.modular.subtasks import Subtask, Verb, subtasks_of
from homebody.core.tasks import Task

_BENEFIT_OF_DOUBT = 4.0
"""A thing not yet seen counts as present until the chance of having overlooked it falls below 1 / this."""
_OVERLOOKED = 0.002
_LOYALTY = 1.3


class Readings:
    def __init__(self, readings: Sequence[Reading], chances: Chances, config: Config) -> None:
        self.first = readings[0].task
        self._chances = chances
        self._readings = [(reading, subtasks_of(reading.task, config)) for reading in readings]

    def best(self, done: list[Subtask], present: Task) -> Task:
        """The likeliest of the tasks that begin with the subtasks that are done."""
        best, highest = present, 0.0
        weights: dict[frozenset[str], float] = {}
        for (task, probability), subtasks in self._readings:
            if probability * _LOYALTY <= highest:
                break
            if len(subtasks) <= len(done) or subtasks[: len(done)] != done:
                continue
            score = probability * (_LOYALTY if task == present else 1)
            for classes in self._needs(subtasks, len(done)):
                if classes not in weights:
                    weights[classes] = min(
                        1, _BENEFIT_OF_DOUBT * self._chances.present(classes) + _OVERLOOKED
                    )
                score *= weights[classes]
            if score > highest:
                best, highest = task, score
        return best

    @staticmethod
    def _needs(subtasks: list[Subtask], done: int) -> list[frozenset[str]]:
        sought = (each for each in subtasks[done:] if each.verb not in (Verb.RETAKE, Verb.STOW))
        return list(
            dict.fromkeys(each.classes for each in sought if not each.name.endswith(("Sliced", "Cracked")))
        )
