"""A robot faces an apple on a table, with a shut fridge to its right and a mug far behind it."""

import pytest
from msgspec.structs import replace

from homebody.core.actions import Failure
from homebody.core.camera import Pose
from homebody.core.classes import CLASSES
from homebody.core.episodes import Episode, Item
from homebody.core.ids import object_id
from homebody.core.rooms import Fixture, Room, RoomKind
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.envs.generated import GeneratedEnv
from homebody.evaluation.causes import judge, misread
from homebody.evaluation.records import Cause, Ending, Record, Step
from homebody.house.scene import Scene


def fixture(cls, center, size, yaw):
    return Fixture(object_id(cls, center), cls, center, size, yaw)


TABLE = fixture("DiningTable", (0, 0.4, 1.4), (1.2, 0.8, 0.8), 180)
DESK = fixture("SideTable", (0, 0.4, -2.6), (0.8, 0.8, 0.6), 0)
FRIDGE = fixture("Fridge", (2.6, 0.9, 0), (0.8, 1.8, 0.7), 270)
ROOM = Room("Test", RoomKind.KITCHEN, ((-3, -3, 3, 3),), (TABLE, DESK, FRIDGE))
ITEMS = (Item("Apple", (0, 0.8, 1.2)), Item("Mug", (0, 0.8, -2.5)), Item("Tomato", (2.6, 1.0, 0)))
APPLE = object_id("Apple", ITEMS[0].position)

TURN, TAKE, PUT = Step("RotateRight"), Step("PickupObject", APPLE), Step("PutObject", TABLE.id)


def place(name, receptacle="DiningTable", kind=TaskType.PLACE):
    return Task(kind, name, receptacle)


def verdict(task, steps=(), ending=Ending.STOPPED, detected=CLASSES, reading=None):
    env = GeneratedEnv(channels=("instance",))
    _, info = env.start(Scene(ROOM), Episode("e", ROOM.name, Instruction(""), Pose(0, 0, 0), ITEMS, task))
    record = Record(
        episode="e",
        room=ROOM.name,
        goal="",
        task=task,
        success=False,
        met=0,
        total=info["total"],
        length=len(steps),
        expert_length=1,
        ending=ending,
        reading=reading or task,
        steps=tuple(steps),
    )
    return judge(record, detected, env)


@pytest.mark.parametrize(
    ("task", "steps", "cause", "detail"),
    [
        (place("Mug"), [], Cause.NOT_FOUND, "Mug was never in view"),
        (place("Mug"), [TURN, TURN], Cause.UNREACHED, "Mug was in view but never in reach"),
        (place("Tomato"), [TURN] * 4, Cause.HIDDEN, "Tomato"),
        (place("Apple", "Fridge"), [], Cause.INTERACTION, "Apple was in reach"),
        (place("Apple", "Fridge"), [TAKE], Cause.NOT_FOUND, "Fridge"),
        (
            place("Apple", "Fridge"),
            [TAKE, TURN, Step("OpenObject", FRIDGE.id, Failure.OUT_OF_REACH)],
            Cause.UNREACHED,
            "OpenObject",
        ),
        (place("Apple", kind=TaskType.PLACE_TWO), [TAKE, PUT], Cause.NOT_FOUND, "Apple"),
        (place("Apple", kind=TaskType.HEAT), [TAKE], Cause.NOT_FOUND, "Microwave"),
        (replace(place("Apple"), sliced=True), [], Cause.NOT_FOUND, "Knife"),
        (place("Apple"), [TAKE, PUT, TAKE], Cause.INTERACTION, "stopped with 0 of 1"),
    ],
)
def test_the_first_unmet_need_is_blamed(task, steps, cause, detail):
    found = verdict(task, steps)
    assert found.cause is cause
    assert detail in found.detail


def test_a_thing_that_perception_missed_was_not_found():
    assert verdict(place("Apple"), detected={"DiningTable"}).cause is Cause.NOT_FOUND


def test_running_out_of_steps_is_blamed_only_once_the_thing_is_found():
    assert verdict(place("Apple"), [TURN], Ending.OUT_OF_STEPS).cause is Cause.LIMITS
    assert verdict(place("Mug"), [TURN], Ending.OUT_OF_STEPS).cause is Cause.NOT_FOUND


@pytest.mark.parametrize(("bumps", "cause"), [(7, Cause.LIMITS), (3, Cause.INTERACTION)])
def test_ten_failures_are_put_down_to_the_commonest(bumps, cause):
    steps = [Step("MoveAhead", failure=Failure.BLOCKED)] * bumps
    steps += [Step("PutObject", TABLE.id, Failure.HAND_EMPTY)] * (10 - bumps)
    assert verdict(place("Mug"), steps, Ending.OUT_OF_FAILURES).cause is cause


def test_a_misreading_comes_first():
    assert verdict(place("Tomato"), reading=place("Potato")).cause is Cause.MISREAD


def test_a_reading_that_the_goal_would_accept_is_no_misreading():
    assert not misread(place("ButterKnife"), place("Knife"))
    assert misread(place("Knife"), place("ButterKnife"))
    examine = Task(TaskType.EXAMINE, "Book", lamp="DeskLamp")
    assert not misread(replace(examine, lamp="FloorLamp"), examine)
