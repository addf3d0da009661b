"""Generated rooms with a task, its instructions and the expert's demonstration. A seed decides all of it."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from homebody.core.camera import Pose
from homebody.core.descriptions import Cue, Description
from homebody.core.episodes import Episode
from homebody.core.errors import HomebodyError
from homebody.core.rooms import Room, RoomKind
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.house.expert import demonstrate
from homebody.house.generator import chores
from homebody.house.generator.layouts import lay_out
from homebody.house.generator.lookalikes import arrange, by_instance
from homebody.house.generator.referring import COMBINATIONS, draw_description
from homebody.house.generator.stocking import Stockist
from homebody.house.generator.wording import REQUESTED, describe, request
from homebody.house.goals import conditions
from homebody.house.scene import Scene
from homebody.house.world import World

HIDDEN_SHARE = 0.2
MOST_TASKS = 20
_ATTEMPTS, _ARRANGING_ATTEMPTS = 40, 200
_COMBINED_SHARE, _ANY_TYPE_SHARE = 0.3, 0.4
_SLACK_PER_ATTEMPT = 0.08
"""Metres by which the room grows after each attempt that fails."""

Choice = TypeVar("Choice", bound=StrEnum)


class Staged(NamedTuple):
    room: Room
    episode: Episode
    """That of the first task."""
    tasks: tuple[Task, ...]
    """With their `instance`, where a description singles one out."""
    descriptions: tuple[Description, ...]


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
        rng,
        seed,
        room_kind,
        lambda: ([chores.draw_task(rng, drawn_type, room_kind, shut_away)], ()),
        shut_away,
    )[:2]


def generate_lookalikes(seed: int, cues: Sequence[str] | None = None, kind: str | None = None) -> Staged:
    """A room with two to four things of a class, and a task about the one that a description singles out.

    `cues` are the fields of the description; each is needed to tell the thing from one of the others.
    """
    rng = Random(f"look-alikes {seed}")
    drawn = rng.choice(COMBINATIONS) if rng.random() < _COMBINED_SHARE else [rng.choice(list(Cue))]
    chosen = drawn if cues is None else list(filter(None, (named(Cue, cue) for cue in cues)))
    if not chosen:
        raise HomebodyError(f"Nothing would tell the look-alikes apart: give cues among {', '.join(Cue)}.")
    task_type = rng.choice(REQUESTED) if rng.random() < _ANY_TYPE_SHARE else TaskType.PLACE
    _, room_kind = chores.draw_type_and_kind(rng, task_type, named(RoomKind, kind))

    def draw() -> tuple[list[Task], list[Description]]:
        while True:
            task = replace(chores.draw_task(rng, task_type, room_kind, hidden=False), sliced=False)
            if description := draw_description(rng, chosen, task, room_kind):
                return [task], [description]

    return _generate(rng, seed, room_kind, draw, attempts=_ARRANGING_ATTEMPTS)


def generate_for(
    tasks: Sequence[Task], seed: int, kind: str | None = None, spare: Sequence[str] = ()
) -> tuple[Room, Episode]:
    """A room in which the tasks can be done one after another. The episode is that of the first.

    `spare` has a class for each thing to add beyond the fewest that the tasks need.
    """
    return generate_described(tasks, (), seed, kind, spare)[:2]


def generate_described(
    tasks: Sequence[Task],
    descriptions: Sequence[Description],
    seed: int,
    kind: str | None = None,
    spare: Sequence[str] = (),
) -> Staged:
    """The same, with a description for each task: unless it is empty, the task's object gets look-alikes."""
    if descriptions and len(descriptions) != len(tasks):
        raise HomebodyError(
            f"Got {len(descriptions)} descriptions for {len(tasks)} tasks: give one for each."
        )
    if not 0 < len(tasks) <= MOST_TASKS:
        raise HomebodyError(
            f"Cannot make a room for {len(tasks)} tasks: give at least one, and at most {MOST_TASKS}."
        )
    for task in tasks:
        chores.check(task)
    for description in descriptions:
        chores.check_description(description)
    rng = Random(f"tasks {seed}")
    room_kind = named(RoomKind, kind) or chores.best_kind(rng, tasks, descriptions)
    attempts = _ARRANGING_ATTEMPTS if any(descriptions) else _ATTEMPTS
    return _generate(rng, seed, room_kind, lambda: (tasks, descriptions), spare=spare, attempts=attempts)


def named(choices: type[Choice], name: str | None) -> Choice | None:
    """The room kind or task type with this name."""
    if name is not None and name not in list(choices):
        raise HomebodyError(f"{name!r} is not a {choices.__name__}: use one of {', '.join(choices)}.")
    return None if name is None else choices(name)


def _generate(
    rng: Random,
    seed: int,
    kind: RoomKind,
    draw: Callable[[], tuple[Sequence[Task], Sequence[Description]]],
    hidden: bool = False,
    spare: Sequence[str] = (),
    attempts: int = _ATTEMPTS,
) -> Staged:
    """`draw` gives the tasks, and a description for each or for none."""
    for attempt in range(attempts):
        tasks, descriptions = draw()
        needed = chores.needed_fixtures(tasks) | chores.named_fixtures(descriptions)
        slack = attempt * _ATTEMPTS // attempts * _SLACK_PER_ATTEMPT
        furnished = lay_out(rng, f"{kind}-{seed}", kind, needed, slack)
        if furnished is None:
            continue
        scene = Scene(furnished.room)
        start = Pose(*rng.choice(sorted(scene.walkable)), rng.randrange(4))
        episode = Episode(f"house-{seed}", scene.room.name, Instruction(""), start, (), tasks[0])
        world = World(scene, episode)
        arranged = arrange(rng, world, tasks, descriptions) if any(descriptions) else ()
        if arranged is None:
            continue
        items = Stockist(rng, world, furnished.nooks, tasks, hidden, spare).stock(arranged)
        if items is None:
            continue
        world = World(scene, replace(episode, items=items))
        if any(descriptions) and not (tasks := by_instance(world, tasks, descriptions)):
            continue
        if any(conditions(task, world)[0] for task in tasks):
            continue
        demonstration = demonstrate(world, tasks[0])
        if demonstration and all(demonstrate(world, task) for task in tasks[1:]):
            instruction = (
                Instruction(request(rng, tasks[0], descriptions[0]))
                if descriptions and descriptions[0] and tasks[0].type in REQUESTED and not tasks[0].sliced
                else describe(rng, tasks[0], demonstration)
            )
            episode = replace(
                episode, items=items, instruction=instruction, task=tasks[0], demonstration=demonstration
            )
            return Staged(scene.room, episode, tuple(tasks), tuple(descriptions))
    raise HomebodyError(
        f"The things did not fit, or could not be reached, in {attempts} rooms: name a roomier place."
    )
