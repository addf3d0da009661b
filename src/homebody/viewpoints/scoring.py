"""R2R's scores (Anderson et al. 2018), with nDTW and SDTW (Ilharco et al. 2019), for many walks at once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import SUCCESS_METRES, Route
from homebody.viewpoints.building import NOWHERE, Building, Indices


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


class Scorer:
    """For scoring many sets of walks along the same routes."""

    def __init__(self, building_named: Callable[[str], Building], routes: Sequence[Route]) -> None:
        groups = defaultdict(list)
        for number, route in enumerate(routes):
            groups[route.building].append(number)
        self._routes = routes
        self._order = np.fromiter(chain.from_iterable(groups.values()), np.intp)
        paths = [route.path for route in routes]
        self._sizes = np.fromiter(map(len, paths), np.intp)[self._order]
        columns = np.arange(self._sizes.max(initial=1))[:, None]
        self._groups = []
        for name, group in groups.items():
            building = building_named(name)
            references, sizes = _numbered(building, [paths[number] for number in group])
            padded = references.take(sizes.cumsum() - sizes + np.minimum(columns, sizes - 1))
            self._groups.append((building, group, padded))

    def __call__(self, walks: Sequence[Sequence[str]]) -> Measures:
        """A walk has to begin at its route's start and follow edges. It may stand still at no cost."""
        if not 0 < len(walks) == len(self._routes):
            raise HomebodyError(f"Got {len(walks)} walks for {len(self._routes)} routes: give each one.")
        parts = [self._steps(building, group, padded, walks) for building, group, padded in self._groups]
        counts, lengths, costs = (np.concatenate(field, axis=-1) for field in zip(*parts, strict=True))
        ends = counts.cumsum()
        starts, to_goal = ends - counts, costs[-1]

        error, shortest, walked = to_goal[ends - 1], to_goal[starts], np.add.reduceat(lengths, starts)
        success = error < SUCCESS_METRES
        longer = np.maximum(walked, shortest)
        efficiency = np.divide(shortest, longer, out=np.ones(len(walks)), where=longer > 0)
        passed = np.minimum.reduceat(to_goal, starts) < SUCCESS_METRES
        warping = _warping(costs, starts)[self._sizes - 1, ends - 1].clip(min=0)
        ndtw = np.exp(-warping / (SUCCESS_METRES * self._sizes))
        table = np.empty((len(Measures._fields), len(walks)))
        table[:, self._order] = success, success * efficiency, passed, ndtw, success * ndtw, error, walked
        return Measures(*table)

    def _steps(
        self, building: Building, group: list[int], references: Indices, walks: Sequence[Sequence[str]]
    ) -> _Steps:
        steps, counts = _numbered(building, [walks[number] for number in group])
        starts = counts.cumsum() - counts
        if counts.all() and steps.min() != NOWHERE and (steps[starts] == references[0]).all():
            before = np.empty_like(steps)
            before[1:], before[starts] = steps[:-1], references[0]
            moves, kept = before * len(building) + steps, steps != before
            if (building.joined.take(moves) == kept).all():
                kept[starts] = True
                counts = np.add.reduceat(kept, starts, dtype=np.intp)
                pairs = (references * len(building)).repeat(counts, axis=1) + steps[kept]
                return _Steps(counts, building.distances.take(moves[kept]), building.distances.take(pairs))
        faults = (_fault(building, self._routes[number], walks[number]) for number in group)
        raise HomebodyError(next(filter(None, faults)))


def measure(
    building_named: Callable[[str], Building], routes: Sequence[Route], walks: Sequence[Sequence[str]]
) -> Measures:
    return Scorer(building_named, routes)(walks)


def _numbered(building: Building, walks: Sequence[Sequence[str]]) -> tuple[Indices, Indices]:
    numbers = map(building.numbers.get, chain.from_iterable(walks), repeat(NOWHERE))
    counts = np.fromiter(map(len, walks), np.intp, len(walks))
    return np.fromiter(numbers, np.intp, counts.sum()), counts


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


def _warping(costs: Doubles, starts: Indices) -> Doubles:
    """The table of dynamic time warping, for all walks and a row at a time.

    Within a row, cell i is the least over k <= i of (the way into cell k from the row above) + (the costs of
    k to i), which is a running minimum once the costs are summed. A toll before each start, dearer than any
    way into it from above, keeps the minimum from running on from the walk before.
    """
    table = costs.copy()
    table[:, starts] += costs[:, starts].sum(axis=0)
    table.cumsum(axis=1, out=table)
    entries = np.full(costs.shape[1], np.inf)
    entries[starts] = 0
    for row, row_costs in zip(table, costs, strict=True):
        entries += row_costs
        entries -= row
        row += np.fmin.accumulate(entries)
        np.minimum(row[1:], row[:-1], out=entries[1:])
        entries[starts] = row[starts]
    return table
