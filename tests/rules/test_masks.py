"""ALFRED's rule for which object a mask means."""

import numpy as np
import pytest

from homebody.core.actions import Action, Failure
from homebody.core.camera import Pose
from homebody.core.classes import INTERACTIVE
from homebody.house.selection import best_overlap


def by_the_book(world, mask):
    """The benchmark's steps, written out slowly."""
    instance = world.render(["instance"])["instance"]
    touched = list(dict.fromkeys(instance[mask].tolist()))

    def rank(number):
        own = instance == number
        return -(own & mask).sum() / (own | mask).sum(), -(own & mask).sum()

    things = [world.things[number] for number in sorted(touched, key=rank)]
    return next((thing for thing in things if thing.cls in INTERACTIVE and thing is not world.held), None)


def test_random_masks_select_what_the_benchmark_would(robot_with):
    robot = robot_with(DiningTable="Apple Knife Mug Laptop Pot Bread Plate")
    robot.do("PickupObject Mug")
    robot.world.teleport(Pose(12, 14, 0, 15))
    rng, chosen = np.random.default_rng(0), set()
    for _ in range(150):
        mask = np.zeros((300, 300), bool)
        (top, left), (height, width) = rng.integers(0, 300, 2), rng.integers(1, 120, 2)
        mask[top : top + height, left : left + width] = True
        mask &= rng.random(mask.shape) < rng.choice([0.05, 1])
        assert robot.world.select(mask) is by_the_book(robot.world, mask)
        chosen.add(robot.world.select(mask))
    assert len(chosen) > 4


@pytest.mark.parametrize(
    ("instance", "mask", "winner"),
    [
        ([1, 1, 1, 1, 1, 1, 1, 1, 2], [0, 0, 0, 0, 0, 0, 1, 1, 1], 2),  # by IoU, not by overlap
        ([1, 2, 2, 2, 2, 2, 0, 0, 0], [1, 1, 1, 0, 0, 0, 0, 0, 0], 2),  # equal IoU: the larger intersection
        ([2, 2, 1, 1, 0, 0, 0, 0, 0], [0, 1, 1, 0, 0, 0, 0, 0, 0], 2),  # equal in both: the earlier pixel
    ],
)
def test_ranking_and_ties(instance, mask, winner):
    eligible = np.array([False, True, True])
    assert best_overlap(np.array([instance], np.uint16), np.array([mask], bool), eligible) == winner


def test_one_pixel_is_enough(robot_with):
    robot = robot_with()
    fridge = robot.face("Fridge")
    mask = np.zeros((300, 300), bool)
    mask[tuple(np.argwhere(robot.world.mask_of(fridge.id))[0])] = True
    assert robot.world.select(mask) is fridge


def test_decoration_and_the_held_object_are_passed_over(robot_with):
    robot = robot_with(DiningTable="Apple")
    robot.do("PickupObject Apple")
    world = robot.world
    world.teleport(Pose(12, 12, 0, 15))
    ignored = world.mask_of(robot.the("Painting").id) | world.mask_of(world.held.id)
    assert world.act(Action.PutObject, ignored) is Failure.NOTHING_SELECTED
    ignored[tuple(np.argwhere(world.mask_of(robot.the("DiningTable").id))[0])] = True
    assert world.act(Action.PutObject, ignored) is None


def test_there_is_no_second_attempt_with_a_thing_that_suits_the_action(robot_with):
    robot = robot_with(DiningTable="Apple")
    apple = robot.face("Apple")
    both = robot.world.mask_of(apple.id) | robot.world.mask_of(apple.parent.id)
    assert robot.world.act(Action.PickupObject, both) is Failure.NOT_PICKUPABLE


def test_a_mask_passed_with_a_move_can_fail_it(robot_with):
    robot = robot_with()
    world = robot.world
    assert world.act(Action.RotateLeft, np.zeros((300, 300), bool)) is Failure.NOTHING_SELECTED
    assert world.act(Action.RotateLeft, world.mask_of(robot.the("CounterTop").id)) is None


def test_mask_of_forgives_a_slightly_wrong_position(robot_with):
    robot = robot_with()
    exact = robot.world.mask_of(robot.face("Fridge").id)
    np.testing.assert_array_equal(robot.world.mask_of("Fridge|+00.66|+00.90|+00.30"), exact)
    for name in ("Fridge|+05.00|+00.90|+04.00", "Sofa|+00.60|+00.93|+00.37", "nonsense"):
        assert not robot.world.mask_of(name).any()
