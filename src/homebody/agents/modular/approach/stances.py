"""Choosing the pose from which to act: few steps away, within reach, and with a good view."""

import math

import numpy as np

from homebody.agents.modular.mapping.cloud import SAMPLES
from homebody.agents.modular.mapping.grid import Records
from homebody.agents.modular.mapping.sight import HORIZONS, hidden_by, project
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.camera import CELL, EYE_HEIGHT, LOOK_STEP
from homebody.core.jit import jit

TARGET = np.dtype(
    [
        ("key", "i4"),
        ("centre", "f8", 3),
        ("half", "f8", 3),
        ("seen_from", "f8", 3),
        ("front", "f8", 3),  # The way that its door faces, if that is known.
        ("least", "f8"),  # Horizontal distances to its box: nearer than this, a door may hit the robot.
        ("most", "f8"),
        ("care", "f8"),  # How many steps a well-framed view is worth.
        ("penalty", "f8"),
    ],
    align=True,
)
_EDGE = 0.88
_COMMITMENT = 1.5
"""Steps by which another pose has to beat the last choice."""


@jit
def best_stance(
    targets: Records,
    beside: Floats,
    steps: Floats,
    top: Floats,
    hand: Mask,
    tried: Ints,
    now: int,
    last: Ints,
) -> tuple[int, int, int, int, int]:
    """The target's index, or -1, and the pose. `now` is the present horizon; `beside` has no point, or one."""
    best, lowest = (-1, 0, 0, 0, 0), np.inf
    for index in range(len(targets)):
        target = targets[index]
        x, y, z = target["centre"]
        span_x, span_z = target["most"] + target["half"][0], target["most"] + target["half"][2]
        for i in range(max(math.ceil((x - span_x) / CELL), 0), min(int((x + span_x) / CELL) + 1, len(steps))):
            for j in range(
                max(math.ceil((z - span_z) / CELL), 0), min(int((z + span_z) / CELL) + 1, len(steps))
            ):
                soonest = min(steps[i, j, 0], steps[i, j, 1], steps[i, j, 2], steps[i, j, 3])
                if soonest + target["penalty"] - _COMMITMENT >= lowest:
                    continue
                place = _place_cost(target, i, j, top, tried)
                for turn in range(4):
                    for horizon in HORIZONS:
                        cost = place + steps[i, j, turn] + abs(horizon - now) / LOOK_STEP
                        if (i, j, turn, horizon) == (last[0], last[1], last[2], last[3]):
                            cost -= _COMMITMENT
                        if cost >= lowest:
                            continue
                        cost += _view_cost(x, y, z, i, j, turn, horizon, target["care"], hand)
                        for point in beside:
                            cost += _view_cost(point[0], point[1], point[2], i, j, turn, horizon, 1.0, hand)
                        if cost < lowest and not _among(tried, i, j, turn, horizon):
                            best, lowest = (index, i, j, turn, horizon), cost
    return best


@jit
def _place_cost(target: np.void, i: int, j: int, top: Floats, tried: Ints) -> float:
    (x, y, z), half, front = target["centre"], target["half"], target["front"]
    dx, dy, dz = i * CELL - x, EYE_HEIGHT - y, j * CELL - z
    distance = math.hypot(max(abs(dx) - half[0], 0.0), max(abs(dz) - half[2], 0.0))
    if distance > target["most"]:
        return np.inf
    cost: float = target["penalty"] + 2 * max(distance / target["most"] - 0.8, 0.0)
    if distance < target["least"]:
        cost += 6 + 30 * (target["least"] - distance)
    if front[0] or front[2]:
        facing = (dx * front[0] + dz * front[2]) / math.hypot(dx, dz)
        cost += 30 * (1 - facing)
    else:
        sx, sy, sz = target["seen_from"][0] - x, target["seen_from"][1] - y, target["seen_from"][2] - z
        lengths = math.sqrt((dx * dx + dy * dy + dz * dz) * (sx * sx + sy * sy + sz * sz))
        cost += 4 * (1 - (dx * sx + dy * sy + dz * sz) / max(lengths, 1e-6))
    cost += 10 * hidden_by(top, i, j, x, y + half[1], z, 0.3 + max(half[0], half[2]))
    for pose in tried:
        cost += max(0.0, 1.5 - 0.5 * (abs(pose[0] - i) + abs(pose[1] - j)))
    return cost


@jit
def _view_cost(
    x: float, y: float, z: float, i: int, j: int, turn: int, horizon: int, care: float, hand: Mask
) -> float:
    right, down = project(x - i * CELL, y - EYE_HEIGHT, z - j * CELL, turn, horizon)
    if max(abs(right), abs(down)) > _EDGE:
        return np.inf
    covered = hand[int((down + 1) * SAMPLES / 2), int((right + 1) * SAMPLES / 2)]
    return float(care * (right * right + down * down) + 4 * covered)


@jit
def _among(poses: Ints, i: int, j: int, turn: int, horizon: int) -> bool:
    for pose in poses:  # noqa: SIM110
        if (pose[0], pose[1], pose[2], pose[3]) == (i, j, turn, horizon):
            return True
    return False
