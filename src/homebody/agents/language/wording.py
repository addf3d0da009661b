"""A task in plain words."""

from homebody.agents.language.names import name_of, plural_of
from homebody.core.classes import CONTAINERS, MOVABLE_RECEPTACLES
from homebody.core.tasks import Task, TaskType

_VERBS = {TaskType.CLEAN: "wash", TaskType.HEAT: "heat", TaskType.COOL: "chill"}
_HOLLOW = CONTAINERS | (MOVABLE_RECEPTACLES - {"Plate"})
_HOLLOW |= {"BathtubBasin", "CoffeeMachine", "GarbageCan", "LaundryHamper", "SinkBasin", "Toaster"}


def describe(task: Task) -> str:
    """ "heat a slice of tomato and put it on the dining table". Read as a request, it gives the same task."""
    name = f"slice of {name_of(task.object)}" if task.sliced else name_of(task.object)
    if task.type is TaskType.EXAMINE:
        return f"look at {_a(name)} under the {name_of(task.lamp)}"
    there = f"{preposition(task.receptacle)} the {name_of(task.receptacle)}"
    if task.type is TaskType.PLACE_TWO:
        return f"put two {plural_of(name)} {there}"
    if task.type is TaskType.STACK:
        vessel = name_of(task.movable)
        return f"put {_a(name)} {preposition(task.movable)} {_a(vessel)}, and the {vessel} {there}"
    if task.type in _VERBS:
        return f"{_VERBS[task.type]} {_a(name)} and put it {there}"
    return f"put {_a(name)} {there}"


def _a(name: str) -> str:
    return f"an {name}" if name[0] in "aeiou" else f"a {name}"


def preposition(receptacle: str) -> str:
    return "in" if receptacle in _HOLLOW else "on"
