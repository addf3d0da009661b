"""The parser's network, run with numpy. `training.parser.network` is its trainable twin.

Convolutions read each word among its neighbours. Each slot then attends to the words that concern it, and
also tallies the classes that they name, so that a class is recognised in a role it never had in training.
"""

from collections.abc import Mapping

import numpy as np

from homebody.agents.language.tokens import FROM_END, FROM_START, MEANING, WORD
from homebody.core.arrays import Floats, Ints

DILATIONS = (1, 2)


def slot_scores(weights: Mapping[str, Floats], mentions: Floats, tokens: Ints) -> Floats:
    """Scores by member of the ensemble, slot and answer. Each weight has the members as its first axis."""

    def linear(name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ weights[f"{name}.weight"].mT + weights[f"{name}.bias"][:, None]
        return outputs

    named = mentions[tokens[:, MEANING]]
    state = weights["word.weight"][:, tokens[:, WORD]] + named @ weights["meaning"]
    state += weights["from_start.weight"][:, tokens[:, FROM_START]]
    state += weights["from_end.weight"][:, tokens[:, FROM_END]]
    for layer, dilation in enumerate(DILATIONS):
        padded = np.pad(state, ((0, 0), (dilation, dilation), (0, 0)))
        window = np.concatenate([padded[:, : -2 * dilation], state, padded[:, 2 * dilation :]], axis=2)
        state = state + np.maximum(linear(f"convolutions.{layer}", window), 0)
    attention = softmax(linear("attention", state).mT)
    attended = attention @ state
    overall = np.concatenate([attended.reshape(len(state), -1), state.max(axis=1)], axis=1)
    context = np.maximum(linear("context", overall[:, None]), 0)
    tally = np.log1p(np.logaddexp(0, linear("gate", state)).mT @ named)
    scores: Floats = np.einsum("msd,msda->msa", attended + context, weights["answer"])
    return scores + weights["answer_bias"] + tally @ weights["confusion"] * weights["trust"]


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
