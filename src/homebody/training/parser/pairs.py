"""Fitting the linear model on word pairs. Its features are sparse, so Adagrad takes one example at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from homebody.agents.language.pairs import UNIT, PairModel, answers, features_of, has_steps
from homebody.agents.language.slots import Slot
from homebody.core.arrays import Doubles, Floats, Ints, Mask
from homebody.core.jit import jit

LEAST_USES, EPOCHS, DROPOUT = 3, 5, 0.2
RATE_WITH_STEPS, RATE_FROM_GOAL = 0.15, 0.55


def fit_pairs(instructions: Sequence[Ints], truths: Ints, seed: int) -> PairModel:
    """`truths` has a row for each encoded instruction, with its answer to each slot or -1."""
    features, uses = np.unique(
        np.concatenate([features_of(each) for each in instructions]), return_counts=True
    )
    model = PairModel(features[uses >= LEAST_USES], np.empty(0, np.int8))
    rows = [model.rows(tokens) for tokens in instructions]
    starts, flat = np.cumsum([0, *map(len, rows)]), np.concatenate(rows)
    rates = np.where([has_steps(tokens) for tokens in instructions], RATE_WITH_STEPS, RATE_FROM_GOAL)
    rng, blocks = np.random.default_rng(seed), []
    for slot in Slot:
        allowed, truth = answers()[slot], truths[:, slot]
        columns = (np.cumsum(allowed) - 1)[truth]
        weights = np.zeros((len(model.features), allowed.sum()), np.float32)
        squares = np.full(len(weights), 0.1)
        for _ in range(EPOCHS):
            order = rng.permutation(np.flatnonzero(truth >= 0))
            _epoch(weights, squares, flat, starts, rng.random(len(flat)) > DROPOUT, order, columns, rates)
        blocks.append(weights)
    return model._replace(weights=(np.hstack(blocks) / UNIT).round().clip(-127, 127).astype(np.int8))


@jit
def _epoch(
    weights: Floats,
    squares: Doubles,
    flat: NDArray[np.intp],
    starts: NDArray[np.intp],
    kept: Mask,
    order: NDArray[np.intp],
    columns: NDArray[np.intp],
    rates: Doubles,
) -> None:
    for example in order:
        start, end = starts[example], starts[example + 1]
        rows = flat[start:end][kept[start:end]]
        scores = np.zeros(weights.shape[1])
        for row in rows:
            scores += weights[row]
        gradient = np.exp((scores - scores.max()) / (1 - DROPOUT))
        gradient /= gradient.sum()
        gradient[columns[example]] -= 1
        square = (gradient * gradient).sum()
        for row in rows:
            squares[row] += square
            rate = rates[example] / np.sqrt(squares[row])
            for column in range(len(gradient)):
                weights[row, column] -= rate * gradient[column]
