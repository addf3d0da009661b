"""The parser's second opinion: a linear model on words and word pairs, which errs in other places."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homebody.agents.language import slots
from homebody.agents.language.slots import KINDS, PLACES, Slot
from homebody.agents.language.tokens import FROM_END, FROM_START, WORD
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.classes import CLASSES, MOVABLE_RECEPTACLES

UNIT = 1 / 40
"""Weights are stored as bytes, in this unit."""
PICKUP_STEP = 2
_WORD_BITS = 24


class PairModel(NamedTuple):
    features: NDArray[np.int64]
    """Sorted."""
    weights: NDArray[np.int8]
    """A row for each feature, and a column for each of `answers`."""

    def scores(self, tokens: Ints) -> Floats:
        """By slot and answer."""
        scores = np.zeros(answers().shape, np.float32)
        scores[answers()] = UNIT * self.weights[self.rows(tokens)].sum(axis=0)
        return scores

    def rows(self, tokens: Ints) -> NDArray[np.intp]:
        found = features_of(tokens)
        rows: NDArray[np.intp] = np.searchsorted(self.features, found).clip(max=len(self.features) - 1)
        return np.compress(self.features[rows] == found, rows)


def has_steps(tokens: Ints) -> bool:
    return bool(tokens[-1, FROM_START])


def features_of(tokens: Ints) -> NDArray[np.int64]:
    """A number for each word and pair in each part of the instruction. A goal alone has its own."""
    words = tokens[:, WORD].astype(np.int64) + 1
    grams = np.stack([words, np.roll(words, 1) << _WORD_BITS | words])
    if not has_steps(tokens):
        return np.unique(grams)
    position = tokens[:, FROM_START]
    parts = (
        grams,
        grams[:, position == 0],
        grams[:, position == PICKUP_STEP],
        grams[:, tokens[:, FROM_END] == 1],
    )
    tagged = [
        part.ravel() | tag << 2 * _WORD_BITS
        for tag, part in enumerate((*parts, position[-1:].astype(np.int64)), 1)
    ]
    return np.unique(np.concatenate(tagged))


@cache
def answers() -> Mask:
    """By slot, the answers that some task allows."""
    allowed = np.tile(slots.class_mask(PLACES), (len(Slot), 1))
    allowed[Slot.KIND] = np.arange(len(CLASSES)) < len(KINDS)
    allowed[Slot.OBJECT] = slots.allowed_objects().any(axis=0)
    allowed[Slot.MOVABLE] = slots.class_mask(MOVABLE_RECEPTACLES)
    allowed[Slot.DESTINATION] = slots.allowed_destinations().any(axis=0)
    return allowed
