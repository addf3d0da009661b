"""Training the region network."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from homebody.core.measures import AREA, XX, XY, YY
from homebody.perception.learned.graph import Graph
from homebody.perception.learned.layout import Reading
from homebody.perception.learned.networks import METADATA, REGIONS
from homebody.training.cards import Card
from homebody.training.export import export_onnx
from homebody.training.loop import Batch, Indices, Recipe
from homebody.training.muon import Muon
from homebody.training.perception.examples import Footage, RegionTruth, region_example
from homebody.training.perception.region_network import ExportedRegionNetwork, Outputs, RegionNetwork
from homebody.training.settings import LoopSettings

Example = tuple[Graph, RegionTruth]
LOSS_WEIGHTS = {
    "horizon": 0.3,
    "class": 1.0,
    "same": 4.0,
    "anchor": 1.0,
    "facing": 1.0,
    "slope": 10.0,
    "guess": 4.0,
    "guess_error": 0.2,
    "step": 0.6,
    "solved": 8.0,
}
EVALUATION_BATCH = 32


class RegionRecipe(Recipe):
    suffix = REGIONS
    chosen_by = "loss"
    lower_is_better = True

    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        self._held_out = [region_example(view) for view in footage.held_out]

    @cached_property
    def _examples(self) -> list[Example]:
        return [region_example(view) for view in self._footage.views]

    def __len__(self) -> int:
        return self._footage.frames

    def build(self) -> RegionNetwork:
        return RegionNetwork()

    def optimiser(self, model: torch.nn.Module, settings: LoopSettings) -> Muon:
        return Muon(model, settings.learning_rate, settings.weight_decay)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        return _joined([self._examples[index] for index in indices])

    def loss(self, model: torch.nn.Module, batch: Batch) -> Tensor:
        return _total(_losses(model(batch, len(batch["true_horizons"])), batch))

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        rows = []
        for start in range(0, len(self._held_out), EVALUATION_BATCH):
            examples = self._held_out[start : start + EVALUATION_BATCH]
            batch = {name: value.to(device) for name, value in _joined(examples).items()}
            out = model(batch, len(examples))
            right = {
                "horizon_accuracy": out.horizons.argmax(1) == batch["true_horizons"],
                "region_class_accuracy": out.classes.argmax(1) == batch["classes"],
                "same_object_accuracy": (out.affinities > 0) == (batch["same"] > 0),
            }
            figures = {name: hits.float().mean() for name, hits in right.items()}
            rows.append({"loss": _total(_losses(out, batch))} | figures)
        return {name: float(np.mean([row[name].item() for row in rows])) for name in rows[0]}

    def export(self, model: torch.nn.Module, path: Path) -> None:
        graph = max((graph for graph, _ in self._held_out), key=lambda graph: len(graph.patches))
        example = {name: torch.from_numpy(array) for name, array in graph._asdict().items()}
        export_onnx(ExportedRegionNetwork(model), example, Reading._fields, path, METADATA, any_length=True)

    def card(self) -> Card:
        summary = (
            "The first network of the `learned` perception mode. From a frame's colour regions it tells the "
            "camera's pitch, which regions are one object, and a plane of depth for each."
        )
        return Card(summary, self._footage.description)


def _joined(examples: Sequence[Example]) -> Batch:
    """One graph that holds them all."""
    graphs, truths = zip(*examples, strict=True)
    arrays = dict(zip(Graph._fields, map(np.concatenate, zip(*graphs, strict=True)), strict=True))
    arrays |= zip(RegionTruth._fields, map(np.concatenate, zip(*truths, strict=True)), strict=True)
    regions, patches, pairs = np.array(
        [[len(each.regions), len(each.patches), len(each.pairs)] for each in graphs]
    ).T
    arrays["frame_of"] = np.arange(len(graphs)).repeat(regions)
    arrays["patch_of"] += (patches.cumsum() - patches).repeat(regions)
    arrays["pairs"] += (regions.cumsum() - regions).repeat(pairs)[:, None]
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _total(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()


def _losses(out: Outputs, batch: Batch) -> dict[str, Tensor]:
    regions, nearness, slopes = batch["regions"], batch["planes"][:, 0], batch["planes"][:, None, 1:]
    first, second = batch["pairs"].long().unbind(1)
    size = regions[:, AREA].sqrt()
    weight, plane_weight = (size / 10).clamp(max=1), size.clamp(max=60)
    pair_weight = torch.minimum(weight[first], weight[second]) + 0.2

    misfits, tilt = _spread(out.slope_choices - slopes, regions), _spread(slopes, regions)
    fits = misfits[:, :3].detach() < 0.002 + 0.1 * tilt
    fits = torch.cat([fits, ~fits.any(1, keepdim=True)], 1)
    facing = -out.facings.log_softmax(1).masked_fill(~fits, -1e4).logsumexp(1)
    missed = (out.guesses[:, 0] - nearness).abs()
    step_missed = (out.steps[:, 0] - nearness[first] + nearness[second]).abs()
    binary = functional.binary_cross_entropy_with_logits
    return {
        "horizon": functional.cross_entropy(out.horizons, batch["true_horizons"]),
        "class": _mean(functional.cross_entropy(out.classes, batch["classes"], reduction="none"), weight),
        "same": _mean(binary(out.affinities, batch["same"], reduction="none"), pair_weight),
        "anchor": _mean(binary(out.anchors, batch["anchors"], reduction="none").sum(1), plane_weight + 5),
        "facing": _mean(facing, plane_weight),
        "slope": _mean(misfits[:, 3], plane_weight * (0.1 + fits[:, 3])),
        "guess": _mean(missed, plane_weight + 5),
        "guess_error": _mean(_surprise(missed.detach(), out.guesses[:, 1]), plane_weight + 5),
        "step": _mean(_surprise(step_missed, out.steps[:, 1]), pair_weight),
        "solved": _mean((_solved(out, batch) - nearness).abs(), plane_weight + 5),
    }


def _solved(out: Outputs, batch: Batch) -> Tensor:
    """`depth.solve_nearness` for each frame of a batch, with gradients."""
    guess, _, weight = out.guesses.double().unbind(1)
    step, _, step_weight = out.steps.double().unbind(1)
    first, second = batch["pairs"].long().unbind(1)
    regions, pairs = batch["frame_of"].bincount().tolist(), batch["frame_of"][first].bincount().tolist()
    with torch.no_grad():
        by_frame = (torch.split(each, pairs) for each in (first, second, step_weight))
        factors, start = [], 0
        for own, a, b, links in zip(torch.split(weight, regions), *by_frame, strict=True):
            matrix = own.new_zeros(len(own), len(own)).index_put_((a - start, b - start), -links)
            matrix = matrix + matrix.T
            factors.append(torch.linalg.cholesky(matrix + torch.diag(own - matrix.sum(1))))
            start += len(own)

    def pull(nearness: Tensor) -> Tensor:
        tension = step_weight * (step - nearness[first] + nearness[second])
        return (weight * (guess - nearness)).index_add(0, first, tension).index_add(0, second, -tension)

    def solve(pulls: Tensor) -> Tensor:
        return torch.cat(list(map(torch.cholesky_solve, torch.split(pulls[:, None], regions), factors)))[:, 0]

    # At the solution the pull is zero, so a second solve adds nothing but the right gradients.
    with torch.no_grad():
        nearness = solve(pull(torch.zeros_like(guess)))
    return (nearness + solve(pull(nearness))).float()


def _spread(slopes: Tensor, regions: Tensor) -> Tensor:
    """The root mean square by which each slope changes inverse depth over its region."""
    across, down = slopes.unbind(2)
    xx, xy, yy = regions[:, XX, None], regions[:, XY, None], regions[:, YY, None]
    return (across * across * xx + 2 * across * down * xy + down * down * yy).clamp(min=1e-8).sqrt()


def _surprise(missed: Tensor, error: Tensor) -> Tensor:
    """The negative log likelihood under a Laplace distribution, with heavier tails to keep training calm."""
    return 20 * (missed / error / 20).log1p() + error.log()


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum()
