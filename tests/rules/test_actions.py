"""What each action needs and what it changes."""

import numpy as np
import pytest

from homebody.core.actions import Action, Failure
from homebody.core.camera import Pose

CHANNELS = "rgb", "depth", "instance"
KITCHEN = {"DiningTable": "Apple Knife Mug Laptop Pot", "SideTable": "Bread Cup"}


def assert_fails_and_changes_nothing(world, action, mask, reason):
    state, frames = world.save(), world.render(CHANNELS)
    assert world.act(Action[action], mask) is reason
    assert world.save() == state
    np.testing.assert_equal(world.render(CHANNELS), frames)


def test_moves_follow_thors_axes(robot_with):
    world = robot_with().world
    world.teleport(Pose(12, 10, 0, 30))
    for action, expected in [
        (Action.MoveAhead, Pose(12, 11, 0, 30)),
        (Action.RotateRight, Pose(12, 11, 1, 30)),
        (Action.MoveAhead, Pose(13, 11, 1, 30)),
        (Action.LookDown, Pose(13, 11, 1, 45)),
        (Action.RotateLeft, Pose(13, 11, 0, 45)),
        (Action.LookUp, Pose(13, 11, 0, 30)),
    ]:
        assert world.act(action) is None
        assert world.pose == expected


@pytest.mark.parametrize(
    ("pose", "action", "reason"),
    [
        (Pose(12, 4, 2), "MoveAhead", Failure.BLOCKED),  # the counter
        (Pose(1, 8, 3), "MoveAhead", Failure.BLOCKED),  # a wall
        (Pose(12, 10, 0, 60), "LookDown", Failure.LOOK_LIMIT),
        (Pose(12, 10, 0, -30), "LookUp", Failure.LOOK_LIMIT),
        (Pose(12, 10, 0), "PickupObject", Failure.NO_MASK),
    ],
)
def test_failures_without_a_target(robot_with, pose, action, reason):
    world = robot_with().world
    world.teleport(pose)
    assert_fails_and_changes_nothing(world, action, None, reason)


@pytest.mark.parametrize(
    ("before", "attempt", "reason"),
    [
        ("PickupObject Mug", "PickupObject Apple", Failure.HAND_FULL),
        ("", "PutObject CounterTop", Failure.HAND_EMPTY),
        ("", "PickupObject Fridge", Failure.NOT_PICKUPABLE),
        ("PickupObject Mug", "PutObject Apple", Failure.NOT_A_RECEPTACLE),
        ("", "OpenObject CounterTop", Failure.NOT_OPENABLE),
        ("", "ToggleObjectOn Apple", Failure.NOT_TOGGLEABLE),
        ("PickupObject Knife", "SliceObject Mug", Failure.NOT_SLICEABLE),
        ("", "SliceObject Apple", Failure.NO_KNIFE),
        ("PickupObject Mug", "SliceObject Apple", Failure.NO_KNIFE),
        ("PickupObject Apple", "PutObject Fridge", Failure.CLOSED),
        ("PickupObject Laptop", "PutObject Cup", Failure.NO_ROOM),
        ("PickupObject Apple", "PutObject StoveBurner", Failure.WRONG_HOLDER),
        ("", "CloseObject Fridge", Failure.ALREADY_DONE),
        ("OpenObject Drawer", "OpenObject Drawer", Failure.ALREADY_DONE),
        ("", "ToggleObjectOff FloorLamp", Failure.ALREADY_DONE),
        ("ToggleObjectOn FloorLamp", "ToggleObjectOn FloorLamp", Failure.ALREADY_DONE),
        ("OpenObject Microwave", "ToggleObjectOn Microwave", Failure.DOOR_OPEN),
        ("ToggleObjectOn Microwave", "OpenObject Microwave", Failure.RUNNING),
    ],
)
def test_failures_with_a_target(robot_with, before, attempt, reason):
    robot = robot_with(**KITCHEN)
    if before:
        robot.do(before)
    action, target = attempt.split()
    assert_fails_and_changes_nothing(robot.world, action, robot.world.mask_of(robot.face(target).id), reason)


def test_reach_is_measured_on_the_floor_to_the_nearest_point(robot_with):
    robot = robot_with()
    world, fridge = robot.world, robot.the("Fridge")  # Its front is at z = 0.74.
    world.teleport(Pose(2, 9, 2))
    assert_fails_and_changes_nothing(world, "OpenObject", world.mask_of(fridge.id), Failure.OUT_OF_REACH)
    world.teleport(Pose(2, 8, 2))
    assert world.act(Action.OpenObject, world.mask_of(fridge.id)) is None


