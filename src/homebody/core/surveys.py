"""What public sources say about one of ALFRED's rooms. The simulator rebuilds the room from it."""

from msgspec import Struct

from homebody.core.camera import Cell, Pose
from homebody.core.episodes import Item
from homebody.core.ids import Point


class SurveyedObject(Struct, frozen=True, array_like=True):
    """An object of the later iTHOR, under that version's id and class name."""

    id: str
    cls: str
    name: str
    position: Point
    rotation: Point
    center: Point
    size: Point
    """Of the axis-aligned box, like `center`."""
    corners: tuple[Point, ...]
    """Of the oriented box; empty for built-in things."""
    pickupable: bool
    is_open: bool


class Survey(Struct, frozen=True):
    name: str
    """FloorPlan10, for example."""
    objects: tuple[SurveyedObject, ...]
    classes: tuple[str, ...]
    """The classes that ALFRED's version of the room holds."""
    layout: tuple[Cell, ...]
    standing: dict[str, Pose]
    """ALFRED's receptacle ids, each with the pose from which its planner uses it."""
    walked: tuple[Cell, ...] = ()
    """The cells of known starts and expert paths."""
    used_from: dict[str, tuple[Pose, ...]] = {}
    """The id of each fixed object that a demonstration acts on, with the distinct poses it does so from."""
    resting: tuple[Item, ...] = ()
    """Every distinct starting place of a portable object."""
    eye_level: float | None = None
    """The camera's median y at the known starts."""
