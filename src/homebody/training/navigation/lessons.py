"""Routes as arrays, with what only a teacher knows: the way, and the distances to the goal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homebody.agents.navigation.atlas import Atlas
from homebody.agents.navigation.beliefs import Errands
from homebody.agents.navigation.lexicon import Lexicon, padded
from homebody.core.arrays import Floats, Ints
from homebody.core.panoramas import Panorama, Route
from homebody.viewpoints.routes import RouteSet
from homebody.viewpoints.views import panorama

_BANDS, _TESTED_TOGETHER = 8, 256


class Answers(NamedTuple):
    """For a batch. Viewpoints are rows of the atlas."""

    way: Ints
    """From the start to the goal, then -1."""
    first_row: Ints
    """Of the episode's building."""
    to_goal: Floats
    """From each viewpoint of that building."""

    def distances(self, viewpoints: Ints, episodes: Ints | slice = slice(None)) -> Floats:
        """To the goal, for an array with a row for each of these episodes."""
        within = viewpoints.reshape(len(viewpoints), -1) - self.first_row[episodes, None]
        found = np.take_along_axis(self.to_goal[episodes], np.maximum(within, 0), axis=1)
        return found.reshape(viewpoints.shape)


class Lesson(NamedTuple):
    building: str
    way: Sequence[int]
    heading: float
    words: Sequence[int]


def by_length(lessons: Iterable[Lesson]) -> list[Lesson]:
    return sorted(lessons, key=lambda lesson: len(lesson.words))


def drawn(lessons: Sequence[Lesson], count: int, rng: np.random.Generator) -> list[Lesson]:
    """From one band of lessons that are in order of length, so that a batch needs little padding."""
    bands = min(_BANDS, max(1, len(lessons) // count))
    band = np.array_split(np.arange(len(lessons)), bands)[rng.integers(bands)]
    return [lessons[index] for index in rng.choice(band, count, replace=count > len(band))]


def panoramas_of(routes: RouteSet) -> Iterator[tuple[str, Panorama]]:
    for name in dict.fromkeys(route.building for route in routes.routes):
        building = routes.building(name)
        for viewpoint in building.viewpoints:
            yield name, panorama(building, routes.views, viewpoint, 0)


class Course:
    """The lessons of one split."""

    def __init__(self, routes: RouteSet, lexicon: Lexicon, atlas: Atlas) -> None:
        self.lexicon, self.atlas, self.routes = lexicon, atlas, routes
        self.first_rows: dict[str, int] = {}
        for name, seen in panoramas_of(routes):
            if name not in self.first_rows:
                rows = [self.atlas.row(viewpoint, name) for viewpoint in routes.building(name).viewpoints]
                self.first_rows[name] = rows[0]
            self.atlas.add(seen, name)
        self.distances = {name: routes.building(name).distances for name in self.first_rows}
        self.lessons = by_length([self._lesson(route) for route in routes.routes])

    def _lesson(self, route: Route) -> Lesson:
        building = self.routes.building(route.building)
        start = panorama(building, self.routes.views, route.path[0], route.heading)
        way = [self.atlas.row(viewpoint, route.building) for viewpoint in route.path]
        return Lesson(route.building, way, start.heading, self.lexicon.instruction(route.instruction))

    def in_batches(self) -> Iterator[tuple[Errands, Answers]]:
        """Every lesson once, as it is."""
        for first in range(0, len(self.lessons), _TESTED_TOGETHER):
            yield self.batch(self.lessons[first : first + _TESTED_TOGETHER])

    def batch(
        self, lessons: Sequence[Lesson], mirrored: NDArray[np.bool_] | None = None
    ) -> tuple[Errands, Answers]:
        words, way = padded([each.words for each in lessons]), padded([each.way for each in lessons], -1)
        mirrored = np.zeros(len(lessons), np.bool_) if mirrored is None else mirrored
        words[mirrored] = self.lexicon.mirror[words[mirrored]]
        headings = np.array([each.heading for each in lessons], np.float32)
        first_row = np.array([self.first_rows[each.building] for each in lessons], np.int32)
        to_goal = np.zeros((len(lessons), max(map(len, self.distances.values()))), np.float32)
        for row, lesson, first in zip(to_goal, lessons, first_row, strict=True):
            distances = self.distances[lesson.building][lesson.way[-1] - first]
            row[: len(distances)] = distances
        errands = Errands(words, way[:, 0], headings, np.where(mirrored, -1, 1).astype(np.float32))
        return errands, Answers(way, first_row, to_goal)
