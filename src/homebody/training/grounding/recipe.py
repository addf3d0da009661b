"""Training `tdu` for rendered rooms."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from homebody.core.arrays import Floats
from homebody.core.errors import HomebodyError
from homebody.core.files import atomic_path
from homebody.core.weights import WEIGHTS, Network
from homebody.data.alfred.splits import HELD_OUT
from homebody.grounding.grounder import ENCODER, METADATA, digest_of
from homebody.grounding.queries import Query
from homebody.grounding.sights import COLOURS
from homebody.training.cards import Card, Trained
from homebody.training.checkpoints import best_weights
from homebody.training.grounding.encoder import Classifier, RegionEncoder, export_encoder
from homebody.training.grounding.examples import Encoding, Example, alfred_examples, generated_examples
from homebody.training.grounding.fitting import ExampleRecipe
from homebody.training.grounding.settings import TERMS, TduSettings
from homebody.training.lookalikes import FIRST_SEEDS
from homebody.training.loop import Batch, fit
from homebody.training.settings import LoopSettings

HELD_OUT_FRAMES = 400
FEATURE_NOISE = 0.3
TUNING = 0.1
"""The region encoder's learning rate against the transformer's."""


def train(settings: TduSettings) -> Trained:
    """Train tdu on ALFRED's pick-up steps and on generated rooms with look-alikes."""
    if settings.tune_regions and not settings.regions:
        raise HomebodyError(
            "--tune-regions needs a run of `homebody train tdu-regions`: give it as --regions."
        )
    encoding = Encoding(Network(encoder_path(settings), METADATA, "tdu-regions"), settings.tune_regions)
    examples: list[Example] = []
    held_out = {}
    if settings.alfred_passes:
        examples += settings.alfred_passes * alfred_examples("train", encoding)
        held_out[""] = alfred_examples(HELD_OUT, encoding)
    if frames := settings.generated_frames:
        examples += generated_examples(FIRST_SEEDS["train"], frames, encoding, weighted=True)
        unseen = generated_examples(
            FIRST_SEEDS["held_out"], min(frames, HELD_OUT_FRAMES), encoding, weighted=False
        )
        held_out["generated_" if held_out else ""] = unseen
    if not examples:
        raise HomebodyError("There is nothing to train tdu on: raise --alfred-passes or --generated-frames.")
    return fit((TunedRecipe if settings.tune_regions else TduRecipe)(examples, held_out, settings), settings)


def encoder_path(settings: TduSettings) -> Path:
    return Path(settings.regions or WEIGHTS, ENCODER)


class TduRecipe(ExampleRecipe):
    def __init__(
        self, examples: Sequence[Example], held_out: Mapping[str, Sequence[Example]], settings: TduSettings
    ) -> None:
        super().__init__(examples, held_out, digest_of(encoder_path(settings)), settings)
        self.own = settings
        self._mirrored = np.arange(len(self.pieces), dtype=np.int32)
        sides = [self.pieces.index[word] for word in ("left", "right") if word in self.pieces.index]
        self._mirrored[sides] = sides[::-1]

    def drawn(self, example: Example, rng: np.random.Generator) -> Query:
        """Half are seen in a mirror, with "left" and "right" exchanged."""
        query = super().drawn(example, rng)
        if rng.random() < 0.5:
            return query
        locations = query.locations.copy()
        locations[:, 0:3:2] = 1 - query.locations[:, 2::-2]
        return query._replace(tokens=self._mirrored[query.tokens], locations=locations)

    def part(self, examples: Sequence[Example], rng: np.random.Generator) -> Batch:
        """ALFRED's writers saw other colours than ours, which would only serve to learn frames by heart."""
        batch = super().part(examples, rng)
        features = batch["features"].numpy()
        written = np.repeat(
            [not each.generated for each in examples], [len(each.features) for each in examples]
        )
        features[written, -COLOURS:] = features[rng.integers(len(features), size=written.sum()), -COLOURS:]
        learned = features[:, :-COLOURS]
        learned += FEATURE_NOISE * rng.standard_normal(learned.shape, np.float32)
        return batch

    def export(self, model: nn.Module, path: Path) -> None:
        super().export(model, path)
        with atomic_path(path.with_name(ENCODER)) as draft:
            shutil.copyfile(encoder_path(self.own), draft)

    def card(self) -> Card:
        generated = sum(example.generated for example in self.examples)
        written = (len(self) - generated) // max(self.own.alfred_passes, 1)
        return Card(
            "Target-dependent UNITER: the probability that a region of a rendered frame is the thing that a "
            f"sentence asks for. It reads the features of the {ENCODER} beside it.",
            f"{written:,} pick-up sentences of ALFRED's train split, and {generated:,} generated ones about "
            f"{self.own.generated_frames:,} frames with look-alikes. Chosen on held-out rooms.",
            f"{TERMS} The word vectors derive from those of {self.settings.encoder}, whose terms apply to "
            "them: the default encoder is Apache-2.0.",
        )


class Tuned(nn.Module):
    """A `tdu` whose region encoder learns with it."""

    def __init__(self, encoder: RegionEncoder, tdu: nn.Module) -> None:
        super().__init__()
        self.encoder, self.tdu = encoder, tdu

    def forward(self, crops: Tensor, traits: Tensor, features: Tensor, **inputs: Tensor) -> Tensor:
        """`features` holds what augmentation adds to the encoder's."""
        self.encoder.eval()  # Its statistics stay those of pretraining.
        logits: Tensor = self.tdu(features=self.encoder(crops, traits) + features, **inputs)
        return logits


class TunedRecipe(TduRecipe):
    def build(self) -> nn.Module:
        tdu, classifier = super().build(), Classifier()
        classifier.load_state_dict(best_weights(Path(self.own.regions)))
        return Tuned(classifier.encoder, tdu)

    def optimiser(self, model: nn.Module, settings: LoopSettings) -> torch.optim.Optimizer:
        assert isinstance(model, Tuned)
        optimiser = super().optimiser(model.encoder, settings)
        optimiser.param_groups[0]["share"] = TUNING
        optimiser.add_param_group({"params": model.tdu.parameters()})
        return optimiser

    def part(self, examples: Sequence[Example], rng: np.random.Generator) -> Batch:
        batch = super().part(examples, rng)
        batch["features"] -= torch.from_numpy(np.concatenate([each.features for each in examples]))
        return batch | _pixels(examples)

    def probabilities(
        self, model: nn.Module, examples: Sequence[Example], device: torch.device
    ) -> list[Floats]:
        assert isinstance(model, Tuned)
        features: dict[int, Floats] = {}
        for each in {id(each.sight): each for each in examples}.values():
            with torch.no_grad():
                pixels = (value.to(device) for value in _pixels([each]).values())
                features[id(each.sight)] = model.encoder(*pixels).cpu().numpy()
        anew = [each._replace(features=features[id(each.sight)]) for each in examples]
        return super().probabilities(model.tdu, anew, device)

    def export(self, model: nn.Module, path: Path) -> None:
        assert isinstance(model, Tuned)
        with atomic_path(path.with_name(ENCODER)) as draft:
            export_encoder(model.encoder, draft)
        self.features = digest_of(path.with_name(ENCODER))
        self.export_tdu(model.tdu, self.threshold(model), path)


def _pixels(examples: Sequence[Example]) -> Batch:
    sights = [each.sight for each in examples if each.sight]
    return {
        "crops": torch.from_numpy(np.concatenate([sight.crops for sight in sights])),
        "traits": torch.from_numpy(np.concatenate([sight.traits for sight in sights])),
    }
