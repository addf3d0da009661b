"""How well a perceiver sees, against the truth of the same frames."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from homebody.core.arrays import Floats, Labels
from homebody.core.classes import INTERACTIVE, PICKUPABLE
from homebody.core.observations import Detections
from homebody.perception.view import Perceiver, View

NEAR, IN_HAND = 2.0, 0.55
"""Metres of mean depth."""
LEAST_PIXELS = 20
MAPPED_RANGE = 4.0
SCORE_BANDS = (0.3, 0.5, 0.7, 0.9)


def quality(perceiver: Perceiver, views: Iterable[View]) -> dict[str, float]:
    """The figures that docs/perception.md explains. One that no frame bears on is left out."""
    samples: defaultdict[str, list[float]] = defaultdict(list)
    for view in views:
        depth, instance = view.truth()
        seen = perceiver.perceive(view)
        errors = (np.abs(seen.depth - depth) / depth)[::3, ::3][depth[::3, ::3] < MAPPED_RANGE]
        if errors.size:
            samples["depth_error"].append(errors.mean())
            samples["depth_within_5_percent"].append((errors < 0.05).mean())
        for name, value in _object_samples(seen.detections, seen.depth, view, depth, instance):
            samples[name].append(value)
    return {name: float(np.mean(values)) for name, values in sorted(samples.items())}


def _object_samples(
    found: Detections, seen_depth: Floats, view: View, depth: Floats, instance: Labels
) -> Iterable[tuple[str, float]]:
    count = len(view.classes)
    pairs = found.labels.ravel().astype(np.intp) * count + instance.ravel()
    shared = np.bincount(pairs, minlength=(len(found) + 1) * count).reshape(-1, count)
    pixels = shared.sum(axis=0)
    overlaps = (shared / np.maximum(pixels + shared.sum(axis=1, keepdims=True) - shared, 1))[1:]
    overlaps[:, 0] = 0
    best: dict[int, float] = {}
    for index, target in enumerate(overlaps.argmax(axis=1).tolist()):
        right = target > 0 and found.classes[index] == view.classes[target]
        if right:
            best[target] = max(best.get(target, 0), overlaps[index, target])
        if found.pixels[index] >= LEAST_PIXELS:
            yield "precision", right
            band = max((low for low in SCORE_BANDS if found.scores[index] >= low), default=0)
            yield f"precision_at_score_{band}", right
    true, seen = (
        np.bincount(instance.ravel(), each.ravel(), count) / np.maximum(pixels, 1)
        for each in (depth, seen_depth)
    )
    for number in np.flatnonzero(pixels >= LEAST_PIXELS).tolist():
        if view.classes[number] not in INTERACTIVE:
            continue
        if view.classes[number] not in PICKUPABLE:
            kind = "fixed"
        else:
            kind = "held" if true[number] < IN_HAND else "near" if true[number] < NEAR else "far"
        yield f"recall_{kind}", number in best
        if number in best:
            yield "mask_iou", best[number]
        if kind == "near":
            yield "near_distance_error_metres", abs(seen[number] - true[number])
