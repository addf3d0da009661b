"""ALFRED's rooms, rebuilt from the public data."""

import pytest
from msgspec.structs import replace

from homebody.core.camera import CELL
from homebody.core.classes import CONTAINERS
from homebody.envs.alfred import AlfredEnv, alfred_scene
from homebody.house.rebuild.room import rebuild
from homebody.house.scene import Scene
from homebody.house.world import World


def test_every_room_has_alfreds_floor_and_receptacles(alfred_store):
    assert len(alfred_store.rooms) == 120
    for name in alfred_store.rooms:
        survey, scene = alfred_store.survey(name), alfred_scene(name)
        assert {*survey.layout, *survey.walked} <= scene.walkable, name
        containers = {each for each in survey.standing if each.split("|")[0] in CONTAINERS}
        assert containers <= {built.fixture.id for built in scene.fixtures}, name


def test_counters_leave_the_floor_free(alfred_store):
    for number in range(1, 31):
        scene = alfred_scene(f"FloorPlan{number}")
        slabs = [
            box for built in scene.fixtures if built.fixture.cls == "CounterTop" for box in built.outline
        ]
        assert all(box.distance(i * CELL, j * CELL) > 0 for box in slabs for i, j in scene.walkable), number


@pytest.mark.parametrize("name", ["FloorPlan1", "FloorPlan201", "FloorPlan301", "FloorPlan402"])
def test_a_room_needs_no_demonstration(alfred_store, name):
    survey = alfred_store.survey(name)
    bare = Scene(rebuild(replace(survey, walked=(), used_from={}, resting=(), eye_level=None)))
    assert len(bare.walkable & set(survey.walked)) > 0.85 * len(survey.walked)


def test_things_start_in_receptacles_in_the_test_rooms(alfred_store):
    episodes = [alfred_store.episode(name) for name in alfred_store.episode_ids("tests_unseen")[::40]]
    things = [thing for each in episodes for thing in World(alfred_scene(each.room), each).portables]
    assert sum(thing.parent is not None for thing in things) > 0.9 * len(things)


def test_experts_succeed_as_in_thor(alfred_store):
    env, outcomes = AlfredEnv("train", channels=("instance",)), []
    for name in env.episode_ids[::60]:
        env.reset(options={"episode": name})
        for step in env.episode.demonstration.steps:
            _, _, ended, _, info = env.act(step.action, env.mask_of(step.target) if step.target else None)
            if ended:
                break
        outcomes.append(info["success"])
    assert sum(outcomes) > 0.95 * len(outcomes)
