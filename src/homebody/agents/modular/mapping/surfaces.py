"""The semantic map: small patches of surface with votes for their class, and how well each was inspected."""

import numpy as np

from homebody.agents.modular.kinds import FURNITURE, HOLLOW, flags, indices
from homebody.agents.modular.mapping.cloud import NOTHING, SAMPLES, Cloud
from homebody.agents.modular.mapping.grid import GRID, LEAST_SHARE, SIGHT, Camera, Records
from homebody.core.arrays import Doubles, Floats, Ints, Mask
from homebody.core.camera import CELL, focal_length
from homebody.core.classes import CLASSES, FIXED
from homebody.core.jit import jit

MAPPED_PIXELS = 20
"""FILM maps a class from five points of a cloud at half resolution."""
AIR_SPACING = 2
AIR_HEIGHTS = (0.2, 0.85, 1.6)
"""A lattice of points in the air, every second cell, records which space has been looked through."""
AIR_RANGE, OPEN_RANGE, HOLLOW_RANGE = 8.0, 3.6, 1.5
"""Distances at which a look becomes much less likely to show what is there."""
SUREST_LOOK = 0.93
REPEAT_SHARE = 0.15
"""Looks from similar places miss the same things, so one that is no better counts only this much."""

PATCH = np.dtype(
    [
        ("centre", "f8", 3),
        ("weight", "f8"),
        ("furniture", "i4"),  # The class with most votes among FURNITURE, or -1.
        ("views", "f8"),  # The votes that it would have if every view had called it the same furniture.
        ("unseen", "f8"),  # As for the air.
        ("range", "f8"),
    ],
    align=True,
)
_CAPACITY = 8000
_LAYERS, _LAYER_HEIGHT = 8, 0.3
_FOCAL = focal_length(SAMPLES)


