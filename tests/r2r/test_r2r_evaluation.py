import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import homebody
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import Account
from homebody.evaluation import route_player
from homebody.evaluation.folders import load_run
from homebody.evaluation.records import Ending
from homebody.evaluation.submissions import score_submission
from homebody.viewpoints.routes import MAX_MOVES

R2R = ("eval", "r2r", "--workers=0")


class Peeker:
    """On the first wording of a path it visits a neighbour and comes back. Then it stops."""

    def __init__(self, weights=None):
        self.weights = weights

    def reset(self, instruction):
        self.walk, self.curious = [], "Wording 0" in instruction

    def act(self, panorama):
        self.walk.append(panorama.viewpoint)
        if self.curious and len(self.walk) < 3:
            return panorama.neighbours[0].viewpoint if len(self.walk) == 1 else self.walk[0]
        return None

    def account(self):
        return Account(self.walk[:1], np.int64(2), int(self.curious))


def agent_that(act):
    return type("Made", (), {"act": staticmethod(act), "reset": staticmethod(lambda instruction: None)})


def outcomes(run):
    return [replace(record, cpu_seconds=0, memory_mb=0) for record in run.records]


def test_the_shortest_path_is_perfect_and_labelled(store, command):
    printed = command(*R2R, "--agent=shortest-path", "--out=run").out
    assert "shortest-path (sees everything) on r2r val_unseen, views captions" in printed
    summary = load_run("run").summary()
    assert [summary[name] for name in ("episodes", "sr", "spl", "ndtw", "ne")] == pytest.approx(
        [30, 1, 1, 1, 0]
    )
    assert summary["explored_decisions"] is None


def test_the_submission_scores_as_the_run_did(store, command):
    summary = json.loads(command(*R2R, "--agent=random", "--views=none", "--json").out)
    figures = score_submission(summary["submission"])
    names = ("episodes", "sr", "spl", "ne", "tl", "oracle_sr", "ndtw", "sdtw")
    assert [figures[name] for name in names] == pytest.approx([summary[name] for name in names])
    assert (summary["views"], summary["trajectories"]) == ("none", 10)


def test_the_test_split_gets_a_submission_and_no_score(store, command):
    assert "There is no score" in command(*R2R, "--agent=random", "--split=test", "--out=run").out
    summary = load_run("run").summary()
    assert (summary["sr"], summary["ndtw"]) == (None, None)
    assert score_submission("run", "test")["tl"] == pytest.approx(summary["tl"])
    assert "Length" in command("eval", "compare", "run", "run").out


def test_exploration_is_counted_in_metres_and_in_shares(store, command):
    run = homebody.evaluate(Peeker, "r2r", out="run")
    summary, first = run.summary(), run.records[0]
    assert (summary["explored_decisions"], summary["explored_episodes"]) == pytest.approx((1 / 6, 1 / 3))
    assert first.measures["tl"] > 0 == run.records[1].measures["tl"]
    assert load_run("run") == run
    assert f"{first.walk[1][0]}  explored" in command("eval", "show", "run", first.episode).out


@pytest.mark.parametrize("answer", ["v99", "v0", 0, ["v1"], np.zeros(2)])
def test_a_move_along_no_edge_fails_its_episode_and_is_not_submitted(store, answer):
    run = homebody.evaluate(agent_that(lambda panorama: answer), "r2r", out="run")
    assert {(record.ending, record.success, len(record.walk)) for record in run.records} == {
        (Ending.RAISED, False, 1)
    }
    assert score_submission("run")["tl"] == 0


def test_an_endless_walk_is_cut_short(store):
    [record] = homebody.evaluate(
        agent_that(lambda seen: seen.neighbours[0].viewpoint), "r2r", limit=1
    ).records
    assert (record.ending, len(record.walk)) == (Ending.OUT_OF_STEPS, MAX_MOVES + 1)


def test_workers_and_a_resumed_run_give_the_same_records(store):
    whole = homebody.evaluate("random", "r2r", out="run")
    log = Path("run/episodes.jsonl")
    log.write_bytes(log.read_bytes()[:2000])
    assert outcomes(homebody.evaluate("random", "r2r", out="run", workers=1)) == outcomes(whole)
    assert outcomes(homebody.evaluate("random", "r2r", seed=1)) != outcomes(whole)


@pytest.mark.parametrize("named", [True, False])
def test_other_weights_are_another_run(store, monkeypatch, named):
    monkeypatch.setattr(route_player, "checkout_weights", lambda: Path("weights"))
    weights = Path("weights/mine.npz")
    weights.parent.mkdir()
    weights.write_text("early")
    options = {"limit": 1, "out": "run", "weights": weights if named else None}
    homebody.evaluate(Peeker, "r2r", **options)
    weights.write_text("late")
    with pytest.raises(HomebodyError, match="other code or weights"):
        homebody.evaluate(Peeker, "r2r", **options)


def test_runs_are_compared_with_intervals(store, command):
    command(*R2R, "--agent=stop", "--out=stop")
    command(*R2R, "--agent=shortest-path", "--out=best")
    change = json.loads(command("eval", "compare", "stop", "best", "--json").out)
    assert (change["sr"], change["gained"]) == (1, 30)
    assert 0 < change["intervals"]["tl"][0] < change["tl"] < change["intervals"]["tl"][1]
    assert "200_0  madeUpHome1  stopped after 0 moves" in command("eval", "show", "stop").out
    household = Path(__file__).parents[1] / "evaluation/format-1"
    assert "scored differently" in command("eval", "compare", "stop", household).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--split=valid_unseen"], "val_unseen"),
        (["--split=val_seen"], "no episode of val_seen"),
        (["--views=sonar"], "'sonar'"),
        (["--views=features"], "No features are imported"),
        (["--agent=[robot]"], "shortest-path"),
        (["--agent=builtins:object"], "act(panorama)"),
        (["--agent=stop", "--set=haste=1"], "drop --set"),
        (["--agent=shortest-path", "--split=test"], "secret"),
        (["--weights=gone.npz"], "gone.npz does not exist"),
        (["--episode=200_3"], "name it like 200_0"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(store, command, words, message):
    refused = command(*R2R, *words)
    assert (refused.status, refused.out, refused.err.count("\n")) == (1, "", 1)
    assert message in refused.err
    assert not Path("runs").exists()


def test_an_option_of_another_benchmark_is_refused(store):
    with pytest.raises(HomebodyError, match="r2r has no option 'perception': its own are views, weights"):
        homebody.evaluate("stop", "r2r", perception="noisy")
