"""Colours. Many classes share each material, and each material spans a range, so a colour names no class."""

import colorsys
import hashlib
from functools import lru_cache
from random import Random
from typing import TypeAlias

from homebody.core.ids import Point

Colours: TypeAlias = tuple[float, ...]
"""Red, green and blue of the main colour, then of the accent, from 0 to 1."""

_MATERIALS = {  # The ranges of hue, saturation and value.
    "wood": ((0.04, 0.12), (0.15, 0.65), (0.35, 0.88)),
    "metal": ((0.0, 1.0), (0.0, 0.14), (0.5, 0.88)),
    "plastic": ((0.0, 1.0), (0.0, 0.55), (0.22, 0.6)),
    "paint": ((0.0, 1.0), (0.3, 0.8), (0.55, 0.95)),
    "fabric": ((0.0, 1.0), (0.1, 0.55), (0.45, 0.9)),
    "china": ((0.0, 1.0), (0.0, 0.16), (0.8, 0.97)),
    "stone": ((0.0, 1.0), (0.0, 0.2), (0.35, 0.92)),
    "produce": ((-0.03, 0.3), (0.55, 0.9), (0.6, 0.92)),
    "leaf": ((0.2, 0.4), (0.45, 0.8), (0.4, 0.75)),
    "crust": ((0.05, 0.13), (0.15, 0.65), (0.6, 0.95)),
    "sky": ((0.5, 0.62), (0.1, 0.35), (0.88, 1.0)),
    "plaster": ((0.0, 1.0), (0.03, 0.22), (0.78, 0.96)),
}
_NAMED = {
    "red": ((-0.015, 0.015), (0.7, 0.9), (0.65, 0.92)),
    "orange": ((0.065, 0.09), (0.75, 0.95), (0.88, 1.0)),
    "yellow": ((0.14, 0.165), (0.6, 0.9), (0.85, 0.98)),
    "green": ((0.27, 0.4), (0.55, 0.85), (0.5, 0.82)),
    "blue": ((0.57, 0.65), (0.55, 0.85), (0.6, 0.92)),
    "purple": ((0.745, 0.79), (0.5, 0.8), (0.5, 0.8)),
    "pink": ((0.89, 0.94), (0.3, 0.5), (0.9, 1.0)),
    "brown": ((0.06, 0.085), (0.55, 0.75), (0.35, 0.5)),
    "black": ((0.0, 1.0), (0.0, 0.15), (0.08, 0.17)),
    "grey": ((0.0, 1.0), (0.0, 0.05), (0.45, 0.6)),
    "white": ((0.0, 1.0), (0.0, 0.04), (0.94, 1.0)),
}
"""The same ranges for the colours that have a name, with gaps where people would disagree."""


@lru_cache(maxsize=8192)
def colours(materials: str, seed: str) -> Colours:
    """The same seed always gives the same colours, in any process."""
    draws = iter(hashlib.blake2b(seed.encode(), digest_size=6).digest())
    channels: list[float] = []
    for material in materials.split():
        hue, saturation, value = (
            low + (high - low) * next(draws) / 255 for low, high in _MATERIALS[material]
        )
        channels += colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return tuple(channels)


def draw_colour(rng: Random, name: str) -> Point:
    hue, saturation, value = (rng.uniform(low, high) for low, high in _NAMED[name])
    return colorsys.hsv_to_rgb(hue % 1, saturation, value)


def name_of_colour(colour: Colours) -> str:
    """Of the main colour; empty unless it is plainly one of those with a name."""
    hue, *rest = colorsys.rgb_to_hsv(*colour[:3])
    for name, ((first, last), *ranges) in _NAMED.items():
        within = (low - 1e-6 <= value <= high + 1e-6 for value, (low, high) in zip(rest, ranges, strict=True))
        if (hue - first + 1e-6) % 1 <= last - first + 2e-6 and all(within):
            return name
    return ""


def shaded(base: Colours, brightness: float) -> Colours:
    return tuple([channel * brightness for channel in base])


def varied(base: Colours, seed: str) -> Colours:
    """One of a set, such as a kitchen's doors or a loaf's slices, which are never quite the same colour."""
    return shaded(base, 1 - 0.15 * hashlib.blake2b(seed.encode(), digest_size=1).digest()[0] / 255)
