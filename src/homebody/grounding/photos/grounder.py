"""From a photo and a sentence to an answer: the backbones say what fits the words, and `tdu` chooses."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from homebody.core.arrays import Floats
from homebody.core.errors import HomebodyError
from homebody.core.weights import WEIGHTS, Network
from homebody.grounding.photos import evidence, lexicon
from homebody.grounding.photos.answers import Answer, Box, Candidate
from homebody.grounding.photos.cache import FeatureCache
from homebody.grounding.photos.owl import OWL, Owl
from homebody.grounding.photos.phrases import Reading, read
from homebody.grounding.photos.reader import Photo, Source
from homebody.grounding.photos.regions import FLOOR, Regions, likeliest_kind, regions_of
from homebody.grounding.photos.sight import Sight
from homebody.grounding.photos.siglip import SIGLIP, Siglip
from homebody.grounding.photos.spelling import words_of
from homebody.grounding.queries import Query, packed

MAX_BOXES = 100
_PERSON, _SEEN = lexicon.KINDS.index("person"), -2.5
"""The detector's logit from which a person is taken to be there."""
_PEOPLE = ("man", "woman", "boy", "girl")
"""The detector finds people far better by these words than by "person" alone."""


class PhotoGrounder:
    """Holds the models, which load when first needed, and the features of recent photos."""

    def __init__(
        self, weights: Path | None = None, siglip: str = SIGLIP, owl: str = OWL, cache: Path | None = None
    ) -> None:
        """`siglip` and `owl` are names on Hugging Face or folders. `cache` is a folder for features."""
        path = weights or WEIGHTS
        self._tdu = Network(
            path / "tdu-photos.onnx" if path.is_dir() else path, evidence.METADATA, "tdu-photos"
        )
        self._names, self.cache = (siglip, owl), FeatureCache(cache)
        self._last: Photo | None = None

    @cached_property
    def siglip(self) -> Siglip:
        return Siglip(self._names[0])

    @cached_property
    def owl(self) -> Owl:
        return Owl(self._names[1])

    def __call__(
        self, photo: Source | Photo, sentence: str, boxes: Sequence[Sequence[float]] | None = None
    ) -> Answer:
        """Without `boxes`, it finds its own regions."""
        words_of(sentence, lambda _: True)  # Bad input is refused before any model is fetched.
        photo = self._kept(photo if isinstance(photo, Photo) else Photo(photo))
        boxes = [] if boxes is None else list(boxes)
        if len(boxes) > MAX_BOXES:
            raise HomebodyError(f"There are {len(boxes)} boxes: give at most {MAX_BOXES}, or none.")
        given = photo.corners(boxes)
        reading = read(words_of(sentence, self.siglip.knows))
        reading, regions, similarities = self.consult(self.sight(photo), reading, given if boxes else None)
        self.cache.trim()
        pixels = regions.corners * np.tile(photo.size, 2)
        pixels[:, 2:] -= pixels[:, :2]
        shown = [_box(box) for box in (*boxes, *pixels[len(boxes) :].astype(float).round(1))]
        answer = self._choose(reading, evidence.query_of(reading, regions, similarities), shown)
        if boxes:
            return answer
        order = sorted(range(regions.candidates), key=lambda at: -answer.candidates[at].probability)
        return answer._replace(
            candidates=[answer.candidates[at] for at in order],
            regions=[answer.regions[at] for at in order] + answer.regions[regions.candidates :],
        )

    def sight(self, photo: Photo) -> Sight:
        return Sight(photo, self.owl, self.siglip, self.cache)

    def consult(
        self, sight: Sight, reading: Reading, given: Floats | None
    ) -> tuple[Reading, Regions, Floats]:
        """The reading that suits the photo, its regions with the detector's logits, and SigLIP's logits."""
        detections = sight.detections
        kinds, people = np.hsplit(
            detections.logits(self.detector_texts([*lexicon.KINDS, *_PEOPLE])), [len(lexicon.KINDS)]
        )
        kinds[:, _PERSON] = (kinds[:, _PERSON] + people.max(axis=1) + 1) / 2
        if reading.may_be_worn and kinds[:, _PERSON].max() > _SEEN:
            reading = reading.of_the_wearer()
        name = reading.name or lexicon.KINDS[likeliest_kind(detections.corners, kinds)]
        looks, landmark = (text.replace("{}", name) for text in (reading.looks, reading.landmark))
        texts = list(dict.fromkeys(text for text in (name, looks, landmark) if text))
        logits = dict(zip(texts, detections.logits(self.detector_texts(texts)).T, strict=True))
        logits["person"] = kinds[:, _PERSON]
        if lexicon.PEOPLE.intersection(landmark.split()):
            logits[landmark] = (logits[landmark] + logits["person"]) / 2
        anything = kinds.max(axis=1)
        columns = [logits[name], logits[looks], logits.get(landmark, np.full_like(anything, FLOOR)), anything]
        if not reading.name:  # The kind is a guess, so other things stay in the running.
            columns[:2] = [column + (anything - 1 - logits[name]).clip(0) for column in columns[:2]]
        regions = regions_of(detections.corners, np.column_stack(columns), given, reading.landmark_places)
        views = sight.in_context(regions.corners[: regions.candidates], closely=given is None)
        if given is not None:
            views = 0.6 * sight.crops(given) + 0.4 * views
        return reading, regions, self.siglip.logits(views, self.matcher_text(looks))

    def detector_texts(self, texts: Sequence[str]) -> Floats:
        prompts = [f"a {text}" for text in texts]
        return self.cache.get(("texts", self.owl.identity, prompts), lambda: self.owl.embed_texts(prompts))

    def matcher_text(self, text: str) -> Floats:
        return self.cache.get(("text", self.siglip.identity, text), lambda: self.siglip.embed_text(text))

    def _kept(self, photo: Photo) -> Photo:
        """The last photo again if it is the same, since only decoding tells a PNG's size as shown."""
        if self._last is None or self._last.digest != photo.digest:
            self._last = photo
        return self._last

    def _choose(self, reading: Reading, query: Query, boxes: Sequence[Box]) -> Answer:
        inputs = packed([query], "all")
        del inputs["features"]
        logits, to_tokens, to_regions = self._tdu(inputs)
        chances = 1 / (1 + np.exp(-logits.astype(float)))
        chances /= max(chances.sum(), 1)  # At most one of them is meant.
        best = chances.argmax()
        words, regions = np.zeros(len(reading.words)), np.zeros(len(boxes))
        for (_, span), share in zip(reading.senses, to_tokens[best, 1:], strict=False):
            words[span] += share / max(len(span), 1)
        regions[inputs["context"][best]] = to_regions[best]
        return Answer(
            [Candidate(box, chance) for box, chance in zip(boxes, chances.tolist(), strict=False)],
            list(zip(reading.words, _shares(words), strict=True)),
            list(zip(boxes, _shares(regions), strict=True)),
        )


def _box(numbers: Sequence[float]) -> Box:
    x, y, width, height = map(float, numbers)
    return x, y, width, height


def _shares(weights: np.ndarray) -> list[float]:
    return [round(share, 4) for share in (weights / max(weights.sum(), 1e-9)).tolist()]
