"""Training the parser: first the networks that read only goals, then those that read steps too."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from homebody.agents.language.parser import Parser
from homebody.agents.language.slots import Slot
from homebody.agents.language.tokens import joined
from homebody.core.arrays import Floats, Ints
from homebody.data.alfred.splits import is_held_out
from homebody.data.alfred.store import AlfredStore
from homebody.house.generator import generate_episode
from homebody.training.cards import Card, Trained
from homebody.training.loop import Batch, Indices, Recipe, fit
from homebody.training.parser.examples import Augmenter, Corpus, Example
from homebody.training.parser.goals import GoalRecipe
from homebody.training.parser.network import SLOT_WEIGHTS, Ensemble, packed, slot_losses
from homebody.training.parser.pairs import fit_pairs
from homebody.training.parser.settings import TERMS, ParserSettings
from homebody.training.parser.usage import fit_usage
from homebody.training.parser.vectors import word_vectors


def train(settings: ParserSettings) -> Trained:
    """Train the instruction parser on ALFRED's train split and on generated instructions."""
    episodes = list(AlfredStore.open().episodes("train"))
    corpus = Corpus(
        [episode for episode in episodes if not is_held_out(episode.room)],
        # ALFRED's writers often misname a thing. Exact instructions teach taking a name at its word.
        [generate_episode(seed)[1] for seed in range(settings.generated)],
        [episode for episode in episodes if is_held_out(episode.room)],
    )
    del episodes
    return fit_parser(corpus, settings)


def fit_parser(corpus: Corpus, settings: ParserSettings) -> Trained:
    vectors = word_vectors(settings.encoder, corpus.vocabulary.words)
    first = replace(settings, out=str(settings.folder / "goals"), export="")
    with np.load(fit(GoalRecipe(corpus, vectors, first), first).weights) as goal_networks:
        recipe = ParserRecipe(corpus, dict(goal_networks), settings)
    return fit(recipe, settings)


class ParserRecipe(Recipe):
    """Its networks see each instruction twice, with its steps and without. It exports the whole parser."""

    suffix = ".npz"
    chosen_by = "loss"
    lower_is_better = True

    def __init__(self, corpus: Corpus, goal_networks: Mapping[str, Floats], settings: ParserSettings) -> None:
        self.corpus, self.goal_networks, self.settings = corpus, goal_networks, settings
        self.augmenter = Augmenter(corpus.vocabulary)

    def __len__(self) -> int:
        return len(self.corpus.examples)

    def build(self) -> Ensemble:
        settings = self.settings
        return Ensemble(self.corpus.vocabulary, settings.members, settings.width, settings.dropout)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        return packed(*both_ways([self.augmenter.changed(self.corpus.examples[at], rng) for at in indices]))

    def loss(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        losses = torch.stack([slot_losses(scores, batch["answers"]) for scores in model(**batch)])
        return (losses.mean(dim=(0, 1)) * losses.new_tensor(SLOT_WEIGHTS)).sum()

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        """The accuracies count the lamp's class too."""
        scores, answers = self._held_out_scores(model, device)
        right = (scores.argmax(dim=2) == answers) | (answers < 0)
        whole, source = right[:, : Slot.OBJECT_SOURCE].all(dim=1).float(), Slot.OBJECT_SOURCE
        return {
            "loss": slot_losses(scores, answers)[:, :source].sum(dim=1).mean().item(),
            "accuracy_with_steps": whole[::2].mean().item(),
            "accuracy_from_goal": whole[1::2].mean().item(),
        }

    def export(self, model: torch.nn.Module, path: Path) -> None:
        assert isinstance(model, Ensemble)
        corpus, networks, cpu = self.corpus, model.stacked_weights(), torch.device("cpu")
        encoded, truths = both_ways(corpus.examples)
        pairs = fit_pairs(encoded, np.array(truths), self.settings.seed)
        pair_scores = torch.from_numpy(
            np.stack([pairs.scores(each) for each in both_ways(corpus.held_out)[0]])
        )
        goal_model = self.build().eval()
        goal_model.load_stacked_weights(self.goal_networks)
        with torch.no_grad():
            scores, answers = self._held_out_scores(model, cpu)
            scores[1::2] = (scores + self._held_out_scores(goal_model, cpu)[0])[1::2] / 2
        blend = np.stack([_blend(scores[way::2], pair_scores[way::2], answers[way::2]) for way in (1, 0)])
        usage = fit_usage(corpus.written, len(corpus.vocabulary.words))
        Parser(corpus.vocabulary, networks, self.goal_networks, pairs, blend, usage).save(path)

    def card(self) -> Card:
        return Card(
            "Reads an instruction, with or without its steps, and gives the probability of each task and of "
            "the places where its things are kept. "
            "Small convolutional networks, blended with a linear model on word pairs, and run with numpy. "
            "A goal alone is also read by networks of its own, and checked against a table of word usage. "
            "The figures below are of the first networks alone, and count the lamp's class.",
            self.corpus.description(),
            TERMS.format(encoder=self.settings.encoder),
        )

    def _held_out_scores(self, model: torch.nn.Module, device: torch.device) -> tuple[torch.Tensor, ...]:
        held_out, size = self.corpus.held_out, self.settings.batch_size
        batches = [packed(*both_ways(held_out[at : at + size])) for at in range(0, len(held_out), size)]
        scores = [model(**{name: each.to(device) for name, each in batch.items()}) for batch in batches]
        return torch.cat(scores, dim=1).mean(dim=0).cpu(), torch.cat([batch["answers"] for batch in batches])


def both_ways(examples: Sequence[Example]) -> tuple[list[Ints], list[list[int]]]:
    """Each example twice, with its steps and then without: the instructions, and their answers."""
    encoded = [joined(each) for example in examples for each in (example.sentences, example.sentences[:1])]
    return encoded, [example.answers for example in examples for _ in range(2)]


def _blend(scores: torch.Tensor, pair_scores: torch.Tensor, answers: torch.Tensor) -> Floats:
    """By model and slot, the weights under which the held-out answers are likeliest. This calibrates too."""
    candidates = torch.tensor(list(product(np.linspace(0.3, 1.2, 10), np.linspace(0, 0.8, 9)))).float()
    losses = torch.stack(
        [slot_losses(a * scores + b * pair_scores, answers).sum(dim=0) for a, b in candidates]
    )
    return candidates[losses.argmin(dim=0)].T.numpy()
