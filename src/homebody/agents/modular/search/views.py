"""The next view: the one that shows the most chance of the target for each step that it takes."""

import numpy as np

from homebody.agents.modular.mapping.sight import hidden_by, project
from homebody.core.arrays import Doubles, Floats, Ints
from homebody.core.camera import CELL, EYE_HEIGHT, LOOK_STEP
from homebody.core.jit import jit

SEARCH_HORIZONS = (0, 30, 45)
OVERHEAD = 3.0
"""Steps added to every cost, which favours a rich view far off over a poor one near by."""
_MOST_POINTS = 120
_MARGIN = 0.3


@jit
def best_view(
    points: Doubles, steps: Floats, seen: Floats, top: Floats, bounds: Ints, taken: Ints, now: int
) -> tuple[float, int, int, int, int]:
    """The chance a step and the pose. `taken` has a bit for each view that was tried, by cell and turn."""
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
