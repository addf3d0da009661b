"""R2R's scores (Anderson et al. 2018), with nDTW and SDTW (Ilharco et al. 2019), for many walks at once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from homebody.core.arrays import Doubles
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import SUCCESS_METRES, Route
from homebody.viewpoints.building import NOWHERE, Building

Indices: TypeAlias = NDArray[np.intp]


class Measures(NamedTuple):
    """A value for each episode. Lengths are in metres along the graph."""

    sr: Doubles
    spl: Doubles
    oracle_sr: Doubles
    ndtw: Doubles
    sdtw: Doubles
    ne: Doubles
    """From the last viewpoint to the goal."""
    tl: Doubles
    """Of the whole walk."""


class _Steps(NamedTuple):
    """Walks laid end to end, without repeats."""

    counts: Indices
    """Of each walk's steps, the start being one."""
    lengths: Doubles
    """Of the move that led to each step."""
    costs: Doubles
    """[j, step]: the way from the step to viewpoint j of its route. The goal fills the last rows."""


def measure(
    building_named: Callable[[str], Building], routes: Sequence[Route], walks: Sequence[Sequence[str]]
) -> Measures:
    """A walk has to begin at its route's start and follow edges. It may stand still at no cost."""
    groups = defaultdict(list)
    for number, route in enumerate(routes):
        groups[route.building].append(number)
    order = list(chain.from_iterable(groups.values()))
    sizes = np.array([len(routes[number].path) for number in order])
    parts = [
        _steps(building_named(name), [routes[n] for n in group], [walks[n] for n in group], sizes.max())
        for name, group in groups.items()
    ]
    counts, lengths, costs = (np.concatenate(field, axis=-1) for field in zip(*parts, strict=True))
    ends = counts.cumsum()
    starts, to_goal = ends - counts, costs[-1]

    error, shortest, walked = to_goal[ends - 1], to_goal[starts], np.add.reduceat(lengths, starts)
    success = error < SUCCESS_METRES
    longer = np.maximum(walked, shortest)
    efficiency = np.divide(shortest, longer, out=np.ones(len(order)), where=longer > 0)
    passed = np.minimum.reduceat(to_goal, starts) < SUCCESS_METRES
    ndtw = np.exp(-_warping(costs, counts)[sizes - 1, ends - 1] / (SUCCESS_METRES * sizes))
    table = np.empty((len(Measures._fields), len(order)))
    table[:, order] = success, success * efficiency, passed, ndtw, success * ndtw, error, walked
    return Measures(*table)


def _steps(building: Building, routes: list[Route], walks: list[Sequence[str]], width: int) -> _Steps:
    steps, counts = _numbered(building, walks)
    references, sizes = _numbered(building, [route.path for route in routes])
    padded = references[sizes.cumsum() - sizes + np.minimum(np.arange(width)[:, None], sizes - 1)]
    owners = np.repeat(np.arange(len(walks)), counts)
    before = np.empty_like(steps)
    before[1:] = steps[:-1]
    if counts.all():
        starts = counts.cumsum() - counts
        before[starts] = padded[0]
        kept = steps != before
        legal = building.joined[before, steps] | ~kept
        if legal.all() and not kept[starts].any() and steps.min() != NOWHERE:
            kept[starts] = True
            steps, before, owners = steps[kept], before[kept], owners[kept]
            distances = building.distances
            return _Steps(np.bincount(owners), distances[before, steps], distances[padded[:, owners], steps])
    raise HomebodyError(next(filter(None, map(_fault, repeat(building), routes, walks))))


def _numbered(building: Building, walks: Sequence[Sequence[str]]) -> tuple[Indices, Indices]:
    numbers = map(building.numbers.get, chain.from_iterable(walks), repeat(NOWHERE))
    return np.fromiter(numbers, np.intp), np.fromiter(map(len, walks), np.intp)


def _fault(building: Building, route: Route, walk: Sequence[str]) -> str | None:
    here = route.path[0]
    if not walk or walk[0] != here:
        begins = f"begins at {walk[0]!r}" if walk else "has an empty trajectory"
        return f"Episode {route.id} {begins}: begin it at its start, {here}."
    for there in walk:
        if there not in building.numbers:
            return (
                f"Episode {route.id} goes from {here} to {there!r}, which is no viewpoint of "
                f"{building.name}: use only the included viewpoints of its graph."
            )
        if there != here and not building.joined[building.numbers[here], building.numbers[there]]:
            return (
                f"Episode {route.id} jumps from {here} to {there}, which no edge of {building.name} joins: "
                "list every viewpoint on the way."
            )
        here = there
    return None


def _warping(costs: Doubles, counts: Indices) -> Doubles:
    """The table of dynamic time warping, for all walks and a row at a time.

    Within a row, cell i is the least over k <= i of (the way into cell k from the row above) + (the costs of
    k to i), which is a running minimum once the costs are summed. Complex numbers are ordered by their real
    part first, so a real part that falls from walk to walk restarts the minimum at each.
    """
    starts = counts.cumsum() - counts
    sums = costs.cumsum(axis=1)
    sums_before = sums - costs
    keyed = np.repeat(-np.arange(len(counts), dtype=np.complex128), counts)
    table = np.empty_like(costs)
    entries = np.full(len(keyed), np.inf)
    entries[starts] = 0
    for row, summed, summed_before in zip(table, sums, sums_before, strict=True):
        keyed.imag = entries - summed_before
        np.add(np.minimum.accumulate(keyed).imag, summed, out=row)
        np.minimum(row[1:], row[:-1], out=entries[1:])
        entries[starts] = row[starts]
    return table.clip(min=0)
