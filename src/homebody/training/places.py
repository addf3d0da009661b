"""Learning where things are kept, as a choice among the kinds of place that a room has."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import torch
from msgspec import Meta
from torch.nn.functional import cross_entropy

from homebody.agents.modular.kinds import indices
from homebody.agents.modular.search.places import FLOOR, save_affinities
from homebody.core.classes import CLASS_INDEX, CLASSES, FIXED, RECEPTACLES
from homebody.house.world import World
from homebody.training.cards import Card, Trained
from homebody.training.loop import Batch, Indices, Recipe, fit
from homebody.training.settings import BatchSize, Epochs, LearningRate, LoopSettings, WeightDecay
from homebody.training.starts import alfred_starts

PLACES = RECEPTACLES & FIXED
SMOOTHING = 0.03
"""The share of each class's chance that is spread over all places, for rooms with other habits."""


class PlacesSettings(LoopSettings, frozen=True, kw_only=True):
    model = "places"
    epochs: Epochs = 6
    batch_size: BatchSize = 512
    learning_rate: LearningRate = 0.1
    weight_decay: WeightDecay = 0.01
    rooms: Annotated[int, Meta(ge=10, description="Starting states of train to learn from.")] = 1500


class Example(NamedTuple):
    cls: int
    place: int
    options: tuple[int, ...]


def train(settings: PlacesSettings) -> Trained:
    """Train steward's prior of where things are kept on ALFRED's train split."""
    rest, held_out = (
        [example for start in starts for example in examples_of(World(*start))]
        for starts in alfred_starts(settings.rooms)
    )
    return fit(PlacesRecipe(rest, held_out), settings)


def examples_of(world: World) -> Iterator[Example]:
    options = (*indices(PLACES.intersection(world.classes)), FLOOR)
    for thing in world.portables:
        place = thing.parent
        while place and place.cls not in PLACES:
            place = place.parent
        yield Example(CLASS_INDEX[thing.cls], CLASS_INDEX[place.cls] if place else FLOOR, options)


class Affinities(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.scores = torch.nn.Parameter(torch.zeros(len(CLASSES), FLOOR + 1))

    def forward(self, classes: torch.Tensor, options: torch.Tensor) -> torch.Tensor:
        return self.scores[classes].masked_fill(~options, -torch.inf)


class PlacesRecipe(Recipe):
    suffix = ".npz"
    chosen_by = "loss"
    lower_is_better = True

    def __init__(self, examples: Iterable[Example], held_out: Iterable[Example]) -> None:
        self.examples, self.held_out = _packed(list(examples)), _packed(list(held_out))

    def __len__(self) -> int:
        return len(self.examples["classes"])

    def build(self) -> Affinities:
        return Affinities()

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        return {name: values[indices] for name, values in self.examples.items()}

    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        return cross_entropy(model(batch["classes"], batch["options"]), batch["places"])

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        batch = {name: values.to(device) for name, values in self.held_out.items()}
        uniform = batch["options"].sum(dim=1).float().log().mean()
        return {"loss": self.loss(model, batch).item(), "uniform_loss": uniform.item()}

    def export(self, model: torch.nn.Module, path: Path) -> None:
        options = torch.zeros(FLOOR + 1, dtype=torch.bool)
        options[[*indices(PLACES), FLOOR]] = True
        chances = model(torch.arange(len(CLASSES)), options).detach().softmax(dim=1)
        save_affinities(((1 - SMOOTHING) * chances + SMOOTHING * options / options.sum()).numpy(), path)

    def card(self) -> Card:
        return Card(
            "For each portable class, its affinity for each kind of fixed receptacle and for the floor. "
            "A conditional logit over the kinds that a room has.",
            f"{len(self):,} objects at their starting places in ALFRED's train split. The epoch was chosen "
            f"on {len(self.held_out['classes']):,} of train_held_out.",
            "MIT. ALFRED is MIT, by Shridhar et al. 2020.",
        )


def _packed(examples: list[Example]) -> Batch:
    options = np.zeros((len(examples), FLOOR + 1), np.bool_)
    for row, example in zip(options, examples, strict=True):
        row[list(example.options)] = True
    return {
        "classes": torch.tensor([example.cls for example in examples]),
        "places": torch.tensor([example.place for example in examples]),
        "options": torch.from_numpy(options),
    }
