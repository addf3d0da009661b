import numpy as np
import pytest

from homebody.core.tasks import Task, TaskType
from homebody.evaluation.metrics import differences, scores
from homebody.evaluation.records import Ending, Record


def record(episode, met, total=1, length=10, expert_length=10):
    return Record(
        episode=episode,
        room="",
        goal="",
        task=Task(TaskType.PLACE, "Apple", "Fridge"),
        success=met == total,
        met=met,
        total=total,
        length=length,
        expert_length=expert_length,
        ending=Ending.STOPPED,
    )


def outcomes(successes, wordings=1):
    return [record(f"t{n}/{k}", int(success)) for n, success in enumerate(successes) for k in range(wordings)]


def test_scores_match_a_worked_example():
    records = [
        record("a/0", 1, 1, length=40, expert_length=10),  # Weight 1/4.
        record("b/0", 3, 3, length=20, expert_length=30),  # Beating the expert earns no more than 1.
        record("c/0", 1, 4, length=120, expert_length=60),  # Weight 1/2.
        record("d/0", 1, 2, length=0, expert_length=100),  # Stopped at once: weight 1.
    ]
    assert {name: estimate.value for name, estimate in scores(records).items()} == pytest.approx(
        {"sr": 2 / 4, "gc": 6 / 10, "plw_sr": (2.5 + 30) / 200, "plw_gc": (2.5 + 30 + 7.5 + 50) / 200}
    )


def test_the_interval_agrees_with_the_binomial_formula():
    _, low, high = scores(outcomes([n < 120 for n in range(400)]))["sr"]
    margin = 1.96 * (0.3 * 0.7 / 400) ** 0.5
    assert (low, high) == pytest.approx((0.3 - margin, 0.3 + margin), abs=0.005)


def test_more_wordings_of_the_same_trajectories_do_not_narrow_the_interval():
    successes = [n % 3 == 0 for n in range(60)]
    assert scores(outcomes(successes, wordings=4))["sr"] == pytest.approx(scores(outcomes(successes))["sr"])


def test_unanimous_episodes_get_the_exact_binomial_interval():
    assert scores(outcomes([True] * 10))["sr"] == pytest.approx((1, 0.6915, 1), abs=1e-4)
    assert scores(outcomes([False] * 10))["sr"] == pytest.approx((0, 0, 0.3085), abs=1e-4)


def test_the_order_of_episodes_changes_nothing():
    rng = np.random.default_rng(0)
    records = [record(f"t{n // 3}/{n % 3}", n % 4, 3, int(rng.integers(99)), 7 + n) for n in range(50)]
    assert scores(records) == scores(records[::-1])


def test_pairing_finds_a_gain_that_separate_intervals_hide():
    first, second = outcomes([n < 100 for n in range(200)]), outcomes([n < 110 for n in range(200)])
    assert scores(second)["sr"].low < scores(first)["sr"].high
    gain = differences(first, second[::-1])["sr"]
    assert gain.value == pytest.approx(0.05)
    assert 0 < gain.low < gain.value < gain.high < 0.1


def test_two_runs_that_agree_everywhere_do_not_prove_that_there_is_no_gain():
    same = outcomes([n < 5 for n in range(10)])
    assert differences(same, same)["sr"] == pytest.approx((0, -0.3085, 0.3085), abs=1e-4)
