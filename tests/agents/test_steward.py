import numpy as np
import pytest
from msgspec.structs import replace

from homebody.agents.language.parser import Parser, Reading
from homebody.core.actions import Action, Failure
from homebody.core.episodes import Item
from homebody.core.tasks import Task, TaskType
from homebody.evaluation.rollout import rollout
from homebody.house.generator import generate_for
from homebody.house.goals import conditions
from homebody.house.scene import Scene
from homebody.house.world import World
from homebody.perception.modes import make_perceiver


@pytest.mark.parametrize(("mode", "least"), [("oracle", 13), ("noisy", 12)])
def test_it_solves_every_type_from_the_words_alone(stage, play, mode, least):
    outcomes = [
        play("steward", *stage(seed, task_type), mode, assign=False).success
        for seed in (2, 3)
        for task_type in TaskType
    ]
    assert sum(outcomes) >= least


def test_it_finds_hidden_things_and_closes_what_it_opened(stage, play):
    runs = [play("steward", *stage(seed, "pick_and_place_simple", hidden=True)) for seed in range(6)]
    assert sum(run.success for run in runs) >= 5
    assert not any(
        thing.is_open for run in runs if run.success for thing in run.env.world.things if thing.built
    )


def test_hints_shorten_the_search(stage, play):
    episodes = [stage(seed, "pick_and_place_simple", hidden=True) for seed in range(6)]
    without, hinted = (
        sum(len(play("steward", *each, hints=on).steps) for each in episodes) for on in (False, True)
    )
    assert hinted < without


def test_it_delivers_to_a_receptacle_that_the_detector_misses_from_within_reach(play, tampered):
    room, episode = generate_for([Task(TaskType.PLACE, "Mug", "DiningTable")], 1)
    blind = tampered(lambda cls, _, distance, __: None if cls == "DiningTable" and distance < 1.75 else cls)
    assert play("steward", Scene(room), episode, blind).success
    assert not play("film-active", Scene(room), episode, blind, most=400).success


def test_it_puts_down_what_turns_out_to_be_something_else(play, tampered):
    room, episode = generate_for([Task(TaskType.PLACE, "Apple", "Fridge")], 0)

    def rename(cls, _, distance, __):
        if distance < 0.5:
            return cls
        return "Apple" if cls == "Tomato" else None if cls == "Apple" and not taken else cls

    outcomes = []
    for check_hand in (False, True):
        taken = []

        def watch(agent, env, moment, taken=taken):
            taken += [moment.step.target] * (moment.step.action == "PickupObject")

        run = play("steward", Scene(room), episode, tampered(rename), watch=watch, check_hand=check_hand)
        assert taken[0].startswith("Tomato")
        outcomes.append(run.success)
    assert outcomes == [False, True]


def test_it_changes_a_reading_that_the_room_contradicts(stage, play, monkeypatch):
    scene, episode = stage(2, "pick_and_place_simple", kind="kitchen")
    readings = [Reading(replace(episode.task, receptacle="Bed"), 0.8), Reading(episode.task, 0.2)]
    monkeypatch.setattr(Parser, "readings", lambda *_: readings)
    revised = play("steward", scene, episode, assign=False)
    assert revised.success
    assert revised.agent.plan().task == episode.task
    assert not play("steward", scene, episode, assign=False, revise=False, most=200).success


def test_it_makes_room_in_a_receptacle_that_is_taken(play):
    room, episode = generate_for([Task(TaskType.COOL, "Mug", "CoffeeMachine")], 0)
    world = World(Scene(room), episode)
    machine = world.things[world.classes.index("CoffeeMachine")]
    in_the_way = world.spawn(Item("Mug", (0, 0, 0)), machine, np.random.default_rng(0))
    episode = replace(episode, items=(*episode.items, in_the_way))
    run = play("steward", Scene(room), episode)
    assert Failure.NO_ROOM in [step.failure for step in run.steps]
    assert run.success
    assert not play("steward", Scene(room), episode, recover=False, most=200).success


def next_chore(run, room, episode, task, another=False):
    """The run has ended its episode, so this goes on from the same state in a new one."""
    state = run.env.world.save()
    run.env.start(Scene(room), episode)
    run.env.world.restore(state)
    run.agent.assign(task, another)
    assert list(rollout(run.env, run.agent, make_perceiver("oracle")))[-1].command.action is Action.Stop


def test_it_goes_on_to_another_chore_with_a_full_hand(play):
    tasks = [Task(TaskType.EXAMINE, "Book", lamp="DeskLamp"), Task(TaskType.PLACE, "Pillow", "Desk")]
    room, episode = generate_for(tasks, 0)
    run = play("steward", Scene(room), episode)
    assert run.success
    next_chore(run, room, episode, tasks[1])
    assert conditions(tasks[1], run.env.world) == (1, 1)


@pytest.mark.parametrize("agent", ["film", "film-active", "steward"])
@pytest.mark.parametrize("another", [False, True])
def test_another_thing_is_not_the_one_just_delivered(play, agent, another):
    first, second = (Task(TaskType.PLACE, "Book", receptacle) for receptacle in ("Bed", "Desk"))
    room, episode = generate_for([Task(TaskType.PLACE_TWO, "Book", "Bed"), second], 1)
    episode = replace(episode, task=first)
    run = play(agent, Scene(room), episode)
    assert run.success
    next_chore(run, room, episode, second, another)
    assert conditions(second, run.env.world) == (1, 1)
    assert conditions(first, run.env.world) == (another, 1)


def test_it_goes_on_searching_a_room_in_which_it_detects_nothing(stage, play, tampered):
    run = play("steward", *stage(2, "pick_and_place_simple"), tampered(lambda *_: None), most=300)
    assert len(run.steps) == 300
    assert len(set(run.agent.robot.odometry.trail)) > 20


def test_the_map_can_be_drawn(stage, play):
    run = play("steward", *stage(2, "pick_two_obj_and_place"))
    picture = run.agent.draw_map(200)
    assert (picture.shape, picture.dtype) == ((200, 200, 3), np.uint8)
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 6
