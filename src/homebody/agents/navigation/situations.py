"""What the navigator would do now, what could be explored first, and the numbers that the gate reads."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from homebody.agents.navigation.memory import Graphs
from homebody.agents.navigation.paths import SLOTS, STOP, Paths
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.jit import jit


class Option(IntEnum):
    """The columns that describe a leaf to explore."""

    LOG_BELIEF = 0
    LOG_WALK = 1
    BELIEF = 2
    LOG_DETOUR = 3
    SEEN = 4
    DEPTH = 5
    BEYOND_HEAD = 6
    IS_ACTION = 7
    BELOW_ACTION = 8
    BELOW_HEAD = 9
    FROM_ENDING = 10
    LOG_PARENT_BELIEF = 11


class State(IntEnum):
    """The columns that describe the provisional decision, and the episode so far."""

    ENTROPY = 0
    LEAF_ENTROPY = 1
    FAVOURITE = 2
    STOPS = 3
    TURNS_BACK = 4
    LOG_BELIEF = 5
    CHANCE = 6
    STOP_BELIEF = 7
    DEPTH = 8
    WALKED = 9
    ROUNDS = 10
    TO_DESTINATION = 11
    BELIEF = 12
    DEEPER = 13
    BACKTRACKS = 14
    LOG_COST = 15


OPTION_FEATURES, STATE_FEATURES = len(Option), len(State)
OPTIONS = 6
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
        rivals = belief * ~below_action.reshape(-1, 1)
        if habits.depth[episode]:  # Whether another way is worth the walk is then for the gate to say.
            rivals[:, STOP + 1 :] = 0
        rival = np.argmax(rivals)
        if mass[node, slot] < backtrack * rivals.flat[rival]:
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
            features[Option.LOG_BELIEF.value] = _log(belief[parent, move])
            features[Option.LOG_WALK.value] = math.log1p(walk)
            features[Option.BELIEF.value] = 3 * belief[parent, move]
            features[Option.LOG_DETOUR.value] = math.log1p(max(0, detour))
            features[Option.SEEN.value] = seen
            features[Option.DEPTH.value] = depths[parent] / 3
            features[Option.BEYOND_HEAD.value] = math.tanh((depths[parent] - depths[head]) / 3)
            features[Option.IS_ACTION.value] = leaf == found.action[row]
            features[Option.BELOW_ACTION.value] = below_action[parent]
            features[Option.BELOW_HEAD.value] = below_head[parent]
            features[Option.FROM_ENDING.value] = math.log1p(distance[there, ending])
            features[Option.LOG_PARENT_BELIEF.value] = _log(mass[parent].sum())

        policy, state = mass[head] / mass[head].sum(), found.state_features[row]
        state[State.ENTROPY.value] = _entropy(policy)
        state[State.LEAF_ENTROPY.value] = _entropy(belief) / 2
        state[State.FAVOURITE.value] = policy.max()
        state[State.STOPS.value] = slot == STOP
        state[State.TURNS_BACK.value] = node != head
        state[State.LOG_BELIEF.value] = _log(mass[node, slot])
        state[State.CHANCE.value] = 2 * chance
        state[State.STOP_BELIEF.value] = 2 * belief[:, STOP].sum()
        state[State.DEPTH.value] = depths[head] / 3
        state[State.WALKED.value] = math.log1p(graphs.walked[episode] / 5)
        state[State.ROUNDS.value] = math.log1p(rounds[episode])
        state[State.TO_DESTINATION.value] = math.log1p(distance[body, destination])
        state[State.BELIEF.value] = mass[node, slot]
        state[State.DEEPER.value] = habits.depth[episode] > 1
        state[State.BACKTRACKS.value] = backtrack > 0
        state[State.LOG_COST.value] = math.log(10 * habits.cost[episode])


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
            total -= float(chance) * math.log(chance)
    return total


@jit
def _log(chance: float) -> float:
    return math.log(chance + _TINY) / 3
