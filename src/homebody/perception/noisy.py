"""True perception with seeded errors: a stress setting, not a fit to any detector."""

import hashlib
import math
import struct
from functools import cache

import numpy as np

from homebody.core.arrays import Floats, Ints, Labels, Mask
from homebody.core.classes import WHOLE_OF
from homebody.core.jit import jit
from homebody.core.observations import Observation
from homebody.perception.detections import detections_from_labels, renumber
from homebody.perception.lookalikes import lookalikes
from homebody.perception.view import ALL_CHANNELS, View

LOOKALIKE_RATE = 0.08
MASK_ERROR = 2
"""Pixels by which a mask may grow or shrink."""
DEPTH_DEVIATION = 0.05
DEPTH_KNOTS = 5
"""Independent depth errors along each side of the frame."""


def miss_rate(pixels: int, cut: bool) -> float:
    return 0.10 + 0.6 * math.exp(-pixels / 60) + 0.25 * cut


class NoisyPerceiver:
    """Misses, look-alike classes, mask errors and depth errors, all fixed by seed, object and pose.

    Every score is 1, so that it does not tell which detections are wrong.
    """

    channels = ALL_CHANNELS

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._lookalikes = lookalikes()

    def perceive(self, view: View) -> Observation:
        depth, instance = view.truth()
        height, width = instance.shape
        spot = " ".join(map(str, (self._seed, *view.pose)))
        labels, values, pixels, boxes = renumber(instance, len(view.classes))
        classes = [""]
        found = np.zeros(len(values), np.bool_)
        growth = np.zeros(len(values), np.int32)
        objects = zip(values.tolist(), pixels.tolist(), boxes.tolist(), strict=True)
        for index, (value, count, (left, top, right, bottom)) in enumerate(objects):
            miss, confuse, choose, grow = _uniform_draws(f"{spot} {view.ids[value]}")
            cut = left == 0 or top == 0 or right == width or bottom == height
            found[index] = miss >= miss_rate(count, cut)
            growth[index] = int(grow * (2 * MASK_ERROR + 1)) - MASK_ERROR
            name = WHOLE_OF.get(view.classes[value], view.classes[value])
            if confuse < LOOKALIKE_RATE:
                others = self._lookalikes[name]
                name = others[int(choose * len(others))]
            classes.append(name)
        largest_first = np.argsort(-pixels, kind="stable").astype(np.int32)
        image = _repaint(labels, boxes, largest_first[found[largest_first]], growth)
        return Observation(view.rgb, _distort(depth, spot), detections_from_labels(image, classes))


def _digest(key: str) -> bytes:
    # Python's own hash() differs between processes.
    return hashlib.blake2b(key.encode(), digest_size=16).digest()


def _uniform_draws(key: str) -> list[float]:
    return [word / 2**32 for word in struct.unpack("<4I", _digest(key))]


def _distort(depth: Floats, spot: str) -> Floats:
    rng = np.random.default_rng(int.from_bytes(_digest(spot), "little"))
    knots = DEPTH_DEVIATION * rng.standard_normal((DEPTH_KNOTS, DEPTH_KNOTS), np.float32)
    height, width = depth.shape
    field: Floats = (_blend(height) @ knots) @ _blend(width).T
    field += 1
    field *= depth
    return field


@cache
def _blend(length: int) -> Floats:
    """Each pixel's weights for the knots. They have unit norm, so the deviation is the same everywhere."""
    offsets = np.linspace(0, DEPTH_KNOTS - 1, length)[:, None] - np.arange(DEPTH_KNOTS)
    weights = np.exp(-(offsets**2))
    return np.asarray(weights / np.linalg.norm(weights, axis=1, keepdims=True), np.float32)


@jit
def _repaint(labels: Labels, boxes: Ints, order: Ints, growth: Ints) -> Labels:
    """Paint the masks named in `order`, each grown or shrunk. Shrinking stops before a mask is gone."""
    height, width = labels.shape
    image = np.zeros_like(labels)
    for index in order:
        number = np.uint16(index + 1)
        left, top = max(boxes[index, 0] - MASK_ERROR, 0), max(boxes[index, 1] - MASK_ERROR, 0)
        right, bottom = min(boxes[index, 2] + MASK_ERROR, width), min(boxes[index, 3] + MASK_ERROR, height)
        # The border of one pixel counts as inside when shrinking: the frame's edge is not the object's.
        shrink = growth[index] < 0
        mask = np.full((bottom - top + 2, right - left + 2), shrink)
        for y in range(bottom - top):
            source, target = labels[top + y, left:right], mask[y + 1, 1:]
            for x in range(len(source)):
                target[x] = source[x] == number
        for _ in range(abs(growth[index])):
            mask = _step(mask, shrink)
        for y in range(bottom - top):
            inside, row = mask[y + 1, 1:], image[top + y, left:right]
            for x in range(len(row)):
                row[x] = number if inside[x] else row[x]
    return image


@jit
def _step(mask: Mask, shrink: bool) -> Mask:
    """Erode or dilate all but the border by one pixel, unless nothing would be left."""
    result = mask.copy()
    anything = False
    for y in range(1, len(mask) - 1):
        above, below, middle = mask[y - 1, 1:], mask[y + 1, 1:], mask[y, 1:]
        before, after, row = mask[y], mask[y, 2:], result[y, 1:]
        for x in range(len(after)):
            if shrink:
                row[x] = middle[x] & above[x] & below[x] & before[x] & after[x]
            else:
                row[x] = middle[x] | above[x] | below[x] | before[x] | after[x]
            anything |= row[x]
    return result if anything else mask
