"""The networks that read only goals. With so few words to go on, they need more help than the others."""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from homebody.agents.language.pairs import PICKUP_STEP
from homebody.agents.language.slots import KINDS, Slot
from homebody.agents.language.tokens import joined
from homebody.core.tasks import TaskType
from homebody.training.cards import Card
from homebody.training.loop import Batch, Indices, Recipe
from homebody.training.parser.examples import Augmenter, Corpus
from homebody.training.parser.network import SLOT_WEIGHTS, Ensemble, packed, slot_losses
from homebody.training.parser.settings import TERMS, ParserSettings

STEP_AS_GOAL = 1 / 3
"""The chance that the step which names the object is also shown as a goal; likewise the destination's."""
_STEP_OF = {Slot.OBJECT: PICKUP_STEP, Slot.DESTINATION: -1}


class GoalRecipe(Recipe):
    suffix = ".npz"
    chosen_by = "loss"
    lower_is_better = True

    def __init__(self, corpus: Corpus, vectors: Tensor, settings: ParserSettings) -> None:
        """`vectors` has a row for each word of the vocabulary."""
        self.corpus, self.vectors, self.settings = corpus, vectors, settings
        self.examples, self.augmenter = corpus.examples, Augmenter(corpus.vocabulary)
        # A room with many episodes would otherwise decide what "table" means in every other room.
        sizes = Counter(corpus.rooms)
        weights = np.array([sizes[room] for room in corpus.rooms]) ** -0.5
        self.weights = [*(weights / weights.mean()).tolist(), *[1.0] * len(corpus.generated)]

    def __len__(self) -> int:
        return len(self.examples)

    def build(self) -> Ensemble:
        settings = self.settings
        model = Ensemble(self.corpus.vocabulary, settings.members, settings.width, settings.dropout)
        for embedding in _word_embeddings(model):
            parametrize.register_parametrization(embedding, "weight", _Plus(self.vectors, settings.width))
        return model

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        shown = []
        for index in indices:
            example = self.examples[index]
            goal = self.augmenter.changed(example._replace(sentences=example.sentences[:1]), rng)
            shown.append((goal, self.weights[index] * np.array(SLOT_WEIGHTS)))
            task_type, sliced = KINDS[example.answers[Slot.KIND]]
            if task_type is TaskType.STACK or sliced or len(example.sentences) <= PICKUP_STEP:
                continue  # These steps may name the vessel or the knife instead.
            for slot, step in _STEP_OF.items():
                if rng.random() < STEP_AS_GOAL:
                    alone = example._replace(sentences=[example.sentences[step]])
                    shown.append((self.augmenter.changed(alone, rng), np.eye(len(Slot))[slot]))
        batch = packed([joined(each.sentences) for each, _ in shown], [each.answers for each, _ in shown])
        return batch | {"weights": torch.from_numpy(np.array([each for _, each in shown], np.float32))}

    def loss(self, model: nn.Module, batch: Batch) -> Tensor:
        scores = model(batch["tokens"], batch["owner"], batch["answers"])
        losses = torch.stack([slot_losses(each, batch["answers"]) for each in scores])
        return (losses * batch["weights"]).sum(dim=2).mean()

    def evaluate(self, model: nn.Module, device: torch.device) -> dict[str, float]:
        held_out = self.corpus.held_out
        batch = packed([joined(each.sentences[:1]) for each in held_out], [each.answers for each in held_out])
        scores = model(**{name: each.to(device) for name, each in batch.items()}).mean(dim=0).cpu()
        return {"loss": slot_losses(scores, batch["answers"])[:, : Slot.OBJECT_SOURCE].sum(1).mean().item()}

    def export(self, model: nn.Module, path: Path) -> None:
        assert isinstance(model, Ensemble)
        for embedding in _word_embeddings(model):
            parametrize.remove_parametrizations(embedding, "weight")
        np.savez(path, allow_pickle=False, **model.stacked_weights())

    def card(self) -> Card:
        summary = "The networks that read only goals. The whole parser holds a copy of them."
        return Card(summary, self.corpus.description(), TERMS.format(encoder=self.settings.encoder))


def _word_embeddings(model: Ensemble) -> list[nn.Module]:
    return [member.get_submodule("word") for member in model.members]


class _Plus(nn.Module):
    """Adds a learned projection of fixed vectors to an embedding. Export folds the two into one table."""

    vectors: Tensor

    def __init__(self, vectors: Tensor, width: int) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors, persistent=False)
        self.projection = nn.Linear(vectors.shape[1], width, bias=False)

    def forward(self, embedding: Tensor) -> Tensor:
        projected: Tensor = self.projection(self.vectors)
        return embedding + projected
