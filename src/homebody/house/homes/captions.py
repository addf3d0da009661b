"""Captions of a panorama's 36 views from what the camera shows, with oracle perception.

Five small frames, the sides and the bottom of a cube, hold all that the views see below the ceiling.
Each view is read from the pixels of the cube that lie within its field.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from homebody.core.arrays import Doubles, Floats
from homebody.core.camera import FIELD_OF_VIEW
from homebody.core.jit import jit
from homebody.core.panoramas import VIEWS
from homebody.house.homes.camera import HomeCamera, facing, view_axes
from homebody.house.homes.colours import WORDS, words_of
from homebody.house.homes.home import Place
from homebody.house.homes.interior import Interior
from homebody.house.homes.names import PAINTED
from homebody.house.render.camera import CHANNELS

CUBE = 64
SMALLEST = 0.004
"""The solid angle from which a thing is named: that of 30 by 30 cm at 5 m."""
CLOSE, DISTANT = 1.5, 4.0
"""Metres over the floor to a thing's nearest pixel."""
MOST_THINGS = 5
NOTHING = "wall"


class _Cube(NamedTuple):
    faces: list[Doubles]
    solid_angles: Doubles
    reach: Doubles
    """For each pixel, the metres over the floor for each metre of depth."""
    starts: NDArray[np.intp]
    views: NDArray[np.intp]
    """Those that hold pixel k are from `starts[k]` to `starts[k + 1]`."""


class Captioner:
    def __init__(self, interior: Interior) -> None:
        self._names = interior.names
        self._painted = np.array([name in PAINTED for name in interior.names])
        self._camera = HomeCamera(interior, CUBE, 90.0)

    def captions(self, place: Place) -> tuple[str, ...]:
        """Such as "close blue sofa, coffee table, distant doorway": the largest first."""
        cube = _cube()
        shots: list[dict[str, NDArray[Any]]] = []
        for axes in cube.faces:
            self._camera.look(place, axes)
            shots.append(self._camera.frames(CHANNELS))
        rgb, depth, instance = (np.concatenate([shot[channel] for shot in shots]) for channel in CHANNELS)
        owners = instance.ravel()
        sizes, metres = np.zeros((VIEWS, len(self._names))), np.full((VIEWS, len(self._names)), np.inf)
        _measure(owners, depth.ravel(), cube.solid_angles, cube.reach, cube.starts, cube.views, sizes, metres)
        labels = self._labels(owners, rgb.reshape(-1, 3))
        views, things = np.nonzero(sizes >= SMALLEST)
        order = np.argsort(-sizes[views, things], kind="stable")
        views, things = views[order], things[order]
        seen: list[dict[str, str]] = [{} for _ in range(VIEWS)]
        for view, thing, gap in zip(
            views.tolist(), things.tolist(), metres[views, things].tolist(), strict=True
        ):
            how_far = "close " if gap < CLOSE else "distant " if gap > DISTANT else ""
            seen[view].setdefault(labels[thing], how_far + labels[thing])
        return tuple(", ".join(list(phrases.values())[:MOST_THINGS]) or NOTHING for phrases in seen)

    def _labels(self, owners: NDArray[np.uint16], rgb: NDArray[np.uint8]) -> list[str]:
        """Each owner's name, after the commonest colour of its pixels if it is upholstered or painted."""
        pixels, labels = np.flatnonzero(self._painted.take(owners)), list(self._names)
        pairs = owners[pixels].astype(np.intp) * len(WORDS) + words_of(rgb[pixels])
        votes = np.bincount(pairs, minlength=len(labels) * len(WORDS)).reshape(len(labels), -1)
        for owner in np.flatnonzero(votes.any(1)).tolist():
            labels[owner] = f"{WORDS[votes[owner].argmax()]} {labels[owner]}"
        return labels


@jit
def _measure(
    owners: NDArray[np.uint16],
    depth: Floats,
    solid_angles: Doubles,
    reach: Doubles,
    starts: NDArray[np.intp],
    views: NDArray[np.intp],
    sizes: Doubles,
    metres: Doubles,
) -> None:
    for pixel in range(len(owners)):
        owner = owners[pixel]
        if owner != 0:
            for entry in range(starts[pixel], starts[pixel + 1]):
                view = views[entry]
                sizes[view, owner] += solid_angles[pixel]
                metres[view, owner] = min(metres[view, owner], depth[pixel] * reach[pixel])


@cache
def _cube() -> _Cube:
    faces = [*(facing(side * math.pi / 2, 0.0) for side in range(4)), facing(0.0, -math.pi / 2)]
    down, right = (np.indices((CUBE, CUBE)).reshape(2, -1) + 0.5) * 2 / CUBE - 1
    rays = np.concatenate([np.stack([right, -down, np.ones_like(right)], 1) @ axes for axes in faces])
    half = math.tan(math.radians(FIELD_OF_VIEW / 2))
    x, y, z = np.moveaxis(np.array(view_axes()) @ rays.T, 1, 0)
    pixels, views = np.nonzero((np.maximum(abs(x), abs(y)) < half * z).T)
    return _Cube(
        faces,
        (2 / CUBE) ** 2 / np.linalg.norm(rays, axis=1) ** 3,
        np.hypot(rays[:, 0], rays[:, 2]),
        np.searchsorted(pixels, np.arange(len(rays) + 1)),
        np.ascontiguousarray(views),
    )
