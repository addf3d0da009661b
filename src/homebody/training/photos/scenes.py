"""Made-up layouts of things, as a camera would frame them. They have boxes and no pixels."""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Floats, Ints

KINDS, LOOKS = 5, 6
Frame = tuple[float, float, float, float]
"""The centre's x and y, then width and height."""


class Scene(NamedTuple):
    corners: Floats
    kinds: Ints
    """Most things are of kind 0, so that a speaker has to tell them apart."""
    looks: Ints
    """Such as a colour."""


def make_scene(random: Random) -> Scene:
    count = random.choices(range(1, 9), (2, 10, 7, 5, 3, 2, 1, 1))[0]
    arrange = random.choices((_row, _column, _grid, _receding, _scatter), (5, 1.2, 1.2, 3, 2))[0]
    frames = arrange(random, count)
    kinds = [0] * count
    if random.random() < 0.3:  # The same kind of thing, far off.
        _, y, width, height = frames[0]
        for _ in range(random.randint(1, 3)):
            shrink = random.uniform(0.1, 0.4)
            frames.append((random.random(), y * random.uniform(0.2, 1), width * shrink, height * shrink))
            kinds.append(0)
    for _ in range(random.randint(1, 4)):
        near = random.random() < 0.7
        frames.append(_companion(random, frames[random.randrange(count)]) if near else _scatter(random, 3)[0])
        kinds.append(random.randrange(1, KINDS))
    boxes = np.array(frames, np.float32)
    middles, sides = boxes[:, :2].clip(0.02, 0.98), boxes[:, 2:].clip(0.03)
    if random.random() < 0.2:  # Seen from further away, as on a shelf across the room.
        zoom = random.uniform(0.3, 0.8)
        middles = middles * zoom + np.array([random.random(), random.random()], np.float32) * (1 - zoom)
        sides = sides * zoom
    looks = [random.randrange(LOOKS) for _ in kinds]
    corners = np.hstack([middles - sides / 2, middles + sides / 2]).clip(0, 1)
    return Scene(corners, np.array(kinds, np.int32), np.array(looks, np.int32))


def _about(random: Random, value: float, spread: float) -> float:
    return value * math.exp(random.gauss(0, spread))


def _row(random: Random, count: int) -> list[Frame]:
    span = random.uniform(0.6, 1.1)
    start, step = random.uniform(0, 1 - span), span / count
    y, slope, height = random.uniform(0.4, 0.65), random.gauss(0, 0.2), random.uniform(0.2, 0.85)
    width = min(step * random.uniform(0.7, 1.4), 0.6)
    frames = []
    for number in range(count):
        x, scale = start + step * (number + random.gauss(0.5, 0.15)), _about(random, 1, 0.2)
        down = y + slope * (x - 0.5) + random.gauss(0, 0.05)
        frames.append((x, down, _about(random, width * scale, 0.18), _about(random, height * scale, 0.1)))
    return frames


def _column(random: Random, count: int) -> list[Frame]:
    return [(y, x, height, width) for x, y, width, height in _row(random, count)]


def _grid(random: Random, count: int) -> list[Frame]:
    columns = math.ceil(count**0.5) + (random.random() < 0.3)
    rows = max(math.ceil(count / columns), 2)
    fill = random.uniform(0.6, 1.05)
    return [
        (
            (cell % columns + random.gauss(0.5, 0.12)) / columns,
            (cell // columns + random.gauss(0.5, 0.12)) / rows,
            _about(random, fill / columns, 0.15),
            _about(random, fill / rows, 0.15),
        )
        for cell in random.sample(range(rows * columns), count)
    ]


def _receding(random: Random, count: int) -> list[Frame]:
    horizon, shape = random.uniform(0, 0.45), _about(random, 0.9, 0.45)
    size = random.uniform(0.4, 0.95) / count**0.25
    frames = []
    for _ in range(count):
        nearness = random.uniform(0.35, 1.1)
        height, foot = _about(random, size * nearness, 0.15), horizon + (1 - horizon) * nearness
        frames.append(
            (random.uniform(0.05, 0.95), foot - height / 2, _about(random, height * shape, 0.2), height)
        )
    return frames


def _scatter(random: Random, count: int) -> list[Frame]:
    size = random.uniform(0.25, 0.7) / count**0.4
    sizes = [_about(random, size, 0.35) for _ in range(count)]
    return [
        (
            random.uniform(0.05, 0.95),
            random.uniform(0.1, 0.9),
            _about(random, side, 0.3),
            _about(random, side, 0.3),
        )
        for side in sizes
    ]


def _companion(random: Random, frame: Frame) -> Frame:
    """Something that the thing holds or wears, rests on, or stands by."""
    x, y, width, height = frame
    draw = random.random()
    if draw < 0.45:
        across, down, scale = random.gauss(0, 0.22), random.gauss(0, 0.25), random.uniform(0.2, 0.7)
    elif draw < 0.6:
        across, down, scale = random.gauss(0, 0.15), random.uniform(0.1, 0.7), random.uniform(1, 1.7)
    else:
        angle, scale = random.uniform(0, 2 * math.pi), random.uniform(0.4, 1.2)
        reach = (1 + scale) / 2 * random.uniform(0.8, 1.3)
        across, down = reach * math.cos(angle), reach * math.sin(angle)
    sides = _about(random, width * scale, 0.2), _about(random, height * scale, 0.2)
    return x + across * width, y + down * height, *sides
