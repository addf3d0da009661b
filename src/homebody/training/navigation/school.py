"""What the navigation recipes share: their data, their trials on held-out buildings, and their cards."""

from abc import abstractmethod
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from homebody.agents.navigation.beliefs import Errands
from homebody.agents.navigation.config import Config
from homebody.agents.navigation.lexicon import PADDING, UNKNOWN
from homebody.agents.navigation.model import Model
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import SUCCESS_METRES
from homebody.envs.routes import open_routes
from homebody.training.cards import Card
from homebody.training.loop import Batch, Indices, Recipe
from homebody.training.navigation.lessons import Answers, Course, Lesson, drawn
from homebody.viewpoints.routes import RouteSet


class Benchmark(NamedTuple):
    train: str
    held_out: str
    terms: str


_ENCODER_TERMS = "Its word vectors derive from the encoder's; all-MiniLM-L6-v2 is under Apache-2.0."
BENCHMARKS = {
    "r2r": Benchmark(
        "train_fit",
        "train_held_out",
        "Non-commercial academic use only, under [Matterport's terms]"
        "(https://matterport.com/matterport-end-user-license-agreement-academic-use-model-data). "
        f"R2R is by Anderson et al. 2018 and their annotators; the captions are NavGPT's. {_ENCODER_TERMS}",
    ),
    "homes": Benchmark("train", "dev", f"MIT, like the code. {_ENCODER_TERMS}"),
}


class School(NamedTuple):
    train: Course
    held_out: Course

    @classmethod
    def of(cls, model: Model, routes: RouteSet | None = None) -> "School":
        """`routes` are the model's training routes, if they are already open."""
        design = model.design
        routes = routes or open_routes(design.benchmark, design.split, design.views)
        held_out = open_routes(design.benchmark, BENCHMARKS[design.benchmark].held_out, design.views)
        shared = {each.building for each in routes.routes} & {each.building for each in held_out.routes}
        if shared or design.split.startswith(("val", "test")):
            usual = BENCHMARKS[design.benchmark].train
            raise HomebodyError(
                f"{design.split} has buildings for choosing or reporting: use --split {usual}."
            )
        return cls(*(Course(each, model.lexicon, model.new_atlas()) for each in (routes, held_out)))

    def exercise(
        self, lessons: list[Lesson], count: int, rng: np.random.Generator, hidden: float = 0.05
    ) -> tuple[Errands, Answers]:
        """Half of them in a mirror, and with this share of the words hidden."""
        errands, answers = self.train.batch(drawn(lessons, count, rng), rng.random(count) < 0.5)
        errands.words[(rng.random(errands.words.shape) < hidden) & (errands.words != PADDING)] = UNKNOWN
        return errands, answers

    def trial(self, model: Model, config: Config) -> dict[str, float]:
        """The success rate and the mean length of the agent's own walks in the held-out buildings."""
        errors, lengths = [], []
        for errands, answers in self.held_out.in_batches():
            deliberation, choose = model.deliberation(self.held_out.atlas, errands, config)
            for _ in deliberation.walk(choose):
                pass
            errors.append(answers.distances(deliberation.memory.whereabouts))
            lengths.append(deliberation.memory.graphs.walked)
        return {"sr": (np.concatenate(errors) < SUCCESS_METRES).mean(), "tl": np.concatenate(lengths).mean()}


class Pupil(torch.nn.Module):
    """Its forward pass is a whole batch of rollouts, so that it can be wrapped for several processes."""

    def __init__(self, recipe: "RouteRecipe", parts: dict[str, torch.nn.Module]) -> None:
        super().__init__()
        self._recipe, self.parts = recipe, torch.nn.ModuleDict(parts)

    def forward(self, count: torch.Tensor, seed: torch.Tensor) -> torch.Tensor:
        with torch.autocast(seed.device.type, torch.bfloat16, enabled=self._recipe.bfloat16):
            return self._recipe.practise(int(count), np.random.default_rng(int(seed)))


class RouteRecipe(Recipe):
    """It trains some parts of a model in place."""

    suffix = ".safetensors"
    summary: str

    def __init__(self, model: Model, school: School, bfloat16: bool) -> None:
        self.model, self.school, self.bfloat16 = model, school, bfloat16

    @abstractmethod
    def practise(self, count: int, rng: np.random.Generator) -> torch.Tensor:
        """The loss on so many lessons."""

    def __len__(self) -> int:
        return len(self.school.train.lessons)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        """Lessons are drawn in bands of length, so only the number of `indices` matters."""
        return {"count": torch.tensor(len(indices)), "seed": torch.tensor(rng.integers(2**63))}

    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        loss: torch.Tensor = model(**batch)
        return loss

    def export(self, model: torch.nn.Module, path: Path) -> None:
        self.model.save(path)

    def card(self) -> Card:
        design = self.model.design
        benchmark = BENCHMARKS[design.benchmark]
        data = (
            f"{len(self):,} instructions in {len(self.school.train.first_rows)} buildings of "
            f"{design.benchmark} {design.split}, with views {design.views}. "
            f"Chosen on {benchmark.held_out}. {design.history}"
        )
        return Card(self.summary, data.strip(), benchmark.terms)
