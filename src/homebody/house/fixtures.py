"""From a fixture's box to the pieces that are drawn, walked around and put upon."""

from dataclasses import dataclass, field
from typing import NamedTuple

from homebody.core.ids import Point
from homebody.core.rooms import Fixture
from homebody.house.catalogue import shape_name, shape_of
from homebody.house.geometry import Bounds, Box, compose, inverse, rotate, turned
from homebody.house.palette import Colours
from homebody.house.render.bodies import Body, body
from homebody.house.render.meshes import ABOVE

HEADROOM = 1.2
"""Over an open surface."""
SLAB = 0.03
TWO_HANDLES, LOW_TAP = 0.26, 0.17
"""A tap over this width has two handles, and then under this height a low spout."""


class Solid(NamedTuple):
    """A plain block from which the scene cuts the room that other fixtures take."""

    box: Box
    owner: int
    colours: Colours
    backing: bool = False
    """Whether it gives way to the doors, drawers and shelves that are set into it."""


@dataclass
class Built:
    fixture: Fixture
    outline: list[Box]
    closed: list[Body] = field(default_factory=list)
    solids: list[Solid] = field(default_factory=list)
    surfaces: list[Box] = field(default_factory=list)
    """The spaces in which things can rest."""
    opened: list[Body] = field(default_factory=list)
    """As many as `closed`, for a container."""
    swing: list[Box] = field(default_factory=list)
    """The doors or the drawer, when open."""
    slide: Point = (0.0, 0.0, 0.0)
    """How far the contents move on opening."""
    cavity: Box | None = None
    """Cut from every solid: for a container, only while it is open."""
    approach: Box | None = None
    """Cut from backing solids."""


def box_of(fixture: Fixture) -> Box:
    return Box(fixture.center, turned(fixture.yaw), fixture.size)


def build(fixture: Fixture, owner: int, colours: Colours) -> Built:
    """For anything without a door or a drawer."""
    mesh = _mesh(fixture)
    shape, whole = shape_of(mesh), box_of(fixture)
    level = fixture.levels[0] if fixture.levels else whole.bottom + shape.level * whole.size[1]
    built = Built(fixture, [_covering(whole, *rectangle) for rectangle in fixture.footprint] or [whole])
    x0, x1, z0, z1 = shape.holds
    for box in built.outline:
        lower = box
        if shape.above or shape.level == 1:
            lower = box.between(min(box.bottom, level - SLAB * shape.solid), level)
        elif shape.level == 0:
            lower = box.between(level, max(box.top, level + SLAB))
        if shape.parts and lower.size[1] > (SLAB if shape.above else 0):
            built.closed.append(body(mesh, lower, owner, colours))
        if shape.above and box.top > level + SLAB:
            built.closed.append(body(mesh + ABOVE, box.between(level, box.top), owner, colours))
        if shape.solid:
            block = lower.part(lower.own.grown(-0.01, -0.005, -0.03)) if shape.parts else lower
            built.solids.append(Solid(block, owner, colours, backing=fixture.cls != "CounterTop"))
        width, _, depth = box.size
        rest = box.part(
            Bounds((x0 - 0.5) * width, 0, (z0 - 0.5) * depth, (x1 - 0.5) * width, 0, (z1 - 0.5) * depth)
        )
        built.surfaces.append(rest.between(level, level + HEADROOM))
    if fixture.cls == "Shelf":
        built.surfaces = [surface.between(level, max(whole.top, level + 0.1)) for surface in built.surfaces]
        built.approach = whole.part(whole.own._replace(z1=whole.own.z1 + 0.3)).between(
            level - 0.01, whole.top
        )
    elif fixture.cls == "Sink":
        built.cavity = whole.part(whole.own.grown(-0.01, 0, -0.01)).between(level - 0.02, whole.top + 0.15)
    return built


def _mesh(fixture: Fixture) -> str:
    width, height, _ = fixture.size
    if fixture.cls == "Faucet" and width > TWO_HANDLES:
        return "Faucet.low" if height < LOW_TAP else "Faucet.wide"
    return shape_name(fixture.shape or fixture.cls)


def _covering(whole: Box, x0: float, z0: float, x1: float, z1: float) -> Box:
    """The part of a box over a rectangle, facing the same way."""
    center, axes, size = Bounds(x0, whole.bottom, z0, x1, whole.top, z1).box
    width, height, depth = map(abs, rotate(compose(inverse(whole.axes), axes), size))
    return Box(center, whole.axes, (width, height, depth))
