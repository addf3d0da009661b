"""Where a thing may still be, given the prior of places and what the robot has looked at."""

from typing import NamedTuple

import numpy as np

from homebody.agents.language.hints import Hint
from homebody.agents.modular.kinds import BINS, SPREAD, flags, indices
from homebody.agents.modular.mapping.floorplan import TALL
from homebody.agents.modular.mapping.grid import GRID, Records
from homebody.agents.modular.mapping.surfaces import AIR_HEIGHTS, AIR_RANGE, AIR_SPACING
from homebody.agents.modular.mapping.things import SURE
from homebody.agents.modular.robot import Robot
from homebody.agents.modular.search.places import FLOOR, load_affinities
from homebody.core.arrays import Doubles, Floats, Ints
from homebody.core.camera import AHEAD, CELL
from homebody.core.classes import CLASS_INDEX, CLASSES, CONTAINERS, FIXED, WHOLE_OF
from homebody.core.jit import jit

HINT_SHARE = 0.75
MISSED_INSIDE, MISSED_IN_BIN = 0.06, 0.25
"""The chance that a thing goes unnoticed when its container is searched."""
_ELSEWHERE = 0.15
"""The chance that a thing is on furniture of a kind that is known, but not on the part that is."""
_LAYER_WEIGHTS = np.array([0.3, 1.0, 0.15])
_ANYWHERE = 0.001
_HIGHEST = 2.0
_SMALL_ROOM = 120.0
"""Its lattice points, by weight. In a larger room each counts the same, as more is left to find there."""
_STALE_HALF_LIFE, _PATIENT_HALF_LIFE = 8, 22
_BEYOND = 6
"""Cells by which the room may extend past what has been seen."""


class Survey(NamedTuple):
    air: Ints
    """The lattice points that may be in the room: i, j and layer."""
    air_points: Doubles
    """For each: x, y, z, its share of the room times the chance that it is unseen, and a look's range."""
    unexplored: float
    patches: Ints
    containers: Ints
    counts: Doubles
    """By place: its patches, or its containers."""
    unseen: Doubles
    """By place: the chance that a thing there would not have been noticed."""


class Chances:
    def __init__(self, robot: Robot) -> None:
        self._robot, self._map = robot, robot.map
        self._survey: tuple[int, Survey] | None = None
        self._area, self._stale_steps, self._search_steps = 0.0, 0, 0

    def note_search_step(self) -> None:
        """Search that maps nothing new shows that the space still unseen lies beyond a gap in the walls."""
        area = float(self._map.floor.seen.sum())
        if area > 1.02 * self._area:
            self._area, self._stale_steps = area, 0
        self._stale_steps += 1
        self._search_steps += 1

    @property
    def patience(self) -> float:
        """Falls from 1 as the search goes on, and more slowly with a detector that makes mistakes."""
        return float(
            0.5 ** (self._search_steps / (_PATIENT_HALF_LIFE if self._map.error else _STALE_HALF_LIFE))
        )

    @property
    def survey(self) -> Survey:
        if self._survey is None or self._survey[0] != self._robot.steps:
            self._survey = self._robot.steps, self._take_survey()
        return self._survey[1]

    def places(self, classes: frozenset[str], hint: Hint | None = None) -> Doubles:
        """By place, the chance that a thing of these classes was there before any search."""
        survey = self.survey
        chances: Doubles = load_affinities()[indices({WHOLE_OF.get(cls, cls) for cls in classes})].mean(
            axis=0
        )
        exists = np.where(survey.counts > 0, 1, 0.4 * survey.unexplored + 0.002)
        exists[FLOOR] = 1
        chances = chances * exists / (chances @ exists)
        if hint:
            hinted = np.zeros_like(chances)
            hinted[indices(hint.places)] = list(hint.places.values())
            chances = (1 - HINT_SHARE) * chances + HINT_SHARE * hinted * np.minimum(3 * exists, 1)
        return chances / float(chances.sum())

    def present(self, classes: frozenset[str]) -> float:
        """1 for what has been seen; else the chance that it would have been overlooked."""
        things = self._map.things
        if classes & SPREAD:
            return 1.0 if len(self._map.surfaces.of_furniture(classes)) else self.survey.unexplored
        if len(things.plausible(classes)) or len(things.plausible(classes, hidden=True)):
            return 1.0
        return (
            self.survey.unexplored if classes <= FIXED else float(self.places(classes) @ self.survey.unseen)
        )

    def seen_on(self, cls: str) -> set[str]:
        """The kinds of place in which a thing of this class was found."""
        things, surfaces = self._map.things.all, self._map.surfaces
        found = things[(things["cls"] == CLASS_INDEX[cls]) & (things["support"] > things["doubt"])]
        feet = (found["centre"] - found["half"] * (0, 1, 0)).astype(np.float32)
        places = np.where(
            found["inside"] >= 0,
            things["cls"][found["inside"]],
            surfaces.patches["furniture"][surfaces.under(feet)],
        )
        return {CLASSES[place] for place in places.tolist() if place >= 0}

    def unseen_on(self, place: str) -> float:
        """The chance that a thing on this kind of place would not have been noticed."""
        survey = self.survey
        return float(survey.unseen[CLASS_INDEX[place]]) if survey.counts[CLASS_INDEX[place]] else 1.0

    def in_the_open(self, classes: frozenset[str], places: Doubles) -> Doubles:
        """Points like `Survey.air_points`, first those of the air and then those of the patches."""
        survey, air = self.survey, self.survey.air_points.copy()
        patches = self._map.surfaces.patches[survey.patches]
        points = np.empty((len(patches), 5))
        points[:, :3], points[:, 4] = patches["centre"], patches["range"]
        points[:, 1] += 0.04
        if classes <= FIXED:
            points[:, 3] = 0.1 * patches["unseen"] / max(len(patches), 1)
        else:
            air[:, 3] *= _ELSEWHERE + places[survey.counts == 0].sum()
            points[:, 3] = patches["unseen"] * (places / (survey.counts + 2))[patches["furniture"]]
        return np.concatenate([air, points])

    def in_containers(self, places: Doubles) -> Doubles:
        """For each of `Survey.containers`."""
        survey = self.survey
        things = self._map.things.all[survey.containers]
        chances: Doubles = np.maximum(places / np.maximum(survey.counts, 1), _ANYWHERE)[things["cls"]]
        return chances * self._missed(things) * self._credit(things)

    def _credit(self, containers: Records) -> Doubles:
        """Less for one that may be a detector's mistake, and for one too high to see into."""
        credit = np.minimum(containers["support"] / SURE, 1) if self._map.error else 1.0
        return np.asarray(credit * np.where(containers["centre"][:, 1] > _HIGHEST, 0.3, 1.0))

    def _missed(self, containers: Records) -> Doubles:
        missed = np.where(flags(BINS)[containers["cls"]], MISSED_IN_BIN, MISSED_INSIDE) + 3 * self._map.error
        return np.asarray(missed ** containers["searched"], np.float64)

    def _take_survey(self) -> Survey:
        room, (i, j) = self._map, self._robot.pose.cell
        air, points, unexplored = _open_air(
            room.surfaces.air, room.floor.top, room.floor.seen, room.floor.bounds, i, j
        )
        unexplored *= 0.5 ** max(self._stale_steps / _STALE_HALF_LIFE - 1, 0)
        furniture = room.surfaces.patches["furniture"]
        patches = np.flatnonzero((furniture >= 0) & ~flags(BINS)[furniture]).astype(np.int32)
        containers = room.things.plausible(CONTAINERS | BINS)
        kinds = np.concatenate([furniture[patches], room.things.all["cls"][containers]])
        left = np.concatenate(
            [room.surfaces.patches["unseen"][patches], self._missed(room.things.all[containers])]
        )
        counts = np.bincount(kinds, minlength=FLOOR + 1).astype(np.float64)
        unseen = np.where(counts > 0, np.bincount(kinds, left, FLOOR + 1) / np.maximum(counts, 1), 1)
        unseen[FLOOR] = unexplored
        return Survey(
            air, points, unexplored, patches, containers, counts, np.maximum(unseen, 0.5 * unexplored)
        )


