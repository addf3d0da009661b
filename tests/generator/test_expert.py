from random import Random

import pytest

from homebody.core.actions import MAX_STEPS, Action
from homebody.core.classes import CONTAINERS
from homebody.core.tasks import Task, TaskType
from homebody.envs.alfred import alfred_scene
from homebody.house.expert import DOGGED, Expert
from homebody.house.expert.mischief import mischief
from homebody.house.expert.skills import Skills
from homebody.house.expert.solver import is_done
from homebody.house.generator import generate_episode, generate_for
from homebody.house.goals import pickupables_matching
from homebody.house.scene import Scene
from homebody.house.world import World


def follow(world, expert, steps=MAX_STEPS):
    for _ in range(steps):
        action, target = expert.next()
        if action is Action.Stop:
            return
        assert world.act(action, world.camera.mask(target.number) if target else None) is None


def finishes(world, task):
    follow(world, Expert(world, task))
    return is_done(task, world)


def kitchen_for(task):
    room, episode = generate_for([task], 1, "kitchen")
    world = World(Scene(room), episode)
    return world, Skills(world, DOGGED)


@pytest.mark.parametrize("task_type", TaskType)
def test_it_takes_over_at_any_point_of_a_task(task_type):
    room, episode = generate_episode(1, task_type=task_type, hidden=True)
    world = World(Scene(room), episode)
    for step in episode.demonstration.steps:
        world.apply(step.action, world.by_id.get(step.target))
        if step.target:
            state = world.save()
            assert finishes(world, episode.task)
            world.restore(state)


@pytest.mark.parametrize("seed", range(20))
def test_it_recovers_from_random_actions(seed):
    room, episode = generate_episode(seed)
    world, rng = World(Scene(room), episode), Random(seed)
    expert = Expert(world, episode.task)
    for _ in range(3):
        follow(world, expert, 5)
        for _ in range(40):
            world.apply(*mischief(world, rng))
    follow(world, expert)
    assert is_done(episode.task, world)


@pytest.mark.parametrize(
    ("task_type", "appliance"), [(TaskType.CLEAN, "Faucet"), (TaskType.HEAT, "Microwave")]
)
def test_with_the_wrong_thing_in_hand_and_the_appliance_running(task_type, appliance):
    task = Task(task_type, "Potato", "Fridge", sliced=True)
    world, skills = kitchen_for(task)
    assert any(map(skills.fetch, skills.of_class("Mug", "Cup")))
    assert skills.light(skills.of_class(appliance)[0])
    assert finishes(world, task)


def test_with_a_bulky_towel_in_hand():
    task = Task(TaskType.PLACE, "Cloth", "Toilet")
    room, episode = generate_for([task, Task(TaskType.PLACE, "Towel", "TowelHolder")], 0, "bathroom")
    world = World(Scene(room), episode)
    assert any(map(Skills(world, DOGGED).fetch, pickupables_matching(world, "Towel")))
    assert finishes(world, task)


def test_with_every_door_left_open():
    task = Task(TaskType.COOL, "Mug", "Microwave")
    world, skills = kitchen_for(task)
    for door in skills.of_class(*CONTAINERS):
        if world.pose.cell not in world.scene.swept(door.number):
            door.is_open = True
            world.show(door)
    assert finishes(world, task)


def test_it_makes_room_in_a_full_receptacle():
    task = Task(TaskType.PLACE, "Lettuce", "Microwave")
    world, skills = kitchen_for(task)
    [microwave] = skills.of_class("Microwave")
    for thing in sorted(world.portables, key=lambda thing: -thing.box.size[0]):
        if thing.cls != "Lettuce":
            skills.attempt(lambda thing=thing: skills.deliver(thing, microwave))
    assert not skills.attempt(lambda: skills.deliver(skills.of_class("Lettuce")[0], microwave))
    assert finishes(world, task)


def test_advice_leaves_the_world_alone_and_can_be_asked_twice():
    task = Task(TaskType.HEAT, "Apple", "Fridge", sliced=True)
    world, _ = kitchen_for(task)
    expert, state = Expert(world, task), world.save()
    assert expert.next() == expert.next() != (Action.Stop, None)
    assert world.save() == state


def test_it_stops_when_the_task_cannot_be_done():
    world, _ = kitchen_for(Task(TaskType.PLACE, "Apple", "Fridge"))
    state = world.save()
    assert Expert(world, Task(TaskType.PLACE, "Apple", "Bed")).next() == (Action.Stop, None)
    assert world.save() == state


def test_it_solves_alfreds_tasks(alfred_store):
    ids = alfred_store.episode_ids("train_held_out")
    episodes = map(alfred_store.episode, ids[:: len(ids) // 30][:30])
    assert sum(finishes(World(alfred_scene(each.room), each), each.task) for each in episodes) >= 29
