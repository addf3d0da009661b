"""The benchmark's table of rewards, row by row."""

import pytest
from msgspec.structs import replace

from homebody.core.actions import Action
from homebody.core.camera import Pose
from homebody.core.episodes import Demonstration, ExpertStep, Subgoal, SubgoalKind
from homebody.house.rewards import Reward

STOCK = {"DiningTable": "Apple Knife Mug", "SideTable": "Apple"}


class Scorer:
    def __init__(self, robot, subgoals, length=100, dense=True):
        steps = (ExpertStep(Action.MoveAhead),) * length
        episode = replace(robot.episode, demonstration=Demonstration(steps, tuple(subgoals)))
        self.robot, self.reward = robot, Reward(robot.world, episode, dense)

    def __call__(self, script, success=False):
        rewards = []
        for action, *target in map(str.split, script.split(",")):
            failure = self.robot.attempt(action, *target) if target else self.robot.world.act(Action[action])
            rewards.append(self.reward.after(Action[action], failure, success))
        return pytest.approx(rewards)


def about(robot, kind, cls, receptacle=""):
    return Subgoal(
        SubgoalKind[kind], object=robot.the(cls).id, receptacle=receptacle and robot.the(receptacle).id
    )


def test_walking_pays_for_each_step_nearer_and_completes_within_three(robot_with):
    robot = robot_with(**STOCK)
    score = Scorer(robot, [Subgoal(SubgoalKind.GOTO, Pose(12, 6, 2, 45)), about(robot, "PICKUP", "Mug")])
    assert score("RotateLeft, RotateRight, LookUp, LookDown, OpenObject") == [-0.2, 0.2, -0.2, 0.2, -0.5]
    assert score("MoveAhead, MoveAhead, MoveAhead, MoveAhead") == [0.2, 0.2, 4.2, -0.1]


def test_picking_up_wants_the_experts_instance(robot_with):
    robot = robot_with(**STOCK)
    other = Subgoal(SubgoalKind.PICKUP, object=robot.all("Apple")[1].id)
    assert Scorer(robot, [other])("OpenObject Fridge, PickupObject Apple, PutObject DiningTable") == [
        0,
        -1,
        -0.1,
    ]
    assert Scorer(robot, [about(robot, "PICKUP", "Apple")])("PickupObject Apple") == [2]


def test_any_slice_of_the_experts_food_will_do(robot_with):
    robot = robot_with(**STOCK)
    wanted = Subgoal(SubgoalKind.PICKUP, object=f"{robot.the('Apple').id}|AppleSliced_2")
    robot.do("PickupObject Knife, SliceObject Apple, PutObject CounterTop")
    assert Scorer(robot, [wanted])("PickupObject AppleSliced") == [2]


def test_opening_before_a_put_costs_one(robot_with):
    robot = robot_with(**STOCK)
    robot.do("PickupObject Mug")
    assert Scorer(robot, [about(robot, "PUT", "Mug", "Fridge")])("OpenObject Fridge, PutObject Fridge") == [
        -1,
        2,
    ]


def test_slicing_and_switching(robot_with):
    robot = robot_with(**STOCK)
    robot.do("PickupObject Knife")
    score = Scorer(robot, [about(robot, "SLICE", "Apple"), about(robot, "TOGGLE", "FloorLamp")])
    assert score("SliceObject Mug, SliceObject Apple") == [-4, 1]
    assert score("ToggleObjectOn StoveKnob, ToggleObjectOn FloorLamp") == [-1, 1]


def test_turning_the_tap_on_is_penalised_and_cleaning_pays_a_step_later(robot_with):
    robot = robot_with(**STOCK)
    robot.do("PickupObject Mug")
    score = Scorer(robot, [about(robot, "CLEAN", "Mug")])
    assert score("PutObject SinkBasin, ToggleObjectOn Faucet, ToggleObjectOff Faucet") == [0, -0.1, 2]


def test_heating(robot_with):
    robot = robot_with(**STOCK)
    robot.do("PickupObject Mug")
    score = Scorer(robot, [about(robot, "HEAT", "Mug")])
    assert score("OpenObject Microwave, PutObject Microwave, CloseObject Microwave") == [0, 0, 0]
    assert score("ToggleObjectOn Microwave") == [2]


def test_cooling_pays_three_times_in_every_episode(robot_with):
    for _ in range(2):
        robot = robot_with(**STOCK)
        robot.do("PickupObject Mug")
        score = Scorer(robot, [about(robot, "COOL", "Mug")])
        assert score("OpenObject Fridge, PutObject Fridge, CloseObject Fridge") == [0, 0, 2]
        assert score("OpenObject Fridge, PickupObject Mug") == [2, 2]


def test_the_goal_adds_five_and_ends_all_rewards(robot_with):
    robot = robot_with(**STOCK)
    score = Scorer(robot, [about(robot, "PICKUP", "Mug")])
    assert score("PickupObject Mug, RotateLeft", success=True) == [7, 0]
    assert score("RotateLeft") == [0]


def test_sparse_rewards_keep_the_goal_and_the_cost_of_late_steps(robot_with):
    robot = robot_with(**STOCK)
    score = Scorer(robot, [about(robot, "PICKUP", "Mug")], length=2, dense=False)
    assert score("PickupObject Mug, RotateLeft, RotateLeft, RotateLeft") == [0, 0, 0, -0.01]
    assert score("RotateLeft", success=True) == [4.99]
