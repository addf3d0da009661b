"""The backbones' view of one photo. No pass over its pixels depends on a sentence, so each is made once."""

from functools import cached_property

import numpy as np
from PIL import Image

from homebody.core.arrays import Floats
from homebody.grounding.photos import owl, siglip
from homebody.grounding.photos.cache import FeatureCache
from homebody.grounding.photos.reader import Photo

WINDOWS = np.array(
    [[0, 0, 1, 1], [0, 0, 0.6, 0.6], [0.4, 0, 1, 0.6], [0, 0.4, 0.6, 1], [0.4, 0.4, 1, 1]], np.float32
)
"""The whole photo and four overlapping quarters, in which SigLIP sees the detector's regions."""


class Sight:
    def __init__(self, photo: Photo, detector: owl.Owl, matcher: siglip.Siglip, cache: FeatureCache) -> None:
        self.photo, self._owl, self._siglip, self._cache = photo, detector, matcher, cache
        self._pictures: dict[int, Image.Image] = {}

    @cached_property
    def detections(self) -> owl.Detections:
        def detect() -> Floats:
            return np.hstack(self._owl.detect(self._picture(WINDOWS[0])))

        found = self._cache.get(("detections", self._owl.identity, self.photo.digest), detect)
        return owl.Detections(found[:, :4], found[:, 4:])

    def crops(self, corners: Floats) -> Floats:
        """SigLIP's embedding of each box cut out."""
        return np.concatenate([self._crop(box) for box in corners])

    def in_context(self, corners: Floats, closely: bool) -> Floats:
        """SigLIP's embedding of each box within the whole photo and, if `closely`, its quarters."""
        windows = WINDOWS if closely else WINDOWS[:1]
        return self._siglip.embed_within([self._look(window) for window in windows], windows, corners)

    def _crop(self, box: Floats) -> Floats:
        source = ("crop", self._siglip.identity, self.photo.digest, box.tolist())
        return self._cache.get(source, lambda: self._siglip.embed_crops(self._picture(box), box[None]))

    def _look(self, window: Floats) -> Floats:
        source = ("look", self._siglip.identity, self.photo.digest, window.tolist())
        return self._cache.get(source, lambda: self._siglip.look(self._picture(window), window))

    def _picture(self, window: Floats) -> Image.Image:
        """The photo at a size that is fine enough for the detector and for this window."""
        sides = (window[2:] - window[:2]) * self.photo.size
        spare = min(min(self.photo.size) / owl.SIDE, float(np.sqrt(sides.prod())) / siglip.SIDE)
        shrink = max(factor for factor in (1, 2, 4, 8) if factor <= max(spare, 1))
        if shrink not in self._pictures:
            picture = self.photo.picture(1 / shrink)
            self._pictures[shrink] = picture.reduce(shrink) if picture.size == self.photo.size else picture
        return self._pictures[shrink]
