"""Many agents on graphs of viewpoints, stepped together, with MatterSim's discrete views."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from homebody.core.arrays import Doubles, Floats
from homebody.core.errors import HomebodyError
from homebody.core.jit import jit
from homebody.core.panoramas import HEADINGS, LEVELS, VIEWS, Route
from homebody.viewpoints.angles import HALF_FIELD, VIEW_ELEVATIONS, VIEW_HEADINGS, nearest_view
from homebody.viewpoints.atlas import Atlas
from homebody.viewpoints.building import NOWHERE, Building, Indices
from homebody.viewpoints.views import Sights, Views

STAY = -1


class Candidates(NamedTuple):
    """A row for each agent, a column for each neighbour. Past `counts`, places are `NOWHERE`, the rest 0."""

    counts: Indices
    places: Indices
    views: NDArray[np.int8]
    """The view that points most nearly at each, which EnvDrop calls `pointId`."""
    geometry: Floats
    """Along the last axis: heading relative to the agent's, absolute elevation, and distance."""


class Simulator:
    """Its state is `places` and `views`, with an entry for each agent. A view is MatterSim's `viewIndex`."""

    def __init__(self, buildings: Iterable[Building]) -> None:
        self.atlas = Atlas(buildings)
        self._places: Indices = np.zeros(0, np.intp)
        self._views: Indices = np.zeros(0, np.intp)

    @property
    def places(self) -> Indices:
        return self._places.copy()

    @property
    def views(self) -> Indices:
        return self._views.copy()

    @property
    def viewpoints(self) -> list[str]:
        return list(self.atlas.viewpoints.take(self.places))

    @property
    def headings(self) -> Doubles:
        return VIEW_HEADINGS.take(self.views)

    @property
    def elevations(self) -> Doubles:
        return VIEW_ELEVATIONS.take(self.views)

    def new_episodes(
        self,
        buildings: Sequence[str],
        viewpoints: Sequence[str],
        headings: Sequence[float],
        elevations: Sequence[float],
    ) -> None:
        """MatterSim's `newEpisode`. The batch takes the size of these."""
        if not len(buildings) == len(viewpoints) == len(headings) == len(elevations):
            raise HomebodyError("Give as many buildings, viewpoints, headings and elevations as agents.")
        if not np.isfinite([headings, elevations]).all():
            raise HomebodyError("Give headings and elevations as finite numbers of radians.")
        self._places = np.fromiter(map(self.atlas.place, buildings, viewpoints), np.intp)
        self._views = np.fromiter(map(nearest_view, headings, elevations), np.intp)

    def reset(self, routes: Sequence[Route]) -> Indices:
        """Put an agent at the start of each route, and give the places of their goals."""
        buildings, starts = [route.building for route in routes], [route.path[0] for route in routes]
        self.new_episodes(buildings, starts, [route.heading for route in routes], [0.0] * len(routes))
        return np.fromiter(map(self.atlas.place, buildings, [route.path[-1] for route in routes]), np.intp)

    def put(self, agents: Indices, places: Indices, views: Indices) -> None:
        """Set the state of some agents, as when only their episodes have ended."""
        if not ((places >= 0) & (places < len(self.atlas.spots)) & (views >= 0) & (views < VIEWS)).all():
            raise HomebodyError(f"Give places below {len(self.atlas.spots)} and views below {VIEWS}.")
        self._places[agents], self._views[agents] = places, views

    def candidates(self) -> Candidates:
        """All neighbours, in the order and with the angles of EnvDrop's `make_candidate`."""
        atlas = self.atlas
        tables = atlas.degrees, atlas.neighbours, atlas.pointing_views, atlas.geometry
        return Candidates(*_gather(self._places, self._views, *tables))

    def move(self, choices: ArrayLike) -> Doubles:
        """Walk each agent to a column of its candidates, or `STAY`, and give the metres that each walked.

        The camera is left with the view that pointed at the candidate.
        """
        atlas, columns = self.atlas, self._whole(choices)
        tables = atlas.degrees, atlas.neighbours, atlas.pointing_views, atlas.lengths
        wrong, self._places, self._views, metres = _move(self._places, self._views, columns, *tables)
        if wrong != NOWHERE:
            raise _no_such(wrong, "candidate", columns, STAY, atlas.degrees[self._places])
        return metres

    def teacher(self, goals: Indices) -> Indices:
        """The candidate that begins a shortest way to each goal, or `STAY` there. It sees everything."""
        neighbours = self.atlas.neighbours.take(self.places, axis=0)
        absent = neighbours == NOWHERE
        ways = self.atlas.distances(np.where(absent, goals[:, None], neighbours), goals[:, None])
        ways += self.atlas.lengths.take(self.places, axis=0)
        ways[absent] = np.inf
        return np.where((self.places == goals) | np.isinf(ways.min(axis=1)), STAY, ways.argmin(axis=1))

    def navigable(self) -> Indices:
        """MatterSim's `navigableLocations` as places, padded with `NOWHERE`.

        The agent's own comes first, then its neighbours within 40 degrees of its heading, most central first.
        """
        _, neighbours, _, geometry = self.candidates()
        hidden = (np.abs(geometry[..., 0]) > HALF_FIELD) | (neighbours == NOWHERE)
        offsets = geometry[..., 0] ** 2 + (geometry[..., 1] - self.elevations[:, None]) ** 2
        offsets[hidden], neighbours[hidden] = np.inf, NOWHERE
        ordered = np.take_along_axis(neighbours, offsets.argsort(axis=1, kind="stable"), axis=1)
        return np.column_stack([self.places, ordered])

    def make_action(self, indices: ArrayLike, headings: ArrayLike, elevations: ArrayLike) -> None:
        """MatterSim's `makeAction`: move to a column of `navigable`, then turn and tilt by these signs."""
        navigable, columns = self.navigable(), self._whole(indices)
        counts = (navigable != NOWHERE).sum(axis=1)
        if len(wrong := ((columns < 0) | (columns >= counts)).nonzero()[0]):
            raise _no_such(wrong[0], "navigable location", columns, 0, counts)
        turns, tilts = np.asarray(headings), np.asarray(elevations)
        if not turns.shape == tilts.shape == self.places.shape:
            raise HomebodyError(f"Give a change of heading and of elevation for {len(self.places)} agents.")
        levels, steps = np.divmod(self.views, HEADINGS)
        levels = (levels + (tilts > 0) - (tilts < 0)).clip(0, LEVELS - 1)
        self._views = levels * HEADINGS + (steps + (turns > 0) - (turns < 0)) % HEADINGS
        self._places = navigable[np.arange(len(columns)), columns]

    def sights(self, views: Views) -> list[Sights]:
        return [views.at(*self.atlas.spots[place]) for place in self.places.tolist()]

    def candidate_features(self, views: Views, repeats: int = 32) -> Floats:
        """EnvDrop's: each candidate's view's vector, then (sin h, cos h, sin e, cos e) `repeats` times."""
        candidates, vectors = self.candidates(), []
        for sights, pointing in zip(self.sights(views), candidates.views, strict=True):
            if sights.features is None:
                raise HomebodyError(f"The views {views.name} have no image features: use features:NAME.")
            vectors.append(sights.features[pointing])
        angles = candidates.geometry[..., :2]
        waves = np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(*angles.shape[:2], 4)
        features = np.concatenate([np.stack(vectors), np.tile(waves, repeats)], axis=-1)
        features[candidates.places == NOWHERE] = 0
        return features

    def _whole(self, choices: ArrayLike) -> Indices:
        columns = np.asarray(choices)
        if columns.shape != self._places.shape or columns.dtype.kind not in "iu":
            raise HomebodyError(f"Give a whole number for each of the batch's {len(self._places)} agents.")
        return columns.astype(np.intp, copy=False)


