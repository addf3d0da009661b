"""`homebody train tdu-photos`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from msgspec import Meta
from torch import Tensor, nn

from homebody.grounding.photos import evidence
from homebody.grounding.photos.phrases import SENSES
from homebody.grounding.queries import Query
from homebody.grounding.tdu import Tdu, TduConfig
from homebody.training.cards import Card, Trained
from homebody.training.export import export_onnx
from homebody.training.grounding.batches import batch_of, export_example, logits_of, tdu_loss
from homebody.training.loop import Batch, Indices, Recipe, fit
from homebody.training.muon import Muon
from homebody.training.photos.examples import SENTENCES_A_SCENE, scene_queries
from homebody.training.settings import BatchSize, Epochs, LearningRate, LoopSettings, WeightDecay


class PhotoSettings(LoopSettings, frozen=True, kw_only=True):
    model = "tdu-photos"
    epochs: Epochs = 3
    batch_size: BatchSize = 128
    learning_rate: LearningRate = 4e-3
    weight_decay: WeightDecay = 0.1
    scenes: Annotated[int, Meta(ge=1, le=10**6, description="Scenes, with four sentences each.")] = 20_000
    held_out_scenes: Annotated[int, Meta(ge=1, le=10**5, description="Scenes that choose the epoch.")] = 1000
    width: Annotated[int, Meta(ge=8, le=256, multiple_of=4, description="Features for each token.")] = 64
    layers: Annotated[int, Meta(ge=1, le=12, description="Blocks of the joint transformer.")] = 2


def train(settings: PhotoSettings) -> Trained:
    """Train the tdu behind `homebody ground` on made-up scenes. It needs no data and no backbone."""
    return fit(PhotoRecipe(settings), settings)


class PhotoRecipe(Recipe):
    suffix = ".onnx"
    chosen_by = "top1"

    def __init__(self, settings: PhotoSettings) -> None:
        self.settings = settings
        self._scenes: dict[int, list[Query]] = {}
        # The held-out scenes are the same for every seed.
        self.held_out = [
            query for number in range(settings.held_out_scenes) for query in scene_queries(0, number, True)
        ]

    def __len__(self) -> int:
        return self.settings.scenes * SENTENCES_A_SCENE

    def build(self) -> nn.Module:
        settings = self.settings
        config = TduConfig(
            feature_width=0, extra_width=evidence.WIDTH, width=settings.width, layers=settings.layers
        )
        return Tdu(config, torch.eye(len(SENSES)) * len(SENSES) ** 0.5)

    def optimiser(self, model: nn.Module, settings: LoopSettings) -> torch.optim.Optimizer:
        return Muon(model, settings.learning_rate, settings.weight_decay)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        return batch_of([self._query(index) for index in indices.tolist()], "all")

    def loss(self, model: nn.Module, batch: Batch) -> Tensor:
        return tdu_loss(model, batch)

    def evaluate(self, model: nn.Module, device: torch.device) -> dict[str, float]:
        found = logits_of(model, self.held_out, "all", device)
        right = np.array([logits.argmax() for logits in found]) == [query.target for query in self.held_out]
        own, given = right.reshape(-1, 2).mean(axis=0)
        return {"top1": right.mean(), "top1_given_boxes": given, "top1_own_regions": own}

    def export(self, model: nn.Module, path: Path) -> None:
        example = export_example(0, evidence.WIDTH)
        del example["features"]
        outputs, metadata = ["logits", "words", "regions"], evidence.METADATA
        export_onnx(
            _Attending(model),
            example,
            outputs,
            path,
            metadata,
            any_length=True,
            any_width=("tokens", "context"),
        )

    def card(self) -> Card:
        return Card(
            "The Target-dependent UNITER behind `homebody ground`. It reads a sentence's words for places "
            "and relations, the boxes, and the similarities that OWL-ViT and SigLIP give them.",
            f"{len(self):,} generated sentences about {self.settings.scenes:,} generated layouts of boxes, "
            "with similarities drawn from a model of the backbones' noise. No photo and no human sentence. "
            f"Chosen on {self.settings.held_out_scenes:,} other layouts.",
        )

    def _query(self, index: int) -> Query:
        number, turn = divmod(index, SENTENCES_A_SCENE)
        if number not in self._scenes:
            self._scenes[number] = scene_queries(self.settings.seed, number, False)
        return self._scenes[number][turn]


class _Attending(nn.Module):
    """The model with its attention among its outputs."""

    def __init__(self, tdu: nn.Module) -> None:
        super().__init__()
        assert isinstance(tdu, Tdu)
        self.tdu = tdu

    def forward(
        self,
        tokens: Tensor,
        locations: Tensor,
        sentences: Tensor,
        candidates: Tensor,
        context: Tensor,
        extras: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, attention = self.tdu.attend(
            tokens, locations[:, :0], locations, sentences, candidates, context, extras
        )
        return logits, attention.words, attention.regions
