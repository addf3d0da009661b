"""A home as plain data. Headings are radians clockwise from +z, so (x, z) is Matterport's (x, y)."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.rooms import Fixture, Rectangle

WALL = 0.12
Place: TypeAlias = tuple[float, float]


class Kind(StrEnum):
    HALLWAY = "hallway"
    BEDROOM = "bedroom"
    BATHROOM = "bathroom"
    KITCHEN = "kitchen"
    LIVING_ROOM = "living room"
    DINING_ROOM = "dining room"
    OFFICE = "office"


class Space(NamedTuple):
    kind: Kind
    cell: Rectangle
    """To the middle of its walls."""

    @property
    def floor(self) -> Rectangle:
        return grown(self.cell, -WALL / 2)

    @property
    def axis(self) -> int:
        """0 if it is longest along x, and 1 along z."""
        x0, z0, x1, z1 = self.cell
        return int(z1 - z0 > x1 - x0)

    @property
    def middle(self) -> Place:
        x0, z0, x1, z1 = self.cell
        return (x0 + x1) / 2, (z0 + z1) / 2


class Opening(StrEnum):
    OPEN = "doorway"
    SHUT = "closed door"
    """It opens for the robot and closes behind it, so no panorama shows what is on its other side."""
    ARCH = "archway"
    JUNCTION = "junction"
    """Where two hallways meet."""


class Doorway(NamedTuple):
    rooms: tuple[int, int]
    """The one at the lower coordinate first."""
    middle: Place
    axis: int
    """That along which one walks through it."""
    width: float
    opening: Opening

    def beyond(self, room: int) -> int:
        return self.rooms[self.rooms[0] == room]

    def inside(self, room: int, metres: float) -> Place:
        (x, z), step = self.middle, metres if room == self.rooms[1] else -metres
        return (x, z + step) if self.axis else (x + step, z)

    def area(self, depth: float, margin: float = 0.0) -> Rectangle:
        """The floor up to `depth` from it on both sides, and `margin` wider at each jamb."""
        (x, z), half = self.middle, self.width / 2 + margin
        dx, dz = (half, depth) if self.axis else (depth, half)
        return x - dx, z - dz, x + dx, z + dz


class Landmark(NamedTuple):
    """Something that a caption or an instruction can name."""

    name: str
    colour: str
    """Empty unless it is upholstered or painted."""
    room: int
    outlines: tuple[Rectangle, ...]
    fixtures: tuple[int, ...]
    """Its parts, among the room's fixtures."""

    def __str__(self) -> str:
        return f"{self.colour} {self.name}".strip()


@dataclass(frozen=True, eq=False)
class Home:
    name: str
    rooms: tuple[Space, ...]
    doorways: tuple[Doorway, ...]
    fixtures: tuple[tuple[Fixture, ...], ...]
    """For each room."""
    landmarks: tuple[Landmark, ...]
    places: tuple[Place, ...]
    """For each viewpoint, like `room_of`."""
    room_of: tuple[int, ...]
    edges: tuple[tuple[int, int], ...]
    flanks: tuple[tuple[int, int], ...]
    """For each doorway, the viewpoints in its two rooms. No other edge joins two rooms."""

    @cached_property
    def viewpoints(self) -> tuple[str, ...]:
        """Their names, in an order that says nothing of the rooms."""
        return tuple(f"v{number}" for number in range(len(self.places)))

    @cached_property
    def distances(self) -> Doubles:
        """Metres along the graph between every two viewpoints."""
        metres = np.full((len(self.places),) * 2, np.inf)
        np.fill_diagonal(metres, 0.0)
        for a, b in self.edges:
            metres[a, b] = metres[b, a] = math.dist(self.places[a], self.places[b])
        for via in range(len(metres)):
            np.minimum(metres, metres[:, via, None] + metres[via], out=metres)
        return metres

    @cached_property
    def neighbours(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.places]
        for a, b in self.edges:
            found[a].append(b)
            found[b].append(a)
        return found

    @cached_property
    def gaps(self) -> Doubles:
        """Metres from each viewpoint to each landmark; infinite where they are in different rooms."""
        places, rooms = np.array(self.places), np.array(self.room_of)
        metres = np.array([gaps_to(places, np.array(each.outlines)).min(1) for each in self.landmarks]).T
        return np.where(rooms[:, None] == [each.room for each in self.landmarks], metres, np.inf)

    def path(self, start: int, goal: int) -> tuple[int, ...]:
        """A shortest one."""
        path, left = [start], self.distances[goal].tolist()
        while (here := path[-1]) != goal:
            at = self.places[here]
            path.append(min(self.neighbours[here], key=lambda n: math.dist(at, self.places[n]) + left[n]))
        return tuple(path)

    def bearing(self, start: int, end: int) -> float:
        (x0, z0), (x1, z1) = self.places[start], self.places[end]
        return math.atan2(x1 - x0, z1 - z0) % math.tau

    def doorways_of(self, room: int) -> list[Doorway]:
        return [doorway for doorway in self.doorways if room in doorway.rooms]

    def viewpoints_in(self, room: int) -> list[int]:
        return [viewpoint for viewpoint, its in enumerate(self.room_of) if its == room]

    def flank(self, doorway: Doorway, room: int) -> int:
        return self.flanks[self.doorways.index(doorway)][doorway.rooms.index(room)]


def grown(area: Rectangle, metres: float) -> Rectangle:
    return area[0] - metres, area[1] - metres, area[2] + metres, area[3] + metres


def overlap(a: Rectangle, b: Rectangle) -> bool:
    """By more than a touch."""
    return min(a[2], b[2]) - max(a[0], b[0]) > 1e-6 and min(a[3], b[3]) - max(a[1], b[1]) > 1e-6


def gaps_to(places: Doubles, areas: Doubles) -> Doubles:
    """Metres from each place to each rectangle."""
    outside = np.maximum(np.maximum(areas[:, :2] - places[:, None], places[:, None] - areas[:, 2:]), 0.0)
    metres: Doubles = np.hypot(outside[..., 0], outside[..., 1])
    return metres


def turn_between(before: float, after: float) -> float:
    """In radians from -pi to pi, positive to the right."""
    return (after - before + math.pi) % math.tau - math.pi
