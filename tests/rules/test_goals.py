"""State changes, and the goal conditions of all seven task types."""

import pytest

from homebody.core.camera import Pose
from homebody.core.tasks import Task, TaskType
from homebody.house.goals import conditions

WASH = "PutObject SinkBasin, ToggleObjectOn Faucet, ToggleObjectOff Faucet"
HEAT = (
    "OpenObject Microwave, PutObject Microwave, CloseObject Microwave, ToggleObjectOn Microwave, "
    "ToggleObjectOff Microwave, OpenObject Microwave"
)
COOL = "OpenObject Fridge, PutObject Fridge, CloseObject Fridge, OpenObject Fridge"


def progress(robot, *scripts):
    """The conditions met at the start and after each script, and their total."""
    met = [conditions(robot.episode.task, robot.world)[0]]
    for script in scripts:
        robot.do(script)
        met.append(conditions(robot.episode.task, robot.world)[0])
    return met, conditions(robot.episode.task, robot.world)[1]


def test_any_class_takes_every_flag_and_keeps_it(robot_with):
    robot = robot_with(DiningTable="Watch Apple")
    for treatment in (WASH, HEAT, COOL):
        robot.do(f"PickupObject Watch, {treatment}")
    world = robot.world
    assert world.cleaned == world.heated == world.cooled == {robot.the("Watch").id}


@pytest.mark.parametrize(
    "script",
    [
        "ToggleObjectOn Faucet, PickupObject Pot, PutObject SinkBasin",
        "PickupObject Pot, ToggleObjectOn Faucet",
        "PickupObject Pot, PutObject StoveBurner, ToggleObjectOn StoveKnob",
        "PickupObject Mug, OpenObject Microwave, PutObject Microwave, CloseObject Microwave",
        "PickupObject Mug, OpenObject Fridge, PutObject Fridge, PickupObject Mug, CloseObject Fridge",
    ],
)
def test_what_changes_no_state(robot_with, script):
    robot = robot_with(DiningTable="Pot Mug")
    robot.do(script)
    assert not robot.world.cleaned | robot.world.heated | robot.world.cooled


def test_what_starts_in_the_fridge_is_cold_only_once_the_door_has_closed(robot_with):
    robot = robot_with(Fridge="Egg")
    robot.do("OpenObject Fridge")
    assert not robot.world.cooled
    robot.do("CloseObject Fridge")
    assert robot.world.cooled == {robot.the("Egg").id}


def test_place_counts_the_final_state(robot_with):
    robot = robot_with(Task(TaskType.PLACE, "Mug", "CounterTop"), DiningTable="Mug")
    assert progress(robot, "PickupObject Mug", "PutObject CounterTop", "PickupObject Mug") == (
        [0, 0, 1, 0],
        1,
    )


def test_conditions_that_hold_at_the_start_count(robot_with):
    robot = robot_with(Task(TaskType.HEAT, "Egg", "Fridge"), Fridge="Egg")
    assert progress(robot) == ([1], 3)


def test_two_objects_must_share_one_receptacle(robot_with):
    task = Task(TaskType.PLACE_TWO, "Mug", "SideTable")
    robot = robot_with(task, DiningTable="Mug", SideTable="Mug")
    loose, placed = robot.all("Mug")
    [other] = [table for table in robot.all("SideTable") if table is not placed.parent]
    for table, met in ((other, 1), (placed.parent, 2)):
        assert robot.attempt("PickupObject", loose) is robot.attempt("PutObject", table) is None
        assert conditions(task, robot.world) == (met, 2)


def test_examining_needs_the_lamp_on_and_in_view(robot_with):
    robot = robot_with(Task(TaskType.EXAMINE, "Book", lamp="FloorLamp"), DiningTable="Book")
    assert progress(robot, "PickupObject Book", "ToggleObjectOn FloorLamp") == ([0, 1, 2], 2)
    robot.world.teleport(Pose(16, 14, 3, 0))
    assert robot.world.mask_of(robot.the("FloorLamp").id).any()
    assert progress(robot) == ([1], 2)


