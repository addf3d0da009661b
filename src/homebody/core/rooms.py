"""A furnished room as plain data: rebuilt from a survey, or made by the generator."""

from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct

from homebody.core.camera import Cell
from homebody.core.ids import Point

Rectangle: TypeAlias = tuple[float, float, float, float]
"""x0, z0, x1, z1 in metres."""


class RoomKind(StrEnum):
    KITCHEN = "kitchen"
    LIVING_ROOM = "living_room"
    BEDROOM = "bedroom"
    BATHROOM = "bathroom"


class Fixture(Struct, frozen=True):
    """Something that stays where it is. Its class's shape is scaled to fill the box."""

    id: str
    """Empty for scenery, which masks and detectors treat as background."""
    cls: str
    center: Point
    size: Point
    """Width, height and depth in its own frame, where the front faces +z."""
    yaw: float = 0.0
    """Degrees; at 90 the front faces +x."""
    hinge: int = 1
    """The side of a door's hinge on its own x axis: 1 or -1, or 0 for a pair of doors."""
    footprint: tuple[Rectangle, ...] = ()
    """For an L- or U-shaped counter: the parts of its box that it really covers, in the room's axes."""
    levels: tuple[float, ...] = ()
    """The y of the surfaces that things rest on, where that is known and may differ from the shape's."""
    used_from: tuple[Cell, ...] = ()
    """Cells from which it is known to have been opened, so that its door does not reach them."""
    shape: str = ""
    """Another shape than its class's, such as RoundTable."""


class Model(Struct, frozen=True):
    """The box of a portable object in its own frame."""

    size: Point
    offset: Point
    """From an item's position to the centre of the box."""
    posture: Point = (0.0, 0.0, 0.0)
    """The rotation that takes the class's shape to the item's own frame."""
    colour: Point | None = None
    """Red, green and blue from 0 to 1, in place of the main colour that its material would get."""


class Room(Struct, frozen=True):
    name: str
    """Also seeds the colours."""
    kind: RoomKind
    floor: tuple[Rectangle, ...]
    """Walls stand along the outline of these rectangles' union."""
    fixtures: tuple[Fixture, ...]
    floor_level: float = 0.0
    models: dict[str, Model] = {}
    """By `Item.model`, else by class. Other items have the usual size, and stand on their position."""
    known_cells: tuple[Cell, ...] = ()
    """Walkable whatever the geometry says. The cells that the geometry leaves clear are added to them."""
