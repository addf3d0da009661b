"""Choosing poses that the robot has not taken yet: one to act from, or one to look from.

These kernels share a file because they call the same two, and numba's cache notices only a file's own edits.
"""

import math

import numpy as np

from homebody.agents.modular.mapping.cloud import SAMPLES
from homebody.agents.modular.mapping.floorplan import TALL
from homebody.agents.modular.mapping.grid import Records
from homebody.core.arrays import Doubles, Floats, Ints, Mask
from homebody.core.camera import AHEAD, CELL, EYE_HEIGHT, HIGHEST_LOOK, LOOK_STEP, LOWEST_LOOK, focal_length
from homebody.core.jit import jit

HORIZONS = tuple(range(HIGHEST_LOOK, LOWEST_LOOK + 1, LOOK_STEP))
_SINES, _COSINES = np.sin(np.radians(HORIZONS)), np.cos(np.radians(HORIZONS))
_FOCAL = focal_length(2)

TARGET = np.dtype(
    [
        ("key", "i4"),
        ("centre", "f8", 3),
        ("half", "f8", 3),
        ("seen_from", "f8", 3),
        ("front", "f8", 3),  # The way that its door faces, if that is known.
        ("least", "f8"),  # Horizontal distances to its box: nearer than this, a door may hit the robot.
        ("most", "f8"),  # Further than this is worse.
        ("reach", "f8"),  # And further than this is no good.
        ("care", "f8"),  # How many steps a well-framed view is worth.
        ("penalty", "f8"),
    ],
    align=True,
)
_EDGE = 0.88
_COMMITMENT = 1.5
"""Steps by which another pose has to beat the last choice."""

SEARCH_HORIZONS = (0, 30, 45)
OVERHEAD = 3.0
"""Steps added to every cost, which favours a rich view far off over a poor one near by."""
_MOST_POINTS = 120
_MARGIN = 0.3


@jit
def project(x: float, y: float, z: float, turn: int, horizon: int) -> tuple[float, float]:
    """Rightward and downward in the picture, whose edges are at 1, of a point given relative to the eye."""
    forward, rightward = x * AHEAD[turn][0] + z * AHEAD[turn][1], x * AHEAD[turn][1] - z * AHEAD[turn][0]
    tilt = (horizon - HIGHEST_LOOK) // LOOK_STEP
    along = forward * _COSINES[tilt] - y * _SINES[tilt]
    if along < 0.05:
        return np.inf, np.inf
    return _FOCAL * rightward / along, -_FOCAL * (forward * _SINES[tilt] + y * _COSINES[tilt]) / along


@jit
def hidden_by(top: Floats, i: int, j: int, x: float, y: float, z: float, margin: float) -> bool:
    """Whether something stands between the eye and a point, further than `margin` from the point."""
    across, along = x / CELL - i, z / CELL - j
    length = math.sqrt(across * across + along * along)
    stride = 0.8 / max(length, 1e-6)
    for step in range(1, int((length - margin / CELL) / 0.8) + 1):
        share = step * stride
        height = top[int(i + share * across + 0.5), int(j + share * along + 0.5)]
        if height > min(EYE_HEIGHT + share * (y - EYE_HEIGHT) + 0.1, TALL):
            return True
    return False


@jit
def best_stance(
    targets: Records,
    beside: Doubles,
    steps: Floats,
    top: Floats,
    hand: Mask,
    tried: Ints,
    now: int,
    last: tuple[int, ...],
) -> tuple[int, int, int, int, int]:
    """Few steps away, within reach and with a good view: the target's index, or -1, and the pose.

    `now` is the present horizon; `beside` has no point, or one.
    """
    best, lowest = (-1, 0, 0, 0, 0), np.inf
    for index in range(len(targets)):
        target = targets[index]
        x, y, z = target["centre"]
        span_x, span_z = target["reach"] + target["half"][0], target["reach"] + target["half"][2]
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
    if distance > target["reach"]:
        return np.inf
    cost: float = target["penalty"] + 2 * max(distance / target["most"] - 0.8, 0.0)
    if distance > target["most"]:
        cost += 8 + 30 * (distance - target["most"])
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
    repeats = 0.0
    for pose in tried:
        repeats += max(0.0, 1.5 - 0.5 * (abs(pose[0] - i) + abs(pose[1] - j)))
    return float(cost + min(repeats, 8.0))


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


@jit
def best_view(
    points: Doubles, steps: Floats, seen: Floats, top: Floats, bounds: Ints, taken: Ints, now: int
) -> tuple[float, int, int, int, int]:
    """The most chance for each step: that rate, and the pose.

    `taken` has a bit for each view that was tried, by cell and turn.
    """
    points = _thinned(points)
    total = points[:, 3].sum()
    best, gains = (0.0, 0, 0, 0, 0), np.zeros((4, len(SEARCH_HORIZONS)))
    cells = [
        (steps[i, j].min(), i, j)
        for i in range(bounds[0], bounds[2])
        for j in range(bounds[1], bounds[3])
        if steps[i, j, 0] < 200
        and (steps[i, j].min() < 2 or (i % 2 == 0 and j % 2 == 0 and seen[i, j] > 0.3))
    ]
    for soonest, i, j in sorted(cells):
        if 0.6 * total / (soonest + OVERHEAD) < best[0]:
            break
        gains[:] = 0
        for index in range(len(points)):
            x, y, z, chance, reach = points[index]
            if hidden_by(top, i, j, x, y, z, _MARGIN):
                continue
            x, y, z = x - i * CELL, y - EYE_HEIGHT, z - j * CELL
            turn = (1 if x > 0 else 3) if abs(x) > abs(z) else (0 if z > 0 else 2)
            chance /= 1 + ((x * x + z * z) / reach**2) ** 2
            for tilt, horizon in enumerate(SEARCH_HORIZONS):
                right, down = project(x, y, z, turn, horizon)
                gains[turn, tilt] += chance * (abs(right) < 0.97 and abs(down) < 0.97)
        for turn in range(4):
            for tilt, horizon in enumerate(SEARCH_HORIZONS):
                rate = gains[turn, tilt] / (steps[i, j, turn] + abs(horizon - now) / LOOK_STEP + OVERHEAD)
                if rate > best[0] and not taken[i, j, turn] >> tilt & 1:
                    best = rate, i, j, turn, horizon
    return best


@jit
def expected_in_view(points: Doubles, top: Floats, i: int, j: int, turn: int, horizon: int) -> Doubles:
    """For each point, how surely the view would show a thing there."""
    shown = np.zeros(len(points))
    for index in range(len(points)):
        x, y, z, _, reach = points[index]
        right, down = project(x - i * CELL, y - EYE_HEIGHT, z - j * CELL, turn, horizon)
        if abs(right) < 0.97 and abs(down) < 0.97 and not hidden_by(top, i, j, x, y, z, _MARGIN):
            shown[index] = 1 / (1 + (((x - i * CELL) ** 2 + (z - j * CELL) ** 2) / reach**2) ** 2)
    return shown


@jit
def _thinned(points: Doubles) -> Doubles:
    """A systematic sample, in which each point stands for the chance of those skipped before it."""
    kept, count = np.empty((_MOST_POINTS + 1, 5)), 0
    quantum, gathered = points[:, 3].sum() / _MOST_POINTS + 1e-300, 0.0
    for index in range(len(points)):
        gathered += points[index, 3]
        if gathered >= quantum and count <= _MOST_POINTS:
            kept[count] = points[index]
            kept[count, 3], count, gathered = gathered, count + 1, 0.0
    return kept[:count]
