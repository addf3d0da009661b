"""Panoramas that have been seen, as the arrays that the network reads."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from homebody.agents.navigation.lexicon import Lexicon
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import HEADINGS, VIEWS, Panorama

SECTORS = 8
"""A panorama is pooled into these, each with its three levels. Sector `i` looks at `45 * i` degrees."""
MAX_NEIGHBOURS = 15
"""The nearest are kept. R2R has 13 at most."""
MAX_SECTOR_WORDS = 32

_VIEWS_OF = [
    [view for view in range(VIEWS) if round(view % HEADINGS * SECTORS / HEADINGS) % SECTORS == sector]
    for sector in range(SECTORS)
]


class Atlas:
    """A row for each viewpoint. An agent fills one as it walks; training fills one with whole buildings."""

    def __init__(self, lexicon: Lexicon, views: str, width: int) -> None:
        """`views` is what the model was trained on, and `width` the numbers in one of its sights."""
        self._lexicon, self._views = lexicon, views
        self._rows: dict[tuple[str, str], int] = {}
        self.names: list[str] = []
        self.neighbours = np.zeros((0, MAX_NEIGHBOURS), np.int32)
        self.degrees = np.zeros(0, np.int32)
        self.offsets = np.zeros((0, MAX_NEIGHBOURS, 3), np.float32)
        self.sights = np.zeros((0, SECTORS, width), np.float32)
        self.words = np.zeros((0, SECTORS, MAX_SECTOR_WORDS), np.int32)

    def row(self, viewpoint: str, building: str = "") -> int:
        row = self._rows.setdefault((building, viewpoint), len(self.names))
        if row == len(self.names):
            self.names.append(viewpoint)
        if row == len(self.degrees):
            self.neighbours, self.degrees, self.offsets, self.sights, self.words = map(
                _longer, (self.neighbours, self.degrees, self.offsets, self.sights, self.words)
            )
        return row

    def add(self, panorama: Panorama, building: str = "") -> int:
        row = self.row(panorama.viewpoint, building)
        if self.degrees[row]:
            return row
        nearest = sorted(panorama.neighbours, key=lambda each: (each.distance, each.viewpoint))
        for slot, neighbour in enumerate(nearest[:MAX_NEIGHBOURS]):
            other = self.row(neighbour.viewpoint, building)
            bearing, level = panorama.heading + neighbour.heading, math.cos(neighbour.elevation)
            way = (level * math.sin(bearing), level * math.cos(bearing), math.sin(neighbour.elevation))
            self.neighbours[row, slot] = other
            self.offsets[row, slot] = [neighbour.distance * part for part in way]
        self.degrees[row] = min(len(nearest), MAX_NEIGHBOURS)
        if self._views == "captions":
            self._add_captions(row, panorama)
        elif self._views != "none":
            self._add_features(row, panorama)
        return row

    def _add_captions(self, row: int, panorama: Panorama) -> None:
        if panorama.captions is None:
            raise self._mismatch()
        for sector, views in enumerate(_VIEWS_OF):
            # Two views of one level may share a caption, and two levels that do confirm each other.
            lines = dict.fromkeys((view // HEADINGS, panorama.captions[view]) for view in views)
            words = [word for _, line in lines for word in self._lexicon.caption(line)][:MAX_SECTOR_WORDS]
            self.words[row, sector, : len(words)] = words
        words_here = self.words[row]
        sums = np.einsum("sw,swd->sd", self._lexicon.rarity[words_here], self._lexicon.vectors[words_here])
        self.sights[row] = _scaled(sums)

    def _add_features(self, row: int, panorama: Panorama) -> None:
        if panorama.features is None or panorama.features.shape[1] != self.sights.shape[2]:
            raise self._mismatch()
        self.sights[row] = _scaled(np.stack([panorama.features[views].mean(axis=0) for views in _VIEWS_OF]))

    def _mismatch(self) -> HomebodyError:
        return HomebodyError(
            f"These weights were trained on other views: give --views {self._views}, "
            "or train on these views and give --weights."
        )


def _longer(table: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([table, np.zeros((max(64, len(table)), *table.shape[1:]), table.dtype)])


def _scaled(vectors: NDArray[Any]) -> NDArray[Any]:
    """To a root mean square of 1."""
    scaled: NDArray[Any] = vectors / (np.sqrt(np.mean(vectors**2, axis=1, keepdims=True)) + 1e-6)
    return scaled
