"""Shortest paths over poses, where a move, a turn and a look each cost one step."""

from functools import lru_cache

import numpy as np

from homebody.core.actions import Action
from homebody.core.arrays import Ints, Mask
from homebody.core.camera import AHEAD, LOOK_STEP, Cell, Pose
from homebody.core.jit import jit

UNREACHABLE = 1 << 20


class Floor:
    """Walkable cells as a grid with a closed border."""

    def __init__(self, walkable: frozenset[Cell]) -> None:
        cells = np.array(list(walkable), np.int32).reshape(-1, 2)
        low, high = cells.min(axis=0, initial=0) - 1, cells.max(axis=0, initial=0) + 1
        self.origin: Cell = int(low[0]), int(low[1])
        self.free: Mask = np.zeros(high - low + 1, np.bool_)
        self.free[tuple((cells - low).T)] = True

    def index(self, pose: Pose) -> tuple[int, int, int] | None:
        """Where a pose lies in the grid; None on its border and beyond."""
        if not 0 <= pose.turn < 4:
            return None
        row, column = pose.i - self.origin[0], pose.j - self.origin[1]
        rows, columns = self.free.shape
        return (row, column, pose.turn) if 0 < row < rows - 1 and 0 < column < columns - 1 else None


@lru_cache(maxsize=256)
def floor_of(walkable: frozenset[Cell]) -> Floor:
    return Floor(walkable)


class Distances:
    """The number of steps between one pose and every other: from it, or to it when `towards`."""

    def __init__(self, floor: Floor, anchor: Pose, towards: bool = False) -> None:
        self.floor, self.anchor = floor, anchor
        self.grid: Ints = np.full((*floor.free.shape, 4), UNREACHABLE, np.int32)
        """By row, column and turn. Looks are left out, as they cost the same anywhere."""
        if (index := floor.index(anchor)) is not None:
            _flood(floor.free, self.grid, *index, -1 if towards else 1)

    def __getitem__(self, pose: Pose) -> int:
        steps = self._moves_and_turns(pose)
        if steps == UNREACHABLE:
            return UNREACHABLE
        return steps + abs(pose.horizon - self.anchor.horizon) // LOOK_STEP

    def _moves_and_turns(self, pose: Pose) -> int:
        index = self.floor.index(pose)
        return UNREACHABLE if index is None else self.grid.item(index)


def shortest_path(floor: Floor, start: Pose, goal: Pose) -> list[Action] | None:
    """The fewest actions from one pose to another, with the looks last; None when there is no way."""
    remaining, end = Distances(floor, goal, towards=True), floor.index(goal)
    if end is None or not floor.free[end[:2]] or remaining[start] == UNREACHABLE:
        return None
    look = Action.LookDown if goal.horizon > start.horizon else Action.LookUp
    path: list[Action] = []
    pose = start
    for steps_left in reversed(range(remaining[start])):
        options = (Action.MoveAhead, Action.RotateLeft, Action.RotateRight, look)
        path.append(next(action for action in options if remaining[pose.after(action)] == steps_left))
        pose = pose.after(path[-1])
    return path


@jit
def _flood(free: Mask, steps: Ints, row: int, column: int, turn: int, stride: int) -> None:
    """Breadth-first search. A stride of -1 follows the moves backwards."""
    queue = np.empty((steps.size, 3), np.int32)
    queue[0] = row, column, turn
    steps[row, column, turn] = 0
    head, tail = 0, 1
    while head < tail:
        row, column, turn = queue[head, 0], queue[head, 1], queue[head, 2]
        head += 1
        for move in range(3):
            i, j, t = row, column, turn
            if move == 0:
                i, j = i + stride * AHEAD[turn][0], j + stride * AHEAD[turn][1]
                if not free[i, j]:
                    continue
            else:
                t = (turn + 2 * move - 1) % 4
            if steps[i, j, t] == UNREACHABLE:
                steps[i, j, t] = steps[row, column, turn] + 1
                queue[tail, 0], queue[tail, 1], queue[tail, 2] = i, j, t
                tail += 1
