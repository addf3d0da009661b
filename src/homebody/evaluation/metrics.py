"""ALFRED's four scores, with 95% intervals from a bootstrap over trajectories.

Each score is a ratio of two sums over episodes. The three or so wordings of one trajectory tend to succeed
or fail together, so the bootstrap draws whole trajectories.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Doubles
from homebody.evaluation.records import Record

METRICS = {"sr": "SR", "gc": "GC", "plw_sr": "PLW SR", "plw_gc": "PLW GC"}
RESAMPLES = 2000
TAIL = 0.025


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def scores(records: Sequence[Record]) -> dict[str, Estimate]:
    sums = _trajectory_sums(records)
    estimates = _estimates(_ratios(sums.sum(axis=0)), _resampled(sums))
    return {name: _widened(estimate, len(sums)) for name, estimate in estimates.items()}


def differences(first: Sequence[Record], second: Sequence[Record]) -> dict[str, Estimate]:
    """The second's scores less the first's, over the same episodes. Both get the same resamples."""
    before, after = _trajectory_sums(first), _trajectory_sums(second)
    change = _ratios(after.sum(axis=0)) - _ratios(before.sum(axis=0))
    estimates = _estimates(change, _resampled(after) - _resampled(before))
    return {name: _widened(estimate, len(before), least=-1) for name, estimate in estimates.items()}


def _terms(record: Record) -> list[tuple[float, float]]:
    """What an episode adds to the numerator and to the denominator of each score."""
    expert = record.expert_length
    weight = expert * expert / max(expert, record.length)
    return [
        (record.success, 1),
        (record.met, record.total),
        (record.success * weight, expert),
        (record.met / record.total * weight, expert),
    ]


def _trajectory_sums(records: Sequence[Record]) -> Doubles:
    ordered = sorted(records, key=lambda record: record.episode)
    names, rows = np.unique([record.trajectory for record in ordered], return_inverse=True)
    sums = np.zeros((len(names), len(METRICS), 2))
    np.add.at(sums, rows, [_terms(record) for record in ordered])
    return sums


def _ratios(sums: Doubles) -> Doubles:
    return sums[..., 0] / sums[..., 1]


def _resampled(sums: Doubles) -> Doubles:
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    return _ratios(np.array([sums[draw].sum(axis=0) for draw in draws]))


def _estimates(values: Doubles, resampled: Doubles) -> dict[str, Estimate]:
    rows = np.vstack([values, np.quantile(resampled, [TAIL, 1 - TAIL], axis=0)]).T.tolist()
    return {name: Estimate(*row) for name, row in zip(METRICS, rows, strict=True)}


def _widened(estimate: Estimate, trajectories: int, least: float = 0) -> Estimate:
    """Where all trajectories agree, a bootstrap claims certainty. Allow for a share that none has shown."""
    if not np.isclose(estimate.low, estimate.high):
        return estimate
    unseen = 1 - TAIL ** (1 / trajectories)
    value = estimate.value
    return Estimate(value, value + (least - value) * unseen, value + (1 - value) * unseen)
