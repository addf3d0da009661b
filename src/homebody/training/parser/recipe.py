"""Training the parser on ALFRED's instructions, each once with its steps and once as the goal alone."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from msgspec import Meta
from torch.nn.functional import cross_entropy

from homebody.agents.language.parser import Parser
from homebody.agents.language.slots import Slot
from homebody.agents.language.tokens import Vocabulary, joined
from homebody.core.arrays import Floats, Ints
from homebody.core.episodes import Episode
from homebody.data.alfred.splits import is_held_out
from homebody.data.alfred.store import AlfredStore
from homebody.house.generator import generate_episode
from homebody.training.cards import Card, Trained
from homebody.training.loop import Batch, Indices, Recipe, fit
from homebody.training.parser.examples import Augmenter, Example, example_of
from homebody.training.parser.network import GAP, Ensemble
from homebody.training.parser.pairs import fit_pairs
from homebody.training.settings import BatchSize, Epochs, LearningRate, LoopSettings, WeightDecay

HINT_WEIGHT = 0.3
"""Of the source slots in the loss, against 1 for those of the task."""


class ParserSettings(LoopSettings, frozen=True, kw_only=True):
    model = "parser"
    epochs: Epochs = 4
    batch_size: BatchSize = 64
    learning_rate: LearningRate = 6e-3
    weight_decay: WeightDecay = 0.05
    members: Annotated[int, Meta(ge=1, le=32, description="Networks in the ensemble.")] = 4
    width: Annotated[int, Meta(ge=4, le=1024, description="Features for each word.")] = 64
    dropout: Annotated[float, Meta(ge=0, lt=1, description="Dropout on the pooled features.")] = 0.3
    generated: Annotated[int, Meta(ge=0, le=10**6, description="Generated instructions to add.")] = 2500


def train(settings: ParserSettings) -> Trained:
    """Train the instruction parser on ALFRED's train split and on generated instructions."""
    episodes = list(AlfredStore.open().episodes("train"))
    held_out = [episode for episode in episodes if is_held_out(episode.room)]
    rest = [episode for episode in episodes if not is_held_out(episode.room)]
    del episodes
    # ALFRED's writers often misname a thing. Exact instructions teach the parser to take a name at its word.
    rest += [generate_episode(seed)[1] for seed in range(settings.generated)]
    return fit(ParserRecipe(rest, held_out, settings), settings)


class ParserRecipe(Recipe):
    suffix = ".npz"
    chosen_by = "loss"
    lower_is_better = True

    def __init__(self, episodes: Sequence[Episode], held_out: Sequence[Episode], settings: ParserSettings):
        self.settings = settings
        instructions = [episode.instruction for episode in episodes]
        self.vocabulary = Vocabulary.of(text for each in instructions for text in (each.goal, *each.steps))
        self.examples = [example_of(episode, self.vocabulary) for episode in episodes]
        self.held_out = [example_of(episode, self.vocabulary) for episode in held_out]
        self.augmenter = Augmenter(self.vocabulary)

    def __len__(self) -> int:
        return len(self.examples)

    def build(self) -> Ensemble:
        return Ensemble(self.vocabulary, self.settings.members, self.settings.width, self.settings.dropout)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        return packed([self.augmenter.changed(self.examples[index], rng) for index in indices])

    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        losses = torch.stack([_losses(scores, batch["answers"]) for scores in model(**batch)]).mean(
            dim=(0, 1)
        )
        return losses[: Slot.OBJECT_SOURCE].sum() + HINT_WEIGHT * losses[Slot.OBJECT_SOURCE :].sum()

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        """The accuracies count the lamp's class too."""
        scores, answers = self._held_out_scores(model, device)
        right = (scores.argmax(dim=2) == answers) | (answers < 0)
        whole, source = right[:, : Slot.OBJECT_SOURCE].all(dim=1).float(), Slot.OBJECT_SOURCE
        return {
            "loss": _losses(scores, answers)[:, :source].sum(dim=1).mean().item(),
            "accuracy_with_steps": whole[::2].mean().item(),
            "accuracy_from_goal": whole[1::2].mean().item(),
        }

    def export(self, model: torch.nn.Module, path: Path) -> None:
        assert isinstance(model, Ensemble)
        weights = {name: tensor.numpy() for name, tensor in model.stacked_weights().items()}
        truths = np.repeat([example.answers for example in self.examples], 2, axis=0)
        pairs = fit_pairs(_both_ways(self.examples), truths, self.settings.seed)
        with torch.no_grad():
            scores, answers = self._held_out_scores(model, torch.device("cpu"))
        pair_scores = torch.from_numpy(np.stack([pairs.scores(each) for each in _both_ways(self.held_out)]))
        blend = np.stack([_blend(scores[way::2], pair_scores[way::2], answers[way::2]) for way in (1, 0)])
        Parser(self.vocabulary, weights, pairs, blend).save(path)

    def card(self) -> Card:
        return Card(
            "Reads an instruction, with or without its steps, and gives the probability of each task and of "
            "the places where its things are kept. "
            "Small convolutional networks, blended with a linear model on word pairs, and run with numpy. "
            "The figures below are of the networks alone, and count the lamp's class.",
            f"{len(self.examples):,} instructions: {self.settings.generated:,} generated, and the rest from "
            "ALFRED's train split. The epoch and the blend were chosen on "
            f"the {len(self.held_out):,} of train_held_out.",
            "MIT. ALFRED is MIT, by Shridhar et al. 2020 and their annotators.",
        )

    def _held_out_scores(self, model: torch.nn.Module, device: torch.device) -> tuple[torch.Tensor, ...]:
        size = self.settings.batch_size
        batches = [
            packed(self.held_out[start : start + size]) for start in range(0, len(self.held_out), size)
        ]
        scores = [model(**{name: each.to(device) for name, each in batch.items()}) for batch in batches]
        return torch.cat(scores, dim=1).mean(dim=0).cpu(), torch.cat([batch["answers"] for batch in batches])


def _both_ways(examples: Sequence[Example]) -> list[Ints]:
    """Each example twice: with its steps, and then without."""
    return [joined(each) for example in examples for each in (example.sentences, example.sentences[:1])]


def packed(examples: Sequence[Example]) -> Batch:
    """Each example both ways, all end to end."""
    encoded = _both_ways(examples)
    gap = np.zeros((GAP, encoded[0].shape[1]), np.int32)
    owners = [[number] * len(tokens) + [len(encoded)] * GAP for number, tokens in enumerate(encoded)]
    return {
        "tokens": torch.from_numpy(np.concatenate([part for each in encoded for part in (each, gap)])).long(),
        "owner": torch.from_numpy(np.concatenate(owners)),
        "answers": torch.tensor([example.answers for example in examples]).repeat_interleave(2, dim=0),
    }


def _losses(scores: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    """By instruction and slot."""
    flat = cross_entropy(scores.flatten(0, 1), answers.flatten(), ignore_index=-1, reduction="none")
    return flat.view_as(answers)


def _blend(scores: torch.Tensor, pair_scores: torch.Tensor, answers: torch.Tensor) -> Floats:
    """By model and slot, the weights under which the held-out answers are likeliest. This calibrates too."""
    candidates = torch.tensor(list(product(np.linspace(0.3, 1.2, 10), np.linspace(0, 0.8, 9)))).float()
    losses = torch.stack([_losses(a * scores + b * pair_scores, answers).sum(dim=0) for a, b in candidates])
    return candidates[losses.argmin(dim=0)].T.numpy()
