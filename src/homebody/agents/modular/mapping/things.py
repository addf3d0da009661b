"""Objects as individuals, with the evidence for each gathered over views.

A detection of another class never joins an object; it starts a rival. Views that show the rival in its
place, or nothing, then wear the mistaken one away.
"""

import math

import numpy as np

from homebody.agents.modular.kinds import SPREAD, flags
from homebody.agents.modular.mapping.cloud import SAMPLES, Cloud
from homebody.agents.modular.mapping.grid import LEAST_SHARE, Camera, Records
from homebody.core.arrays import Doubles, Floats, Ints, Mask
from homebody.core.camera import FRAME_SIZE, focal_length
from homebody.core.classes import CLASSES, CONTAINERS, INTERACTIVE
from homebody.core.jit import jit

THING = np.dtype(
    [
        ("cls", "i4"),
        ("centre", "f8", 3),
        ("half", "f8", 3),  # Of the box around its visible surface.
        ("weight", "f8"),  # The inverse variance of the centre.
        ("support", "f8"),  # About the number of views that showed it.
        ("doubt", "f8"),  # The same for those that showed a rival, and less for those that showed nothing.
        ("seen_from", "f8", 3),  # The eye of the view that showed most of it.
        ("front", "f8", 3),  # The way that its door faces, once opening it has shown that.
        ("pixels", "i4"),
        ("whole", "?"),  # It was once in view uncut.
        ("gone", "?"),  # Taken away, or given up on.
        ("inside", "i4"),  # The container that now hides it, or -1.
        ("searched", "i4"),  # How often it was opened, or would not open.
    ],
    align=True,
)
SURE = 2.5
"""The support at which an object is worth acting on, if the detector makes mistakes."""

_TRACKED = INTERACTIVE - SPREAD
_BULK = np.array(
    [{"Fridge": 0.6, "Microwave": 0.25, "Safe": 0.25, "Toilet": 0.3}.get(cls, 0) for cls in CLASSES]
)
"""Metres by which the faces of one bulky thing, seen from different sides, may lie apart."""
_MISS = 0.35
_MEMORY = 8.0
"""The views' worth of evidence that is kept, so that a close look can outweigh many distant ones."""
_CAPACITY = 1500
_FOCAL = focal_length(SAMPLES)


class Things:
    def __init__(self) -> None:
        self._table = np.zeros(_CAPACITY, THING)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @property
    def all(self) -> Records:
        return self._table[: self._count]

    def match(self, sightings: Records, error: float) -> None:
        """Say which object each sighting shows."""
        _match(self.all, sightings, error)

    def doubt(self, sightings: Records, cloud: Cloud, camera: Camera, error: float, door_open: bool) -> None:
        """Doubt each object that should have been detected, and was not."""
        _doubt(
            self.all, sightings, cloud.depth, camera, error, flags(CONTAINERS if door_open else frozenset())
        )

    def absorb(self, sightings: Records, camera: Camera, error: float) -> None:
        """Refine the objects that were matched, and remember the other sightings as new ones."""
        self._count = _absorb(self._table, self._count, sightings, flags(_TRACKED), camera, error)

    def share(self, number: int) -> float:
        """Of the evidence about an object that speaks for its class."""
        thing = self._table[number]
        return float(thing["support"] / (thing["support"] + thing["doubt"]))

    def plausible(
        self, classes: frozenset[str], least_share: float = LEAST_SHARE, hidden: bool = False
    ) -> Ints:
        """The objects that are believed to be of these classes: those in the open, or the hidden ones."""
        return _plausible(self.all, flags(classes), least_share, hidden)

    def contents_of(self, receptacle: int, classes: frozenset[str]) -> Ints:
        """The objects that are shut in it, or that lie within its box or just above."""
        numbers, outer = self.plausible(classes), self.all[receptacle]
        beyond = np.abs(self.all["centre"][numbers] - outer["centre"]) - outer["half"]
        hidden = self.plausible(classes, hidden=True)
        return np.append(
            numbers[(beyond < (0.08, 0.2, 0.08)).all(axis=1)],
            hidden[self.all["inside"][hidden] == receptacle],
        )

    def hide(self, numbers: Ints, container: int) -> None:
        self.all["inside"][numbers[numbers >= 0]] = container

    def reveal(self, containers: list[int]) -> None:
        self.all["inside"][np.isin(self.all["inside"], containers)] = -1

    def covered_by(self, mask: Mask, camera: Camera, centre: Doubles, classes: frozenset[str]) -> list[int]:
        """The objects near `centre` whose middle the mask covers: partial views may split one in two."""
        numbers = self.plausible(classes)
        numbers = numbers[np.abs(self.all["centre"][numbers] - centre).max(axis=1) < 0.6]
        rightward, downward, along = camera[1:] @ (self.all["centre"][numbers] - camera[0]).T
        size = len(mask)
        rows, columns = (
            np.array([downward, rightward]) / np.maximum(along, 0.01) * focal_length(size) + size / 2
        ).astype(int)
        inside = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < size)
        covered: list[int] = numbers[inside][mask[rows[inside], columns[inside]]].tolist()
        return covered

    def front_of(self, number: int) -> Doubles:
        """The way that a container faces, or zero. Only the flat front of a cabinet or drawer shows."""
        thing = self.all[number]
        front: Doubles = thing["front"].copy()
        x, _, z = thing["half"]
        if not front.any() and CLASSES[thing["cls"]] in ("Cabinet", "Drawer") and min(x, z) < 0.6 * max(x, z):
            axis = 0 if x < z else 2
            front[axis] = np.sign(thing["seen_from"][axis] - thing["centre"][axis])
        return front