class Surfaces:
    def __init__(self) -> None:
        self._count = 1  # Patch 0 stands for none.
        self._patches = np.zeros(_CAPACITY, PATCH)
        self._patches["furniture"][0] = -1
        self._votes = np.zeros((_CAPACITY, len(CLASSES)), np.float32)
        self._index = np.zeros((GRID, GRID, _LAYERS), np.int32)
        self.air: Floats = np.ones((GRID // AIR_SPACING + 1,) * 2 + (len(AIR_HEIGHTS),), np.float32)
        """The chance that something at each lattice point would still be unnoticed."""

    @property
    def patches(self) -> Records:
        return self._patches[: self._count]

    @property
    def votes(self) -> Floats:
        return self._votes[: self._count]

    def add(self, cloud: Cloud, sightings: Records, camera: Camera) -> None:
        tables = self._patches, self._votes, self._index
        groups = flags(FIXED), flags(FURNITURE), flags(HOLLOW)
        self._count = _vote(*tables, self._count, cloud.points, cloud.kinds, cloud.labels, sightings, *groups)
        _inspect(self.patches, self.air, cloud.depth, camera)

    def of_furniture(self, classes: frozenset[str], least_share: float = LEAST_SHARE) -> Ints:
        """The patches that this share of their views has called by one of these classes."""
        support = self.votes[:, indices(classes)].sum(axis=1)
        return np.flatnonzero(support > least_share * self.patches["views"]).astype(np.int32)

    def under(self, points: Floats) -> Ints:
        """The patch at each point."""
        return _patches_at(self._index, points)

    def erase(self, patches: Ints, classes: list[int]) -> None:
        self.votes[patches[:, None], classes] = 0
        furniture = self.patches["furniture"]
        furniture[patches] = np.where(np.isin(furniture[patches], classes), -1, furniture[patches])


@jit
def _slot(x: float, y: float, z: float) -> tuple[int, int, int]:
    i, j = int(x / CELL + 0.5), int(z / CELL + 0.5)
    return (
        min(max(i, 0), GRID - 1),
        min(max(j, 0), GRID - 1),
        min(max(int(y / _LAYER_HEIGHT), 0), _LAYERS - 1),
    )


@jit
def _patches_at(index: Ints, points: Floats) -> Ints:
    found = np.empty(len(points), np.int32)
    for number in range(len(points)):
        found[number] = index[_slot(points[number, 0], points[number, 1], points[number, 2])]
    return found


@jit
def _vote(
    patches: Records,
    votes: Floats,
    index: Ints,
    count: int,
    points: Floats,
    kinds: Ints,
    labels: Ints,
    sightings: Records,
    fixed: Mask,
    furniture: Mask,
    hollow: Mask,
) -> int:
    """Each detection votes once in each patch that it covers; a portable thing only at its centre."""
    ballots = np.empty((SAMPLES * SAMPLES + len(sightings), 4), np.float32)
    cast = 0
    spread = np.zeros(len(sightings) + 1, np.bool_)
    for number in range(len(sightings)):
        sighting = sightings[number]
        if sighting["usable"] and sighting["pixels"] >= MAPPED_PIXELS:
            spread[number + 1] = fixed[sighting["cls"]]
            ballots[cast, :3], ballots[cast, 3] = sighting["centre"], number
            cast += not spread[number + 1] or sighting["pixels"] < 10 * MAPPED_PIXELS
    for row in range(SAMPLES):
        for column in range(row % 2, SAMPLES, 2):
            if spread[labels[row, column]] and kinds[row, column] != NOTHING:
                for axis in range(3):
                    ballots[cast, axis] = points[row, column, axis]
                ballots[cast, 3] = labels[row, column] - 1
                cast += 1
    voted = np.zeros((min(count + cast, _CAPACITY), 2), np.int64)
    counted = np.zeros(len(voted))
    for ballot in range(cast):
        slot = _slot(ballots[ballot, 0], ballots[ballot, 1], ballots[ballot, 2])
        if index[slot] == 0:
            if count == _CAPACITY:
                continue
            index[slot] = count
            patches[count]["furniture"], patches[count]["unseen"] = -1, 1.0
            count += 1
        number, voter = index[slot], int(ballots[ballot, 3])
        if voted[number, voter // 64 % 2] >> voter % 64 & 1:
            continue
        voted[number, voter // 64 % 2] |= 1 << voter % 64
        patch, cls = patches[number], sightings[voter]["cls"]
        vote = sightings[voter]["vote"]
        votes[number, cls] += vote
        if furniture[cls] and vote > counted[number]:
            patch["views"], counted[number] = patch["views"] + vote - counted[number], vote
        if furniture[cls] or patch["furniture"] < 0:
            patch["weight"] += 1
            for axis in range(3):
                patch["centre"][axis] += (ballots[ballot, axis] - patch["centre"][axis]) / patch["weight"]
        if furniture[cls] and (
            patch["furniture"] < 0 or votes[number, cls] > votes[number, patch["furniture"]]
        ):
            patch["furniture"], patch["range"] = cls, HOLLOW_RANGE if hollow[cls] else OPEN_RANGE
    return count


@jit
def _inspect(patches: Records, air: Floats, depth: Floats, camera: Camera) -> None:
    for number in range(len(patches)):
        patch = patches[number]
        if patch["furniture"] >= 0:
            x, y, z = patch["centre"]
            patch["unseen"] *= _left_unseen(patch["unseen"], x, y + 0.04, z, patch["range"], depth, camera)
    spacing = AIR_SPACING * CELL
    reach = int(SIGHT / spacing)
    middle_i, middle_j = int(camera[0, 0] / spacing), int(camera[0, 2] / spacing)
    for i in range(max(middle_i - reach, 0), min(middle_i + reach + 1, len(air))):
        for j in range(max(middle_j - reach, 0), min(middle_j + reach + 1, len(air))):
            x, z = i * spacing - camera[0, 0], j * spacing - camera[0, 2]
            rightward, forward = x * camera[1, 0] + z * camera[1, 2], z * camera[1, 0] - x * camera[1, 2]
            if forward < 0 or abs(rightward) > 0.6 * forward + 0.8:
                continue
            for layer, y in enumerate(AIR_HEIGHTS):
                air[i, j, layer] *= _left_unseen(
                    air[i, j, layer], i * spacing, y, j * spacing, AIR_RANGE, depth, camera
                )


@jit
def _left_unseen(
    unseen: float, x: float, y: float, z: float, reach: float, depth: Floats, camera: Doubles
) -> float:
    """The factor by which this view lowers a point's `unseen`."""
    x, y, z = x - camera[0, 0], y - camera[0, 1], z - camera[0, 2]
    along = x * camera[3, 0] + y * camera[3, 1] + z * camera[3, 2]
    if along < 0.1:
        return 1.0
    column = (x * camera[1, 0] + z * camera[1, 2]) / along * _FOCAL + SAMPLES / 2
    row = (x * camera[2, 0] + y * camera[2, 1] + z * camera[2, 2]) / along * _FOCAL + SAMPLES / 2
    if (
        not (0 <= column < SAMPLES and 0 <= row < SAMPLES)
        or depth[int(row), int(column)] < 0.93 * along - 0.15
    ):
        return 1.0
    chance: float = SUREST_LOOK / (1 + ((x * x + z * z) / reach**2) ** 2)
    return min(1 - REPEAT_SHARE * chance, (1 - chance) / max(unseen, 1e-9))
