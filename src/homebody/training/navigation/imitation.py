"""The imitation loss: one rollout follows the teacher, and another samples the paths that rival it."""

import numpy as np
import torch
from torch import Tensor

from homebody.agents.navigation.atlas import Atlas
from homebody.agents.navigation.beliefs import Beliefs, Errands
from homebody.agents.navigation.model import Model
from homebody.agents.navigation.navigator import NEVER
from homebody.agents.navigation.paths import SLOTS, STOP
from homebody.core.arrays import Floats, Ints
from homebody.training.navigation.lessons import Answers

DETOUR_METRES, MISS_METRES = 0.7, 1.2
"""A leaf's merit falls by a factor of e for each of these."""
BELIEF_WEIGHT = 3.0


def merits(beliefs: Beliefs, answers: Answers) -> Floats:
    """The logarithm of how right each slot is: 0 on the teacher's way, and a little less on one beside it."""
    paths, nodes = beliefs.paths, beliefs.nodes
    left = answers.distances(paths.target[:, :nodes])
    length = paths.length[:, :nodes, None] + np.linalg.norm(paths.offset[:, :nodes], axis=3)
    merit: Floats = -np.maximum(0, length + left - left[:, :1, STOP, None]) / DETOUR_METRES
    merit[..., STOP] -= left[..., STOP] / MISS_METRES
    return merit


def imitation_loss(model: Model, atlas: Atlas, errands: Errands, answers: Answers, updates: bool) -> Tensor:
    """The teacher's steps, and the belief in right leaves each time that both rollouts have grown."""
    episodes, ahead = (
        np.arange(len(answers.way)),
        np.pad(answers.way[:, 1:], ((0, 0), (0, 1)), constant_values=-1),
    )
    beliefs = Beliefs(model.navigator, model.lexicon, atlas, errands, 1 + 2 * ahead.shape[1], updates)
    node, taught, history = np.zeros(len(episodes), np.int32), [], [beliefs.leaf_scores()]
    for viewpoint in ahead.T:
        slot = np.argmax(beliefs.paths.target[episodes, node] == viewpoint[:, None], axis=1) * (
            viewpoint >= 0
        )
        taught.append(np.where(node >= 0, SLOTS * node + slot, -1))
        onward = np.where(slot != STOP, taught[-1], -1)
        node = np.where(onward >= 0, beliefs.nodes, -1)
        beliefs.grow(np.column_stack([onward, _rivals(history[-1], onward)]).astype(np.int32))
        history.append(beliefs.leaf_scores())
    steps = beliefs.tensor(np.column_stack(taught)).long()
    teacher = (beliefs.policies.flatten(1).gather(1, steps.clamp(min=0)) * (steps >= 0)).sum(1)
    return _belief_loss(beliefs, answers, history[1:]) - teacher.mean()


def search_loss(model: Model, atlas: Atlas, errands: Errands, answers: Answers) -> Tensor:
    """The belief in right leaves, in a tree that the student grows alone.

    Beside the teacher's rollout, a path is likelier to be right merely for having been explored. The updates
    unlearn that here.
    """
    steps, nobody = answers.way.shape[1], np.zeros(len(answers.way), np.int32)
    beliefs = Beliefs(model.navigator, model.lexicon, atlas, errands, 1 + 2 * steps, updates=True)
    history = [beliefs.leaf_scores()]
    for _ in range(steps):
        first = _rivals(history[-1], nobody)
        beliefs.grow(np.column_stack([first, _rivals(history[-1], first)]).astype(np.int32))
        history.append(beliefs.leaf_scores())
    return _belief_loss(beliefs, answers, history[1:])


def _belief_loss(beliefs: Beliefs, answers: Answers, history: list[Tensor]) -> Tensor:
    merit = beliefs.tensor(merits(beliefs, answers)).flatten(1)
    right = [(scores.log_softmax(1) + merit[:, : scores.shape[1]]).logsumexp(1) for scores in history]
    return -BELIEF_WEIGHT * torch.stack(right).mean()


def _rivals(scores: Tensor, taken: Ints) -> Ints:
    """A move other than the one taken, drawn by belief; or -1. Outside training, the likeliest."""
    noise = torch.rand_like(scores).log().neg().log() if scores.requires_grad else 0
    drawn = (scores.detach() - noise).cpu().numpy()
    drawn[:, STOP::SLOTS] = drawn[np.arange(len(drawn)), np.maximum(taken, 0)] = NEVER
    return np.where(drawn.max(1) > NEVER / 2, drawn.argmax(1), -1)
