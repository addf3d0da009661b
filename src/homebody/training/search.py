"""Training FILM's semantic search policy: from the agent's partial map to the blocks that hold a class."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import torch
from msgspec import Meta
from numpy.typing import NDArray
from torch import nn

from homebody.agents.modular.agent import Modular
from homebody.agents.modular.config import Config
from homebody.agents.modular.mapping.grid import HOME
from homebody.agents.modular.search.goals import GOAL_STEPS, UNIFORM_STEPS
from homebody.agents.modular.search.semantic import (
    BLOCKS,
    CHANNELS,
    METADATA,
    SIDE,
    SMALL,
    block_of,
    map_layers,
)
from homebody.core.arrays import Mask
from homebody.core.camera import AHEAD, CELL
from homebody.core.episodes import Episode
from homebody.envs.generated import GeneratedEnv
from homebody.evaluation.rollout import rollout
from homebody.perception.oracle import OraclePerceiver
from homebody.training.cards import Card, Trained
from homebody.training.export import export_onnx
from homebody.training.loop import Batch, Indices, Recipe, fit
from homebody.training.settings import Epochs, LearningRate, LoopSettings
from homebody.training.starts import Start, alfred_starts

MAPS_AN_EPISODE = 3


class SearchSettings(LoopSettings, frozen=True, kw_only=True):
    model = "search"
    epochs: Epochs = 12
    learning_rate: LearningRate = 4e-3
    episodes: Annotated[int, Meta(ge=10, description="Episodes of train in which maps are made.")] = 800


class Example(NamedTuple):
    layers: NDArray[np.uint8]
    """The map, as packed bits."""
    holds: Mask
    """By small class and block."""


def train(settings: SearchSettings) -> Trained:
    """Train film's semantic search policy on maps that the agent makes in ALFRED's train rooms."""
    rest, held_out = (list(examples_of(starts, settings.seed)) for starts in alfred_starts(settings.episodes))
    return fit(SearchRecipe(rest, held_out), settings)


def examples_of(starts: Iterable[Start], seed: int) -> Iterator[Example]:
    """FILM with random goals works on each episode, and its map is kept as often as goals are drawn."""
    perceiver = OraclePerceiver()
    env = GeneratedEnv(channels=perceiver.channels, reward="sparse")
    for scene, episode in starts:
        env.start(scene, episode)
        agent, holds = Modular(Config(search="uniform"), seed), _true_blocks(episode)
        agent.reset(episode.instruction)
        last = UNIFORM_STEPS + MAPS_AN_EPISODE * GOAL_STEPS
        for _ in islice(rollout(env, agent, perceiver), UNIFORM_STEPS, last, GOAL_STEPS):
            yield Example(np.packbits(map_layers(agent.robot) > 0), holds)


def _true_blocks(episode: Episode) -> Mask:
    holds = np.zeros((len(SMALL), BLOCKS, BLOCKS), np.bool_)
    ahead_i, ahead_j = AHEAD[episode.start.turn]
    for item in episode.items:
        i, j = item.position[0] / CELL - episode.start.i, item.position[2] / CELL - episode.start.j
        cell = np.rint([HOME.i + i * ahead_j - j * ahead_i, HOME.j + i * ahead_i + j * ahead_j])
        holds[SMALL.index(item.cls), *block_of(cell.astype(np.int32))] = True
    return holds


def network() -> nn.Module:
    """FILM's rounds of pooling and convolution, fewer and narrower for the coarser map."""
    return nn.Sequential(
        nn.MaxPool2d(3),
        *(nn.Conv2d(CHANNELS, 32, 3, padding=1), nn.ReLU()),
        nn.MaxPool2d(2),
        *(nn.Conv2d(32, 64, 3, padding=1), nn.ReLU()),
        *(nn.Conv2d(64, 64, 3, padding=1), nn.ReLU()),
        nn.Conv2d(64, len(SMALL), 1),
    )


class SearchRecipe(Recipe):
    suffix = ".onnx"
    chosen_by = "divergence"
    lower_is_better = True

    def __init__(self, examples: list[Example], held_out: list[Example]) -> None:
        self.examples, self.held_out = examples, held_out

    def __len__(self) -> int:
        return len(self.examples)

    def build(self) -> nn.Module:
        return network()

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        batch = _packed([self.examples[index] for index in indices])
        turns, mirrored = int(rng.integers(4)), rng.random() < 0.5
        return {name: (each.mT if mirrored else each).rot90(turns, (2, 3)) for name, each in batch.items()}

    def loss(self, model: nn.Module, batch: Batch) -> torch.Tensor:
        return _divergence(model(batch["layers"]), batch["holds"])

    def evaluate(self, model: nn.Module, device: torch.device) -> dict[str, float]:
        """Beside the network's divergence, that of a guess which is uniform over the explored blocks."""
        batch = {name: each.to(device) for name, each in _packed(self.held_out).items()}
        explored = nn.functional.max_pool2d(batch["layers"][:, 1:2], SIDE // BLOCKS)
        guess = (explored + 0.03).log().expand_as(batch["holds"])
        return {
            "divergence": self.loss(model, batch).item(),
            "uniform": _divergence(guess, batch["holds"]).item(),
        }

    def export(self, model: nn.Module, path: Path) -> None:
        export_onnx(model, {"layers": torch.zeros(1, CHANNELS, SIDE, SIDE)}, ["scores"], path, METADATA)

    def card(self) -> Card:
        return Card(
            "FILM's semantic search policy. From a map of obstacles, explored space and furniture, it "
            "scores 8 x 8 blocks of 1.5 m for each small class. A small convolutional network, run with "
            "onnxruntime.",
            f"{len(self):,} maps that the agent made with oracle perception in ALFRED's train rooms. "
            f"The epoch was chosen on {len(self.held_out):,} of train_held_out.",
            "MIT. ALFRED is MIT, by Shridhar et al. 2020.",
        )


def _packed(examples: list[Example]) -> Batch:
    layers = np.unpackbits(np.array([example.layers for example in examples]), axis=1)
    return {
        "layers": torch.from_numpy(layers).view(-1, CHANNELS, SIDE, SIDE).float(),
        "holds": torch.from_numpy(np.array([example.holds for example in examples])).float(),
    }


def _divergence(scores: torch.Tensor, holds: torch.Tensor) -> torch.Tensor:
    """KL, from a target that is uniform over the blocks which hold a class, for the classes in the room."""
    scores, holds = scores.flatten(2), holds.flatten(2)
    present = holds.any(dim=2)
    target = holds[present] / holds[present].sum(dim=1, keepdim=True)
    return nn.functional.kl_div(scores[present].log_softmax(dim=1), target, reduction="batchmean")
