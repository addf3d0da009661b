"""A trained `tdu`, run without torch."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import softmax

from homebody.core.arrays import Colour, Floats, Ints, Labels
from homebody.core.errors import HomebodyError
from homebody.core.weights import WEIGHTS, Network
from homebody.grounding.queries import CONTEXTS, Query, packed
from homebody.grounding.sights import sight_of
from homebody.grounding.wordpiece import SPECIALS, WordPieces

METADATA = {"format": "tdu 1"}
MODEL, ENCODER = "tdu.onnx", "tdu-regions.onnx"
MAX_REGIONS = 2000
_FRAMES_KEPT = 256


def probabilities_of(logits: Floats) -> Floats:
    """At most one candidate is meant, so they share the probability with "none", whose logit is 0."""
    shares: Floats = softmax(np.append(logits, np.float32(0)))[:-1]
    return shares


def digest_of(path: Path) -> str:
    return f"{zlib.crc32(path.read_bytes()):08x}"


def _checked(regions: Sequence[int] | Ints, count: int) -> Ints:
    numbers = np.array(list(regions))
    whole = numbers.ndim == 1 and (numbers.dtype.kind in "iu" or not numbers.size)
    if not whole or len(np.intersect1d(numbers, np.arange(count))) < len(numbers):
        raise HomebodyError(
            f"Bad candidates or regions: give the number of each once, from 0 to {count - 1}."
        )
    return numbers.astype(np.int32)


class Scorer:
    """The transformer alone, for regions whose features are known."""

    def __init__(self, path: Path, recipe: str) -> None:
        self._network = Network(path, METADATA, recipe)
        metadata = self._network.metadata
        try:
            self.pieces, self.threshold = WordPieces(metadata["pieces"].split()), float(metadata["threshold"])
            self.features = metadata["features"]
            """Names what made the features that it was trained on."""
            self._context = CONTEXTS[CONTEXTS.index(metadata["context"])]
        except (KeyError, ValueError):
            raise HomebodyError(
                f"{path} is not a tdu: give the one that `homebody train {recipe}` wrote."
            ) from None
        self._reads = metadata.get("reads") != "nothing"

    def probabilities(self, features: Floats, locations: Floats, sentence: str, candidates: Ints) -> Floats:
        query = Query(self.pieces.encode(sentence if self._reads else ""), features, locations, candidates)
        inputs = packed([query], self._context)
        del inputs["extras"]
        return probabilities_of(self._network(inputs)[0])


class Grounder:
    """Which region of a rendered frame a sentence means. A frame's features are computed once."""

    def __init__(self, weights: Path | str | None = None) -> None:
        """`weights` is a tdu.onnx with its tdu-regions.onnx beside it, or their folder."""
        path = Path(weights or WEIGHTS)
        path = path / MODEL if path.is_dir() else path
        self._scorer, encoder = Scorer(path, "tdu"), path.with_name(ENCODER)
        self._encoder = Network(encoder, METADATA, "tdu")
        if self._scorer.features != digest_of(encoder):
            raise HomebodyError(
                f"{path} was not trained on the features of {encoder}: run `homebody train tdu`."
            )
        self.threshold = self._scorer.threshold
        """Accepting from this probability gave the best balanced accuracy on held-out rooms."""
        self._frames: dict[tuple[object, ...], tuple[Floats, Floats]] = {}

    def probabilities(
        self,
        rgb: Colour,
        labels: Labels,
        sentence: str,
        candidates: Sequence[int] | Ints,
        regions: Sequence[int] | Ints | None = None,
    ) -> Floats:
        """For each candidate. Region k covers the pixels where `labels` is k + 1.

        What they leave to 1 is the probability that none of them is meant. If `regions` is given, the
        model sees only those and the candidates.
        """
        if not len(candidates):
            return np.zeros(0, np.float32)
        features, locations = self._regions(np.ascontiguousarray(rgb), np.ascontiguousarray(labels))
        if set(self._scorer.pieces.split(sentence)) <= {*SPECIALS, ","}:
            raise HomebodyError(f"{sentence[:80]!r} has no word that tdu reads: name the thing in English.")
        chosen = _checked(candidates, len(features))
        shown = np.arange(len(features)) if regions is None else _checked(regions, len(features))
        shown = np.union1d(shown, chosen)
        numbers = shown.searchsorted(chosen).astype(np.int32)
        return self._scorer.probabilities(features[shown], locations[shown], sentence, numbers)

    def _regions(self, rgb: Colour, labels: Labels) -> tuple[Floats, Floats]:
        key = rgb.shape, zlib.crc32(rgb.data), zlib.crc32(labels.data)
        if key not in self._frames:
            if labels.max(initial=0) > MAX_REGIONS:
                raise HomebodyError(f"{labels.max()} regions are too many: keep {MAX_REGIONS} at most.")
            crops, traits, locations = sight_of(rgb, labels)
            if len(self._frames) == _FRAMES_KEPT:
                del self._frames[next(iter(self._frames))]
            self._frames[key] = self._encoder({"crops": crops, "traits": traits})[0], locations
        return self._frames[key]
