"""A camera that stands anywhere in a home and looks in any direction."""

import math

import numpy as np

from homebody.core.arrays import Doubles, Floats
from homebody.core.camera import EYE_HEIGHT, FIELD_OF_VIEW
from homebody.core.panoramas import HEADINGS, VIEWS
from homebody.house.geometry import inverse, rotation
from homebody.house.homes.home import Place
from homebody.house.homes.interior import Interior
from homebody.house.render.camera import Camera
from homebody.house.render.meshes import meshes
from homebody.house.render.raster import draw


class HomeCamera(Camera):
    def __init__(self, interior: Interior, size: int, degrees: float = FIELD_OF_VIEW) -> None:
        super().__init__(size, EYE_HEIGHT)
        self.focal = size / 2 / math.tan(math.radians(degrees / 2))
        self._interior = interior
        self._reserve_slots(interior.bodies, interior.shut_doors)

    def look(self, place: Place, axes: Doubles, doors: Floats | None = None) -> None:
        """Draw a view, for `frames` to read."""
        self.view[:3], self.view[3] = axes, (place[0], EYE_HEIGHT, place[1])
        self._instance = None
        things = self._interior.shut_doors if doors is None else doors
        draw(
            self._keys,
            self._looks,
            self.size,
            self.focal,
            self.view,
            self._interior.bodies,
            things,
            *meshes()[:3],
        )


def facing(heading: float, elevation: float) -> Doubles:
    """The camera's right, up and forward."""
    return np.array(inverse(rotation((-math.degrees(elevation), math.degrees(heading), 0)))).reshape(3, 3)


def view_axes() -> list[Doubles]:
    """Of a panorama's 36 views."""
    step = math.tau / HEADINGS
    return [facing(step * (view % HEADINGS), step * (view // HEADINGS - 1)) for view in range(VIEWS)]
