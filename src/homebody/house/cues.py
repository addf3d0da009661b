"""Whether a description is true of a thing. Between plainly true and plainly false lies None."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from homebody.core.camera import AHEAD, CELL
from homebody.core.descriptions import APART, COMPARING, NEAR, Cue, Description, with_parts
from homebody.house.palette import name_of_colour
from homebody.house.stage import Stage
from homebody.house.things import Thing

LARGER = 1.35
"""The ratio of lengths from which one thing is plainly larger than another."""
CONFUSED = ({"white", "grey"}, {"grey", "black"}, {"orange", "brown"})
"""In shade, one of these looks like the other."""
_ROW_SPACING, _ROW_DEPTH = 0.1, 0.2
"""Metres: the least between the centres of neighbours in a row, and the most from its front to its back."""
_SQUARE_ON = 0.3
"""The tangent of the angle by which a row may lie to one side of someone who faces it."""
_ONLOOKERS = 2.5
"""Metres from a row within which someone would say what is on its left."""


def singled_out(stage: Stage, cls: str, description: Description) -> Thing | None:
    """The one thing of the class that the description is true of, if it is false of all the others."""
    things = [thing for thing in stage.portables if thing.cls == cls and not thing.gone]
    found = verdicts(stage, things, description)
    return things[found.index(True)] if found.count(True) == 1 and None not in found else None


def verdicts(stage: Stage, things: Sequence[Thing], description: Description) -> list[bool | None]:
    """For each of some things of one class. Sizes and sides compare those that the other cues leave."""
    cues = description.cues
    found = [_all(holds(stage, thing, description, cue) for cue in set(cues) - COMPARING) for thing in things]
    for cue in (cue for cue in cues if cue in COMPARING):
        rivals = [thing for thing, verdict in zip(things, found, strict=True) if verdict is not False]
        chosen = (
            _by_size(rivals, description.size)
            if cue is Cue.SIZE
            else _by_side(stage, rivals, description.side)
        )
        found = [
            _all((verdict, None if chosen is None else thing in chosen))
            for thing, verdict in zip(things, found, strict=True)
        ]
    return found


def holds(stage: Stage, thing: Thing, description: Description, cue: Cue) -> bool | None:
    """For a cue that compares nothing."""
    if cue is Cue.COLOUR:
        name = name_of_colour(thing.colours)
        return name == description.colour if name and {name, description.colour} not in CONFUSED else None
    if cue is Cue.ON:
        if thing.parent and thing.parent.pickupable:
            return None
        return thing.parent is not None and thing.parent.cls in description.on
    nearest = min((gap(thing, each) for each in landmarks(stage, description, thing)), default=math.inf)
    return True if nearest <= NEAR and not _in_basin(thing) else False if nearest >= APART else None


def landmarks(stage: Stage, description: Description, thing: Thing | None = None) -> list[Thing]:
    """All but `thing` itself that `description.beside` names."""
    classes = with_parts(description.beside)
    return [each for each in stage.things if each.cls in classes and each is not thing and not each.gone]


def gap(one: Thing, other: Thing) -> float:
    a, b = one.box.bounds, other.box.bounds
    return math.hypot(*(max(a[axis] - b[axis + 3], b[axis] - a[axis + 3], 0.0) for axis in range(3)))


def facing(stage: Stage, row: Sequence[Thing]) -> int | None:
    """The turn of someone who faces a row. None if it is no row, or can be faced from two sides."""
    centres = np.array([thing.center for thing in row])
    for turn in fronts(stage, *centres.mean(axis=0)[::2]):
        along, across = (centres[:, ::2] @ AHEAD[(turn + quarter) % 4] for quarter in (1, 0))
        level = np.ptp([thing.box.bounds.y0 for thing in row]) < 0.05
        if level and np.ptp(across) <= _ROW_DEPTH and np.diff(np.sort(along)).min(initial=1) >= _ROW_SPACING:
            return turn
    return None


def fronts(stage: Stage, x: float, z: float) -> list[int]:
    """The turns in which someone can face a point, while nobody can face it the opposite way."""
    offsets = (x, z) - np.array(sorted(stage.scene.walkable)) * CELL
    offsets = offsets[np.hypot(*offsets.T) < _ONLOOKERS]

    def is_faced(turn: int, widest: float) -> bool:
        return bool((widest * (offsets @ AHEAD[turn]) > np.abs(offsets @ AHEAD[turn - 1])).any())

    return [turn for turn in range(4) if is_faced(turn, _SQUARE_ON) and not is_faced(turn - 2, 1.0)]


def _by_size(things: Sequence[Thing], size: str) -> list[Thing] | None:
    """Those on the wanted side of the first plain step in size, counted from that end."""
    ranked = sorted(things, key=_length, reverse=size == "large")
    for count in range(1, len(ranked)):
        ratio = _length(ranked[count]) / _length(ranked[count - 1])
        if max(ratio, 1 / ratio) >= LARGER:
            return ranked[:count]
    return None


def _by_side(stage: Stage, things: Sequence[Thing], side: str) -> list[Thing] | None:
    turn = facing(stage, things) if len(things) > 1 else None
    if turn is None or (side == "middle" and len(things) != 3):
        return None
    row = sorted(things, key=lambda thing: float(np.dot(thing.center[::2], AHEAD[(turn + 1) % 4])))
    return [row[{"left": 0, "middle": 1, "right": -1}[side]]]


def _length(thing: Thing) -> float:
    return math.hypot(*thing.box.size)


def _in_basin(thing: Thing) -> bool:
    return thing.parent is not None and thing.parent.cls == "SinkBasin"


def _all(found: Iterable[bool | None]) -> bool | None:
    each = list(found)
    return False if False in each else None if None in each else True
