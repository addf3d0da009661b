"""Weighing the parser's readings of the instruction against what the room turns out to hold."""

from collections.abc import Sequence

from homebody.agents.language.parser import Reading
from homebody.agents.modular.config import Config
from homebody.agents.modular.search.chances import Chances
from homebody.agents.modular.subtasks import Subtask, Verb, subtasks_of
from homebody.core.classes import WHOLE_OF
from homebody.core.tasks import Task

_BENEFIT_OF_DOUBT = 4.0
"""A thing not yet seen counts as present until the chance of having overlooked it falls below 1 / this."""
_OVERLOOKED = 0.002
_LOYALTY = 1.3
_STARTING_OVER = 0.15


class Readings:
    def __init__(self, readings: Sequence[Reading], chances: Chances, config: Config) -> None:
        self._chances = chances
        self._readings = [(reading, subtasks_of(reading.task, config)) for reading in readings]

    def best(self, past: list[Subtask], present: Task) -> Task:
        """The likeliest task, allowing for the subtasks that are done."""
        best, highest = present, 0.0
        weights = {each.classes: 1.0 for each in past}
        for (task, probability), subtasks in self._readings:
            if probability * _LOYALTY <= highest:
                break
            score = probability * (_LOYALTY if task == present else 1)
            if task != present and (len(subtasks) <= len(past) or subtasks[: len(past)] != past):
                score *= _STARTING_OVER * (len(past) == 1)
            for classes in _sought(subtasks):
                if score > highest and classes not in weights:
                    weights[classes] = min(
                        1, _BENEFIT_OF_DOUBT * self._chances.present(classes) + _OVERLOOKED
                    )
                score *= weights.get(classes, 1)
            if score > highest:
                best, highest = task, score
        return best


def _sought(subtasks: list[Subtask]) -> list[frozenset[str]]:
    """What has to be in the room from the start."""
    needed = (each for each in subtasks if each.verb is not Verb.STOW and each.name not in WHOLE_OF)
    return list(dict.fromkeys(each.classes for each in needed))
