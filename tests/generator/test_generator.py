import math
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

from homebody.core.actions import Action
from homebody.core.classes import CONTAINERS, FIXED, INTERACTIVE, PORTABLE, RECEPTACLES
from homebody.core.episodes import Subgoal, SubgoalKind
from homebody.core.errors import HomebodyError
from homebody.core.ids import class_of, position_of
from homebody.core.rooms import RoomKind
from homebody.core.tasks import Task, TaskType
from homebody.house.expert import DOGGED, demonstrate
from homebody.house.expert.rehearsal import Deed, Rehearsal
from homebody.house.generator import generate_episode, generate_for
from homebody.house.generator.names import names_of, plural
from homebody.house.goals import conditions, pickupables_matching
from homebody.house.placement import HOLDERS
from homebody.house.scene import Scene
from homebody.house.world import World


@pytest.fixture(scope="module")
def sample():
    return [generate_episode(seed) for seed in range(100)]


def start(room, episode):
    return World(Scene(room), episode)


def replay(world, demonstration):
    for step in demonstration.steps:
        assert world.act(step.action, world.mask_of(step.target) if step.target else None) is None


def is_shut_away(thing):
    return thing.parent is not None and (thing.parent.cls in CONTAINERS or is_shut_away(thing.parent))


def test_a_seed_gives_the_same_episode_in_any_process(sample):
    code = "from homebody.house.generator import *; print([generate_episode(seed) for seed in range(8)])"
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    printed = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
    )
    assert printed.stdout.strip() == str(sample[:8])


def test_episodes_vary(sample):
    rooms, episodes = zip(*sample, strict=True)
    assert {room.kind for room in rooms} == set(RoomKind)
    assert {len(room.floor) for room in rooms} == {1, 2}
    assert {episode.task.type for episode in episodes} == set(TaskType)
    assert {episode.task.sliced for episode in episodes} == {True, False}
    assert len({episode.id for episode in episodes}) == len(episodes)
    assert len({episode.instruction.goal for episode in episodes}) > 95
    assert {fixture.cls for room in rooms for fixture in room.fixtures} >= FIXED - {"Cart", "Ottoman"}
    assert {item.cls for episode in episodes for item in episode.items} >= PORTABLE - {"Footstool"}


def test_nothing_is_done_at_the_start_and_the_demonstration_does_it_all(sample):
    for room, episode in sample:
        world = start(room, episode)
        met, total = conditions(episode.task, world)
        replay(world, episode.demonstration)
        assert (met, conditions(episode.task, world)[0]) == (0, total)


def test_ids_are_unique_and_in_alfreds_style(sample):
    for room, episode in sample[:30]:
        things = start(room, episode).things[1:]
        assert len({thing.id for thing in things}) == len(things)
        for thing in things:
            assert re.fullmatch(r"[A-Za-z]+(\|[+-]?\d\d\.\d\d){3}(\|\w+Basin)?", thing.id)
            assert class_of(thing.id) == thing.cls
            pivot_offset = math.dist(position_of(thing.id), thing.center)
            assert pivot_offset < max(thing.box.size) / 2 + 0.02


def test_furniture_stands_in_the_room_and_clear_of_other_furniture(sample):
    bulky = {
        "ArmChair",
        "Bathtub",
        "Bed",
        "CoffeeTable",
        "CounterTop",
        "Desk",
        "DiningTable",
        "Door",
        "Dresser",
    }
    bulky |= {
        "FloorLamp",
        "Fridge",
        "GarbageCan",
        "Painting",
        "SideTable",
        "Sofa",
        "Stove",
        "Toilet",
        "Window",
    }
    for room, _ in sample:
        scene = Scene(room)
        built = [each for each in scene.fixtures + scene.scenery if each.fixture.cls in bulky]
        boxes = [each.outline[0].bounds.grown(-0.005, -0.005, -0.005) for each in built]
        assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]
        for x, z in ((x, z) for box in boxes for x in (box.x0, box.x1) for z in (box.z0, box.z1)):
            assert any(x0 <= x <= x1 and z0 <= z <= z1 for x0, z0, x1, z1 in room.floor)


def test_every_fixture_can_be_reached_and_every_door_opened(sample):
    for room, episode in sample[:25]:
        world = start(room, episode)
        state = world.save()
        for thing in [thing for thing in world.things if thing.built and thing.cls in INTERACTIVE]:
            deed = Deed(Action.OpenObject if thing.cls in CONTAINERS else None, thing)
            assert Rehearsal(world, DOGGED).errand(Subgoal(SubgoalKind.GOTO), thing, [deed]), (
                room.name,
                thing,
            )
            world.restore(state)


@pytest.mark.parametrize("hidden", [True, False])
@pytest.mark.parametrize("task_type", TaskType)
@pytest.mark.parametrize("kind", RoomKind)
def test_any_kind_of_room_takes_any_type_of_task_hidden_or_not(kind, task_type, hidden):
    room, episode = generate_episode(7, kind, task_type, hidden)
    assert (room.kind, episode.task.type) == (kind, task_type)
    objects = pickupables_matching(start(room, episode), episode.task.object)
    assert {is_shut_away(thing) for thing in objects} == {hidden}


