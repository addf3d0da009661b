"""R2R's splits, and the train buildings that we keep out of training."""

import zlib

OFFICIAL_PATHS = {"train": 4675, "val_seen": 340, "val_unseen": 783, "test": 1391}
FIT, HELD_OUT = "train_fit", "train_held_out"
"""Ours, not R2R's: the two parts of train."""
SPLITS = (*OFFICIAL_PATHS, FIT, HELD_OUT)


def is_held_out(building: str) -> bool:
    """Whether models leave this train building out of training, to be chosen and tuned on it: one in ten.

    The name alone decides, so that a partial release agrees with a whole one.
    """
    return zlib.crc32(building.encode()) % 10 == 8
