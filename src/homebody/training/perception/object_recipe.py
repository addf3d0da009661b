"""Training the object network on the candidates that a trained region network finds, mistakes included."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from homebody.core.arrays import Doubles
from homebody.core.errors import HomebodyError
from homebody.core.measures import AREA
from homebody.core.weights import Network
from homebody.perception.learned.candidates import Candidates
from homebody.perception.learned.networks import METADATA, OBJECTS
from homebody.perception.view import View
from homebody.training.cards import Card
from homebody.training.export import export_onnx
from homebody.training.loop import Batch, Indices, Recipe
from homebody.training.muon import Muon
from homebody.training.perception.examples import NOTHING, Footage, object_examples
from homebody.training.perception.object_network import ExportedObjectNetwork, ObjectNetwork
from homebody.training.settings import LoopSettings

CANDIDATES_AN_EXAMPLE = 12
"""An example is this many candidates, about a frame's worth, so that both networks share their settings."""
EVALUATION_BATCH = 256


class ObjectRecipe(Recipe):
    suffix = OBJECTS
    chosen_by = "log_loss"
    lower_is_better = True

    def __init__(self, footage: Footage, regions: Network) -> None:
        self._footage, self._regions = footage, regions
        self._held_out = _table(footage.held_out, regions)

    @cached_property
    def _candidates(self) -> Batch:
        return _table(self._footage.views, self._regions)

    @cached_property
    def _boosts(self) -> Doubles:
        """Rare classes are drawn more often. The loss takes that back out, so scores stay probabilities."""
        return (np.bincount(self._candidates["classes"], minlength=NOTHING + 1) + 20.0) ** -0.5

    @cached_property
    def _cumulative(self) -> Doubles:
        legible = np.minimum(self._candidates["shapes"][:, AREA].numpy() / 20, 1)
        return np.cumsum(self._boosts[self._candidates["classes"]] * legible)

    def __len__(self) -> int:
        return self._footage.frames

    def build(self) -> ObjectNetwork:
        return ObjectNetwork()

    def optimiser(self, model: torch.nn.Module, settings: LoopSettings) -> Muon:
        return Muon(model, settings.learning_rate, settings.weight_decay)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        draws = rng.uniform(0, self._cumulative[-1], len(indices) * CANDIDATES_AN_EXAMPLE)
        rows = torch.from_numpy(self._cumulative.searchsorted(draws))
        return {name: column.index_select(0, rows) for name, column in self._candidates.items()}

    def loss(self, model: torch.nn.Module, batch: Batch) -> Tensor:
        logits = _logits(model, batch)
        return functional.cross_entropy(logits + logits.new_tensor(np.log(self._boosts)), batch["classes"])

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        classes = self._held_out["classes"]
        batches = (
            {
                name: column[start : start + EVALUATION_BATCH].to(device)
                for name, column in self._held_out.items()
            }
            for start in range(0, len(classes), EVALUATION_BATCH)
        )
        logits = torch.cat([_logits(model, batch).cpu() for batch in batches])
        return {
            "log_loss": functional.cross_entropy(logits, classes).item(),
            "class_accuracy": (logits.argmax(1) == classes).float().mean().item(),
        }

    def export(self, model: torch.nn.Module, path: Path) -> None:
        example = {name: self._held_out[name][[0, -1]] for name in Candidates._fields}
        export_onnx(ExportedObjectNetwork(model), example, ["chances"], path, METADATA, any_length=True)

    def card(self) -> Card:
        summary = (
            "The second network of the `learned` perception mode. It names each group of regions from a "
            "crop, its size in metres and the first network's embeddings, so it works only with that network."
        )
        return Card(summary, self._footage.description)


def _logits(model: torch.nn.Module, batch: Batch) -> Tensor:
    logits: Tensor = model(*(batch[name] for name in Candidates._fields))
    return logits


def _table(views: Iterable[View], regions: Network) -> Batch:
    """The candidates of all the views with their classes."""
    rows = [(*found[0], found[1]) for view in views if (found := object_examples(view, regions))]
    if not rows:
        raise HomebodyError("The region network finds no object: train on more frames, or more --epochs.")
    tensors = (torch.from_numpy(np.concatenate(column)) for column in zip(*rows, strict=True))
    return dict(zip((*Candidates._fields, "classes"), tensors, strict=True))
