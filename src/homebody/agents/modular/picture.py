"""The map as a picture."""

import zlib
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from homebody.agents.modular.mapping.floorplan import FINE, FINE_CELL
from homebody.agents.modular.robot import Robot
from homebody.core.arrays import Colour
from homebody.core.camera import AHEAD, BODY_RADIUS, CELL
from homebody.core.classes import CLASSES, PICKUPABLE

UNSEEN, FLOOR, OBSTACLE = (38, 41, 48), (232, 230, 224), (120, 124, 132)
TRAIL, ROBOT, TARGET = (66, 133, 244), (20, 80, 200), (230, 50, 50)
_LEAST_SIDE = 20
"""Cells."""


def draw_map(
    robot: Robot, targets: frozenset[str], size: int, ruled_out: Callable[[int], bool] | None = None
) -> Colour:
    """Seen from above, with the robot's first heading up. Furniture is tinted by class; targets are red."""
    floor, surfaces, things = robot.map.floor, robot.map.surfaces, robot.map.things
    side = max(int((floor.bounds[2:] - floor.bounds[:2]).max()), _LEAST_SIDE)
    left, bottom = np.maximum((floor.bounds[:2] + floor.bounds[2:] - side) // 2, 0).tolist()
    seen, occupied = floor.layers(
        np.s_[left * FINE : (left + side) * FINE, bottom * FINE : (bottom + side) * FINE]
    )
    pixels = np.full((side * FINE, side * FINE, 3), UNSEEN, np.uint8)
    visible = pixels[: seen.shape[0], : seen.shape[1]]
    visible[seen], visible[occupied] = FLOOR, OBSTACLE
    patches = surfaces.patches[surfaces.patches["furniture"] >= 0]
    for patch in patches[np.argsort(patches["centre"][:, 1])]:
        x, _, z = (patch["centre"] / FINE_CELL).astype(int) - (left * FINE, 0, bottom * FINE)
        area, cls = np.s_[max(x - 3, 0) : x + 4, max(z - 3, 0) : z + 4], CLASSES[patch["furniture"]]
        visible[area][occupied[area]] = TARGET if cls in targets else _tint(cls)
    image = Image.fromarray(pixels.transpose(1, 0, 2)[::-1]).resize((size, size), Image.Resampling.NEAREST)
    pen, scale = ImageDraw.Draw(image), size / side

    def at(i: float, j: float) -> tuple[float, float]:
        return (i - left) * scale, size - (j - bottom) * scale

    for number in things.plausible(PICKUPABLE | targets).tolist():
        cls, (x, _, z) = CLASSES[things.all["cls"][number]], things.all["centre"][number] / CELL
        if cls not in targets:
            pen.circle(at(x, z), scale * 0.18, _tint(cls), UNSEEN)
        elif ruled_out and ruled_out(number):
            pen.circle(at(x, z), scale * 0.4, FLOOR, TARGET)
        else:
            pen.circle(at(x, z), scale * 0.4, TARGET, UNSEEN)
    pen.line([at(*cell) for cell in robot.odometry.trail], TRAIL, max(round(scale / 5), 1))
    (i, j), (di, dj), radius = robot.pose.cell, AHEAD[robot.pose.turn], BODY_RADIUS / CELL
    corners = (di, dj), (-0.7 * (di + dj), -0.7 * (dj - di)), (-0.7 * (di - dj), -0.7 * (dj + di))
    pen.polygon([at(i + radius * x, j + radius * z) for x, z in corners], ROBOT)
    return np.asarray(image)


def _tint(cls: str) -> tuple[int, ...]:
    return ImageColor.getrgb(f"hsl({30 + zlib.crc32(cls.encode()) % 270}, 45%, 62%)")
