"""Where the robot can walk, and how tall things stand."""

import math
from enum import IntEnum

import numpy as np

from homebody.agents.modular.mapping.cloud import NOTHING, SOLID, Cloud
from homebody.agents.modular.mapping.grid import GRID, HOME, Camera
from homebody.core.actions import Action
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.camera import AHEAD, BODY_RADIUS, CELL, Cell, Pose
from homebody.core.jit import jit

FINE = 5
"""Fine cells to a step. Fine cell (5 i, 5 j) has a corner at the middle of cell (i, j)."""
FINE_CELL = CELL / FINE
TALL = 1.22
"""What stands this high counts as a wall. Wall cabinets begin above it, and hide nothing below."""
IMPASSABLE = 1000.0

_FINE_A_METRE = 1 / FINE_CELL
_HEADROOM = 1.8
_OCCUPIED = 0.35
"""The weighted share of views that must find something solid in a fine cell."""
_UNSEEN_COST = 0.5
_TIGHT_COST = 20.0
_WELL_SEEN = 0.25
"""The weight of one view from 2 m: further off, inexact depth misplaces an edge by too much."""
_RING = 6
_WEIGHT, _SOLID, _TOP = 0, 1, 2


class Daring(IntEnum):
    """How much a route may risk a collision."""

    SAFE = 0
    SQUEEZE = 1
    """Through gaps that seem a little too tight."""
    CLIMB = 2
    """Also over whatever is lower than a wall and was not run into yet, in case the map is wrong."""


class FloorPlan:
    def __init__(self) -> None:
        self._fine = np.zeros((GRID * FINE, GRID * FINE, 3), np.float32)
        self._scratch = np.zeros((GRID * FINE, GRID * FINE), np.float32)
        self.cost: Floats = np.full((GRID, GRID), 1 + _UNSEEN_COST, np.float32)
        """Of stepping into each cell: one step, plus the risk of a collision."""
        self.top: Floats = np.zeros((GRID, GRID), np.float32)
        """The height of what stands in each cell."""
        self.seen: Floats = np.zeros((GRID, GRID), np.float32)
        """The share of each cell that has been in view."""
        self.bounds: Ints = np.array([HOME.i - 2, HOME.j - 2, HOME.i + 3, HOME.j + 3], np.int32)
        """Around every cell seen: the first i and j, and one past the last."""
        self._known = np.zeros((GRID, GRID), np.float32)
        self._behind_door: Mask | None = None
        self.trodden(HOME.cell)

    def add(self, cloud: Cloud, camera: Camera, error: float) -> None:
        touched = _fuse(self._fine, self._scratch, cloud.points, cloud.kinds, camera, error)
        _survey(self._fine, touched, self._known, self.cost, self.top, self.seen, self.bounds, error)

    def conflict(self, cloud: Cloud) -> float:
        """The share of a frame's solid points that stand where the floor is well known to be clear."""
        return _conflict(self._fine, cloud.points, cloud.kinds)

    def is_clear(self, cell: Cell) -> bool:
        return bool(self.cost[cell] < _TIGHT_COST)

    def trodden(self, cell: Cell) -> None:
        """Experience fixes a cell's cost, whatever the camera says later."""
        self._known[cell] = self.cost[cell] = 1

    def bumped(self, pose: Pose, wary: bool) -> None:
        """A `wary` robot does not trust its camera to show how far the obstacle goes on at either side."""
        (i, j), (di, dj) = pose.after(Action.MoveAhead).cell, AHEAD[pose.turn]
        self._known[i, j] = self.cost[i, j] = IMPASSABLE
        for side in ((i + dj, j + di), (i - dj, j - di)):
            if wary and not self._known[side]:
                self._known[side] = self.cost[side] = max(self.cost[side], _TIGHT_COST)

    def block_for_door(self, points: Floats) -> None:
        """Keep clear of these points until `clear_door`."""
        self._behind_door = np.zeros((GRID, GRID), np.bool_)
        _mark_near(self._behind_door, points)

    def block_cell_for_door(self, cell: Cell) -> None:
        if self._behind_door is not None:
            self._behind_door[cell] = True

    def spare_from_door(self, cell: Cell) -> None:
        if self._behind_door is not None:
            self._behind_door[cell] = False

    def clear_door(self) -> None:
        self._behind_door = None

    def costs(self, daring: Daring) -> Floats:
        costs = self.cost
        if daring is Daring.SAFE:
            costs = np.where(costs >= _TIGHT_COST, np.float32(IMPASSABLE), costs)
        elif daring is Daring.CLIMB:
            worth_a_try = (costs >= IMPASSABLE) & (self._known == 0) & (self.top < TALL)
            costs = np.where(worth_a_try, 3 * _TIGHT_COST + 20 * self.top, costs)
        return (
            costs if self._behind_door is None else np.where(self._behind_door, np.float32(IMPASSABLE), costs)
        )

    def unseen_ahead(self, pose: Pose, error: float) -> float:
        """The share of the ground that one step would newly cover and that was never seen well enough."""
        if self._known[pose.i + AHEAD[pose.turn][0], pose.j + AHEAD[pose.turn][1]]:
            return 0.0
        return _unseen_ahead(self._fine, pose.i, pose.j, *AHEAD[pose.turn], _WELL_SEEN if error else 0.0)

    def layers(self, window: tuple[slice, slice]) -> tuple[Mask, Mask]:
        """For these fine cells: whether each was seen, and whether it is occupied."""
        weight, solid, _ = np.moveaxis(self._fine[window], 2, 0)
        return weight > 0, solid > _OCCUPIED * weight


