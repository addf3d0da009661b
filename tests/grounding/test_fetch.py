import json
from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

import homebody
from homebody.evaluation.fetch.pickups import pickups
from homebody.evaluation.fetch.scores import FetchRecord
from homebody.evaluation.runs import figures
from homebody.house.generator import generate_episode
from homebody.house.scene import Scene


def record(name, probabilities, classes):
    return FetchRecord(
        episode=name,
        success=False,
        sentence="",
        probabilities=probabilities,
        threshold=0.3,
        target=0,
        candidates=len(classes),
        classes=classes,
    )


def test_scores_worked_out_by_hand():
    found = figures(
        [
            record("a/0/1", (0.9, 0.1), ("Mug", "Pen")),
            record("b/0/1", (0.4, 0.5, 0.0, 0.0, 0.1), ("Mug", "Mug", "Pen", "Pen", "Egg")),
            record("c/0/1", (0.2, 0.2), ("Egg", "Pen")),  # A tie.
            record("d/0/1", (0.1,), ("Egg",)),  # Nothing to balance it against.
            record("e/0/1", (), ("Egg", "Pen")),  # The agent raised.
        ]
    )
    assert found["top1"] == 2 / 5
    assert found["binary_accuracy"] == (1 + 0.875 + 0.5 + 0) / 4
    assert (found["top1_among_alike"], found["binary_accuracy_among_alike"]) == (0, 0.875)
    assert (found["targets_accepted"], found["others_rejected"]) == (2 / 5, 5 / 7)


def test_a_request_is_the_pick_up_sentence_and_its_true_target():
    room, episode = generate_episode(3, task_type="pick_two_obj_and_place")
    short = replace(episode, instruction=replace(episode.instruction, steps=episode.instruction.steps[1:]))
    dropped = Counter()
    found = list(pickups(Scene(room), [episode, short], dropped))
    assert +dropped == {"misaligned": 2}
    assert len(found) == 2
    for frame, [request] in found:
        subgoal = int(request.name.rpartition("/")[2])
        assert request.sentence == episode.instruction.steps[subgoal]
        assert frame.things[request.target].id == episode.demonstration.subgoals[subgoal].object
        assert request.target in frame.candidates and (frame.labels == request.target + 1).any()


def test_the_shipped_model_on_valid_unseen(alfred_store, command, tmp_path):
    done = command("eval", "fetch", "--agent=tdu", "--workers=0", "--json", "--out", tmp_path / "run")
    summary = json.loads(done.out)
    assert summary["episodes"] == 1078
    assert summary["top1"] > 0.88 and summary["binary_accuracy"] > 0.94
    assert "trial_T20190907_061009_396474" not in (tmp_path / "run" / "episodes.jsonl").read_text()
    assert "Two or more of its class" in command("eval", "show", tmp_path / "run").out


class Agreeable:
    def probabilities(self, rgb, labels, sentence, candidates):
        return np.ones(len(candidates))


class Wordy:
    def probabilities(self, rgb, labels, sentence, candidates):
        return "the first"


@pytest.mark.parametrize(("agent", "binary"), [(Agreeable, 0.5), (Wordy, 0)])
def test_yes_to_everything_is_chance_and_no_answer_is_wrong(alfred_store, agent, binary):
    summary = homebody.evaluate(agent, "fetch", limit=20).summary()
    assert (summary["episodes"], summary["binary_accuracy"]) == (20, binary)
