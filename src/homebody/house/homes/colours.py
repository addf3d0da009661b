"""The plain colours of upholstery and pictures, and the word for a pixel's colour."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PAINTS = "red", "yellow", "green", "blue", "purple", "pink", "grey"
"""Not brown or orange, which a bed's wooden frame would be taken for, nor what shade turns grey."""
_HUES = {
    0.03: "red",
    0.125: "brown",
    0.21: "yellow",
    0.5: "green",
    0.69: "blue",
    0.84: "purple",
    0.96: "pink",
}
"""The hue at which each word ends. Past the last comes red again."""
WORDS = (*_HUES.values(), "grey", "white")
_BITS = 5


def words_of(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """For each row of red, green and blue, an index into WORDS."""
    red, green, blue = (pixels >> (8 - _BITS)).T
    words: NDArray[np.uint8] = _table()[red, green, blue]
    return words


@cache
def _table() -> NDArray[np.uint8]:
    step, shape = 1 << (8 - _BITS), (1 << _BITS,) * 3
    rgb = (np.moveaxis(np.indices(shape), 0, -1) * step + step // 2).astype(np.uint8)
    hue, saturation, value = np.array(Image.fromarray(rgb.reshape(1, -1, 3)).convert("HSV"))[0].T / 255
    coloured = np.searchsorted(list(_HUES), hue) % len(_HUES)
    plain = np.where(value > 0.68, WORDS.index("white"), WORDS.index("grey"))
    return np.where(saturation < 0.17, plain, coloured).astype(np.uint8).reshape(shape)