@pytest.mark.parametrize(
    ("kind", "treatment"), [(TaskType.CLEAN, WASH), (TaskType.HEAT, HEAT), (TaskType.COOL, COOL)]
)
def test_treated_tasks(robot_with, kind, treatment):
    robot = robot_with(Task(kind, "Mug", "SideTable"), DiningTable="Mug")
    scripts = f"PickupObject Mug, {treatment}", "PickupObject Mug, PutObject SideTable"
    assert progress(robot, *scripts) == ([0, 1, 3], 3)


def test_the_treated_and_the_placed_object_must_be_the_same(robot_with):
    robot = robot_with(Task(TaskType.CLEAN, "Mug", "SideTable"), DiningTable="Mug", SideTable="Mug")
    assert progress(robot, f"PickupObject Mug, {WASH}") == ([1, 2], 3)


def test_a_movable_receptacle(robot_with):
    robot = robot_with(Task(TaskType.STACK, "Egg", "CounterTop", movable="Bowl"), DiningTable="Egg Bowl")
    scripts = (
        "PickupObject Egg, PutObject Bowl",
        "PickupObject Bowl, PutObject CounterTop",
        "PickupObject Egg",
    )
    assert progress(robot, *scripts) == ([0, 1, 3, 1], 3)


def test_slices_inherit_no_flag(robot_with):
    robot = robot_with(Task(TaskType.CLEAN, "Apple", "DiningTable", sliced=True), DiningTable="Apple Knife")
    wash_whole = f"PickupObject Apple, {WASH}, PickupObject Apple, PutObject DiningTable"
    cut = "PickupObject Knife, SliceObject Apple, PutObject CounterTop"
    wash_slice = f"PickupObject AppleSliced, {WASH}, PickupObject AppleSliced, PutObject DiningTable"
    assert progress(robot, wash_whole, cut, wash_slice) == ([0, 0, 2, 4], 4)


def test_two_slices_add_two_conditions(robot_with):
    robot = robot_with(Task(TaskType.PLACE_TWO, "Bread", "SideTable", sliced=True), DiningTable="Bread Knife")
    assert progress(robot, "PickupObject Knife, SliceObject Bread") == ([0, 2], 4)


@pytest.mark.parametrize(
    ("asked", "given", "met"),
    [
        ("Knife", "ButterKnife", 1),
        ("Pen", "Pencil", 1),
        ("Pot", "Potato", 1),
        ("Box", "TissueBox", 1),
        ("ButterKnife", "Knife", 0),
        ("Cup", "Mug", 0),
    ],
)
def test_classes_match_by_substring(robot_with, asked, given, met):
    robot = robot_with(Task(TaskType.PLACE, asked, "SideTable"), SideTable=given)
    assert progress(robot) == ([met], 1)


def test_a_hanger_counts_as_a_toilet(robot_with):
    robot = robot_with(Task(TaskType.PLACE, "ToiletPaper", "Toilet"), DiningTable="ToiletPaper")
    assert progress(robot, "PickupObject ToiletPaper, PutObject ToiletPaperHanger") == ([0, 1], 1)


def test_a_slice_counts_as_the_whole_food(robot_with):
    robot = robot_with(Task(TaskType.PLACE, "Apple", "SideTable"), DiningTable="Apple Knife")
    cut = "PickupObject Knife, SliceObject Apple, PutObject CounterTop"
    assert progress(robot, cut, "PickupObject AppleSliced, PutObject SideTable") == ([0, 0, 1], 1)


def test_what_lies_in_a_vessel_is_in_what_holds_the_vessel(robot_with):
    task = Task(TaskType.PLACE, "Apple", receptacle="DiningTable")
    robot = robot_with(task, CounterTop="Apple Bowl")
    robot.do("PickupObject Apple, PutObject Bowl, PickupObject Bowl, PutObject DiningTable")
    assert conditions(task, robot.world) == (1, 1)
