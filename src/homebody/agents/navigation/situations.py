"""What the navigator would do now, what could be explored first, and the numbers that the gate reads."""

import math
from typing import NamedTuple

import numpy as np

from homebody.agents.navigation.memory import Graphs
from homebody.agents.navigation.paths import SLOTS, STOP, Paths
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.jit import jit

OPTIONS, OPTION_FEATURES, STATE_FEATURES = 6, 12, 16
"""The explorer chooses among the likeliest few leaves within its reach."""
_SURE_METRES, _BLUR_METRES = 2.7, 0.45
"""An ending counts for a possible goal when it is this near, give or take."""
_ENDING_COST = 0.003
_TINY = 1e-6


class Habits(NamedTuple):
    """Of each episode: see `Config`."""

    depth: Ints
    backtrack: Floats
    cost: Floats


class Situations(NamedTuple):
    """A row for each episode that has to decide."""

    action: Ints
    """The provisional decision, as `SLOTS * node + slot`."""
    destination: Ints
    """The spot to which it leads."""
    options: Ints
    """Leaves, or -1."""
    option_features: Floats
    state_features: Floats


def assess(
    episodes: Ints,
    heads: Ints,
    rounds: Ints,
    habits: Habits,
    paths: Paths,
    graphs: Graphs,
    spots: Ints,
    belief: Floats,
) -> Situations:
    """`spots` and `belief` go by episode, node and slot. `rounds` have been explored for this decision."""
    count = len(episodes)
    found = Situations(
        np.zeros(count, np.int32),
        np.zeros(count, np.int32),
        np.full((count, OPTIONS), -1, np.int32),
        np.zeros((count, OPTIONS, OPTION_FEATURES), np.float32),
        np.zeros((count, STATE_FEATURES), np.float32),
    )
    _assess(episodes, heads, rounds, habits, paths, graphs, spots, belief, found)
    return found


@jit
def _assess(
    episodes: Ints,
    heads: Ints,
    rounds: Ints,
    habits: Habits,
    paths: Paths,
    graphs: Graphs,
    spots: Ints,
    beliefs: Floats,
    found: Situations,
) -> None:
    for row, episode in enumerate(episodes):
        head, child, spot = heads[episode], paths.child[episode], spots[episode]
        backtrack, distance, body = habits.backtrack[episode], graphs.distance[episode], graphs.body[episode]
        below_head = _below(paths.parent[episode], head, len(spot))
        is_leaf = (spot >= 0) & (child[: len(spot)] < 0)
        if not backtrack:
            is_leaf &= below_head.reshape(-1, 1)
        belief = (beliefs[episode] + 1e-30) * is_leaf
        belief /= belief.sum()
        mass = _masses(belief, child)

        node, slot = head, np.argmax(mass[head])
        below_action = _below(paths.parent[episode], child[node, slot], len(spot))
        rival = np.argmax(belief * ~below_action.reshape(-1, 1))
        if mass[node, slot] < backtrack * belief.flat[rival]:
            node, slot = divmod(rival, SLOTS)
            below_action[:] = False
        ending, chance = best_ending(belief[:, STOP].copy(), spot, graphs, episode)
        destination = ending if backtrack and slot == STOP else spot[node, slot]
        found.action[row], found.destination[row] = SLOTS * node + slot, destination

        is_leaf[:, STOP] = False
        depths = paths.depth[episode, : len(spot)]
        within = is_leaf & (depths < depths[head] + habits.depth[episode]).reshape(-1, 1)
        chances = np.where(within, belief, -1.0)
        for option in range(min(OPTIONS, within.sum())):
            leaf = found.options[row, option] = np.argmax(chances)
            parent, move = divmod(leaf, SLOTS)
            there, chances[parent, move] = spot[parent, move], -1
            seen = graphs.seen[episode, there]
            walk = 0.0 if seen else distance[body, there]
            detour = 0.0 if seen else walk + distance[there, destination] - distance[body, destination]
            features = found.option_features[row, option]
            features[0], features[1] = _log(belief[parent, move]), math.log1p(walk)
            features[2], features[3], features[4] = 3 * belief[parent, move], math.log1p(max(0, detour)), seen
            features[5], features[6] = depths[parent] / 3, math.tanh((depths[parent] - depths[head]) / 3)
            features[7], features[8] = leaf == found.action[row], below_action[parent]
            features[9], features[10] = below_head[parent], math.log1p(distance[there, ending])
            features[11] = _log(mass[parent].sum())

        policy = mass[head] / mass[head].sum()
        state = found.state_features[row]
        state[0], state[1], state[2] = _entropy(policy), _entropy(belief) / 2, policy.max()
        state[3], state[4], state[5] = slot == STOP, node != head, _log(mass[node, slot])
        state[6], state[7], state[8] = 2 * chance, 2 * belief[:, STOP].sum(), depths[head] / 3
        state[9], state[10] = math.log1p(graphs.walked[episode] / 5), math.log1p(rounds[episode])
        state[11], state[12] = math.log1p(distance[body, destination]), mass[node, slot]
        state[13], state[14] = habits.depth[episode] > 1, backtrack > 0
        state[15] = math.log(10 * habits.cost[episode])


@jit
def _below(parents: Ints, top: int, nodes: int) -> Mask:
    below = np.zeros(nodes, np.bool_)
    for node in range(max(top, 0), nodes if top >= 0 else 0):
        below[node] = node == top or (parents[node] >= 0 and below[parents[node]])
    return below


@jit
def _masses(belief: Floats, child: Ints) -> Floats:
    """The belief in each slot: its own, or that in all the leaves which have grown from it."""
    mass = belief.copy()
    for node in range(len(mass) - 1, -1, -1):
        for slot in range(SLOTS):
            if 0 <= child[node, slot] < len(mass):
                mass[node, slot] = mass[child[node, slot]].sum()
    return mass


@jit
def best_ending(chances: Floats, spot: Ints, graphs: Graphs, episode: int) -> tuple[int, float]:
    """The spot that is most likely to be near the goal, and how likely, from each node's chance to be it."""
    distance, body = graphs.distance[episode], graphs.body[episode]
    best, highest = body, -math.inf
    for ending in range(graphs.size[episode]):
        chance = -_ENDING_COST * distance[body, ending]
        for node in range(len(chances)):
            if chances[node] > 1e-4:
                apart = distance[ending, spot[node, STOP]]
                chance += chances[node] / (1 + math.exp(min(30, (apart - _SURE_METRES) / _BLUR_METRES)))
        if chance > highest:
            best, highest = ending, float(chance)
    return best, highest


@jit
def _entropy(chances: Floats) -> float:
    total = 0.0
    for chance in chances.flat:
        if chance > _TINY:
            total -= chance * math.log(chance)
    return total


@jit
def _log(chance: float) -> float:
    return math.log(chance + _TINY) / 3
