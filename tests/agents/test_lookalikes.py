import numpy as np
import pytest
from msgspec.structs import replace

import homebody
from homebody.agents.modular import referent
from homebody.agents.modular.agent import Modular
from homebody.core.descriptions import Cue, Description
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.evaluation.folders import load_run
from homebody.evaluation.lookalikes import KINDS
from homebody.evaluation.records import Cause
from homebody.evaluation.runs import compare
from homebody.house.generator import generate_described, generate_lookalikes
from homebody.house.scene import Scene

MUG = Task(TaskType.PLACE, "Mug", "DiningTable")


def taken(run):
    return [step.target for step in run.steps if step.action == "PickupObject" and not step.failure]


class Answering:
    """Stands in for tdu, and keeps the sentences that it is asked."""

    def __init__(self, probability):
        self.probability, self.asked = probability, []

    def probabilities(self, rgb, labels, sentence, candidates, regions):
        self.asked.append(sentence)
        return np.full(len(candidates), self.probability / len(candidates))


@pytest.fixture
def answering(monkeypatch):
    def answering(probability):
        model = Answering(probability)
        monkeypatch.setattr(referent, "_grounder", lambda: model)
        return model

    return answering


@pytest.mark.parametrize("cue", Cue)
def test_it_takes_the_one_that_is_meant_from_words_and_frames(play, cue):
    rooms = [generate_lookalikes(seed, [cue]) for seed in range(1000, 1005)]
    runs = [play("steward", Scene(each.room), each.episode, assign=False) for each in rooms]
    assert sum(run.success for run in runs) >= 4


def test_it_asks_one_cue_at_a_time_and_follows_the_answers(play, answering):
    staged = generate_described([MUG], [Description("red", beside=("SinkBasin",))], 0)
    model = answering(0.99)
    eager = play("steward", Scene(staged.room), staged.episode, assign=False)
    assert set(model.asked) == {"the red mug", "the mug next to the sink"}
    answering(0.01)
    doubting = play("steward", Scene(staged.room), staged.episode, assign=False)
    assert len(doubting.steps) > len(eager.steps) + 80
    assert [name.partition("|")[0] for name in taken(doubting)] == ["Mug"]
    assert doubting.steps[-1].action == "Stop"


def test_steps_or_a_plain_request_leave_the_model_unasked(stage, play, answering):
    scene, episode = stage(2, "pick_and_place_simple")
    model, plain = answering(0.0), play("steward", scene, episode, assign=False, ground=False)
    assert play("steward", scene, episode, assign=False).steps == plain.steps
    staged = generate_described([MUG], [Description("red")], 0)
    guided = Instruction(staged.episode.instruction.goal, ("Go to the counter.", "Take the red mug."))
    assert taken(
        play("steward", Scene(staged.room), replace(staged.episode, instruction=guided), assign=False)
    )
    assert model.asked == []


def test_the_benchmark_scores_by_instance_and_by_cue(tmp_path):
    expert = homebody.evaluate("expert", "lookalikes", limit=6, workers=0)
    blind = homebody.evaluate(
        "steward", "lookalikes", limit=6, workers=0, agent_settings={"ground": "false"}, out=tmp_path / "run"
    )
    summary = expert.summary()
    assert (summary["right_instance"], summary["sr"], tuple(summary["by_cue"])) == (1, 1, KINDS)
    mistaken = [each for each in blind.records if each.taken not in ("", each.task.instance)]
    assert mistaken
    assert {(each.success, each.verdict.cause) for each in mistaken} == {(False, Cause.LOOKALIKE)}
    assert compare(load_run(tmp_path / "run"), expert)["right_instance"] >= len(mistaken) / 6 - 1e-9


def test_no_agent_is_given_the_instance(monkeypatch):
    given, assign = [], Modular.assign
    monkeypatch.setattr(
        Modular, "assign", lambda self, task, *rest: given.append(task) or assign(self, task, *rest)
    )
    run = homebody.evaluate("steward", "lookalikes", limit=1, workers=0, true_task=True)
    homebody.do("put the red mug on the table")
    assert run.records[0].task.instance
    assert [task.instance for task in given] == ["", ""]


def test_alfreds_goals_are_not_grounded_unless_that_is_set(alfred_store, answering):
    goal = "pick up white mug, chill, put mug in coffee maker"
    [episode] = [
        each.id for each in alfred_store.episodes("valid_unseen") if each.instruction.goal.strip() == goal
    ]
    model, options = answering(0.99), {"episodes": [episode], "goal_only": True, "workers": 0}
    homebody.evaluate("steward", "alfred", **options)
    assert model.asked == []
    homebody.evaluate("steward", "alfred", agent_settings={"ground": "true"}, **options)
    assert set(model.asked) == {"the white mug"}


@pytest.mark.parametrize("description", [Description("red", "large"), Description(size="small", side="left")])
def test_a_cue_that_holds_of_several_leaves_them_for_the_next(play, description):
    rooms = [generate_described([MUG], [description], seed) for seed in range(4)]
    runs = [play("steward", Scene(each.room), each.episode, assign=False) for each in rooms]
    assert sum(run.success and len(run.steps) < 100 for run in runs) >= 3
