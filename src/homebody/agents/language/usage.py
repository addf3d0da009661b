"""The parser's check on a goal alone: how likely is someone who means this task to write these words?

Each word is drawn from one part of the task, or from a background that every task shares, as in IBM's first
translation model. A reading that leaves a word unexplained therefore loses to one that accounts for it.
"""

import numpy as np

from homebody.agents.language.slots import KINDS
from homebody.core.arrays import Floats, Ints
from homebody.core.classes import CLASSES
from homebody.core.tasks import TaskType

_BACKGROUND, _WHOLE, _FIRST_TYPE = 0, 1, 3
_FIRST_CLASS = _FIRST_TYPE + len(TaskType)
PARTS = _FIRST_CLASS + len(CLASSES)
"""The rows of a usage table: the background, whole and sliced, each task type, each class."""
_PARTS_OF_KIND = np.array(
    [(_BACKGROUND, _WHOLE + sliced, _FIRST_TYPE + list(TaskType).index(each)) for each, sliced in KINDS]
)


def parts_of(answers: Ints) -> Ints:
    """For each row of `answers_of`, the parts that its words come from."""
    kinds, classes = answers[:, 0], answers[:, 1:]
    return np.hstack([_PARTS_OF_KIND[kinds], np.where(classes < 0, _BACKGROUND, _FIRST_CLASS + classes)])


def log_likelihoods(usage: Floats, words: Ints, answers: Ints) -> Floats:
    """Of the words, for each row of answers. `usage` holds the chance of each word, by part."""
    totals: Floats = np.log(usage[:, words][parts_of(answers)].mean(axis=1)).sum(axis=1)
    return totals
