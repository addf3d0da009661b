"""From the detector's many boxes to the few regions that `tdu` reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Floats, Ints
from homebody.grounding.photos.boxes import areas, centres, ious

MAX_CANDIDATES, MAX_PEERS, MAX_LANDMARKS = 8, 3, 3
SAME_THING = 0.5
"""Boxes that overlap by this IoU are taken for one thing."""
FLOOR = -9.0
"""The logit of a box in which the detector sees nothing."""
NAME, LOOKS, LANDMARK, ANYTHING = range(4)
"""The columns of logits: for the kind of thing meant, its description, the landmark, and any common kind."""
_PULLS = {
    "left": (-1, 0),
    "right": (1, 0),
    "top": (0, -1),
    "bottom": (0, 1),
    "back": (0, -1),
    "front": (0, 1),
}


class Regions(NamedTuple):
    corners: Floats
    logits: Floats
    candidates: int
    """How many of them are candidates, which come first. The rest are context."""
    given: bool


def regions_of(
    corners: Floats, logits: Floats, given: Floats | None, landmark_places: Sequence[str] = ()
) -> Regions:
    """The given boxes or the likeliest detections, then others of their kind, then the landmarks."""
    logits = np.maximum(logits, FLOOR)
    for place in landmark_places:  # The detector cannot tell "the left plate" from the right one.
        logits[:, LANDMARK] += 4 * (centres(corners) - 0.5) @ np.array(_PULLS.get(place, (0, 0)), np.float32)
    size = _prominence(corners, 0.4, 0.1)
    promise = 0.45 * logits[:, NAME] + 0.35 * logits[:, LOOKS] + 0.2 * logits[:, ANYTHING] + size
    found = distinct(corners, promise, MAX_CANDIDATES, reach=3)
    if given is None:
        boxes, rows = _voted(corners, promise, found), logits[found]
    else:
        boxes, rows = given, _logits_at(given, corners, logits)
    count = len(boxes)
    others = [] if given is None else [found[promise[found] > promise[found[0]] - 1.5]]
    if logits[:, LANDMARK].max() > FLOOR + 2:
        others.append(distinct(corners, np.asarray(logits[:, LANDMARK] + size / 2), MAX_LANDMARKS, reach=1.5))
    for numbers in others:
        new = numbers[ious(corners[numbers], boxes).max(axis=1) < SAME_THING][:MAX_PEERS]
        boxes, rows = np.vstack([boxes, corners[new]]), np.vstack([rows, logits[new]])
    return Regions(boxes, rows, count, given is not None)


def distinct(corners: Floats, scores: Floats, limit: int, reach: float) -> Ints:
    """The best box of each thing, best first, for the things within `reach` of the best score."""
    order = np.argsort(-scores)[: 8 * limit]
    order = order[scores[order] >= scores[order[0]] - reach]
    same = (ious(corners[order], corners[order]) > SAME_THING).tolist()
    kept: list[int] = []
    for rank, row in enumerate(same):
        if len(kept) < limit and not any(row[better] for better in kept):
            kept.append(rank)
    return np.asarray(order[kept], np.int32)


def likeliest_kind(corners: Floats, logits: Floats) -> int:
    """Which column a speaker has in mind who names nothing: a kind of which several stand out."""
    scores = logits + _prominence(corners, 0.6, 0.15)[:, None]

    def standing(kind: int) -> float:
        best = scores[distinct(corners, scores[:, kind], 2, reach=np.inf), kind]
        return float(best[0] + 1.5 * best[-1] - 3 * (len(best) == 1))

    return int(max(np.argsort(-scores.max(axis=0))[:8], key=standing))


def _prominence(corners: Floats, weight: float, enough: float) -> Floats:
    """People speak of large things sooner than of small ones, up to an area that is large enough."""
    return np.asarray(weight * np.log(np.minimum(areas(corners), enough)))


def _voted(corners: Floats, scores: Floats, chosen: Ints) -> Floats:
    """Each chosen box as the mean of those that nearly agree with it."""
    weights = (ious(corners[chosen], corners) > 0.7) * np.exp(scores - scores.max())
    weights[np.arange(len(chosen)), chosen] += 1e-9
    result: Floats = weights @ corners / weights.sum(axis=1, keepdims=True)
    return result


def _logits_at(boxes: Floats, corners: Floats, logits: Floats) -> Floats:
    """A detection speaks for a box as far as it overlaps it."""
    overlap = ious(boxes, corners)
    discount = 5 * (0.75 - overlap).clip(0) + 15 * (0.35 - overlap).clip(0)
    result: Floats = np.maximum((logits - discount[..., None]).max(axis=1), FLOOR)
    return result
