"""Cutting food."""

from homebody.core.classes import PIECES_OF
from homebody.house.geometry import Box, compose, rotation, turned
from homebody.house.palette import varied
from homebody.house.things import Thing

COUNTS = {"Apple": 3, "Bread": 9, "Egg": 1, "Lettuce": 8, "Potato": 9, "Tomato": 7}
"""THOR's counts are not published. These reach the highest number, from 0, that ALFRED's experts use."""
GAP = 0.2
"""The share of each slice's place that stays empty."""
LEAN = 12.0


def slices_of(whole: Thing, first_number: int) -> list[Thing]:
    """They stand in a row where the whole was."""
    cls, count = PIECES_OF[whole.cls], COUNTS[whole.cls]
    (x, _, z), axes, (width, height, length) = whole.box
    yaw = turned(90 * (abs(axes[2]) > abs(axes[8])))
    floor = max(whole.box.bounds.y0, whole.center[1] - height / 2)
    pieces = []
    for index in range(count):
        along = (index + 0.5) / count - 0.5
        girth = 1 - along**2
        size = (width * girth, 0.93 * height, (1 - GAP) * length / count) if count > 1 else (0.1, 0.02, 0.1)
        center = Box((x, floor + size[1] / 2, z), yaw, size).to_room((0, 0, 1.15 * along * length))
        box = Box(center, compose(yaw, rotation((2 * LEAN * along, 0, 0))), size)
        name = f"{whole.id}|{cls}_{index}"
        pieces.append(
            Thing(
                first_number + index, name, cls, box, colours=varied(whole.colours, name), parent=whole.parent
            )
        )
    return pieces