@jit
def _plausible(things: Records, wanted: Mask, least_share: float, hidden: bool) -> Ints:
    found = np.zeros(len(things), np.bool_)
    for number in range(len(things)):
        thing = things[number]
        likely = thing["support"] > least_share * (thing["support"] + thing["doubt"])
        believed = wanted[thing["cls"]] and likely and not thing["gone"]
        found[number] = believed and (thing["inside"] >= 0) == hidden
    return np.flatnonzero(found).astype(np.int32)


@jit
def _deviation(sighting: np.void, error: float) -> float:
    return float(0.015 + (0.005 + 0.8 * error) * sighting["depth"])


@jit
def _mismatch(thing: np.void, sighting: np.void, error: float) -> float:
    """How far the smaller box sticks out of the larger, where 1 is the most that errors explain."""
    squared, bulk = 0.0, _BULK[thing["cls"]]
    if error and min(_radius(thing), _radius(sighting)) < bulk:
        bulk = 0.0  # Something smaller beside it may have been given its name.
    for axis in range(3):
        mine, its = thing["half"][axis], sighting["half"][axis]
        slack = abs(mine - its) + (min(mine, its) if sighting["cut"] or not thing["whole"] else 0.0)
        slack += bulk
        apart = abs(thing["centre"][axis] - sighting["centre"][axis])
        squared += max(apart - slack, (0.02 if bulk else 0.2) * apart) ** 2
    return math.sqrt(squared) / (
        0.04 + 2.5 * math.sqrt(_deviation(sighting, error) ** 2 + 1 / thing["weight"])
    )


@jit
def _match(things: Records, sightings: Records, error: float) -> None:
    pairs = []
    for number in range(len(things)):
        thing = things[number]
        if thing["gone"] or thing["inside"] >= 0:
            continue
        for index in range(len(sightings)):
            if sightings[index]["cls"] == thing["cls"] and sightings[index]["usable"]:
                mismatch = _mismatch(thing, sightings[index], error)
                if mismatch < 1:
                    pairs.append((mismatch - 0.04 * thing["support"], number, index))
    taken = np.zeros(len(things), np.bool_)
    for _, number, index in sorted(pairs):
        if not taken[number] and sightings[index]["thing"] < 0:
            taken[number], sightings[index]["thing"] = True, number


@jit
def _doubt(
    things: Records, sightings: Records, depth: Floats, camera: Camera, error: float, spared: Mask
) -> None:
    shown = np.zeros(len(things) + 1, np.bool_)
    for index in range(len(sightings)):
        shown[sightings[index]["thing"]] = True
    for number in range(len(things)):
        thing = things[number]
        if (
            shown[number]
            or thing["gone"]
            or thing["inside"] >= 0
            or thing["doubt"] > 0.98 * _MEMORY
            or spared[thing["cls"]]
        ):
            continue
        rightward = downward = along = 0.0
        for axis in range(3):
            offset = thing["centre"][axis] - camera[0, axis]
            rightward += offset * camera[1, axis]
            downward += offset * camera[2, axis]
            along += offset * camera[3, axis]
        column, row = rightward / along * _FOCAL + SAMPLES / 2, downward / along * _FOCAL + SAMPLES / 2
        if along < 0.1 or not (2 <= column < SAMPLES - 2 and 2 <= row < SAMPLES - 2):
            continue
        radius = _radius(thing)
        if depth[int(row), int(column)] < along * (1 - 2 * error) - radius - 0.03:
            continue
        pixels = (radius / along * _FOCAL * FRAME_SIZE / SAMPLES) ** 2
        loss = _MISS * pixels / (pixels + 100)
        for index in range(len(sightings)):
            rival = sightings[index]
            if (
                rival["usable"]
                and 0.6 < _radius(rival) / radius < 1.6
                and _mismatch(thing, rival, error) < 0.6
            ):
                loss = rival["vote"]
        _weigh(thing, 0.0, loss)


@jit
def _weigh(thing: np.void, support: float, doubt: float) -> None:
    kept = min((_MEMORY - support - doubt) / (thing["support"] + thing["doubt"] + 1e-9), 1.0)
    thing["support"], thing["doubt"] = kept * thing["support"] + support, kept * thing["doubt"] + doubt


@jit
def _radius(box: np.void) -> float:
    return math.sqrt(box["half"][0] ** 2 + box["half"][1] ** 2 + box["half"][2] ** 2) + 0.02


@jit
def _absorb(
    table: Records, count: int, sightings: Records, tracked: Mask, camera: Camera, error: float
) -> int:
    for index in range(len(sightings)):
        sighting = sightings[index]
        if sighting["thing"] < 0:
            if not (sighting["usable"] and tracked[sighting["cls"]]) or count == _CAPACITY:
                continue
            sighting["thing"], table[count]["cls"], table[count]["inside"] = count, sighting["cls"], -1
            count += 1
        thing = table[sighting["thing"]]
        weight = 1 / _deviation(sighting, error) ** 2
        # A view of a part says little about the whole, and a view of much more than before says a lot.
        share = weight * min(max((_radius(sighting) / _radius(thing)) ** 4, 0.05), 20.0)
        share /= share + thing["weight"]
        for axis in range(3):
            thing["centre"][axis] += share * (sighting["centre"][axis] - thing["centre"][axis])
            thing["half"][axis] += share * (sighting["half"][axis] - thing["half"][axis])
        thing["weight"] = min(thing["weight"] + weight, max(thing["weight"], 3 * weight))
        _weigh(thing, sighting["vote"], 0.0)
        thing["whole"] |= not sighting["cut"]
        if sighting["pixels"] > thing["pixels"]:
            thing["pixels"] = sighting["pixels"]
            thing["seen_from"][:] = camera[0]
    return count
