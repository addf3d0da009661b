"""Fitting the table of the words that people use for each part of a task, by expectation maximisation."""

from collections.abc import Sequence

import numpy as np

from homebody.agents.language.slots import Slot
from homebody.agents.language.tokens import WORD
from homebody.agents.language.usage import PARTS, parts_of
from homebody.core.arrays import Floats
from homebody.training.parser.examples import Example

ROUNDS, SMOOTHING = 8, 0.01


def fit_usage(examples: Sequence[Example], words: int) -> Floats:
    """By part, the chance of each of the vocabulary's words in a goal."""
    goals = [example.sentences[0][:, WORD] for example in examples]
    parts = parts_of(np.array([example.answers[: Slot.OBJECT_SOURCE] for example in examples]))
    cells = words * np.repeat(parts, [len(goal) for goal in goals], axis=0) + np.concatenate(goals)[:, None]
    usage: np.ndarray = np.ones((PARTS, words))
    for _ in range(ROUNDS):
        shares = usage.take(cells)
        shares /= shares.sum(axis=1, keepdims=True)
        usage = SMOOTHING + np.bincount(cells.ravel(), shares.ravel(), usage.size).reshape(usage.shape)
        usage /= usage.sum(axis=1, keepdims=True)
    return usage.astype(np.float32)
