"""Drawing a description that suits a thing and its room, and the many ways to say it."""

from collections.abc import Sequence
from random import Random

from homebody.core.descriptions import LANDMARKS, SURFACES, Cue, Description, Side, Size
from homebody.core.rooms import RoomKind
from homebody.core.tasks import Task
from homebody.house.catalogue import usual_size
from homebody.house.generator.habits import PLACES, belongings
from homebody.house.generator.layouts import usual_fixtures
from homebody.house.generator.lookalikes import colours_for
from homebody.house.generator.names import names_of, preposition

COMBINATIONS = (
    (Cue.COLOUR, Cue.BESIDE),
    (Cue.COLOUR, Cue.BESIDE),
    (Cue.COLOUR, Cue.ON),
    (Cue.COLOUR, Cue.SIZE),
    (Cue.COLOUR, Cue.SIDE),
    (Cue.SIZE, Cue.ON),
    (Cue.SIDE, Cue.ON),
)
_BUILT_IN = {
    RoomKind.KITCHEN: "SinkBasin SinkBasin SinkBasin CoffeeMachine Fridge Microwave StoveBurner Toaster",
    RoomKind.LIVING_ROOM: "DeskLamp FloorLamp HousePlant Television",
    RoomKind.BEDROOM: "DeskLamp",
    RoomKind.BATHROOM: "SinkBasin",
}
_BUILT_IN_SHARE = 0.5
_LEAST_BULK = 0.075
"""Metres of the second longest side of what stands out: a pen is no landmark, and none is plainly large."""

_COLOUR_WORDS = {"grey": ("grey", "gray"), "purple": ("purple", "purple", "violet")}
_SIZE_WORDS = {
    "small": ("small", "small", "little", "smaller", "smallest", "tiny"),
    "large": ("large", "big", "big", "larger", "bigger", "largest", "biggest"),
}
_BEFORE = {"left": ("left", "leftmost"), "middle": ("middle",), "right": ("rightmost", "right-hand")}
_AFTER = {
    "left": ("on the left", "on the left", "on the far left", "furthest to the left"),
    "middle": ("in the middle", "in the centre"),
    "right": ("on the right", "on the right", "on the far right", "furthest to the right"),
}
_NEXT_TO = "next to", "next to", "beside", "by", "near", "close to"
_LINKS = "", "", "", "that is ", "that's ", "which is "


def is_bulky(cls: str) -> bool:
    return sorted(usual_size(cls))[1] >= _LEAST_BULK


def draw_description(rng: Random, cues: Sequence[Cue], task: Task, kind: RoomKind) -> Description | None:
    """None if these cues do not suit the task's object."""
    cls = task.object
    surfaces = [
        place
        for place in PLACES[cls]
        if place in SURFACES - {task.receptacle} and usual_fixtures(kind).get(place, 0) >= 4
    ]
    if not surfaces or (Cue.SIZE in cues and not is_bulky(cls)):
        return None
    loose = [
        each
        for each in belongings(kind)
        if each in LANDMARKS - {cls} and is_bulky(each) and set(PLACES[each]).intersection(surfaces)
    ]
    built_in = not loose or rng.random() < _BUILT_IN_SHARE
    sizes: tuple[Size, ...] = "small", "large"
    sides: tuple[Side, ...] = "left", "left", "middle", "right", "right"
    return Description(
        rng.choice(colours_for(cls)),
        rng.choice(sizes),
        rng.choice(sides),
        (rng.choice(_BUILT_IN[kind].split() if built_in else loose),),
        (rng.choice(surfaces),),
    ).only(*cues)


def refer(rng: Random, cls: str, description: Description) -> str:
    """Such as "the little red coffee mug that's beside the sink"."""
    before, after = [], []
    if description.side and rng.random() < 0.35:
        before.append(rng.choice(_BEFORE[description.side]))
    elif description.side:
        after.append(rng.choice(_AFTER[description.side]))
    if description.size:
        before.append(rng.choice(_SIZE_WORDS[description.size]))
    if description.colour:
        before.append(rng.choice(_COLOUR_WORDS.get(description.colour, (description.colour,))))
    if description.beside:
        after.append(
            f"{rng.choice(_LINKS)}{rng.choice(_NEXT_TO)} the {plain_name(rng, description.beside[0])}"
        )
    if description.on:
        on = preposition(description.on[0])
        link = rng.choice(
            ("from", "from", f"that is {on}", f"that's {on}", f"which is {on}", f"sitting {on}")
        )
        after.append(f"{link} the {plain_name(rng, description.on[0])}")
    return " ".join(["the", *before, plain_name(rng, cls), *after])


def plain_name(rng: Random, cls: str) -> str:
    """One that does not itself sound like a description, as "the small table" does."""
    return rng.choice([name for name in names_of(cls) if not name.startswith(("small ", "tall "))])
