"""Every shape, by class name."""

from functools import cache

from homebody.core.ids import Point
from homebody.house.shapes import furniture, portables
from homebody.house.shapes.shape import Shape

BLOCK = "block"


@cache
def shapes() -> dict[str, Shape]:
    return {
        **portables.food(),
        **portables.kitchenware(),
        **portables.bathroom_things(),
        **portables.belongings(),
        **furniture.furniture(),
        **furniture.appliances(),
        **furniture.plumbing(),
        **furniture.decoration(),
        **furniture.fittings(),
    }


def shape_name(cls: str) -> str:
    """Scenery of a class that has no shape is a plain block."""
    return cls if cls in shapes() else BLOCK


def shape_of(cls: str) -> Shape:
    return shapes()[shape_name(cls)]


def usual_size(cls: str) -> Point:
    return shape_of(cls).size
