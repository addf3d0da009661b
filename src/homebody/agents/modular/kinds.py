"""How the agents group object classes."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from homebody.agents.modular.config import Config
from homebody.core.arrays import Mask
from homebody.core.classes import CLASS_INDEX, CLASSES, CONTAINERS, FIXED, RECEPTACLES

FURNITURE = (RECEPTACLES & FIXED) - CONTAINERS
"""What things lie on or in, in plain sight."""
SPREAD = frozenset(
    {"ArmChair", "BathtubBasin", "Bed", "Cart", "CoffeeTable", "CounterTop", "Desk", "DiningTable"}
    | {"Dresser", "Ottoman", "Shelf", "SideTable", "Sofa", "TVStand"}
)
"""Furniture that is seldom seen whole, and is remembered as patches of surface instead of as objects."""
HOLLOW = frozenset({"BathtubBasin", "GarbageCan", "LaundryHamper", "SinkBasin"})
"""What lies in these shows only from close by."""
BINS = frozenset({"Box", "GarbageCan", "LaundryHamper"})
"""Open at the top, and searched by standing over them."""
TABLETOPS = SPREAD - {"BathtubBasin"}


@cache
def flags(classes: frozenset[str]) -> Mask:
    """For each class index, whether it is one of `classes`."""
    table = np.zeros(len(CLASSES), np.bool_)
    table[indices(classes)] = True
    return table


def indices(classes: Iterable[str]) -> list[int]:
    return [CLASS_INDEX[name] for name in classes]


def searchable(config: Config) -> frozenset[str]:
    """What active search looks into."""
    return frozenset({"Fridge"}) if config.containers == "fridge" else CONTAINERS | {"Box"}
