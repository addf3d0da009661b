"""One row of the table of shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

from homebody.core.ids import Point
from homebody.house.shapes.parts import Part


@dataclass(frozen=True)
class Shape:
    size: Point
    """The usual width, height and depth in metres."""
    materials: str
    """The main one and the accent, from `house.palette`."""
    parts: Sequence[Part]
    """They fill the box. With `above`, they fill it up to the level."""
    above: Sequence[Part] = ()
    """They fill the box from the level upwards, like a sofa's arms and back."""
    level: float = 1.0
    """The share of the height at which things rest, unless the fixture knows better."""
    holds: tuple[float, float, float, float] = (0.0, 1.0, 0.0, 1.0)
    """The shares of x, then of z, between which they rest."""
    solid: bool = False
    """A block fills the box under the level, less the room that shelves, sinks and open cabinets take."""
    shut: Sequence[Part] = ()
    """What a laptop or a box looks like when closed."""