@jit
def _open_air(
    air: Floats, top: Floats, seen: Floats, bounds: Ints, i: int, j: int
) -> tuple[Ints, Doubles, float]:
    """The lattice points that may be in the room and are not inside furniture, as for `Survey`."""
    depths = _depths_of_unseen(top, seen, i, j)
    low_i, low_j = max(bounds[0] - _BEYOND, 0) // AIR_SPACING, max(bounds[1] - _BEYOND, 0) // AIR_SPACING
    high_i, high_j = (
        min(bounds[2] + _BEYOND, GRID) // AIR_SPACING,
        min(bounds[3] + _BEYOND, GRID) // AIR_SPACING,
    )
    most = (high_i - low_i) * (high_j - low_j) * len(AIR_HEIGHTS)
    numbers, points = np.empty((most, 3), np.int32), np.empty((most, 5))
    count, total, left = 0, 1e-9, 0.0
    for row in range(low_i, high_i):
        for column in range(low_j, high_j):
            i, j = row * AIR_SPACING, column * AIR_SPACING
            for layer, height in enumerate(AIR_HEIGHTS):
                if depths[i, j] <= _BEYOND and top[i, j] < height + 0.15:
                    unseen = _LAYER_WEIGHTS[layer] * air[row, column, layer]
                    numbers[count] = row, column, layer
                    points[count] = i * CELL, height, j * CELL, unseen, AIR_RANGE
                    count, total, left = count + 1, total + _LAYER_WEIGHTS[layer], left + unseen
    points[:count, 3] /= min(total, _SMALL_ROOM)
    return numbers[:count], points[:count], left / total


@jit
def _depths_of_unseen(top: Floats, seen: Floats, i: int, j: int) -> Ints:
    """How many unseen cells lie between each cell and the seen floor that no wall parts from the robot.

    Unseen space behind furniture starts out deeper, since furniture mostly stands against a wall.
    """
    depths = np.full((GRID, GRID), _BEYOND + 1, np.int32)
    depths[i, j] = 0
    queue = [(i, j)]
    for i, j in queue:
        for di, dj in AHEAD:
            to_i, to_j = i + di, j + dj
            if not (0 <= to_i < GRID and 0 <= to_j < GRID) or top[to_i, to_j] >= TALL:
                continue
            depth = _BEYOND // 2 if top[to_i, to_j] else 0 if seen[to_i, to_j] else depths[i, j] + 1
            if depth < depths[to_i, to_j]:
                depths[to_i, to_j] = depth
                queue.append((to_i, to_j))
    return depths
