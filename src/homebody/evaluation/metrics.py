"""Scores with 95% intervals from a bootstrap over trajectories.

Each score is a ratio of two sums over episodes. The three or so wordings of one trajectory tend to succeed
or fail together, so the bootstrap draws whole trajectories.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Doubles
from homebody.evaluation.outcomes import Outcome
from homebody.evaluation.records import Record

METRICS = {name: score.label for name, score in Record.SCORES.items()}
"""ALFRED's."""
RESAMPLES = 2000
TAIL = 0.025


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def scores(records: Sequence[Outcome]) -> dict[str, Estimate]:
    """Without those that no episode counts in."""
    sums = _trajectory_sums(records)
    return _estimates(records[0], _ratios(sums.sum(axis=0)), _resampled(sums), len(sums), least=0)


def differences(first: Sequence[Outcome], second: Sequence[Outcome]) -> dict[str, Estimate]:
    """The second's scores less the first's, over the same episodes. Both get the same resamples."""
    before, after = _trajectory_sums(first), _trajectory_sums(second)
    change = _ratios(after.sum(axis=0)) - _ratios(before.sum(axis=0))
    return _estimates(first[0], change, _resampled(after) - _resampled(before), len(before), least=-1)


def _trajectory_sums(records: Sequence[Outcome]) -> Doubles:
    ordered, known = sorted(records, key=lambda record: record.episode), records[0].SCORES
    names, rows = np.unique([record.trajectory for record in ordered], return_inverse=True)
    sums = np.zeros((len(names), len(known), 2))
    terms = (record.terms() for record in ordered)
    np.add.at(sums, rows, [[each.get(name, (0, 0)) for name in known] for each in terms])
    return sums


def _ratios(sums: Doubles) -> Doubles:
    with np.errstate(invalid="ignore"):
        return sums[..., 0] / sums[..., 1]


def _resampled(sums: Doubles) -> Doubles:
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    return _ratios(np.array([sums.take(draw, axis=0).sum(axis=0) for draw in draws]))


def _estimates(
    kind: Outcome, values: Doubles, resampled: Doubles, trajectories: int, least: float
) -> dict[str, Estimate]:
    estimates = {}
    for (name, score), value, draws in zip(kind.SCORES.items(), values.tolist(), resampled.T, strict=True):
        if not np.isnan(value):
            estimate = Estimate(value, *np.nanquantile(draws, [TAIL, 1 - TAIL]).tolist())
            estimates[name] = _widened(estimate, trajectories, least) if score.rate else estimate
    return estimates


def _widened(estimate: Estimate, trajectories: int, least: float) -> Estimate:
    """Where all trajectories agree, a bootstrap claims certainty. Allow for a share that none has shown."""
    if not np.isclose(estimate.low, estimate.high):
        return estimate
    unseen = 1 - TAIL ** (1 / trajectories)
    value = estimate.value
    return Estimate(value, value + (least - value) * unseen, value + (1 - value) * unseen)
