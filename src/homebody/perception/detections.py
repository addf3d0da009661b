"""Building `Detections` from a label image or from masks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from homebody.core.arrays import Floats, Ints, Labels
from homebody.core.classes import CLASS_INDEX
from homebody.core.errors import HomebodyError
from homebody.core.jit import jit
from homebody.core.observations import Detections

MOST_MASKS = 2000


def detections_from_labels(image: Labels, classes: Sequence[str], scores: Floats | None = None) -> Detections:
    """One detection for each non-zero value in `image`, which indexes `classes` and `scores`."""
    labels, values, pixels, boxes = renumber(image, len(classes))
    return Detections(
        labels,
        tuple([classes[value] for value in values.tolist()]),
        np.ones(len(values), np.float32) if scores is None else scores[values],
        pixels,
        boxes,
    )


def detections_from_masks(masks: ArrayLike, classes: Sequence[str], scores: ArrayLike) -> Detections:
    """Check a detector's output, and turn it into `Detections`.

    `masks` is a boolean array, count x height x width. Where masks overlap the smaller one wins, so that a
    table does not swallow the fork on it. A mask that is left without pixels is dropped.
    """
    masks, scores = np.asarray(masks), np.asarray(scores, np.float32)
    if masks.shape == (0,):  # An empty list, which tells neither size nor type.
        masks = np.zeros((0, 0, 0), np.bool_)
    if masks.ndim != 3 or masks.dtype != np.bool_:
        raise HomebodyError(
            f"The masks are {masks.dtype} of shape {masks.shape}: "
            "pass a boolean array, count x height x width, and threshold soft masks first."
        )
    if len(masks) > MOST_MASKS:
        raise HomebodyError(f"{len(masks)} masks are too many: keep the best {MOST_MASKS} at most.")
    if len(classes) != len(masks) or scores.shape != (len(masks),):
        raise HomebodyError(
            f"Got {len(masks)} masks, {len(classes)} classes and {scores.size} scores: pass as many of each."
        )
    check_names_and_scores(classes, scores)
    image = np.zeros(masks.shape[1:], np.uint16)
    for index in np.argsort(-np.count_nonzero(masks, axis=(1, 2)), kind="stable"):
        image[masks[index]] = index + 1
    return detections_from_labels(image, ["", *classes], np.insert(scores, 0, 0))


def check_names_and_scores(classes: Sequence[str], scores: Floats) -> None:
    if unknown := [name for name in classes if name not in CLASS_INDEX]:
        raise HomebodyError(f"Unknown class {unknown[0]!r}: use the names in homebody.core.classes.CLASSES.")
    if not np.all((scores >= 0) & (scores <= 1)):
        raise HomebodyError("A score lies outside 0 to 1: pass probabilities.")


@jit
def renumber(image: Labels, limit: int) -> tuple[Labels, Ints, Ints, Ints]:
    """Number the non-zero values, all below `limit`, in raster order, which gives nothing away.

    Returns the new image and, for each new number, the old value, its pixel count and its box.
    """
    height, width = image.shape
    labels = np.zeros((height, width), np.uint16)
    numbers = np.zeros(limit, np.uint16)
    values = np.empty(limit, np.int32)
    pixels = np.zeros(limit, np.int32)
    boxes = np.empty((limit, 4), np.int32)
    count = 0
    for y in range(height):
        row = image[y]
        x = 0
        while x < width:
            start, value = x, row[x]
            while x < width and row[np.uint32(x)] == value:
                x += 1
            if value == 0:
                continue
            if value >= limit:
                raise IndexError("the label image holds a value that has no class")
            if numbers[value] == 0:
                values[count] = value
                boxes[count] = (start, y, x, y)
                count += 1
                numbers[value] = count
            index = numbers[value] - 1
            labels[y, start:x] = numbers[value]
            pixels[index] += x - start
            boxes[index, 0] = min(boxes[index, 0], start)
            boxes[index, 2] = max(boxes[index, 2], x)
            boxes[index, 3] = y + 1
    return labels, values[:count], pixels[:count], boxes[:count]