@jit
def _fuse(fine: Floats, scratch: Floats, points: Floats, kinds: Ints, camera: Camera, error: float) -> Mask:
    """Give each fine cell in view one vote, weighted by nearness. Returns the cells that hold any."""
    points, kinds = points.reshape(-1, 3), kinds.reshape(-1)
    voters = np.empty((len(points), 2), np.int32)
    count = 0
    for index in range(len(points)):
        x, z = int(points[index, 0] * _FINE_A_METRE), int(points[index, 2] * _FINE_A_METRE)
        height = points[index, 1]
        if (
            kinds[index] == NOTHING
            or height > _HEADROOM
            or not 3 * FINE <= min(x, z) <= max(x, z) < (GRID - 4) * FINE
        ):
            continue
        if scratch[x, z] == 0:
            voters[count, 0], voters[count, 1] = x, z
            count += 1
        # 1 is floor and 2 is overhead; above that, the excess is a height.
        vote = 1.0 if kinds[index] != SOLID else 2.0 + (height if height < TALL + 0.15 else 0.0)
        scratch[x, z] = max(scratch[x, z], vote)
    touched = np.zeros((GRID, GRID), np.bool_)
    for index in range(count):
        x, z = voters[index, 0], voters[index, 1]
        squared = (x * FINE_CELL - camera[0, 0]) ** 2 + (z * FINE_CELL - camera[0, 2]) ** 2
        weight = 1 / (0.3 + squared)
        if scratch[x, z] >= 2:
            # With exact depth, floor seen under a table's edge says nothing against the edge.
            weight *= 1.0 if error else 4.0
            fine[x, z, _SOLID] += weight
            # The frame's edge often cuts a wall short, so a height rises readily and sinks slowly.
            rise = scratch[x, z] - 2 - fine[x, z, _TOP]
            fine[x, z, _TOP] += rise * min((4.0 if rise > 0 else 0.03) * weight / fine[x, z, _SOLID], 1.0)
        fine[x, z, _WEIGHT] += weight
        scratch[x, z] = 0
        i, j = x // FINE, z // FINE
        touched[i, j] = touched[i + 1, j] = touched[i, j + 1] = touched[i + 1, j + 1] = True
    return touched


@jit
def _conflict(fine: Floats, points: Floats, kinds: Ints) -> float:
    clashes, solids = 0, 30
    for row in range(0, len(points), 2):
        for column in range(0, len(points), 2):
            x, height, z = points[row, column]
            i, j = int(x * _FINE_A_METRE), int(z * _FINE_A_METRE)
            if kinds[row, column] == SOLID and height < TALL and 0 <= min(i, j) <= max(i, j) < len(fine):
                solids += 1
                clashes += fine[i, j, _WEIGHT] > _WELL_SEEN and fine[i, j, _SOLID] == 0
    return clashes / solids


@jit
def _survey(
    fine: Floats,
    touched: Mask,
    known: Floats,
    cost: Floats,
    top: Floats,
    seen: Floats,
    bounds: Ints,
    error: float,
) -> None:
    for i in range(GRID):
        for j in range(GRID):
            if not touched[i, j]:
                continue
            nearest, height, viewed = 4.0 * _RING**2, 0.0, 0
            for di in range(-FINE, FINE):
                for dj in range(-FINE, FINE):
                    x, z = i * FINE + di, j * FINE + dj
                    weight, solid = fine[x, z, _WEIGHT], fine[x, z, _SOLID]
                    own = -2 <= di <= 2 and -2 <= dj <= 2
                    viewed += own and weight > 0
                    if solid > _OCCUPIED * weight:
                        nearest = min(nearest, (di + 0.5) ** 2 + (dj + 0.5) ** 2)
                        if own:
                            height = max(height, fine[x, z, _TOP])
            top[i, j], seen[i, j] = height, viewed / FINE**2
            risk = _collision_cost(math.sqrt(nearest) * FINE_CELL, error)
            cost[i, j] = known[i, j] or 1 + risk + _UNSEEN_COST * max(0.0, 1 - 2 * seen[i, j])
            bounds[0], bounds[1] = min(bounds[0], i - 1), min(bounds[1], j - 1)
            bounds[2], bounds[3] = max(bounds[2], i + 2), max(bounds[3], j + 2)


@jit
def _collision_cost(clearance: float, error: float) -> float:
    if clearance < BODY_RADIUS - 0.1:
        return IMPASSABLE
    if clearance < BODY_RADIUS - 0.05:
        return 2.5 * _TIGHT_COST
    if clearance < BODY_RADIUS:
        return _TIGHT_COST
    if clearance < BODY_RADIUS + 0.05:
        return 2.0 if error else 0.5
    return 0.0


@jit
def _unseen_ahead(fine: Floats, i: int, j: int, step_i: int, step_j: int, least: float) -> float:
    unseen = total = 0
    radius = (BODY_RADIUS / FINE_CELL) ** 2
    for di in range(-FINE, FINE):
        for dj in range(-FINE, FINE):
            x, z = di + 0.5, dj + 0.5
            if x * x + z * z <= radius < (x + step_i * FINE) ** 2 + (z + step_j * FINE) ** 2:
                total += 1
                unseen += fine[(i + step_i) * FINE + di, (j + step_j) * FINE + dj, _WEIGHT] <= least
    return unseen / total


@jit
def _mark_near(marks: Mask, points: Floats) -> None:
    for x, _, z in points:
        for i in range(max(int(x / CELL), 0), min(int(x / CELL) + 2, GRID)):
            for j in range(max(int(z / CELL), 0), min(int(z / CELL) + 2, GRID)):
                marks[i, j] |= math.hypot(i * CELL - x, j * CELL - z) < BODY_RADIUS + 0.04
