"""A task in plain words."""

from homebody.agents.language.names import name_of, plural_of
from homebody.core.classes import CONTAINERS, MOVABLE_RECEPTACLES
from homebody.core.descriptions import Description
from homebody.core.tasks import Task, TaskType

_VERBS = {TaskType.CLEAN: "wash", TaskType.HEAT: "heat", TaskType.COOL: "chill"}
_HOLLOW = CONTAINERS | (MOVABLE_RECEPTACLES - {"Plate"})
_HOLLOW |= {"BathtubBasin", "CoffeeMachine", "GarbageCan", "LaundryHamper", "SinkBasin", "Toaster"}


def describe(task: Task, description: Description | None = None) -> str:
    """ "heat a slice of tomato and put it on the dining table". Read as a request, it gives the same task."""
    name = f"slice of {name_of(task.object)}" if task.sliced else name_of(task.object)
    if description:
        meant = description.phrase(name_of(task.object), name_of)
        rest = describe(task).replace(indefinite(name), "a slice" if task.sliced else "it", 1)
        return f"{'slice' if task.sliced else 'take'} {meant}, then {rest}"
    if task.type is TaskType.EXAMINE:
        return f"look at {indefinite(name)} under the {name_of(task.lamp)}"
    there = f"{preposition(task.receptacle)} the {name_of(task.receptacle)}"
    if task.type is TaskType.PLACE_TWO:
        return f"put two {plural_of(name)} {there}"
    if task.type is TaskType.STACK:
        vessel = name_of(task.movable)
        inside = f"{preposition(task.movable)} {indefinite(vessel)}"
        return f"put {indefinite(name)} {inside}, and the {vessel} {there}"
    if task.type in _VERBS:
        return f"{_VERBS[task.type]} {indefinite(name)} and put it {there}"
    return f"put {indefinite(name)} {there}"


def indefinite(name: str) -> str:
    return f"an {name}" if name[0] in "aeiou" else f"a {name}"


def preposition(receptacle: str) -> str:
    return "in" if receptacle in _HOLLOW else "on"
