"""FILM's semantic search policy: from the map of the furniture to where each small thing is likely to be."""

from functools import cache
from pathlib import Path

import numpy as np

from homebody.agents.modular.kinds import indices
from homebody.agents.modular.mapping.grid import HOME
from homebody.agents.modular.robot import Robot
from homebody.core.arrays import Doubles, Floats, Ints
from homebody.core.camera import CELL
from homebody.core.classes import FIXED, PORTABLE, RECEPTACLES, WHOLE_OF
from homebody.core.weights import WEIGHTS, Network

SHIPPED = WEIGHTS / "search.onnx"
LARGE, SMALL = tuple(sorted(RECEPTACLES & FIXED)), tuple(sorted(PORTABLE))
METADATA = {"version": "1", "large": " ".join(LARGE), "small": " ".join(SMALL)}
CHANNELS = 4 + len(LARGE)
"""Obstacles, explored space, the robot's position, its trail, and the large classes."""
SIDE, BLOCKS = 48, 8
"""The map has SIDE cells of 25 cm around the start, and the answer BLOCKS of 1.5 m."""
CORNER = HOME.i - SIDE // 2


def map_layers(robot: Robot) -> Floats:
    """The network's input."""
    floor, surfaces = robot.map.floor, robot.map.surfaces
    window = np.s_[CORNER : CORNER + SIDE, CORNER : CORNER + SIDE]
    layers = np.zeros((CHANNELS, SIDE, SIDE), np.float32)
    layers[0], layers[1] = floor.top[window] > 0, floor.seen[window] > 0
    trail = np.clip(np.array(robot.odometry.trail) - CORNER, 0, SIDE - 1)
    layers[2, trail[-1, 0], trail[-1, 1]] = layers[3, trail[:, 0], trail[:, 1]] = 1
    patches, classes = np.nonzero(surfaces.votes[:, indices(LARGE)])
    cells = np.clip(
        np.rint(surfaces.patches["centre"][patches] / CELL).astype(np.int32) - CORNER, 0, SIDE - 1
    )
    layers[4 + classes, cells[:, 0], cells[:, 2]] = 1
    return layers


def block_of(cells: Ints) -> Ints:
    """The block of each i or j. Those beyond the map count as its edge."""
    blocks: Ints = np.clip((cells - CORNER) * BLOCKS // SIDE, 0, BLOCKS - 1)
    return blocks


def chances_at(robot: Robot, classes: frozenset[str], cells: Ints) -> Doubles:
    """For cells given as a row of i and a row of j. They sum to 1."""
    [scores] = load_network()({"layers": map_layers(robot)[None]})
    scores = scores[0, [SMALL.index(WHOLE_OF.get(cls, cls)) for cls in sorted(classes)]].mean(axis=0)
    chances: Doubles = np.exp(scores - scores.max(), dtype=np.float64)[tuple(block_of(cells))]
    return chances / float(chances.sum())


@cache
def load_network(path: Path = SHIPPED) -> Network:
    return Network(path, METADATA, "search")
