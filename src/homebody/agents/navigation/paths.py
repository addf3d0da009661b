"""The tree of paths that an agent has thought through, for a batch of episodes, and each step's geometry.

A node is a path from the start. Its slot 0 is to stop there, and each other slot is a move to a neighbour.
All that describes a node follows from the panoramas along its own path.
"""

import math
from typing import NamedTuple

import numpy as np

from homebody.agents.navigation.atlas import MAX_NEIGHBOURS, SECTORS, Atlas
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.jit import jit

STOP, SLOTS = 0, 1 + MAX_NEIGHBOURS
MAX_DEPTH = 20
"""Moves on one path. R2R's routes have up to 6."""
MOVE_FEATURES, PLACE_FEATURES, SIDES, OVERLAPS = 26, 22, 4, 2
_COUNTED_DEPTHS = 10
_SECTOR_SPREAD, _SIDE_SPREAD = 0.45, 0.6
_STAIR_METRES = 0.2


class Paths(NamedTuple):
    """Indexed by episode, then node, then slot."""

    viewpoint: Ints
    parent: Ints
    depth: Ints
    bearing: Floats
    """In which the node was reached."""
    place: Floats
    """From the start."""
    length: Floats
    target: Ints
    """The viewpoint that a slot leads to; -1 where there is no such slot."""
    offset: Floats
    child: Ints
    """The node that a slot has grown into; -1 while it is a leaf."""
    moves: Floats
    covered: Floats
    """How well each word of the instruction has been matched along the path."""

    @classmethod
    def starting(cls, starts: Ints, headings: Floats, nodes: int, words: int) -> "Paths":
        episodes = len(starts)

        def whole(*shape: int) -> Ints:
            return np.full((episodes, nodes, *shape), -1, np.int32)

        def real(*shape: int) -> Floats:
            return np.zeros((episodes, nodes, *shape), np.float32)

        paths = cls(
            *(whole(), whole(), whole(), real(), real(3), real()),
            *(whole(SLOTS), real(SLOTS, 3), whole(SLOTS), real(SLOTS, MOVE_FEATURES), real(words)),
        )
        paths.viewpoint[:, 0], paths.bearing[:, 0], paths.depth[:, 0] = starts, headings, 0
        return paths

    def way(self, episode: int, node: int) -> list[int]:
        """The viewpoints from the start to a node."""
        parent = self.parent[episode, node]
        return [*(self.way(episode, parent) if parent >= 0 else ()), int(self.viewpoint[episode, node])]

    def leaves(self, nodes: int) -> Mask:
        found: Mask = (self.target[:, :nodes] >= 0) & (self.child[:, :nodes] < 0)
        return found


class Scene(NamedTuple):
    """What the network reads of new nodes. Indexed by episode, then new node."""

    place: Floats
    """With the move that led here."""
    sights: Floats
    sides: Floats
    """The sectors' shares in the front, right, back and left."""
    aims: Floats
    """The sectors' shares in each move's direction."""
    moves: Floats
    overlap: Floats
    """Of each sector's captions with each word: the best likeness, and how many of its words agree."""
    covered: Floats


def observe(
    paths: Paths, atlas: Atlas, first: int, end: int, handedness: Floats, words: Ints, likeness: Floats
) -> Scene:
    """List the moves of the nodes from `first` to `end`, and describe them. Handedness -1 mirrors."""

    def blank(*shape: int) -> Floats:
        return np.zeros((len(words), end - first, *shape), np.float32)

    place, sides = blank(PLACE_FEATURES + MOVE_FEATURES), blank(SIDES, SECTORS)
    aims, overlap = blank(MAX_NEIGHBOURS, SECTORS), blank(SECTORS, OVERLAPS, words.shape[1])
    _list_moves(paths, atlas.neighbours, atlas.degrees, atlas.offsets, first, handedness, place, sides, aims)
    covered = blank(words.shape[1])
    _match(paths, atlas.words, first, words, likeness, overlap, covered)
    width = max(1, int((paths.target[:, first:end, 1:] >= 0).sum(axis=2).max()))
    sights, moves = atlas.sights[paths.viewpoint[:, first:end]], paths.moves[:, first:end, 1 : 1 + width]
    return Scene(place, sights, sides, aims[:, :, :width], moves, overlap, covered)


