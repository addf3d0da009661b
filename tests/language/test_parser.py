import numpy as np
import pytest
from msgspec.structs import replace

from homebody.agents.language.parser import SHIPPED, Parser
from homebody.core.errors import HomebodyError
from homebody.core.tasks import Instruction, Task, TaskType


def best(goal, *steps):
    return Parser.load().readings(Instruction(goal, steps))[0].task


@pytest.mark.parametrize(
    ("goal", "task"),
    [
        ("Put a heated tomato slice in the fridge.", Task(TaskType.HEAT, "Tomato", "Fridge", sliced=True)),
        ("move two pillows to the couch", Task(TaskType.PLACE_TWO, "Pillow", "Sofa")),
        ("Place a rinsed spatula in the drawer", Task(TaskType.CLEAN, "Spatula", "Drawer")),
        ("Put a mug with a fork in it in the sink", Task(TaskType.STACK, "Fork", "SinkBasin", "Mug")),
        ("Examine a statue by the floor lamp", Task(TaskType.EXAMINE, "Statue", lamp="FloorLamp")),
        ("PUT A CHILED LETUCE IN THE MICROWAVE", Task(TaskType.COOL, "Lettuce", "Microwave")),
    ],
)
def test_the_shipped_parser_reads_plain_goals(goal, task):
    assert best(goal) == task


def test_the_steps_supply_what_the_goal_leaves_out_and_where_the_thing_is():
    instruction = Instruction(
        "Put an egg in the sink.",
        (
            "Turn around and walk to the fridge.",
            "Open the fridge and take the egg out of it.",
            "Turn left and walk to the microwave.",
            "Heat the egg in the microwave, then take it out.",
            "Turn right and go to the sink.",
            "Put the egg in the sink.",
        ),
    )
    assert best(instruction.goal, *instruction.steps) == Task(TaskType.HEAT, "Egg", "SinkBasin")
    hint = Parser.load().hints(instruction).object
    assert hint.places["Fridge"] > 0.7
    assert hint.enclosed >= hint.places["Fridge"]
    assert sum(hint.places.values()) == pytest.approx(1)


def test_readings_are_distinct_ordered_probabilities_and_keep_the_doubt():
    readings = Parser.load().readings(Instruction("put a knife on the table"))
    chances = [reading.probability for reading in readings]
    assert chances == sorted(chances, reverse=True)
    assert 0.9 < sum(chances) <= 1.0001
    assert len({reading.task for reading in readings}) == len(readings)
    assert {reading.task.object for reading in readings[:5]} >= {"Knife", "ButterKnife"}


def test_the_best_reading_of_a_goal_does_not_depend_on_how_many_are_asked_for():
    instruction = Instruction("put a pan with a knife in it on the island")
    assert Parser.load().readings(instruction, 1) == Parser.load().readings(instruction, 60)[:1]


@pytest.mark.parametrize(
    "instruction", [Instruction(""), Instruction("\ud800 \u00e9\u4e2d", ("", "x " * 5000) * 80)]
)
def test_it_answers_whatever_it_is_given(instruction):
    [reading] = Parser.load().readings(instruction, 1)
    assert 0 < reading.probability < 0.9


def test_a_file_that_is_no_parser_of_this_version_is_refused(tmp_path):
    with np.load(SHIPPED) as arrays:
        np.savez(tmp_path / "old.npz", version=0, classes=arrays["classes"])
    (tmp_path / "cut.npz").write_bytes(SHIPPED.read_bytes()[:5000])
    for name, cause in (("old", "another version"), ("cut", "damaged"), ("absent", "missing")):
        with pytest.raises(HomebodyError, match=cause):
            Parser.load(tmp_path / f"{name}.npz")


def test_accuracy_on_valid_unseen_is_as_documented(alfred_store):
    episodes = list(alfred_store.episodes("valid_unseen"))

    def accuracy(with_steps):
        found = [best(each.instruction.goal, *each.instruction.steps * with_steps) for each in episodes]
        pairs = zip(found, episodes, strict=True)
        return np.mean([replace(task, lamp=each.task.lamp) == each.task for task, each in pairs])

    assert accuracy(with_steps=True) == pytest.approx(0.890, abs=0.003)
    assert accuracy(with_steps=False) == pytest.approx(0.820, abs=0.003)
