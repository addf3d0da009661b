"""Active VLN's loop, for a batch of episodes: explore while the gate is open, then commit to a move.

Action is taken late. A decision moves only the head, a node of the tree of paths. The body walks when a
panorama that it has not seen is needed, and once more at the end.
"""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from homebody.agents.navigation.beliefs import Beliefs
from homebody.agents.navigation.endings import goal_chances
from homebody.agents.navigation.memory import Memory
from homebody.agents.navigation.paths import MAX_DEPTH, SLOTS, STOP
from homebody.agents.navigation.situations import Habits, Situations, assess, best_ending
from homebody.agents.navigation.speaker import Speaker
from homebody.core.arrays import Ints

NODES = 64
"""Panoramas that an episode may think about. The last `MAX_DEPTH` are kept for finishing its path."""
COMMIT = -1

Choose = Callable[[Ints, Situations], Ints]
"""For these episodes, the option to explore, or `COMMIT`."""


class Deliberation:
    def __init__(self, beliefs: Beliefs, habits: Habits, speaker: Speaker | None = None) -> None:
        self.beliefs, self._habits, self._speaker = beliefs, habits, speaker
        self.memory = Memory(beliefs.atlas, beliefs.paths.viewpoint[:, 0])
        self.heads, self.decisions, self.explored, self._rounds = np.zeros((4, len(habits.depth)), np.int32)
        self.actions = np.zeros_like(self.heads)
        """The latest that were committed, as `SLOTS * node + slot`."""
        self._live = np.ones(len(self.heads), np.bool_)

    def walk(self, choose: Choose) -> Iterator[Ints]:
        """Yield where the bodies are after each step. The atlas must hold those panoramas when it resumes."""
        while self._live.any():
            leaves, spots = self._decide(choose)
            while self.memory.step_towards(spots):
                yield self.memory.whereabouts
                self.memory.look()
            if self._live.any():
                self.beliefs.grow(leaves[:, None])

    def _decide(self, choose: Choose) -> tuple[Ints, Ints]:
        """Go on until each episode needs a new node, or ends. Gives their leaves and the spots to walk to."""
        paths, nodes, graphs = self.beliefs.paths, self.beliefs.nodes, self.memory.graphs
        with torch.no_grad():
            belief = self.beliefs.leaf_scores().softmax(1).view(-1, nodes, SLOTS).cpu().numpy()
        spots = self.memory.spots(paths.target[:, :nodes].reshape(len(belief), -1))
        habits = self._habits
        if nodes >= NODES - MAX_DEPTH:  # No more exploring, and no more turning back.
            habits = habits._replace(depth=0 * habits.depth, backtrack=0 * habits.backtrack)
        leaves, goals = np.full((2, len(belief)), -1, np.int32)
        asking = np.flatnonzero(self._live).astype(np.int32)
        while len(asking):
            found = assess(
                asking, self.heads, self._rounds, habits, paths, graphs, spots.reshape(belief.shape), belief
            )
            choice = choose(asking, found)
            explores = choice != COMMIT
            leaves[asking[explores]] = found.options[explores, choice[explores]]
            self._rounds[asking[explores]] += 1
            asking = self._commit(
                asking[~explores], found.action[~explores], found.destination[~explores], leaves, goals
            )
        ending = np.flatnonzero((goals >= 0) & (self._habits.backtrack > 0)).astype(np.int32)
        if self._speaker and len(ending):
            for episode, chances in zip(
                ending.tolist(), goal_chances(self.beliefs, self._speaker, ending), strict=True
            ):
                goals[episode], _ = best_ending(
                    chances, spots[episode].reshape(nodes, SLOTS), graphs, episode
                )
        growing = np.flatnonzero(leaves >= 0)
        wanted = spots[growing, leaves[growing]]
        goals[growing] = np.where(graphs.seen[growing, wanted], -1, wanted)
        return leaves, goals

    def _commit(self, episodes: Ints, actions: Ints, destinations: Ints, leaves: Ints, goals: Ints) -> Ints:
        """Fill in `leaves` and `goals`. Gives the episodes that moved in memory, and can decide again."""
        self.actions[episodes] = actions
        self.decisions[episodes] += 1
        self.explored[episodes] += self._rounds[episodes] > 0
        self._rounds[episodes] = 0
        nodes, slots = np.divmod(actions, SLOTS)
        children, stops = self.beliefs.paths.child[episodes, nodes, slots], slots == STOP
        self._live[episodes[stops]], goals[episodes[stops]] = False, destinations[stops]
        fresh = ~stops & (children < 0)
        leaves[episodes[fresh]] = actions[fresh]
        self.heads[episodes] = np.select([stops, fresh], [nodes, self.beliefs.nodes], children)
        known: Ints = episodes[children >= 0]
        return known
