"""The robot's pose and its pinhole camera, in AI2-THOR's axes: y is up, and yaw 0 faces +z."""

import math
from typing import NamedTuple, TypeAlias

from homebody.core.actions import Action

FRAME_SIZE = 300
FIELD_OF_VIEW = 60.0
CELL = 0.25
EYE_HEIGHT = 1.576
"""Metres from the floor to the camera."""
BODY_RADIUS = 0.2
REACH = 1.5
"""How far an object's nearest point may lie from the robot's vertical axis."""
LOOK_STEP = 15
HIGHEST_LOOK, LOWEST_LOOK = -30, 60
START_HORIZON = 30

Cell: TypeAlias = tuple[int, int]
AHEAD: tuple[Cell, ...] = ((0, 1), (1, 0), (0, -1), (-1, 0))


def focal_length(size: int) -> float:
    return size / 2 / math.tan(math.radians(FIELD_OF_VIEW / 2))


class Pose(NamedTuple):
    """x = i / 4 and z = j / 4 metres; `turn` counts right turns from +z; a positive horizon looks down."""

    i: int
    j: int
    turn: int
    horizon: int = START_HORIZON

    @property
    def cell(self) -> Cell:
        return self.i, self.j

    def after(self, action: Action) -> "Pose":
        """The pose once `action` has worked."""
        i, j, turn, horizon = self
        if action is Action.MoveAhead:
            return Pose(i + AHEAD[turn][0], j + AHEAD[turn][1], turn, horizon)
        if action is Action.RotateLeft:
            return Pose(i, j, (turn - 1) % 4, horizon)
        if action is Action.RotateRight:
            return Pose(i, j, (turn + 1) % 4, horizon)
        if action is Action.LookUp:
            return Pose(i, j, turn, horizon - LOOK_STEP)
        if action is Action.LookDown:
            return Pose(i, j, turn, horizon + LOOK_STEP)
        return self
