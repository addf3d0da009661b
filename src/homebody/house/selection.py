"""ALFRED's rule for which object a mask means."""

import numpy as np

from homebody.core.arrays import Labels, Mask
from homebody.core.jit import jit


@jit
def best_overlap(instance: Labels, mask: Mask, eligible: Mask) -> int:
    """The eligible instance with the highest IoU, or 0. Ties go to the larger overlap, then the first met."""
    shared, order = np.zeros(len(eligible), np.int64), np.empty(len(eligible), np.int64)
    met = total = 0
    for y in range(len(mask)):
        row, numbers = mask[y], instance[y]
        count = np.int32(0)
        for x in range(len(row)):
            count += row[x]
        total += int(count)
        x = 0
        while count:
            while not row[np.uint32(x)]:
                x += 1
            start, number = x, numbers[x]
            while x < len(row) and row[np.uint32(x)] and numbers[np.uint32(x)] == number:
                x += 1
            if eligible[number] and not shared[number]:
                order[met] = number
                met += 1
            shared[number] += x - start
            count -= x - start
    best, best_union = 0, 1
    for number in order[:met]:
        # No union is smaller than the mask, so most candidates lose without being measured.
        if shared[number] * best_union < shared[best] * total * (best > 0):
            continue
        union = total + pixel_count(instance, number) - shared[number]
        lead = shared[number] * best_union - shared[best] * union
        if best == 0 or lead > 0 or (lead == 0 and shared[number] > shared[best]):
            best, best_union = number, union
    return best


@jit
def pixel_count(instance: Labels, number: int) -> int:
    pixels, wanted, count = instance.reshape(-1), np.uint16(number), np.uint32(0)
    for index in range(len(pixels)):
        count = np.uint32(count + np.uint32(pixels[index] == wanted))
    return int(count)