@jit
def extend(paths: Paths, first: int, leaves: Ints) -> None:
    """Make a node of each leaf, which is `SLOTS * node + slot`. A leaf of -1 leaves its node unused."""
    for episode in range(leaves.shape[0]):
        for column in range(leaves.shape[1]):
            if leaves[episode, column] < 0:
                continue
            node, (parent, slot) = first + column, divmod(leaves[episode, column], SLOTS)
            x, y, z = paths.offset[episode, parent, slot]
            paths.child[episode, parent, slot] = node
            paths.viewpoint[episode, node] = paths.target[episode, parent, slot]
            paths.parent[episode, node] = parent
            paths.depth[episode, node] = paths.depth[episode, parent] + 1
            paths.bearing[episode, node] = math.atan2(x, y)
            paths.place[episode, node] = paths.place[episode, parent] + paths.offset[episode, parent, slot]
            paths.length[episode, node] = paths.length[episode, parent] + math.sqrt(x * x + y * y + z * z)


@jit
def _list_moves(
    paths: Paths,
    neighbours: Ints,
    degrees: Ints,
    offsets: Floats,
    first: int,
    handedness: Floats,
    place: Floats,
    sides: Floats,
    aims: Floats,
) -> None:
    for episode in range(place.shape[0]):
        hand = handedness[episode]
        for column in range(place.shape[1]):
            node = first + column
            here = paths.viewpoint[episode, node]
            if here < 0:
                continue
            paths.target[episode, node, STOP] = here
            count, excess = 0, 0.0
            for index in range(degrees[here]):
                offset = offsets[here, index]
                on_path, other_way = _met_before(paths, episode, node, neighbours[here, index])
                excess = max(excess, paths.length[episode, node] - other_way - _norm(offset))
                if on_path or paths.depth[episode, node] == MAX_DEPTH:
                    continue
                _share_out(math.atan2(offset[0], offset[1]), _SECTOR_SPREAD, aims[episode, column, count])
                count += 1
                paths.target[episode, node, count] = neighbours[here, index]
                paths.offset[episode, node, count] = offset
                detour = max(0.0, paths.length[episode, node] + _norm(offset) - other_way)
                _describe_move(paths, episode, node, count, hand, detour)
            _rank_moves(paths.moves[episode, node, 1 : 1 + count])
            _describe_place(paths, episode, node, hand, count, excess, place[episode, column])
            for side in range(SIDES):
                bearing = paths.bearing[episode, node] + hand * side * 2 * math.pi / SIDES
                _share_out(bearing, _SIDE_SPREAD, sides[episode, column, side])


@jit
def _met_before(paths: Paths, episode: int, node: int, viewpoint: int) -> tuple[bool, float]:
    """Whether the viewpoint is on the path, and the shortest way to it from an earlier node's moves."""
    on_path, shortest = False, math.inf
    earlier = paths.parent[episode, node]
    while earlier >= 0:
        for slot in range(SLOTS):
            if paths.target[episode, earlier, slot] == viewpoint:
                on_path |= slot == STOP
                way = paths.length[episode, earlier] + _norm(paths.offset[episode, earlier, slot])
                shortest = min(shortest, way)
        earlier = paths.parent[episode, earlier]
    return on_path, shortest


@jit
def _describe_move(paths: Paths, episode: int, node: int, slot: int, hand: float, detour: float) -> None:
    offset, place = paths.offset[episode, node, slot], paths.place[episode, node]
    bearing, length, rise = math.atan2(offset[0], offset[1]), _norm(offset), offset[2]
    row, moved = paths.moves[episode, node, slot], paths.depth[episode, node] > 0
    turn = hand * _wrapped(bearing - paths.bearing[episode, node])
    row[0], row[1], row[2] = turn / 1.5, abs(turn) / 1.5, detour > 0
    before = paths.bearing[episode, max(0, paths.parent[episode, node])]
    angles = (
        turn,
        2 * turn,
        hand * _wrapped(bearing - paths.bearing[episode, 0]),
        hand * _wrapped(bearing - before),
        hand * _wrapped(bearing - math.atan2(place[0], place[1])) if moved else turn,
    )
    for index, angle in enumerate(angles):
        row[3 + 2 * index], row[4 + 2 * index] = math.sin(angle), math.cos(angle)
    row[13], row[14], row[15] = math.tanh(rise), rise > _STAIR_METRES, rise < -_STAIR_METRES
    row[16], row[17] = math.tanh(5 * rise), math.log(length + 0.2)
    row[18] = (_norm(place + offset) - _norm(place)) / (length + 1e-6)
    row[19] = math.tanh(detour / 2)


