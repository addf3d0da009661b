"""What the rasteriser draws: a table with a row for each rigid piece."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from homebody.core.arrays import Floats
from homebody.house.geometry import Box
from homebody.house.palette import Colours
from homebody.house.render.meshes import meshes

Body: TypeAlias = tuple[float, ...]
CENTER, AXES, SIZE, MESH, OWNER, PLACE, LIT, COLOURS, COLUMNS = 0, 3, 12, 15, 16, 17, 18, 19, 25
HIDDEN, IN_ROOM, IN_HAND = range(3)
"""The values of PLACE. A body in the hand is given in the camera's axes."""


def body(mesh: str, box: Box, owner: int, colours: Colours, place: int = IN_ROOM, lit: bool = False) -> Body:
    return (*box.center, *box.axes, *box.size, meshes().numbers[mesh], owner, place, lit, *colours)


def table(bodies: Sequence[Body]) -> Floats:
    return np.array(bodies, np.float32).reshape(-1, COLUMNS)
