"""What `tdu` is told of each region: the backbones' similarities, and where it stands among those that fit.

Similarities count relative to the photo's best, since their level changes from one phrase to the next.
"""

import numpy as np

from homebody.core.arrays import Floats
from homebody.grounding.photos.boxes import areas, centres, shared_sides
from homebody.grounding.photos.phrases import SENSES, Reading
from homebody.grounding.photos.regions import ANYTHING, FLOOR, LANDMARK, LOOKS, NAME, Regions
from homebody.grounding.queries import Query, locations_of
from homebody.grounding.wordpiece import MAX_TOKENS

WIDTH = 37
METADATA = {"format": "1", "senses": ",".join(SENSES), "evidence": str(WIDTH)}
"""What the weights must have been trained on."""
_TOKENS = {sense: number for number, sense in enumerate(SENSES)}


def query_of(reading: Reading, regions: Regions, siglip: Floats) -> Query:
    """`siglip` is SigLIP's logit for each candidate."""
    tokens = [_TOKENS["[CLS]"], *(_TOKENS[sense] for sense, _ in reading.senses)][:MAX_TOKENS]
    locations = locations_of(regions.corners, 1, 1)
    candidates = np.arange(regions.candidates, dtype=np.int32)
    extras = _evidence(regions, siglip)
    return Query(np.array(tokens, np.int32), locations[:, :0], locations, candidates, extras=extras)


def _evidence(regions: Regions, siglip: Floats) -> Floats:
    corners, logits, count = regions.corners, regions.logits, regions.candidates
    pairs = _Pairs(corners)
    candidate = np.arange(len(corners)) < count
    behind = logits - logits[:count].max(axis=0)
    seen = np.concatenate([siglip, np.full(len(corners) - count, siglip.mean(), np.float32)])
    size = np.log(pairs.area)
    # How far a region counts as one of the kind, and as one of those that the whole description fits.
    standing = logits[:, NAME] + 0.5 * size
    of_kind = _sigmoid(2 * (standing - standing.max()) + 3.6)
    if regions.given:  # Someone drew these boxes, so even one that the detector doubts is a thing.
        of_kind = np.maximum(of_kind, _sigmoid(0.7 * (seen - siglip.max()) + 4.5) * candidate)
        fit = 0.25 * behind[:, LOOKS] + 0.3 * seen
    else:
        fit = 0.3 * behind[:, NAME] + 0.45 * behind[:, LOOKS] + 0.2 * seen + 0.4 * size
    fitting = _sigmoid(2.5 * (fit - fit[:count].max()) + 3.5) * candidate
    columns = [
        behind[:, NAME].clip(-5, 3) / 1.5,
        behind[:, LOOKS].clip(-5, 3) / 1.5,
        (logits[:, LOOKS] - logits[:, NAME] - fitting @ (logits[:, LOOKS] - logits[:, NAME]) / fitting.sum()),
        (logits[:, NAME] + 3) / 2,
        (logits[:, NAME] - logits[:, ANYTHING]).clip(-4, 0.5) / 1.5,
        (seen - siglip.max()).clip(-15) / 4,
        (seen.clip(-20, 5) + 6) / 8,
        np.full(len(corners), 2.0 * regions.given - 1),
        candidate,
        of_kind,
        fitting,
        (size - fitting @ size / fitting.sum()).clip(-3, 3),
        (pairs.holds @ of_kind).clip(max=3),
        (pairs.holds.T @ of_kind).clip(max=3),
        (pairs.middle - fitting @ pairs.middle / fitting.sum()) * 4,
        (pairs.orders @ of_kind).T.clip(max=4.5) - 1,
        (pairs.orders @ fitting).T.clip(max=4.5) - 1,
        *_against_landmarks(pairs, logits[:, LANDMARK]),
    ]
    return np.column_stack(columns).astype(np.float32)


class _Pairs:
    """How each region (a row) stands to each other (a column)."""

    def __init__(self, corners: Floats) -> None:
        self.area, self.middle = areas(corners), centres(corners)
        sides = shared_sides(corners, corners)
        self.others = 1 - np.eye(len(corners), dtype=np.float32)
        self.covers = np.maximum(sides, 0).prod(axis=2) / self.area * self.others
        self.holds = ((self.covers - 0.6) / 0.3).clip(0, 1)
        self.gap = np.hypot(*np.minimum(sides, 0).transpose(2, 0, 1))
        extent = corners[:, 2:] - corners[:, :2] + 1e-3
        self.shift = (self.middle[:, None] - self.middle) / (extent[:, None] + extent)
        across, down = _sigmoid(25 * self.shift.transpose(2, 0, 1))
        nearer = _sigmoid(40 * (corners[:, 3] - corners[:, 3, None]))
        larger = _sigmoid(6 * np.log(self.area / self.area[:, None]))
        apart = self.others * (1 - 0.7 * np.maximum(self.holds, self.holds.T))
        self.orders = np.stack([across, 1 - across, down, 1 - down, nearer, larger]) * apart
        """Whether the other is left, right, above, below, nearer and larger."""


def _against_landmarks(pairs: _Pairs, logits: Floats) -> list[Floats]:
    there = np.float32(logits.max() > FLOOR + 2)
    likely = there * np.exp(1.5 * (logits - logits.max()))
    # A thing is not its own landmark, so the best of the others counts in full unless it is far worse.
    weights = likely * pairs.others
    weights /= np.maximum(weights.max(axis=1, keepdims=True), 0.15)
    near = np.exp(-6 * pairs.gap - np.hypot(*pairs.shift.transpose(2, 0, 1)))
    across, down = np.tanh(5 * pairs.shift.transpose(2, 0, 1))
    sides = np.stack([-across, across, -down, down]).clip(0) * near**0.4
    relations = np.concatenate([np.stack([pairs.covers, pairs.covers.T, 1.5 * near]), sides])
    return [2 * (relations * weights).max(axis=2).T, 2 * likely, there * (logits.max() + 3) / 2 + 0 * likely]


def _sigmoid(x: Floats) -> Floats:
    result: Floats = (1 + np.tanh(x / 2)) / 2
    return result
