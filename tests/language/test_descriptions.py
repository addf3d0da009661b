from random import Random

import pytest

from homebody.agents.language.parser import Reading
from homebody.agents.language.requests import understand
from homebody.agents.language.singling import singled_out
from homebody.agents.language.wording import describe
from homebody.core.descriptions import Cue, Description
from homebody.core.rooms import RoomKind
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.house.generator.chores import draw_task
from homebody.house.generator.referring import COMBINATIONS, draw_description
from homebody.house.generator.wording import REQUESTED, request

SINK = ("SinkBasin",)
RED, BLUE, ANY = Description("red"), Description("blue"), Description()


@pytest.mark.parametrize(
    ("sentence", "description"),
    [
        ("bring the red mug next to the sink to the table", Description("red", beside=SINK)),
        ("bring the mug, the one next to the sink, to the table", Description(beside=SINK)),
        ("bring the mug that\u2019s right by the sink to the table", Description(beside=SINK)),
        ("put the mug closest to the sink on the table", Description(beside=SINK)),
        ("put the mug (the blue one) on the table", BLUE),
        ("take the mug, the red one, and put it on the table", RED),
        ("put the mug that is red on the table", RED),
        ("PUT THE RED-COLOURED MUG ON THE TABLE", RED),
        ("put a gray mug on the table", Description("grey")),
        ("put the yelow mug on the table", Description("yellow")),
        (
            "get the mug, the one that's small and green, and put it on the table",
            Description("green", "small"),
        ),
        ("move the biggest mug to the table", Description(size="large")),
        ("put the mug on the left on the table", Description(side="left")),
        ("move the right-hand mug to the table", Description(side="right")),
        ("move the mug furthest to the right to the table", Description(side="right")),
        ("take the mug in the centre and put it on the table", Description(side="middle")),
        ("move the mug from the shelf to the table", Description(on=("Shelf",))),
        ("put the mug on the counter onto the table", Description(on=("CounterTop",))),
        ("take the mug by the TV and put it on the table", Description(beside=("Television",))),
        ("take the mug next to the desk lamp and put it on the table", Description(beside=("DeskLamp",))),
    ],
)
def test_a_description_is_read_whole_and_leaves_the_chore_as_it_is(sentence, description):
    read = understand(sentence)
    assert read.descriptions == (description,)
    assert read.chores == understand("put a mug on the table").chores
    assert not [note for note in read.notes if not note.startswith("Read ")]


@pytest.mark.parametrize(
    "sentence",
    [
        "put the mug on the table next to the sink",
        "put the mug on the table on the left",
        "put the mug on the left table",
        "put the mug on the red table",
        "put a mug next to the toaster on the counter",
        "wash the mug and put it by the sink on the counter",
        "look at the mug by the lamp",
    ],
)
def test_words_about_the_place_do_not_describe_the_thing(sentence):
    assert understand(sentence).descriptions == (ANY,)


@pytest.mark.parametrize(
    ("sentence", "descriptions", "another"),
    [
        ("put the red mug and the blue mug on the table", (RED, BLUE), True),
        ("put the red mug in the sink and the blue one on the table", (RED, BLUE), True),
        ("put the red mug in the sink and the big blue mug on the table", (RED, BLUE), True),
        ("put the red mug on the table, then put it in the sink", (RED, ANY), False),
        ("put the red mug on the table, then put the other mug in the sink", (RED, ANY), True),
    ],
)
def test_things_that_are_described_differently_are_different_things(sentence, descriptions, another):
    read = understand(sentence)
    assert (read.descriptions, read.another) == (descriptions, (False, another))


@pytest.mark.parametrize(
    ("sentence", "ignored", "why"),
    [
        ("put the striped mug on the table", "striped", "only by colour, size"),
        ("bring the mug behind the toaster to the table", "behind the toaster", "only by colour, size"),
        ("put two red mugs on the table", "red", "any two mugs will do"),
        ("put the red and white mug on the table", "white", 'one of "red" and "white"'),
        ("put the red bowl with a spoon in it on the table", "red", "not the vessels"),
        ("put a small slice of apple on the table", "small", "only by colour"),
        ("put the red mug in the sink and the big mug on the table", "big", ""),
        ("bring the second mug from the left to the table", "from the left", "does not count"),
        ("bring the second largest mug to the table", "largest", "does not count"),
    ],
)
def test_what_cannot_be_heeded_is_named_with_the_reason(sentence, ignored, why):
    read = understand(sentence)
    assert read.descriptions[-1] == ANY
    assert f'"{ignored}"' in read.notes[0]
    assert why in read.notes[-1]


def test_generated_requests_and_homebodys_own_words_read_back():
    rng, read_back = Random(0), 0
    for _ in range(400):
        kind = rng.choice(list(RoomKind))
        drawn = draw_task(rng, rng.choice(REQUESTED), kind, False)
        task = Task(drawn.type, drawn.object, drawn.receptacle, lamp=drawn.lamp)
        cues = rng.choice([*COMBINATIONS, *([cue] for cue in Cue)])
        if description := draw_description(rng, cues, task, kind):
            for sentence in (request(rng, task, description), describe(task, description)):
                read = understand(sentence)
                [tasks], [found] = read.chores, read.descriptions
                assert tasks[0] == task, sentence
                assert found.phrase("", str) == description.phrase("", str), sentence
            read_back += 1
    assert read_back > 250


@pytest.mark.parametrize(
    ("instruction", "heeded"),
    [
        (Instruction("Put the red mug in the sink."), True),
        (Instruction("Put the red mug in the sink.", ("Turn left.", "Take the mug.")), False),
        (Instruction("Put a red mug in the sink."), False),
        (Instruction("Put the mug in the sink."), False),
        (Instruction("Defenestrate the red mug."), False),
    ],
)
def test_an_instruction_singles_out_only_with_the_and_without_steps(instruction, heeded):
    parsed = [Reading(Task(TaskType.PLACE, "Cup", "Fridge"), 1.0)]
    description, readings = singled_out(instruction, parsed)
    assert description == (RED if heeded else ANY)
    literal = [Task(TaskType.PLACE, "Mug", "SinkBasin")] * heeded
    assert [reading.task for reading in readings] == [*literal, parsed[0].task]
