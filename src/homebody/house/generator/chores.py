"""Drawing a sensible task, and working out what a room needs for one."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import get_args

from homebody.core.classes import (
    CONTAINERS,
    FIXED,
    LAMPS,
    MOVABLE_RECEPTACLES,
    PIECES_OF,
    PORTABLE,
    RECEPTACLES,
    in_words,
)
from homebody.core.descriptions import COLOURS, LANDMARKS, SURFACES, Description, Side, Size
from homebody.core.errors import HomebodyError
from homebody.core.rooms import RoomKind
from homebody.core.tasks import Task, TaskType
from homebody.house.generator.habits import CARRIES, FLOOR, PLACES, belongings
from homebody.house.generator.layouts import usual_fixtures
from homebody.house.placement import HOLDERS

SLICED_SHARE = 0.45
"""Of the tasks about food that can be sliced."""

_ROOMS = {
    TaskType.PLACE: tuple(RoomKind),
    TaskType.PLACE_TWO: tuple(RoomKind),
    TaskType.EXAMINE: (RoomKind.LIVING_ROOM, RoomKind.BEDROOM),
    TaskType.CLEAN: (RoomKind.KITCHEN, RoomKind.KITCHEN, RoomKind.BATHROOM),
    TaskType.HEAT: (RoomKind.KITCHEN,),
    TaskType.COOL: (RoomKind.KITCHEN,),
    TaskType.STACK: (RoomKind.KITCHEN, RoomKind.KITCHEN, RoomKind.LIVING_ROOM, RoomKind.BEDROOM),
}
_APPLIANCES = {TaskType.CLEAN: "SinkBasin", TaskType.HEAT: "Microwave", TaskType.COOL: "Fridge"}
_OBJECTS = {
    TaskType.CLEAN: """Apple Bowl ButterKnife Cloth Cup DishSponge Egg Fork Kettle Knife Ladle Lettuce Mug Pan
        Plate Pot Potato SoapBar Spatula Spoon Tomato""",
    TaskType.HEAT: "Apple Bread Cup Egg Mug Plate Potato Tomato",
    TaskType.COOL: "Apple Bowl Bread Cup Egg Lettuce Mug Pan Plate Pot Potato Tomato WineBottle",
}


def draw_type_and_kind(
    rng: Random, task_type: TaskType | None, kind: RoomKind | None
) -> tuple[TaskType, RoomKind]:
    """Fill in whichever is None, pairing them as ALFRED does."""
    task_type = task_type or rng.choice([each for each in TaskType if kind is None or kind in _ROOMS[each]])
    return task_type, kind or rng.choice(_ROOMS[task_type])


def draw_task(rng: Random, task_type: TaskType, kind: RoomKind, hidden: bool) -> Task:
    """When `hidden`, its object is one that people keep behind doors, and the goal is somewhere else."""
    if kind not in _ROOMS[task_type]:
        kind = _ROOMS[task_type][0]
    things, fixtures = belongings(kind), usual_fixtures(kind)
    while True:
        cls = _weighted(rng, things, _OBJECTS[task_type].split() if task_type in _OBJECTS else list(things))
        movable = receptacle = lamp = ""
        if task_type is TaskType.STACK:
            movable = _weighted(rng, things, [each for each, carried in CARRIES.items() if cls in carried])
            if not movable:
                continue
        if task_type is TaskType.EXAMINE:
            lamp = _weighted(rng, fixtures, sorted(LAMPS))
        else:
            ruled_out = {
                FLOOR,
                _APPLIANCES.get(task_type),
                *(HOLDERS if task_type is TaskType.PLACE_TWO else ()),
            }
            receptacle = _weighted(rng, fixtures, [p for p in PLACES[movable or cls] if p not in ruled_out])
        hiding_places = CONTAINERS.intersection(PLACES[cls], fixtures) - {receptacle}
        # A towel has one usual place, and cannot both start and end there.
        if (lamp or receptacle) and PLACES[cls] != (receptacle,) and (hiding_places or not hidden):
            sliced = cls in PIECES_OF and cls != "Egg" and rng.random() < SLICED_SHARE
            return Task(task_type, cls, receptacle, movable, lamp, sliced)


def _weighted(rng: Random, tenths: dict[str, int], among: list[str]) -> str:
    among = [cls for cls in among if cls in tenths]
    return rng.choices(among, [tenths[cls] for cls in among])[0] if among else ""


def check(task: Task) -> None:
    """Refuse a task that no room could serve."""
    examine, stack = task.type is TaskType.EXAMINE, task.type is TaskType.STACK
    for role, cls, allowed in (
        ("the object", task.object, frozenset(PIECES_OF) if task.sliced else PORTABLE),
        ("the lamp", task.lamp, LAMPS) if examine else ("the receptacle", task.receptacle, RECEPTACLES),
        *([("the movable receptacle", task.movable, MOVABLE_RECEPTACLES)] if stack else []),
    ):
        if cls not in allowed:
            raise HomebodyError(
                f"{cls!r} cannot be {role} of this task: use one of {', '.join(sorted(allowed))}."
            )
    placed = task.movable if stack else PIECES_OF[task.object] if task.sliced else task.object
    if not examine and task.receptacle in HOLDERS and placed not in HOLDERS[task.receptacle]:
        accepted = ", ".join(map(in_words, sorted(HOLDERS[task.receptacle])))
        raise HomebodyError(f"A {in_words(task.receptacle)} takes only {accepted}: name another place.")


def check_description(description: Description) -> None:
    """Refuse one that names what no room could show."""
    for role, names, allowed in (
        ("colour", filter(None, [description.colour]), COLOURS),
        ("size", filter(None, [description.size]), get_args(Size)[1:]),
        ("side", filter(None, [description.side]), get_args(Side)[1:]),
        ("neighbour", description.beside, sorted(LANDMARKS)),
        ("surface", description.on, sorted(SURFACES)),
    ):
        if unknown := [name for name in names if name not in allowed]:
            raise HomebodyError(
                f"{unknown[0]!r} cannot be the {role} of a thing: use one of {', '.join(allowed)}."
            )


def needed_fixtures(tasks: Sequence[Task]) -> set[str]:
    named = {cls for task in tasks for cls in (task.receptacle, task.lamp, _APPLIANCES.get(task.type, ""))}
    return named & FIXED


def named_fixtures(descriptions: Sequence[Description]) -> set[str]:
    return {cls for each in descriptions for cls in (*each.beside[:1], *each.on[:1])} & FIXED


def needed_things(tasks: Sequence[Task]) -> Counter[str]:
    """The fewest of each portable class with which all the tasks can be done."""
    needed: Counter[str] = Counter()
    for task in tasks:
        own = Counter(cls for cls in (task.object, task.movable, task.receptacle) if cls in PORTABLE)
        own[task.object] += task.type is TaskType.PLACE_TWO and not task.sliced
        own["Knife"] += task.sliced
        needed |= own
    return needed


def best_kind(rng: Random, tasks: Sequence[Task], descriptions: Sequence[Description] = ()) -> RoomKind:
    """The kind of room most likely to hold what the tasks need. Furniture counts double."""

    def fit(kind: RoomKind) -> tuple[int, float]:
        fixtures = needed_fixtures(tasks) | named_fixtures(descriptions)
        furniture = sum(usual_fixtures(kind).get(cls, 0) for cls in fixtures)
        return 2 * furniture + sum(belongings(kind).get(cls, 0) for cls in needed_things(tasks)), rng.random()

    return max(RoomKind, key=fit)
