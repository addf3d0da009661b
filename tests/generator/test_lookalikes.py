import colorsys
import math
from collections import Counter
from itertools import islice
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from homebody.core.camera import AHEAD
from homebody.core.descriptions import APART, COLOURS, NEAR, Cue, Description
from homebody.core.errors import HomebodyError
from homebody.core.tasks import Task, TaskType
from homebody.envs.generated import TRAINING_SEEDS
from homebody.house.cues import facing, gap, singled_out
from homebody.house.expert import demonstrate
from homebody.house.generator import generate_described, generate_episode, generate_lookalikes
from homebody.house.goals import conditions
from homebody.house.palette import draw_colour, name_of_colour
from homebody.house.scene import Scene
from homebody.house.world import World
from homebody.training.lookalikes import FIRST_SEEDS, lookalike_frames

MUG = Task(TaskType.PLACE, "Mug", "DiningTable")


def opened(staged):
    """The world, the thing that is meant, and the others of its class."""
    world, task = World(Scene(staged.room), staged.episode), staged.tasks[0]
    meant = world.by_id[task.instance]
    return world, meant, [each for each in world.portables if each.cls == task.object and each is not meant]


@pytest.fixture(scope="module")
def sample():
    return [generate_lookalikes(seed) for seed in range(40)]


def test_ordinary_seeds_give_what_they_gave_before_there_were_lookalikes():
    episodes = [generate_episode(seed)[1] for seed in range(3)]
    assert [(each.instruction.goal, len(each.items), len(each.demonstration.steps)) for each in episodes] == [
        ("Find a spoon and put it on the countertop.", 30, 9),
        ("Chill the cup, then put it on the shelf.", 37, 42),
        ("Get a credit card and turn on the table lamp.", 17, 8),
    ]


def test_a_seed_decides_everything(sample):
    assert generate_lookalikes(3) == sample[3] != sample[4]


def test_two_to_four_are_alike_and_every_cue_is_needed(sample):
    assert {cue for staged in sample for cue in staged.descriptions[0].cues} == set(Cue)
    for staged in sample:
        (world, meant, others), [description] = opened(staged), staged.descriptions
        assert 1 <= len(others) <= 3
        assert singled_out(world, meant.cls, description) is meant
        for cue in description.cues:
            assert (
                singled_out(world, meant.cls, description.only(*set(description.cues) - {cue})) is not meant
            )


def test_they_differ_in_nothing_that_is_not_said(sample):
    for staged in sample:
        (_, meant, others), [description] = opened(staged), staged.descriptions
        assert description.colour or all(each.colours == meant.colours for each in others)
        assert description.size or all(each.box.size == meant.box.size for each in others)


def test_the_goal_holds_for_the_one_that_is_meant_and_for_no_other(sample):
    tried = 0
    for staged in sample[:15]:
        [task], (world, _, others) = staged.tasks, opened(staged)
        if demonstrate(world, replace(task, instance=others[0].id)):
            tried += 1
            assert len(set(conditions(replace(task, instance=""), world))) == 1
            assert len(set(conditions(task, world))) == 2
        world = opened(staged)[0]
        for step in staged.episode.demonstration.steps:
            assert world.apply(step.action, world.find(step.target) if step.target else None) is None
        assert len(set(conditions(task, world))) == 1
    assert tried >= 10


@pytest.mark.parametrize("seed", range(3))
def test_the_red_mug_next_to_the_sink_is_red_and_next_to_the_sink(seed):
    world, meant, others = opened(
        generate_described([MUG], [Description("red", beside=("SinkBasin",))], seed)
    )
    [sink] = [thing for thing in world.things if thing.cls == "Sink"]

    def is_red(thing):
        hue, saturation, value = colorsys.rgb_to_hsv(*thing.colours[:3])
        return min(hue, 1 - hue) < 0.03 and saturation > 0.6 and value > 0.6

    assert is_red(meant)
    assert gap(meant, sink) <= NEAR
    assert {(is_red(each), gap(each, sink) >= APART) for each in others} == {(True, True), (False, False)}


@pytest.mark.parametrize(("side", "lefter"), [("left", {0}), ("middle", {1}), ("right", {1, 2, 3})])
def test_sides_are_those_of_someone_who_faces_the_row(side, lefter):
    world, meant, others = opened(generate_described([MUG], [Description(side=side)], 1))
    ahead_x, ahead_z = AHEAD[facing(world, [meant, *others])]
    across = [each.center[0] * ahead_z - each.center[2] * ahead_x for each in (meant, *others)]
    count = sum(each < across[0] for each in across)
    assert count in lefter
    assert (count == len(others)) == (side == "right")


def test_the_small_one_is_plainly_smaller():
    _, meant, others = opened(generate_described([MUG], [Description(size="small")], 0))
    assert all(math.prod(each.box.size) > 2.5 * math.prod(meant.box.size) for each in others)


def test_a_drawn_colour_has_its_name():
    rng = Random(0)
    assert all(name_of_colour(draw_colour(rng, name)) == name for name in COLOURS for _ in range(50))
    assert name_of_colour((0.1, 0.7, 0.7)) == ""


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: generate_lookalikes(0, ["smell"]), "use one of colour, size"),
        (lambda: generate_lookalikes(0, []), "Nothing would tell"),
        (lambda: generate_described([MUG], [Description("mauve")], 0), "'mauve' cannot be the colour"),
        (lambda: generate_described([MUG], [Description(on=("Fridge",))], 0), "cannot be the surface"),
        (lambda: generate_described([MUG], [Description(), Description()], 0), "one for each"),
    ],
)
def test_what_cannot_be_staged_is_refused(call, cause):
    with pytest.raises(HomebodyError, match=cause):
        call()


def test_training_frames_ask_every_cue_and_answer_by_what_is_in_view():
    assert max(FIRST_SEEDS.values()) < TRAINING_SEEDS
    asked = Counter()
    for observation, _, questions in islice(lookalike_frames(), 150):
        found = observation.detections
        for _, target, alike, description in questions:
            asked.update((cue, target >= 0) for cue in description.cues)
            assert len({found.classes[each] for each in alike}) == 1
            assert target in (-1, *alike)
            if target >= 0 and description.cues == (Cue.SIDE,):
                middles = {each: np.nonzero(found.mask(each))[1].mean() for each in alike}
                order = {"left": 0, "middle": 1, "right": -1}[description.side]
                assert sorted(alike, key=middles.get)[order] == target
            if target >= 0 and description.beside:
                assert {description.beside[0], "Sink"} & set(found.classes)
    assert min(asked[cue, True] for cue in Cue) > 10
    assert min(asked[cue, False] for cue in (Cue.COLOUR, Cue.BESIDE, Cue.ON)) > 50
