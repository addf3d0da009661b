"""The objects of a running episode."""

from dataclasses import dataclass

from homebody.core.classes import PICKUPABLE
from homebody.core.episodes import Item
from homebody.core.ids import Point, object_id
from homebody.core.rooms import Model, Room
from homebody.house.catalogue import shape_of, usual_size
from homebody.house.fixtures import Built
from homebody.house.geometry import Box, add, compose, rotate, rotation
from homebody.house.palette import Colours, colours


@dataclass(eq=False, slots=True, repr=False)
class Thing:
    number: int
    """Its index in `World.things`, and its value in instance frames."""
    id: str
    cls: str
    box: Box
    """In the camera's axes while it is held or carried in something held."""
    built: Built | None = None
    """For a fixture."""
    colours: Colours = ()
    parent: "Thing | None" = None
    """The receptacle that it rests on or in."""
    is_open: bool = False
    is_on: bool = False
    gone: bool = False
    """Sliced, and replaced by its slices."""
    first_body: int = 0

    def __repr__(self) -> str:
        return f"Thing({self.id!r})"

    @property
    def center(self) -> Point:
        return self.box.center

    @property
    def pickupable(self) -> bool:
        return self.cls in PICKUPABLE


def model_of(room: Room, item: Item) -> Model:
    if model := room.models.get(item.model) or room.models.get(item.cls):
        return model
    size = usual_size(item.cls)
    return Model(size, (0.0, size[1] / 2, 0.0))


def portable(room: Room, item: Item, number: int) -> Thing:
    model, shape, axes = model_of(room, item), shape_of(item.cls), rotation(item.rotation)
    center = add(item.position, rotate(axes, model.offset))
    if any(model.posture):
        axes = compose(axes, rotation(model.posture))
    # Things with a given colour share their accent, so that they differ in nothing but what was given.
    paint = colours(shape.materials, f"{room.name} {item.cls} {'' if model.colour else item.model}")
    return Thing(
        number,
        object_id(item.cls, item.position),
        item.cls,
        Box(center, axes, model.size),
        colours=(*model.colour, *paint[3:]) if model.colour else paint,
        is_open=bool(shape.shut),
    )
