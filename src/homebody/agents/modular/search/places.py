"""The learned prior of where things are kept."""

from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.classes import CLASSES
from homebody.core.errors import HomebodyError
from homebody.core.weights import WEIGHTS

VERSION = 1
SHIPPED = WEIGHTS / "places.npz"
FLOOR = len(CLASSES)
"""Places are numbered like classes, with the floor last."""


@cache
def load_affinities(path: Path = SHIPPED) -> Doubles:
    """By class and place: the chance of lying there, up to a factor that depends on the room's places."""
    remedy = "`homebody train places` makes one"
    try:
        with np.load(path) as file:
            if file["version"] != VERSION or tuple(file["classes"]) != CLASSES:
                raise HomebodyError(f"{path} is a prior for another version of Homebody: {remedy}.")
            return np.asarray(file["affinities"], np.float64)
    except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError):
        raise HomebodyError(f"{path} is missing, damaged or no prior of places: {remedy}.") from None


def save_affinities(affinities: Doubles, path: Path) -> None:
    np.savez_compressed(path, version=VERSION, classes=CLASSES, affinities=affinities.astype(np.float32))
