"""Generated rooms with a task, its instructions and the expert's demonstration. A seed decides all of it."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from homebody.core.camera import Pose
from homebody.core.episodes import Episode
from homebody.core.errors import HomebodyError
from homebody.core.rooms import Room, RoomKind
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.house.expert import demonstrate
from homebody.house.generator import chores
from homebody.house.generator.layouts import lay_out
from homebody.house.generator.stocking import Stockist
from homebody.house.generator.wording import describe
from homebody.house.goals import conditions
from homebody.house.scene import Scene
from homebody.house.world import World

HIDDEN_SHARE = 0.2
MOST_TASKS = 20
_ATTEMPTS = 40
_SLACK_PER_ATTEMPT = 0.08
"""Metres by which the room grows after each attempt that fails."""

Choice = TypeVar("Choice", bound=StrEnum)


def generate_episode(
    seed: int, kind: str | None = None, task_type: str | None = None, hidden: bool | None = None
) -> tuple[Room, Episode]:
    """A room and a task in it. Whatever is None is drawn.

    With `hidden`, every instance of the task's object starts in a closed receptacle; without, none does.
    """
    rng = Random(f"episode {seed}")
    drawn_type, room_kind = chores.draw_type_and_kind(rng, named(TaskType, task_type), named(RoomKind, kind))
    shut_away = rng.random() < HIDDEN_SHARE if hidden is None else hidden
    return _generate(
        rng, seed, room_kind, lambda: [chores.draw_task(rng, drawn_type, room_kind, shut_away)], shut_away
    )


def generate_for(
    tasks: Sequence[Task], seed: int, kind: str | None = None, spare: Sequence[str] = ()
) -> tuple[Room, Episode]:
    """A room in which the tasks can be done one after another. The episode is that of the first.

    `spare` has a class for each thing to add beyond the fewest that the tasks need.
    """
    if not 0 < len(tasks) <= MOST_TASKS:
        raise HomebodyError(
            f"Cannot make a room for {len(tasks)} tasks: give at least one, and at most {MOST_TASKS}."
        )
    for task in tasks:
        chores.check(task)
    rng = Random(f"tasks {seed}")
    return _generate(
        rng,
        seed,
        named(RoomKind, kind) or chores.best_kind(rng, tasks),
        lambda: tasks,
        hidden=False,
        spare=spare,
    )


def named(choices: type[Choice], name: str | None) -> Choice | None:
    """The room kind or task type with this name."""
    if name is not None and name not in list(choices):
        raise HomebodyError(f"{name!r} is not a {choices.__name__}: use one of {', '.join(choices)}.")
    return None if name is None else choices(name)


def _generate(
    rng: Random,
    seed: int,
    kind: RoomKind,
    draw_tasks: Callable[[], Sequence[Task]],
    hidden: bool,
    spare: Sequence[str] = (),
) -> tuple[Room, Episode]:
    for attempt in range(_ATTEMPTS):
        tasks = draw_tasks()
        furnished = lay_out(
            rng, f"{kind}-{seed}", kind, chores.needed_fixtures(tasks), attempt * _SLACK_PER_ATTEMPT
        )
        if furnished is None:
            continue
        scene = Scene(furnished.room)
        start = Pose(*rng.choice(sorted(scene.walkable)), rng.randrange(4))
        episode = Episode(f"house-{seed}", scene.room.name, Instruction(""), start, (), tasks[0])
        items = Stockist(rng, World(scene, episode), furnished.nooks, tasks, hidden, spare).stock()
        if items is None:
            continue
        world = World(scene, replace(episode, items=items))
        if any(conditions(task, world)[0] for task in tasks):
            continue
        demonstration = demonstrate(world, tasks[0])
        if demonstration and all(demonstrate(world, task) for task in tasks[1:]):
            instruction = describe(rng, tasks[0], demonstration)
            return scene.room, replace(
                episode, items=items, instruction=instruction, demonstration=demonstration
            )
    raise HomebodyError(
        f"The things did not fit, or could not be reached, in {_ATTEMPTS} rooms: name a roomier place."
    )