def test_about_a_fifth_of_the_objects_are_hidden(sample):
    firsts = [pickupables_matching(start(*pair), pair[1].task.object)[0] for pair in sample]
    assert 10 <= sum(map(is_shut_away, firsts)) <= 30


def test_the_words_name_every_part_of_the_task(sample):
    for _, episode in sample:
        task, goal = episode.task, episode.instruction.goal
        for cls in filter(
            None, (task.receptacle, task.movable, task.lamp, "" if task.sliced else task.object)
        ):
            assert any(name in goal or plural(name) in goal for name in names_of(cls)), goal
        assert ("slice" in goal) == task.sliced
        assert ("two" in goal) == (task.type is TaskType.PLACE_TWO)
        assert len(episode.instruction.steps) == len(episode.demonstration.subgoals)
        assert all(re.fullmatch(r"[A-Z][A-Za-z, ]+\.", text) for text in (goal, *episode.instruction.steps))


def test_no_name_stands_for_two_classes():
    assert max(Counter(name for cls in INTERACTIVE for name in names_of(cls)).values()) == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("potato", "potatoes"),
        ("butter knife", "butter knives"),
        ("box of tissues", "boxes of tissues"),
        ("CD", "CDs"),
    ],
)
def test_plurals(name, expected):
    assert plural(name) == expected


@pytest.mark.parametrize(
    ("tasks", "kind"),
    [
        ([Task(TaskType.HEAT, "Tomato", "DiningTable", sliced=True)], None),
        ([Task(TaskType.PLACE, "Book", "Fridge")], None),
        ([Task(TaskType.PLACE, "Apple", "Bowl")], None),
        ([Task(TaskType.COOL, "Egg", "Fridge")], None),
        ([Task(TaskType.PLACE, "Towel", "TowelHolder")], None),
        ([Task(TaskType.HEAT, "Bread", "Toaster", sliced=True)], None),
        ([Task(TaskType.CLEAN, "Watch", "Bed")], "bedroom"),
        ([Task(TaskType.EXAMINE, "Lettuce", lamp="FloorLamp")], "bathroom"),
        ([Task(TaskType.COOL, "Apple", "DiningTable"), Task(TaskType.PLACE_TWO, "Fork", "SinkBasin")], None),
        (
            [
                Task(TaskType.PLACE, "Mug", place)
                for place in ("Sofa", "Toilet", "Bed", "Safe", "CoffeeMachine")
            ],
            None,
        ),
    ],
)
def test_a_room_is_made_to_measure(tasks, kind):
    room, episode = generate_for(tasks, 0, kind)
    assert episode.task == tasks[0]
    assert kind in (None, room.kind)
    world = start(room, episode)
    assert not any(conditions(task, world)[0] for task in tasks)
    for task in tasks:
        assert demonstrate(world, task)
        met, total = conditions(task, world)
        assert met == total


@pytest.mark.parametrize("receptacle", sorted(RECEPTACLES - HOLDERS.keys()))
def test_any_receptacle_can_be_asked_for(receptacle):
    room, episode = generate_for([Task(TaskType.PLACE, "KeyChain", receptacle)], 0)
    assert receptacle in start(room, episode).classes


@pytest.mark.parametrize(
    ("task", "kind"),
    [
        (Task(TaskType.PLACE, "SoapBar", "Toilet"), "bathroom"),
        (Task(TaskType.PLACE, "RemoteControl", "Sofa"), "living_room"),
        (Task(TaskType.EXAMINE, "AlarmClock", lamp="DeskLamp"), "bedroom"),
        (Task(TaskType.COOL, "Apple", "DiningTable"), "kitchen"),
    ],
)
def test_the_kind_of_room_suits_the_task(task, kind):
    assert generate_for([task], 0)[0].kind == kind


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ([], "at least one"),
        ([Task(TaskType.PLACE, "Sofa", "Bed")], "'Sofa' cannot be the object"),
        ([Task(TaskType.PLACE, "Mug", "Painting")], "'Painting' cannot be the receptacle"),
        ([Task(TaskType.PLACE, "Mug", "Bed", sliced=True)], "'Mug' cannot be the object"),
        ([Task(TaskType.EXAMINE, "Mug")], "cannot be the lamp"),
        ([Task(TaskType.PLACE, "Apple", "StoveBurner")], "takes only"),
        ([Task(TaskType.PLACE, "Laptop", "Cup")], "did not fit"),
        ([Task(TaskType.PLACE, "Mug", "Bed")] * 21, "at most 20"),
    ],
)
def test_impossible_tasks_are_refused(tasks, message):
    with pytest.raises(HomebodyError, match=message):
        generate_for(tasks, 0)
