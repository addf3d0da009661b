import math

import numpy as np
import pytest
from scipy.sparse import lil_array
from scipy.sparse.csgraph import dijkstra

from homebody.agents.modular.mapping.cloud import SAMPLES, lift, sampled
from homebody.agents.modular.mapping.floorplan import IMPASSABLE
from homebody.agents.modular.mapping.grid import GRID, HOME, camera_at
from homebody.agents.modular.robot import Robot
from homebody.agents.modular.routes import Routes
from homebody.core.actions import Action
from homebody.core.camera import AHEAD, CELL, EYE_HEIGHT, Pose, focal_length
from homebody.core.classes import CLASSES, PORTABLE
from homebody.core.observations import Observation
from homebody.house.world import World
from homebody.perception.detections import detections_from_labels


def in_room(start, i, j):
    """From the map's cells to the room's."""
    (x, z), i, j = AHEAD[start.turn], i - HOME.i, j - HOME.j
    return start.i + i * z + j * x, start.j - i * x + j * z


@pytest.mark.parametrize("mode", ["oracle", "noisy"])
def test_the_robot_knows_its_pose_and_what_worked(stage, play, mode):
    scene, episode = stage(3, "pick_heat_then_place_in_recep")
    truths = []

    def watch(agent, env, moment):
        if truths:
            pose, (truth, worked) = agent.robot.pose, truths[-1]
            assert in_room(episode.start, *pose.cell) == truth.cell
            assert ((pose.turn + episode.start.turn) % 4, pose.horizon) == truth[2:]
            assert agent.robot.odometry.worked == worked
        truths.append((env.world.pose, moment.info["ok"]))

    assert len(play("film", scene, episode, mode, watch=watch, most=200).steps) > 20


@pytest.mark.parametrize("seed", range(3))
def test_the_map_agrees_with_the_room(stage, play, seed):
    scene, episode = stage(seed, "pick_and_place_simple", hidden=True)
    start = World(scene, episode)
    room = play("steward", scene, episode, active_search=False, most=60).agent.robot.map
    clear = np.argwhere((room.floor.cost < 2) & (room.floor.seen > 0.9))
    assert len(clear) > 20
    assert np.mean([in_room(episode.start, i, j) in scene.walkable for i, j in clear]) > 0.97
    errors = []
    for thing in room.things.all[room.things.plausible(PORTABLE)]:
        x, z = np.array(in_room(episode.start, *thing["centre"][::2] / CELL)) * CELL
        alike = [each for each in start.portables if each.cls == CLASSES[thing["cls"]]]
        errors.append(min(math.dist((x, z), each.center[::2]) for each in alike))
    assert len(errors) > 3
    assert np.median(errors) < 0.05


def test_the_floor_corrects_a_depth_of_the_wrong_scale(stage):
    world = World(*stage(1, kind="living_room"))
    hand, errors = np.zeros((SAMPLES, SAMPLES), bool), []
    for turn in range(4):
        world.teleport(pose := Pose(*world.pose.cell, turn, 60))
        depth, labels = map(world.render(("depth", "instance")).get, ("depth", "instance"))
        cloud = lift(depth * np.float32(1.08), labels, hand, camera_at(pose))
        errors.append(np.median(np.abs(cloud.depth / sampled(depth) - 1)))
    assert np.median(errors) < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_routes_are_as_short_as_dijkstras(seed):
    side, start = 7, Pose(3, 3, seed % 4)
    cost = np.random.default_rng(seed).choice([1, 1, 1.5, 20, IMPASSABLE], (GRID, GRID)).astype(np.float32)
    poses = [Pose(*index) for index in np.ndindex(side, side, 4)]
    graph = lil_array((len(poses), len(poses)))
    for number, pose in enumerate(poses):
        for action in (Action.MoveAhead, Action.RotateLeft, Action.RotateRight):
            after = pose.after(action)
            price = cost[after.cell] if action is Action.MoveAhead else 1
            if after in poses and price < IMPASSABLE:
                graph[number, poses.index(after)] = price
    routes = Routes()
    routes.plan(cost, np.array([0, 0, side, side], np.int32), start)
    assert [routes.cost_to(pose) for pose in poses] == dijkstra(graph, indices=poses.index(start)).tolist()


@pytest.mark.parametrize("guessing", [False, True])
def test_a_step_over_bare_floor_counts_although_nothing_changes(guessing):
    rgb, robot = np.full((300, 300, 3), 90, np.uint8), Robot(0.3)
    robot.map.guessing, robot.odometry.pose = guessing, HOME._replace(horizon=60)
    rays = (
        camera_at(robot.pose)[3, 1]
        + (np.arange(300) - 149.5) / focal_length(300) * camera_at(robot.pose)[2, 1]
    )
    depth = np.tile(-EYE_HEIGHT / rays[:, None], 300).astype(np.float32)
    bare = Observation(rgb, depth, detections_from_labels(np.zeros((300, 300), np.uint16), [""]))
    robot.see(bare)
    next(robot.do(Action.MoveAhead))
    robot.see(bare)
    assert robot.pose.cell == (HOME.i, HOME.j + 1)
