"""Training the speaker, and having it describe new routes in the training buildings."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from rich.console import Console
from rich.progress import track

from homebody.agents.navigation.beliefs import Errands
from homebody.agents.navigation.lexicon import PADDING, UNKNOWN
from homebody.agents.navigation.speaker import Speaker, Walk, walk_of
from homebody.core.panoramas import HEADINGS
from homebody.training.muon import Muon
from homebody.training.navigation.lessons import Answers, Course, Lesson, by_length, drawn
from homebody.training.navigation.school import Pupil, RouteRecipe
from homebody.training.settings import LoopSettings

TEMPERATURE = 0.8
_SPOKEN_TOGETHER = 512


class SpeakerRecipe(RouteRecipe):
    summary = "The speaker alone, which is the first stage of the warm-up."
    chosen_by, lower_is_better = "loss", True

    @property
    def speaker(self) -> Speaker:
        assert self.model.speaker
        return self.model.speaker

    def build(self) -> torch.nn.Module:
        return Pupil(self, {"speaker": self.speaker})

    def optimiser(self, model: torch.nn.Module, settings: LoopSettings) -> torch.optim.Optimizer:
        return Muon(model, settings.learning_rate, settings.weight_decay)

    def practise(self, count: int, rng: np.random.Generator) -> torch.Tensor:
        course = self.school.train
        return self._loss(course, *course.batch(drawn(course.lessons, count, rng), rng.random(count) < 0.5))

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        course = self.school.held_out
        return {"loss": float(np.mean([self._loss(course, *each).item() for each in course.in_batches()]))}

    @torch.no_grad()
    def spoken(self, count: int, seed: int) -> list[Lesson]:
        """New routes, with the speaker's instructions."""
        course, lessons = self.school.train, []
        routes = _new_routes(course, np.random.default_rng(seed))
        torch.manual_seed(seed)
        for first in track(range(0, count, _SPOKEN_TOGETHER), "speaking", console=Console(stderr=True)):
            batch = list(islice(routes, min(_SPOKEN_TOGETHER, count - first)))
            walk = self._walk(course, *course.batch(batch))
            with torch.autocast(walk.absent.device.type, torch.bfloat16, enabled=self.bfloat16):
                said = self.speaker.describe(walk, len(course.lexicon.words), TEMPERATURE)
            lessons += [lesson._replace(words=words) for lesson, words in zip(batch, said, strict=True)]
        return by_length(lessons)

    def _walk(self, course: Course, errands: Errands, answers: Answers) -> Walk:
        return walk_of(course.atlas, course.lexicon, errands, answers.way, self.speaker.copied.device)

    def _loss(self, course: Course, errands: Errands, answers: Answers) -> torch.Tensor:
        """Of a word."""
        words = torch.from_numpy(errands.words).to(self.speaker.copied.device, torch.long)
        explained: torch.Tensor = self.speaker(self._walk(course, errands, answers), words)
        return -explained.sum() / (words != PADDING).sum()


def _new_routes(course: Course, rng: np.random.Generator) -> Iterator[Lesson]:
    """Shortest paths from anywhere, each about as long as a real route and of as many moves as some are."""
    moves = {len(lesson.way) for lesson in course.lessons}
    while True:
        like = course.lessons[rng.integers(len(course.lessons))]
        building, first = course.routes.building(like.building), course.first_rows[like.building]
        length, way = (
            building.distances[like.way[0] - first, like.way[-1] - first],
            [int(rng.integers(len(building)))],
        )
        goals = np.flatnonzero(np.abs(building.distances[way[0]] - length) <= 1)
        if not len(goals):
            continue
        goal = rng.choice(goals)
        while way[-1] != goal:
            way.append(building.towards(way[-1], goal))
        if len(way) in moves and abs(len(way) - len(like.way)) <= 1:
            heading = rng.integers(HEADINGS) * 2 * math.pi / HEADINGS
            yield Lesson(like.building, [first + viewpoint for viewpoint in way], heading, [UNKNOWN])
