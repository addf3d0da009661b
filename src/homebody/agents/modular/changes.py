"""What an interaction changed in the picture."""

import numpy as np

from homebody.core.arrays import Colour, Doubles, Labels, Mask
from homebody.core.jit import jit
from homebody.core.observations import Detections


@jit
def changed_pixels(before: Colour, after: Colour) -> Mask:
    old, new = before.ravel(), after.ravel()
    changed = np.empty(len(old) // 3, np.bool_)
    for pixel in range(len(changed)):
        at = 3 * pixel
        changed[pixel] = (old[at] != new[at]) | (old[at + 1] != new[at + 1]) | (old[at + 2] != new[at + 2])
    return changed.reshape(before.shape[:2])


def shares_within(found: Detections, mask: Mask) -> Doubles:
    """For each detection, the share of its pixels that the mask covers."""
    shares: Doubles = _count(found.labels, mask, len(found))[1:] / found.pixels
    return shares


@jit
def _count(labels: Labels, mask: Mask, most: int) -> Doubles:
    counts = np.zeros(most + 1)
    for row in range(len(mask)):
        for column in range(mask.shape[1]):
            if mask[row, column]:
                counts[labels[row, column]] += 1
    return counts