def test_a_near_thing_behind_the_robot_is_out_of_reach(robot_with):
    robot = robot_with()
    robot.world.teleport(Pose(2, 8, 0))
    assert robot.world.apply(Action.OpenObject, robot.the("Fridge")) is Failure.OUT_OF_REACH


def test_a_drawer_does_not_open_into_the_robot_and_blocks_the_way_once_open(robot_with):
    robot = robot_with()
    world, drawer = robot.world, robot.the("Drawer")
    world.teleport(Pose(15, 4, 2, 60))
    assert_fails_and_changes_nothing(world, "OpenObject", world.mask_of(drawer.id), Failure.DOOR_BLOCKED)
    world.teleport(Pose(15, 5, 2, 60))
    assert world.act(Action.OpenObject, world.mask_of(drawer.id)) is None
    assert world.act(Action.MoveAhead) is Failure.BLOCKED
    assert world.act(Action.CloseObject, world.mask_of(drawer.id)) is None
    assert world.act(Action.MoveAhead) is None


def test_a_tap_needs_a_basin_in_view(robot_with):
    robot = robot_with()
    world, tap = robot.world, robot.the("Faucet")
    world.teleport(Pose(8, 4, 2, 0))
    assert world.visible(tap)
    assert_fails_and_changes_nothing(world, "ToggleObjectOn", world.mask_of(tap.id), Failure.NO_BASIN)


@pytest.mark.parametrize("container", ["Cabinet", "Drawer", "Fridge", "Microwave"])
def test_a_closed_container_hides_what_it_holds(robot_with, container):
    robot = robot_with(DiningTable="Egg")
    robot.do(f"PickupObject Egg, OpenObject {container}, PutObject {container}")
    egg = robot.face("Egg")
    pose = robot.world.pose
    robot.do(f"CloseObject {container}")
    robot.world.teleport(pose)
    assert egg.parent is robot.the(container)
    assert not robot.world.mask_of(egg.id).any()
    robot.do(f"OpenObject {container}, PickupObject Egg")


def test_a_held_thing_stays_in_view_and_keeps_its_id(robot_with):
    robot = robot_with(**KITCHEN)
    world, name = robot.world, robot.the("Apple").id
    robot.do("PickupObject Apple")
    mask = world.mask_of(name)
    world.act(Action.RotateLeft)
    assert mask.any()
    np.testing.assert_array_equal(world.mask_of(name), mask)
    robot.do("PutObject CounterTop")
    assert world.held is None
    assert [thing.id for thing in world.contents(robot.the("CounterTop"))] == [name]


def test_contents_come_along(robot_with):
    robot = robot_with(**KITCHEN)
    robot.do("PickupObject Apple, PutObject Pot, PickupObject Pot, PutObject CounterTop")
    apple, pot = robot.the("Apple"), robot.the("Pot")
    assert robot.world.contents(robot.the("CounterTop")) == [pot, apple]
    assert apple.center == pytest.approx(pot.center, abs=0.1)


def test_put_ignores_the_table_of_what_belongs_where(robot_with):
    robot = robot_with(**KITCHEN)
    robot.do("PickupObject Knife, OpenObject Fridge, PutObject Fridge")
    assert robot.the("Knife").parent is robot.the("Fridge")


def test_a_burner_takes_one_pot(robot_with):
    robot = robot_with(DiningTable="Pot Pan")
    robot.do("PickupObject Pot, PutObject StoveBurner, PickupObject Pan")
    robot.face("Pot")
    assert robot.world.contents(robot.the("StoveBurner")) == [robot.the("Pot")]
    assert robot.attempt("PutObject", "StoveBurner") is Failure.NO_ROOM


@pytest.mark.parametrize("knife", ["Knife", "ButterKnife"])
@pytest.mark.parametrize(
    ("food", "highest"), [("Apple", 2), ("Tomato", 6), ("Lettuce", 7), ("Bread", 8), ("Potato", 8)]
)
def test_slicing_makes_the_slices_that_alfreds_experts_use(robot_with, knife, food, highest):
    robot = robot_with(DiningTable=f"{knife} {food}")
    whole = robot.the(food)
    robot.do(f"PickupObject {knife}, SliceObject {food}")
    assert not robot.world.mask_of(whole.id).any()
    last = robot.world.by_id[f"{whole.id}|{food}Sliced_{highest}"]
    assert last in robot.world.contents(robot.the("DiningTable"))
    assert robot.world.held.cls == knife
