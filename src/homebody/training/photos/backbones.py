"""A model of what the backbones would report of a scene, mistakes included.

Its margins and noise are drawn anew for each sentence, from ranges around those that
`benchmarks/photo_collages.py` measures with the real backbones. A scene costs a millisecond, not seconds.
"""

from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Floats, Ints
from homebody.grounding.photos.boxes import areas, ious, shared_areas
from homebody.grounding.photos.regions import FLOOR
from homebody.training.photos.scenes import Scene
from homebody.training.photos.speaker import Meaning


class Sightings(NamedTuple):
    """The detector's boxes: things, and mistakes such as a part of one or a group of several."""

    corners: Floats
    things: Ints
    """The thing that each box is mostly of."""
    penalties: Floats
    """What it loses, as a logit, for not being a clear view of one whole thing."""


def detect(scene: Scene, rng: np.random.Generator) -> Sightings:
    corners, count = scene.corners, len(scene.corners)
    sides = np.tile(corners[:, 2:] - corners[:, :2], 2)
    numbers = np.arange(count)
    edge_error = rng.uniform(0.02, 0.09)
    poor = rng.random(count) < 0.08
    whole = corners + sides * rng.normal(size=(count, 4)) * np.where(poor, 0.22, edge_error)[:, None]
    start = rng.random((count, 2)) * 0.5
    part = np.tile(corners[:, :2], 2) + sides * np.hstack([start, start + rng.uniform(0.3, 0.75, (count, 2))])
    mates = np.argmin(
        rng.random((count, count)) + (scene.kinds[:, None] != scene.kinds) + np.eye(count), axis=1
    )
    group = np.hstack(
        [np.minimum(corners, corners[mates])[:, :2], np.maximum(corners, corners[mates])[:, 2:]]
    )
    stray = np.sort(rng.random((count, 2, 2)), axis=1).reshape(count, 4)
    hidden = (shared_areas(corners, corners) / areas(corners)[:, None] - np.eye(count)).max(axis=1)
    penalties = [
        0.5 * hidden + 1.5 * rng.exponential(size=count) * (rng.random(count) < 0.12),
        rng.normal(rng.uniform(1, 3.5), 0.9, count),
        rng.normal(rng.uniform(1, 4), 0.9, count),
        rng.normal(rng.uniform(2, 4.5), 0.9, count),
    ]
    boxes = np.vstack([whole, part, group, stray]).clip(0, 1)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 0.01)
    return Sightings(boxes.astype(np.float32), np.tile(numbers, 4), np.concatenate(penalties))


def owl_logits(scene: Scene, seen: Sightings, meaning: Meaning, rng: np.random.Generator) -> Floats:
    """The columns that `regions_of` takes."""
    kinds, looks = scene.kinds[seen.things], scene.looks[seen.things]
    noise = rng.normal(size=(5, len(kinds)))
    level, spread = rng.normal(-0.9, 1.1), rng.uniform(0.3, 0.7)
    # Some photos favour small, sharp things over large ones, and some the reverse.
    base = (
        level - seen.penalties + spread * noise[0] + rng.normal(0, 0.15) * (np.log(areas(seen.corners)) + 2.5)
    )
    base += rng.normal(0, rng.uniform(0.1, 0.8), len(scene.kinds))[seen.things]
    # A name may be so odd, or so ill-guessed, that it tells nothing.
    margin = (
        rng.uniform(0.8, 4.2) if rng.random() < (0.93 if meaning.named else 0.75) else rng.uniform(-0.5, 1)
    )
    if meaning.target < 0:
        margin = rng.uniform(2, 4.5)
    name = base - rng.exponential(0.3) - (kinds != meaning.kind) * (margin + 0.7 * noise[1])
    described = name + rng.normal(0, 0.3)
    if meaning.look >= 0:
        gap = rng.uniform(0, 0.35) if meaning.subtle else rng.uniform(0.1, 1.1)
        described = described - gap * (looks != meaning.look) + rng.uniform(0.2, 0.55) * noise[2]
    elif rng.random() < (0.7 if meaning.relation in ("with", "on") else 0.25):
        described = described + rng.uniform(0.1, 0.55) * noise[2]
    else:
        described = name
    landmark = np.full(len(kinds), FLOOR)
    if meaning.relation:
        margin = rng.uniform(1.2, 4) if rng.random() < 0.72 else rng.uniform(-0.7, 1)
        wrong = (kinds != scene.kinds[meaning.landmark]) * (margin + 0.7 * noise[3])
        wrong += meaning.landmark_look * (looks != scene.looks[meaning.landmark]) * rng.uniform(0.3, 1.5)
        landmark = base - wrong + 0.4 * noise[4] - rng.exponential(0.4) - 1.2 * (margin < 1)
    anything = np.maximum(base - rng.exponential(0.4), name - rng.exponential(0.3))
    return np.column_stack([name, described, landmark, anything]).astype(np.float32)


def siglip_logits(
    scene: Scene, corners: Floats, meaning: Meaning, given: bool, rng: np.random.Generator
) -> Floats:
    """A region looks like the things in it, and most like the one that it frames."""
    shares = ious(corners, scene.corners) ** 2 + 1e-4
    shares /= shares.sum(axis=1, keepdims=True)
    worth = -rng.uniform(4, 14) * (scene.kinds != meaning.kind)
    if meaning.target < 0:
        worth -= 2
    if meaning.look >= 0:
        worth -= (rng.uniform(0, 3) if meaning.subtle else rng.uniform(2, 7)) * (scene.looks != meaning.look)
    if meaning.relation in ("with", "on"):  # Then the landmark is among the words that SigLIP gets.
        worth[meaning.target] += rng.uniform(0.5, 5)
    worth += rng.normal(0, rng.uniform(0.9, 2.2) * (1 if given else 1.25), len(worth))
    logits = rng.normal(-3 if given else -5, 3) + shares @ worth + rng.normal(0, 0.9, len(corners))
    return np.asarray(logits, np.float32)
