"""The region encoder for rendered frames, and its pretraining on the classes of things."""

import math
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

from homebody.core.classes import CLASS_INDEX, CLASSES, PICKUPABLE
from homebody.core.measures import CROP
from homebody.data.alfred.splits import HELD_OUT
from homebody.grounding.grounder import METADATA
from homebody.grounding.sights import COLOURS, TRAITS, sight_of
from homebody.perception.oracle import OraclePerceiver
from homebody.training.cards import Card, Trained
from homebody.training.export import export_onnx
from homebody.training.grounding.settings import TERMS, RegionSettings
from homebody.training.lookalikes import lookalike_frames
from homebody.training.loop import Batch, Indices, Recipe, fit
from homebody.training.muon import Muon
from homebody.training.perception.tours import alfred_views, generated_views
from homebody.training.settings import LoopSettings

HIDDEN, LEARNED = 256, 64
FEATURES = LEARNED + COLOURS
FIXTURES_KEPT = 0.2
"""Most regions are furniture, which is never the thing to fetch."""
REPAINTED = 0.25
"""The share of regions that get another's colours in training, since a mug can be of any."""
HELD_OUT_SHARE = 0.025
FIRST_ROOM = 10**6
"""Of the rooms with look-alikes: beyond those of `tdu`, which should meet the errors made on new things."""


def _convolution(inputs: int, outputs: int, kernel: int, stride: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, kernel, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)]


class RegionEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.look = nn.Sequential(
            *_convolution(3, 16, 4, 2),
            *_convolution(16, 32, 3, 2),
            *_convolution(32, 48, 3, 1),
            *_convolution(48, 64, 3, 2),
            nn.Flatten(),
            nn.Linear(64 * (CROP // 8) ** 2, HIDDEN),
        )
        self.measure = nn.Sequential(
            nn.BatchNorm1d(TRAITS), nn.Linear(TRAITS, 128), nn.ReLU(), nn.Linear(128, HIDDEN)
        )
        self.join = nn.Sequential(
            nn.BatchNorm1d(HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.BatchNorm1d(HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, LEARNED),
            nn.BatchNorm1d(LEARNED, affine=False),
        )

    def forward(self, crops: Tensor, traits: Tensor) -> Tensor:
        """The colours pass through unchanged, since the class of a thing says little about them."""
        learned = self.join(self.look(crops.permute(0, 3, 1, 2).float() / 128 - 1) + self.measure(traits))
        return torch.cat([learned.float(), traits[:, -COLOURS:]], dim=1)


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.head = RegionEncoder(), nn.Linear(FEATURES, len(CLASSES))

    def forward(self, crops: Tensor, traits: Tensor) -> Tensor:
        logits: Tensor = self.head(self.encoder(crops, traits))
        return logits.float()


def export_encoder(encoder: RegionEncoder, path: Path) -> None:
    example = {"crops": torch.zeros(2, CROP, CROP, 3, dtype=torch.uint8), "traits": torch.zeros(2, TRAITS)}
    export_onnx(encoder, example, ["features"], path, METADATA, any_length=True)


def train(settings: RegionSettings) -> Trained:
    """Train tdu's region encoder on rendered frames, to tell the classes of things."""
    regions, held_out = labelled_regions(settings, held_out=False), labelled_regions(settings, held_out=True)
    return fit(RegionRecipe(regions, held_out, settings), settings)


def labelled_regions(settings: RegionSettings, held_out: bool) -> Batch:
    """From ALFRED's train rooms, in other colours each time, and from generated rooms."""
    seed, share = f"tdu regions {settings.seed} {held_out}", HELD_OUT_SHARE if held_out else 1
    alfred, generated = (
        math.ceil(share * settings.alfred_frames),
        math.ceil(share * settings.generated_frames / 2),
    )
    views = chain(
        islice(alfred_views(HELD_OUT if held_out else "train", seed), alfred),
        islice(generated_views(seed), generated),
    )
    lookalikes = lookalike_frames("held_out" if held_out else "train", FIRST_ROOM)
    observations = chain(
        map(OraclePerceiver().perceive, views), (frame.observation for frame in islice(lookalikes, generated))
    )
    rng, parts = np.random.default_rng(settings.seed), []
    for observation in track(observations, "frames", alfred + 2 * generated, console=Console(stderr=True)):
        if len(found := observation.detections):
            sight = sight_of(observation.rgb, found.labels)
            kept = rng.random(len(found)) < [
                1 if cls in PICKUPABLE else FIXTURES_KEPT for cls in found.classes
            ]
            classes = np.array([CLASS_INDEX[cls] for cls in found.classes])
            parts.append((sight.crops[kept], sight.traits[kept], classes[kept]))
    columns = (torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True))
    return dict(zip(("crops", "traits", "classes"), columns, strict=True))


class RegionRecipe(Recipe):
    suffix = ".onnx"
    chosen_by = "portable_accuracy"

    def __init__(self, regions: Batch, held_out: Batch, settings: RegionSettings) -> None:
        self.regions, self.held_out, self.settings = regions, held_out, settings

    def __len__(self) -> int:
        return len(self.regions["classes"])

    def build(self) -> Classifier:
        return Classifier()

    def optimiser(self, model: nn.Module, settings: LoopSettings) -> torch.optim.Optimizer:
        return Muon(model, settings.learning_rate, settings.weight_decay)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        batch = {name: column[torch.from_numpy(indices)] for name, column in self.regions.items()}
        count, colours = int(REPAINTED * len(indices)), batch["traits"][:, -COLOURS:]
        colours[:count] = colours[len(indices) - count :]
        return batch

    def loss(self, model: nn.Module, batch: Batch) -> Tensor:
        with torch.autocast(batch["crops"].device.type, torch.bfloat16, enabled=self.settings.bfloat16):
            logits = model(batch["crops"], batch["traits"])
        return nn.functional.cross_entropy(logits, batch["classes"], label_smoothing=0.05)

    def evaluate(self, model: nn.Module, device: torch.device) -> dict[str, float]:
        crops, traits, classes = self.held_out.values()
        pairs = zip(torch.split(crops, 512), torch.split(traits, 512), strict=True)
        right = (
            torch.cat([model(a.to(device), b.to(device)).argmax(dim=1).cpu() for a, b in pairs]) == classes
        )
        portable = torch.tensor([cls in PICKUPABLE for cls in CLASSES])[classes]
        return {
            "portable_accuracy": right[portable].float().mean().item(),
            "fixture_accuracy": right[~portable].float().mean().item(),
        }

    def export(self, model: nn.Module, path: Path) -> None:
        assert isinstance(model, Classifier)
        export_encoder(model.encoder, path)

    def card(self) -> Card:
        return Card(
            f"Turns a region of a rendered frame into {FEATURES} features for `tdu`, from its pixels and "
            "place. A small convolutional network, trained to name the region's class.",
            f"{len(self):,} regions of {self.settings.alfred_frames:,} frames of ALFRED's train rooms and "
            f"{self.settings.generated_frames:,} of generated rooms. Chosen on held-out rooms.",
            TERMS,
        )
