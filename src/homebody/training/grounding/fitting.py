"""Training a `tdu` on examples whose region features are known."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn

from homebody.core.arrays import Floats
from homebody.evaluation.fetch.scores import answer_terms
from homebody.evaluation.outcomes import Terms
from homebody.grounding.grounder import METADATA, probabilities_of
from homebody.grounding.queries import Query
from homebody.grounding.tdu import Tdu, TduConfig
from homebody.training.export import export_onnx
from homebody.training.grounding.batches import (
    batch_of,
    export_example,
    logits_of,
    tdu_loss,
    with_few_negatives,
)
from homebody.training.grounding.examples import Example
from homebody.training.grounding.settings import ModelSettings
from homebody.training.grounding.vocabulary import pretrained_pieces
from homebody.training.loop import Batch, Indices, Recipe
from homebody.training.muon import Muon
from homebody.training.settings import LoopSettings

PIECES, PIECE_WIDTH = 8000, 128
PART = 32
"""A batch goes through in parts of so many examples of one size, since padding would double its cost."""
MOST_NEGATIVES, ALIKE_ODDS = 4, 30
THRESHOLDS = 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5
_FIGURES = "binary_accuracy", "top1", "top1_among_alike", "presence"


class ExampleRecipe(Recipe):
    suffix = ".onnx"
    chosen_by = "mean"

    def __init__(
        self,
        examples: Sequence[Example],
        held_out: Mapping[str, Sequence[Example]],
        features: str,
        settings: ModelSettings,
    ) -> None:
        """The first set of `held_out` chooses the threshold. Its keys are the prefixes of the figures."""
        self.examples, self.held_out, self.features, self.settings = examples, held_out, features, settings
        sentences = {example.sentence for example in examples}
        self.pieces, self.vectors = pretrained_pieces(settings.encoder, sentences, PIECES, PIECE_WIDTH)
        self._tokens = {sentence: self.pieces.encode(sentence) for sentence in ("", *sentences)}
        shuffled = [examples[at] for at in np.random.default_rng(settings.seed).permutation(len(examples))]
        self._by_size = sorted(
            shuffled,
            key=lambda each: (each.generated, len(each.locations) // 2, len(self._tokens[each.sentence])),
        )

    def __len__(self) -> int:
        return len(self.examples)

    def build(self) -> nn.Module:
        settings = self.settings
        config = TduConfig(
            feature_width=self.examples[0].features.shape[1],
            width=settings.width,
            layers=settings.layers,
            late_fusion=settings.late_fusion,
        )
        return Tdu(config, self.vectors if settings.pretrained else torch.randn(self.vectors.shape).half())

    def optimiser(self, model: nn.Module, settings: LoopSettings) -> torch.optim.Optimizer:
        return Muon(model, settings.learning_rate, settings.weight_decay)

    def query(self, example: Example) -> Query:
        sentence = example.sentence if self.settings.sentence else ""
        tokens = self._tokens[sentence] if sentence in self._tokens else self.pieces.encode(sentence)
        return Query(tokens, example.features, example.locations, example.candidates, example.target)

    def drawn(self, example: Example, rng: np.random.Generator) -> Query:
        """With the target, its look-alikes and one or two other candidates."""
        odds = np.array([ALIKE_ODDS if each in example.alike else 1 for each in example.candidates.tolist()])
        count = len(example.alike) - (example.target < 0) if example.alike else MOST_NEGATIVES
        count = min(max(count, 1 if example.generated else 2), MOST_NEGATIVES)
        return with_few_negatives(self.query(example), count, rng, odds)

    def part(self, examples: Sequence[Example], rng: np.random.Generator) -> Batch:
        return batch_of([self.drawn(example, rng) for example in examples], self.settings.context)

    def batch(self, indices: Indices, rng: np.random.Generator) -> Batch:
        """Each part is the examples that follow one of the indices, in order of size."""
        starts = ((indices[at], len(indices[at : at + PART])) for at in range(0, len(indices), PART))
        groups = ([self._by_size[start - step] for step in range(size)] for start, size in starts)
        parts = (self.part(_thinned(examples, rng), rng) for examples in groups)
        return {
            f"{number}/{name}": value for number, part in enumerate(parts) for name, value in part.items()
        }

    def loss(self, model: nn.Module, batch: Batch) -> Tensor:
        parts: dict[str, Batch] = {}
        for key, value in batch.items():
            number, name = key.split("/")
            parts.setdefault(number, {})[name] = value
        losses = [tdu_loss(model, part) * len(part["tokens"]) for part in parts.values()]
        return torch.stack(losses).sum() / sum(len(part["tokens"]) for part in parts.values())

    def probabilities(
        self, model: nn.Module, examples: Sequence[Example], device: torch.device
    ) -> list[Floats]:
        queries = [self.query(example) for example in examples]
        return [probabilities_of(each) for each in logits_of(model, queries, self.settings.context, device)]

    def evaluate(self, model: nn.Module, device: torch.device) -> dict[str, float]:
        figures: dict[str, float] = {}
        for prefix, examples in self.held_out.items():
            found = self.probabilities(model, examples, device)
            threshold = figures.setdefault("threshold", best_threshold(examples, found))
            figures |= {
                prefix + name: value for name, value in figures_of(examples, found, threshold).items()
            }
        return figures | {"mean": fmean(value for name, value in figures.items() if name != "threshold")}

    def export(self, model: nn.Module, path: Path) -> None:
        self.export_tdu(model, self.threshold(model), path)

    def threshold(self, model: nn.Module) -> float:
        examples = next(iter(self.held_out.values()))
        return best_threshold(examples, self.probabilities(model, examples, torch.device("cpu")))

    def export_tdu(self, model: nn.Module, threshold: float, path: Path) -> None:
        example = export_example(self.examples[0].features.shape[1])
        del example["extras"]
        metadata = {
            **METADATA,
            "pieces": " ".join(self.pieces.pieces),
            "context": self.settings.context,
            "reads": "sentence" if self.settings.sentence else "nothing",
            "features": self.features,
            "threshold": f"{threshold:.6g}",
        }
        export_onnx(
            model, example, ["logits"], path, metadata, any_length=True, any_width=("tokens", "context")
        )


def _thinned(examples: list[Example], rng: np.random.Generator) -> list[Example]:
    """Generated ones often lose regions that they do not name, as when an agent shows only the rest."""
    share, thinned = rng.uniform(-0.4, 1.4), []
    for example in examples:
        kept = rng.permutation(len(example.locations)) < share * len(example.locations)
        kept[list(example.needed)] = True
        thinned.append(example.among(kept) if example.generated and share < 1 else example)
    return thinned


def best_threshold(examples: Sequence[Example], found: Sequence[Floats]) -> float:
    """Of the balanced accuracy. Coarse steps keep it from fitting noise."""
    return max(THRESHOLDS, key=lambda cut: figures_of(examples, found, cut).get("binary_accuracy", 0))


def figures_of(examples: Sequence[Example], found: Sequence[Floats], threshold: float) -> dict[str, float]:
    """The benchmark's, and how often it tells whether the thing is there at all, if some are not."""
    sums: dict[str, tuple[float, float]] = {}
    for example, chances in zip(examples, found, strict=True):
        terms: Terms = {"presence": ((chances.sum() > 0.5) == (example.target >= 0), 1)}
        if example.target >= 0:
            terms |= answer_terms(
                chances.tolist(), example.candidates.tolist().index(example.target), threshold
            )
            if len(example.alike) > 1:
                terms["top1_among_alike"] = terms["top1"]
        for name, (part, whole) in terms.items():
            parts, wholes = sums.get(name, (0, 0))
            sums[name] = parts + float(part), wholes + whole
    if all(example.target >= 0 for example in examples):
        del sums["presence"]
    return {name: sums[name][0] / sums[name][1] for name in _FIGURES if name in sums}