@jit
def _rank_moves(moves: Floats) -> None:
    """Compare each move with the others that lead somewhere new."""
    for index in range(len(moves)):
        row = moves[index]
        gap, further_left, further_right, straighter, alongside = math.pi, 0, 0, 0, 0.0
        for other in range(len(moves)):
            if other != index and not moves[other, 2]:
                apart = abs(_wrapped(1.5 * (moves[other, 0] - row[0])))
                gap = min(gap, apart)
                alongside += math.exp(-4 * apart * apart) * (moves[other, 17] > row[17])
                further_left += moves[other, 0] < row[0]
                further_right += moves[other, 0] > row[0]
                straighter += moves[other, 1] < row[1]
        row[20], row[21], row[22] = gap / 1.5, further_left == 0, further_right == 0
        row[23], row[24], row[25] = straighter == 0, math.tanh((further_left - further_right) / 3), alongside


@jit
def _describe_place(
    paths: Paths, episode: int, node: int, hand: float, count: int, excess: float, row: Floats
) -> None:
    place, length, parent = (
        paths.place[episode, node],
        paths.length[episode, node],
        paths.parent[episode, node],
    )
    moves = paths.moves[episode, node, 1 : 1 + count]
    onward = count - moves[:, 2].sum()
    turned = hand * (paths.bearing[episode, node] - paths.bearing[episode, 0])
    row[0], row[1], row[2] = math.tanh(length / 15) * 2, _norm(place) / (length + 1), math.tanh(place[2] / 2)
    row[3], row[4], row[5] = math.log1p(count) - 1, math.log1p(onward) - 1, onward == 0
    # Routes are shortest paths, so a shorter way to here speaks against this one.
    row[6], row[7] = excess > 1e-3, math.tanh(excess)
    row[8], row[9] = math.sin(turned), math.cos(turned)
    row[10], row[11] = min(1.0, moves[:, 14].sum()), min(1.0, moves[:, 15].sum())
    row[12 + min(paths.depth[episode, node], _COUNTED_DEPTHS - 1)] = 1
    if parent >= 0:
        row[PLACE_FEATURES:] = paths.moves[episode, parent, np.argmax(paths.child[episode, parent] == node)]


@jit
def _match(
    paths: Paths, captions: Ints, first: int, words: Ints, likeness: Floats, overlap: Floats, covered: Floats
) -> None:
    for episode in range(overlap.shape[0]):
        for column in range(overlap.shape[1]):
            node = first + column
            here, parent = paths.viewpoint[episode, node], paths.parent[episode, node]
            if here < 0:
                continue
            if parent >= 0:
                covered[episode, column] = paths.covered[episode, parent]
            for position, word in enumerate(words[episode]):
                alike, most = likeness[word], covered[episode, column, position]
                for sector in range(SECTORS if alike[word] else 0):
                    best = total = np.float32(0)
                    for seen in captions[here, sector]:
                        if not seen:
                            break
                        best, total = max(best, alike[seen]), total + alike[seen] ** 4
                    overlap[episode, column, sector, 0, position] = best
                    overlap[episode, column, sector, 1, position] = min(float(total), 3) / 2
                    most = max(most, best)
                paths.covered[episode, node, position] = most


@jit
def _share_out(bearing: float, spread: float, shares: Floats) -> None:
    for sector in range(SECTORS):
        shares[sector] = math.exp(-0.5 * (_wrapped(bearing - sector * 2 * math.pi / SECTORS) / spread) ** 2)
    shares /= shares.sum()


@jit
def _wrapped(angle: float) -> float:
    return (angle + math.pi) % (2 * math.pi) - math.pi


@jit
def _norm(vector: Floats) -> float:
    return math.sqrt(vector[0] ** 2 + vector[1] ** 2 + vector[2] ** 2)
