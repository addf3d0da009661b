"""What holds whatever the robot does."""

import math
from random import Random

import numpy as np
import pytest

from homebody.core.actions import INTERACTIONS, Action
from homebody.core.camera import BODY_RADIUS, CELL
from homebody.house.expert import Expert
from homebody.house.expert.mischief import mischief
from homebody.house.floors import BODY_HEIGHT, STEP_HEIGHT
from homebody.house.generator import generate_episode
from homebody.house.scene import Scene
from homebody.house.world import World

CHANNELS = "rgb", "depth", "instance"
pytestmark = pytest.mark.parametrize("seed", range(10))


def new_world(seed):
    room, episode = generate_episode(seed)
    return World(Scene(room), episode, size=100), episode


def meddle(world, episode, rng, steps):
    """Some of the expert's work, then random actions. Yields each state before, and the failure."""
    expert = Expert(world, episode.task)
    for step in range(steps):
        if step < 25:
            action, target = expert.next()
        elif rng.random() < 0.8:
            action, target = mischief(world, rng)
        else:
            action, target = (
                rng.choice(sorted(INTERACTIONS)),
                world.things[rng.choice(world.camera.instance.ravel())],
            )
        before = world.save()
        yield before, world.act(action, world.camera.mask(target.number) if target else None)


def test_no_object_is_lost_or_duplicated(seed):
    world, episode = new_world(seed)
    originals = [thing.id for thing in world.portables]
    for _ in meddle(world, episode, Random(seed), 250):
        present = [thing for thing in world.portables if not thing.gone]
        assert len({thing.id for thing in present}) == len(present)
        assert {"|".join(thing.id.split("|")[:4]) for thing in present} == set(originals)
        holders = [thing for thing in world.things if thing.built] + [t for t in present if t.parent is None]
        found = [
            inner for holder in holders for inner in [holder, *world.contents(holder)] if inner.pickupable
        ]
        assert sorted(thing.number for thing in found) == [thing.number for thing in present]
    for thing in present:
        if not world.carried(thing) and thing.parent:
            assert math.dist(thing.center[::2], thing.parent.center[::2]) < max(thing.parent.box.size) + 0.4


def test_the_robot_never_stands_in_furniture_or_walls(seed):
    world, episode = new_world(seed)
    scene = world.scene
    standing = [box for built in scene.fixtures + scene.scenery for box in built.outline]
    for _ in meddle(world, episode, Random(seed), 250):
        x, z = world.pose.i * CELL, world.pose.j * CELL
        assert any(x0 <= x <= x1 and z0 <= z <= z1 for x0, z0, x1, z1 in scene.room.floor)
        doors = [box for thing in world.things if thing.built and thing.is_open for box in thing.built.swing]
        in_the_way = [box for box in standing + doors if box.top > STEP_HEIGHT and box.bottom < BODY_HEIGHT]
        assert min(box.distance(x, z) for box in in_the_way) > BODY_RADIUS - 1e-6


def test_a_failed_action_changes_nothing(seed):
    world, episode = new_world(seed)
    unchanged = [
        world.save() == before for before, failure in meddle(world, episode, Random(seed), 250) if failure
    ]
    assert unchanged
    assert all(unchanged)


def test_a_restored_state_is_the_saved_one_also_in_another_world(seed):
    world, episode = new_world(seed)
    twin, _ = new_world(seed)
    rng = Random(seed)
    moments = [
        (world.save(), world.render(CHANNELS), world.free_cells) for _ in meddle(world, episode, rng, 150)
    ]
    for state, frames, free_cells in rng.sample(moments, 15):
        for each in (world, twin):
            each.restore(state)
            assert (each.save(), each.free_cells) == (state, free_cells)
            np.testing.assert_equal(each.render(CHANNELS), frames)
        for action in (Action.PutObject, Action.PickupObject, Action.MoveAhead):
            everything = np.ones((100, 100), bool)
            assert world.act(action, everything) is twin.act(action, everything)
        assert world.save() == twin.save()
