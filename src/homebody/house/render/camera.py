"""The robot's camera: draws a frame once, and answers every question about it from that drawing."""

from collections.abc import Collection
from functools import cache

import numpy as np

from homebody.core.arrays import Colour, Doubles, Floats, Labels, Mask
from homebody.core.camera import CELL, Pose, focal_length
from homebody.house.geometry import inverse, rotation
from homebody.house.render.bodies import MESH
from homebody.house.render.lanes import LANES
from homebody.house.render.meshes import meshes
from homebody.house.render.raster import draw, resolve

CHANNELS = ("rgb", "depth", "instance")


class Camera:
    def __init__(self, size: int, eye_level: float) -> None:
        self.size, self.focal = size, focal_length(size)
        self.view: Doubles = np.zeros((4, 3))
        """Right, up, forward and position."""
        self._eye_level = eye_level
        self._keys = np.zeros(size * size + LANES, np.int32)
        self._looks = np.zeros(1, np.int64)
        self._tables: tuple[Floats | None, Floats | None] = None, None
        self._instance: Labels | None = None
        self._unwanted = (
            np.empty((0, 0, 3), np.uint8),
            np.empty((0, 0), np.float32),
            np.empty((0, 0), np.uint16),
        )

    def draw(self, pose: Pose, structure: Floats, things: Floats) -> None:
        vertices, faces, ranges, _ = meshes()
        if self._tables[0] is not structure or self._tables[1] is not things:
            self._tables = structure, things
            self._reserve_slots(structure, things)
        self.view[:3] = _directions(pose.turn, pose.horizon)
        self.view[3] = pose.i * CELL, self._eye_level, pose.j * CELL
        self._instance = None
        draw(
            self._keys,
            self._looks,
            self.size,
            self.focal,
            self.view,
            structure,
            things,
            vertices,
            faces,
            ranges,
        )

    def frames(self, channels: Collection[str]) -> dict[str, Colour | Floats | Labels]:
        """New arrays each time."""
        size = self.size
        frames: dict[str, Colour | Floats | Labels] = {}
        rgb, depth, instance = self._unwanted
        if "rgb" in channels:
            frames["rgb"] = rgb = np.empty((size, size, 3), np.uint8)
        if "depth" in channels:
            frames["depth"] = depth = np.empty((size, size), np.float32)
        if "instance" in channels:
            frames["instance"] = instance = np.empty((size, size), np.uint16)
        resolve(self._keys, self._looks, size * size, rgb, depth, instance)
        return frames

    @property
    def instance(self) -> Labels:
        """The simulator's own copy, which no caller of `frames` can have changed."""
        if self._instance is None:
            self._instance = np.empty((self.size, self.size), np.uint16)
            resolve(self._keys, self._looks, self.size**2, *self._unwanted[:2], self._instance)
        return self._instance

    def mask(self, number: int) -> Mask:
        mask: Mask = self.instance == number
        return mask

    def depth(self) -> Floats:
        return np.asarray(self.frames(("depth",))["depth"], np.float32)

    def _reserve_slots(self, *tables: Floats) -> None:
        # Slots take bits from depth, so there are only enough for the faces and for a change of mesh.
        ranges = meshes().ranges
        counts = ranges[:, 3] - ranges[:, 2]
        faces = sum(int(counts[bodies[:, MESH].astype(np.intp)].sum()) for bodies in tables)
        self._looks = np.zeros(1 << (faces + faces // 4 + 64).bit_length(), np.int64)


@cache
def _directions(turn: int, horizon: int) -> Doubles:
    return np.array(inverse(rotation((horizon, 90 * turn, 0)))).reshape(3, 3)
