"""The rule of thumb that the explorer first imitates: look where belief is high and the detour is short."""

import numpy as np
from scipy.special import expit, softmax

from homebody.agents.navigation.situations import Option, State
from homebody.core.arrays import Floats, Mask

BEFORE_STOPPING, BEFORE_FINAL_MOVE, BEFORE_REVOCABLE_MOVE = 0.25, 1.5, 3.0
"""A look is worth it if its belief for each metre of detour is above this many times the cost of a metre."""
SHARPNESS = 3.0


def advice(options: Floats, state: Floats, present: Mask) -> tuple[Floats, Floats]:
    """The chance that the gate opens, and of each option."""
    stops, backtracks = state[:, State.STOPS] > 0, state[:, State.BACKTRACKS] > 0
    promise = 3 * options[..., Option.LOG_BELIEF] - options[..., Option.LOG_DETOUR]
    on_the_way = options[..., Option.IS_ACTION] + options[..., Option.BELOW_ACTION] > 0
    # An agent that can take a move back learns as much from making it.
    promise = np.where(on_the_way & (backtracks & ~stops)[:, None], -20, promise)
    promise = np.where(present, promise, -40)
    stakes = np.select([stops, backtracks], [BEFORE_STOPPING, BEFORE_REVOCABLE_MOVE], BEFORE_FINAL_MOVE)
    bar = np.log(stakes / 10) + state[:, State.LOG_COST]
    gate, where = expit(SHARPNESS * (promise.max(1) - bar)), softmax(SHARPNESS * promise, axis=1) * present
    return gate.astype(np.float32), where.astype(np.float32)
