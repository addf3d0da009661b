"""Photos as people have them, and boxes on them. A box refers to the picture as a viewer shows it."""

import hashlib
import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from homebody.core.arrays import Colour, Floats
from homebody.core.errors import HomebodyError

Source: TypeAlias = str | PathLike[str] | Image.Image | Colour

MAX_MEGAPIXELS = 120
MAX_MEGABYTES = 1000
OVERSHOOT = 2.0
"""Pixels by which a box may cross the picture's edge, as annotated boxes do through rounding."""
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")
_SIDEWAYS = (5, 6, 7, 8)
"""The EXIF orientations that swap width and height."""


class Photo:
    """A file, a Pillow image or a uint8 array. It is decoded no sooner and no finer than is asked."""

    def __init__(self, source: Source) -> None:
        self._content: bytes | Image.Image
        if isinstance(source, str | PathLike):
            self.name, self._content = str(source), _file_content(Path(source))
            identity = self._content
        else:
            self.name = "The image"
            with self._decoding():
                image = source if isinstance(source, Image.Image) else Image.fromarray(source)
                self._content = _as_shown(self._within_limit(image))
            identity = repr(self._content.size).encode() + self._content.tobytes()
        self.digest = hashlib.sha256(identity).hexdigest()

    @cached_property
    def size(self) -> tuple[int, int]:
        """Width and height as shown."""
        if isinstance(self._content, bytes):
            with self._decoding():
                image = self._opened(self._content)
                if isinstance(image, JpegImagePlugin.JpegImageFile):
                    sideways = image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
                    return (image.height, image.width) if sideways else image.size
        return self.picture().size

    def picture(self, scale: float = 1.0) -> Image.Image:
        """Upright and in RGB, with at least `scale` times the photo's width and height (and at most all)."""
        if isinstance(self._content, Image.Image):
            return self._content
        with self._decoding():
            image = self._opened(self._content)
            # Only a JPEG can be decoded at a fraction of its size. Any other picture is worth keeping.
            if image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale))):
                return _as_shown(image)
            self._content = _as_shown(image)
        return self._content

    def corners(self, boxes: Sequence[Sequence[float]]) -> Floats:
        """Boxes of x, y, width and height in pixels, as left, top, right and bottom from 0 to 1."""
        width, height = self.size
        rows = []
        for box in boxes:
            x, y, w, h = _four_numbers(box)
            shown = ",".join(f"{value:g}" for value in (x, y, w, h))
            if min(w, h) < 1:
                raise HomebodyError(f"The box {shown} is under a pixel wide or high: give X,Y,WIDTH,HEIGHT.")
            if max(-x, -y, x + w - width, y + h - height) > OVERSHOOT or not (
                -w < x < width and -h < y < height
            ):
                raise HomebodyError(
                    f"The box {shown} reaches outside the picture, which is {width} by {height} as shown: "
                    "give X,Y,WIDTH,HEIGHT in pixels from its top left corner."
                )
            rows.append([x / width, y / height, (x + w) / width, (y + h) / height])
        return np.array(rows, np.float32).reshape(-1, 4).clip(0, 1)

    def _opened(self, content: bytes) -> Image.Image:
        return self._within_limit(Image.open(io.BytesIO(content), formats=FORMATS))

    def _within_limit(self, image: Image.Image) -> Image.Image:
        if image.width * image.height > MAX_MEGAPIXELS * 10**6:
            raise Image.DecompressionBombError
        if not image.width * image.height:
            raise ValueError("it has no pixels")
        return image

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # Of Pillow's lower limit, and of odd EXIF.
                yield
        except Image.DecompressionBombError:
            raise HomebodyError(f"{self.name} has over {MAX_MEGAPIXELS} megapixels: scale it down.") from None
        except UnidentifiedImageError:
            raise HomebodyError(
                f"{self.name} is not an image that Homebody reads: save it as JPEG, PNG, WebP or TIFF."
            ) from None
        except Exception as error:  # Pillow's decoders share no narrower class.
            raise HomebodyError(f"{self.name} cannot be decoded ({error}): save or copy it again.") from None


def _file_content(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise HomebodyError(f"{path} is over {MAX_MEGABYTES} MB: give a smaller photo.")
        return path.read_bytes()
    except OSError as error:
        raise HomebodyError(f"Cannot read {path} ({error.strerror}): give the path of a photo.") from None


def _four_numbers(box: Sequence[float]) -> list[float]:
    try:
        numbers = [] if isinstance(box, str) else [float(value) for value in box]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != 4 or not all(map(math.isfinite, numbers)):
        raise HomebodyError(f"The box {box!r} is not four numbers: give X,Y,WIDTH,HEIGHT in pixels.")
    return numbers


def _as_shown(image: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion would clip deep greys at 255.
        grey = np.nan_to_num(np.asarray(image, np.float32))
        peak = float(grey.max())
        white = 65535 if ";16" in image.mode or peak > 255 else 255 if peak > 1 else 1
        image = Image.fromarray((grey * (255 / white)).clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
