"""How likely each leaf of the tree of paths is, given all that has been seen.

A leaf's score sums the navigator's log-probabilities along its path and the updates from the panoramas on it.
Looking down a candidate therefore changes that candidate's score, and leaves the navigator's state alone.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from homebody.agents.navigation.atlas import Atlas
from homebody.agents.navigation.lexicon import Lexicon
from homebody.agents.navigation.navigator import NEVER, Navigator, picked
from homebody.agents.navigation.paths import SLOTS, Paths, extend, observe
from homebody.core.arrays import Floats, Ints


class Errands(NamedTuple):
    """A batch of episodes, as an agent knows them at the start."""

    words: Ints
    starts: Ints
    """Rows of the atlas."""
    headings: Floats
    handedness: Floats
    """1, or -1 to see the building in a mirror."""


class Beliefs:
    def __init__(
        self,
        navigator: Navigator,
        lexicon: Lexicon,
        atlas: Atlas,
        errands: Errands,
        nodes: int,
        updates: bool,
    ) -> None:
        """Begin with the start alone, and room for `nodes`."""
        self.lexicon, self.atlas, self.errands = lexicon, atlas, errands
        self._navigator, self._updates = navigator, updates
        self.paths = Paths.starting(errands.starts, errands.headings, nodes, errands.words.shape[1])
        self.nodes = 0
        self._reading = navigator.read(self.tensor(errands.words).long())
        self.states = self._reading.state[:, None]
        self.policies = self.scores = navigator.pretrained.new_zeros(len(errands.words), 0, SLOTS)
        """By node and slot: the navigator's own log-probabilities, and the scores of whole paths."""
        self._judge(self.states, self.states.new_zeros(len(errands.words), 1))
        self.states = self.states[:, 1:]

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._navigator.pretrained.device)

    def grow(self, leaves: Ints) -> None:
        """Look at the panoramas of these leaves, several an episode, which the atlas must hold by now."""
        assert self.nodes + leaves.shape[1] <= self.paths.depth.shape[1], "The kernels check no bounds."
        extend(self.paths, self.nodes, leaves)
        chosen = self.tensor(leaves).long().clamp(min=0)
        states = picked(self.states, chosen // SLOTS)
        self._judge(states, self.scores.flatten(1).gather(1, chosen))

    def leaf_scores(self) -> Tensor:
        """Flat over nodes and slots, and `NEVER` where there is no leaf."""
        return self.scores.masked_fill(self.tensor(~self.paths.leaves(self.nodes)), NEVER).flatten(1)

    def _judge(self, states: Tensor, so_far: Tensor) -> None:
        first, errands = self.nodes, self.errands
        self.nodes += states.shape[1]
        scene = observe(
            self.paths,
            self.atlas,
            first,
            self.nodes,
            errands.handedness,
            errands.words,
            self.lexicon.likeness,
        )
        states, scores, update = self._navigator.step(self._reading, states, *map(self.tensor, scene))
        absent = self.tensor(self.paths.target[:, first : self.nodes] < 0)
        policy = torch.nn.functional.pad(scores, (0, SLOTS - scores.shape[2])).masked_fill(absent, NEVER)
        policy = policy.log_softmax(2)
        self.states = torch.cat([self.states, states], dim=1)
        self.policies = torch.cat([self.policies, policy], dim=1)
        self.scores = torch.cat([self.scores, (so_far + update * self._updates)[..., None] + policy], dim=1)
