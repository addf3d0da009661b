"""What is seen from a viewpoint: one interface, and its sources."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from homebody.core.arrays import Colour, Floats
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import HEADINGS, LEVELS, Neighbour, Panorama
from homebody.viewpoints.angles import STEP, nearest_view, wrapped
from homebody.viewpoints.building import Building

SECTORS = 8
_CAPTION_OF_VIEW = [
    round(step * SECTORS / HEADINGS) * LEVELS + level for level in range(LEVELS) for step in range(HEADINGS)
]


class Sights(NamedTuple):
    """The fields of a `Panorama` that a source fills. Each has 36 entries, whichever way the agent faces."""

    captions: tuple[str, ...] | None = None
    features: Floats | None = None
    frames: Colour | None = None


class Views(Protocol):
    @property
    def name(self) -> str:
        """As `--views` takes it, and as results print it."""

    @property
    def description(self) -> str:
        """What the agent sees. A run is resumed only if this is unchanged."""

    def at(self, building: Building, viewpoint: int) -> Sights: ...


class NoViews:
    name = "none"
    description = "no views"

    def at(self, building: Building, viewpoint: int) -> Sights:
        return Sights()


class CaptionViews:
    name = "captions"
    description = "NavGPT's machine captions of each panorama"

    def __init__(self, load: Callable[[str], Sequence[Sequence[str]]]) -> None:
        """`load` gives 24 captions for each viewpoint of a building: down, middle and top for each sector.

        Sector i is centred on a heading of 45 i degrees.
        """
        self._load = cache(load)

    def at(self, building: Building, viewpoint: int) -> Sights:
        captions = self._load(building.name)[viewpoint]
        return Sights(captions=tuple([captions[index] for index in _CAPTION_OF_VIEW]))


class FeatureViews:
    def __init__(self, name: str, read: Callable[[str, str], Floats], edition: str = "") -> None:
        """`read` gives the 36 vectors of a building's viewpoint, by their names.

        `edition` tells apart files of one name.
        """
        self.name = f"features:{name}"
        self.description = f"the image features {name} {edition}".rstrip()
        self._read = read

    def at(self, building: Building, viewpoint: int) -> Sights:
        vectors = self._read(building.name, building.viewpoints[viewpoint])
        return Sights(features=np.array(vectors, np.float32))


def panorama(
    building: Building, views: Views, viewpoint: str, heading: float, elevation: float = 0.0
) -> Panorama:
    """What an agent is given. The camera snaps to the nearest of the 36 views."""
    number = building.number(viewpoint)
    level, step = divmod(nearest_view(heading, elevation), HEADINGS)
    heading = step * STEP
    tables = (
        building.neighbours,
        building.bearings,
        building.elevations,
        building.lengths,
        building.pointing_views,
    )
    degree = int(building.degrees[number])
    neighbours = [
        Neighbour(building.viewpoints[target], wrapped(bearing - heading), slope, length, view)
        for target, bearing, slope, length, view in zip(
            *[table[number, :degree].tolist() for table in tables], strict=True
        )
    ]
    return Panorama(viewpoint, heading, (level - 1) * STEP, tuple(neighbours), *views.at(building, number))


def follow(building: Building, views: Views, neighbour: Neighbour) -> Panorama:
    """The panorama after walking to a neighbour. The camera keeps the view that pointed at it."""
    level, step = divmod(neighbour.view, HEADINGS)
    return panorama(building, views, neighbour.viewpoint, step * STEP, (level - 1) * STEP)


def neighbour_named(seen: Panorama, viewpoint: str) -> Neighbour:
    for neighbour in seen.neighbours:
        if neighbour.viewpoint == viewpoint:
            return neighbour
    raise HomebodyError(f"{viewpoint!r} is no neighbour of {seen.viewpoint}: name one, or None to stop.")