def _no_such(agent: int, noun: str, columns: Indices, least: int, counts: Indices) -> HomebodyError:
    return HomebodyError(
        f"Agent {agent} has no {noun} {columns[agent]}: give {least} to {counts[agent] - 1}."
    )


@jit
def _gather(
    places: Indices,
    views: Indices,
    degrees: Indices,
    neighbours: Indices,
    pointing: NDArray[np.int8],
    geometry: Floats,
) -> tuple[Indices, Indices, NDArray[np.int8], Floats]:
    agents, width = len(places), neighbours.shape[1]
    counts = np.empty(agents, np.intp)
    targets = np.full((agents, width), NOWHERE, np.intp)
    pointers = np.zeros((agents, width), np.int8)
    angles = np.zeros((agents, width, 3), np.float32)
    for agent in range(agents):
        place, step = places[agent], views[agent] % HEADINGS
        counts[agent] = degrees[place]
        for column in range(degrees[place]):
            targets[agent, column] = neighbours[place, column]
            pointers[agent, column] = pointing[place, column]
            for axis in range(3):
                angles[agent, column, axis] = geometry[place, step, column, axis]
    return counts, targets, pointers, angles


@jit
def _move(
    places: Indices,
    views: Indices,
    columns: Indices,
    degrees: Indices,
    neighbours: Indices,
    pointing: NDArray[np.int8],
    lengths: Doubles,
) -> tuple[int, Indices, Indices, Doubles]:
    """The first agent with a wrong choice, in which case none moves; then the new state, and the metres."""
    new_places, new_views, metres = places.copy(), views.copy(), np.zeros(len(places))
    for agent in range(len(places)):
        place, column = places[agent], columns[agent]
        if not STAY <= column < degrees[place]:
            return agent, places, views, metres
        if column != STAY:
            new_places[agent], new_views[agent] = neighbours[place, column], pointing[place, column]
            metres[agent] = lengths[place, column]
    return NOWHERE, new_places, new_views, metres
