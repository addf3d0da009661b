"""A video of an errand: the camera's view beside the agent's map, with the chore and the step."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import binary_dilation

from homebody.core.arrays import Colour, Mask
from homebody.core.camera import FRAME_SIZE
from homebody.core.errors import HomebodyError
from homebody.core.files import atomic_path

PANEL = FRAME_SIZE
SUFFIXES = (".gif", ".webp", ".png")
MOST_FRAMES = 600
"""Beyond it, every other frame of walking is dropped, which bounds memory and the file's size."""
_MARGIN, _LINE = 8, 30
_PAPER, _INK, _TARGET = (28, 30, 36), (240, 240, 240), np.array((60, 255, 120), np.uint8)
_MEANT = 255, 205, 40
_WALK_MS, _LINGER_MS, _END_MS = 120, 700, 2500


class Mark(NamedTuple):
    """One of several look-alikes in the view."""

    box: tuple[int, int, int, int]
    meant: bool


class Video:
    """Refuses a path that it could not write, so that no run is wasted."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in SUFFIXES:
            raise HomebodyError(f"Cannot write a video to {path}: end its name in {' or '.join(SUFFIXES)}.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise HomebodyError(
                f"Cannot write a video to {path}: name a file in a folder that you may write."
            )
        self._path = path
        self._font = ImageFont.load_default(15)
        self._frames: list[tuple[Image.Image, int]] = []

    def add(
        self,
        view: Colour,
        target: Mask | None,
        chart: Colour,
        title: str,
        step: str,
        linger: bool,
        marks: Sequence[Mark] = (),
    ) -> None:
        """`target` is outlined in the view, and the marks are boxed: the one that is meant in gold."""
        if target is not None:
            view = np.where((binary_dilation(target, iterations=2) & ~target)[..., None], _TARGET, view)
        frame = Image.new("RGB", (2 * PANEL + 3 * _MARGIN, PANEL + 2 * _LINE), _PAPER)
        frame.paste(self._marked(view, marks), (_MARGIN, _LINE))
        frame.paste(Image.fromarray(chart), (PANEL + 2 * _MARGIN, _LINE))
        pen = ImageDraw.Draw(frame)
        pen.text((_MARGIN, _MARGIN - 2), title[:1].upper() + title[1:], _INK, self._font)
        pen.text((_MARGIN, _LINE + PANEL + _MARGIN - 2), step, _INK, self._font)
        self.append(frame, _LINGER_MS if linger else _WALK_MS)

    def append(self, frame: Image.Image, milliseconds: int) -> None:
        """A finished frame, of the same size as the others. One that has a palette keeps it."""
        small = frame if frame.mode == "P" else frame.quantize(method=Image.Quantize.FASTOCTREE)
        self._frames.append((small, milliseconds))
        if len(self._frames) > MOST_FRAMES:
            self._frames = [
                each for index, each in enumerate(self._frames) if index % 2 or each[1] > _WALK_MS
            ]

    def _marked(self, view: Colour, marks: Sequence[Mark]) -> Image.Image:
        picture = Image.fromarray(view)
        pen = ImageDraw.Draw(picture)
        for (left, top, right, bottom), meant in marks:
            pen.rectangle(
                (left - 4, top - 4, right + 4, bottom + 4), None, _MEANT if meant else _INK, 1 + meant
            )
            if meant:
                place = (left + right) / 2, top - 6
                pen.text(place, "meant", _MEANT, self._font, "mb", stroke_width=1, stroke_fill=_PAPER)
        return picture

    def save(self) -> None:
        frames, durations = zip(*self._frames, strict=True)
        if self._path.suffix.lower() != ".gif":  # Only a GIF has a palette for each frame.
            frames = tuple(frame.convert("RGB") for frame in frames)
        first, *rest = frames
        with atomic_path(self._path) as draft:
            first.save(draft, save_all=True, append_images=rest, duration=[*durations[:-1], _END_MS], loop=0)
