"""PFN-PIC (Hatori et al., 2018): photos of four bins of goods, with sentences about each object."""

import io
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from rich.progress import Progress

from homebody.core.errors import HomebodyError
from homebody.data.database import Database, encode, new_database
from homebody.data.home import home
from homebody.data.sources import SourceFile, find_files

VERSION = 1
TRAIN, FIT, HELD_OUT, VALIDATION = SPLITS = "train", "train_fit", "train_held_out", "validation"
HELD_OUT_EVERY = 20
"""Ours: every twentieth image of train, from the first, chooses the model. `train_fit` is the rest."""
_SCHEMA = """
    CREATE TABLE splits (name TEXT PRIMARY KEY, images BLOB);
    CREATE TABLE photos (name TEXT PRIMARY KEY, content BLOB);
"""
_REMEDY = "run `homebody data add pfn-pic --from dataset-main.zip`"
_ANNOTATIONS = {f"en.{split}.jsonl": split for split in (TRAIN, VALIDATION)}
_NAMES = re.compile(rf"{'|'.join(map(re.escape, _ANNOTATIONS))}|\d+\.png")
_Place = Annotated[float, Meta(ge=-(10**5), le=10**5)]
_Side = Annotated[float, Meta(gt=0, le=10**5)]


class Box(Struct, frozen=True):
    """In pixels, from the box's top left corner."""

    x: _Place
    y: _Place
    width: _Side
    height: _Side


class Good(Struct, frozen=True):
    bbox: Box
    instructions: tuple[str, ...]
    dest_box: str | None = None
    """The bin to move it to, as the release spells it."""


class Picture(Struct, frozen=True):
    image_file: str
    objects: Annotated[tuple[Good, ...], Meta(max_length=1000)]

    @property
    def name(self) -> str:
        return PurePosixPath(self.image_file).name


def store_path() -> Path:
    return home() / "pfn-pic.sqlite"


class PfnPicStore(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path, VERSION, _REMEDY)

    @classmethod
    def open(cls) -> "PfnPicStore":
        """The store in `HOMEBODY_HOME`."""
        if not store_path().exists():
            raise HomebodyError(f"PFN-PIC is not in {home()}: {_REMEDY}, or set HOMEBODY_HOME.")
        return cls(store_path())

    def images(self, split: str) -> list[Picture]:
        """Those that have a sentence."""
        if split not in SPLITS:
            raise HomebodyError(f"Unknown split {split!r}: use one of {', '.join(SPLITS)}.")
        images = self._images(VALIDATION if split == VALIDATION else TRAIN)
        if split in (FIT, HELD_OUT):
            images = [
                each for at, each in enumerate(images) if (at % HELD_OUT_EVERY == 0) == (split == HELD_OUT)
            ]
        if not images:
            raise HomebodyError(f"The store has no sentence of {split}: {_REMEDY} with the whole release.")
        return images

    def photo(self, name: str) -> bytes:
        [(content,)] = self._query("SELECT content FROM photos WHERE name = ?", name)
        return bytes(content)

    def summary(self) -> str:
        parts = []
        for split in _ANNOTATIONS.values():
            images = self._images(split)
            sentences = sum(len(good.instructions) for image in images for good in image.objects)
            parts.append(f"{split} has {sentences:,} sentences about {len(images):,} photos")
        return f"pfn-pic: {', and '.join(parts)}, in {self.path}"

    def _images(self, split: str) -> list[Picture]:
        for (record,) in self._query("SELECT images FROM splits WHERE name = ?", split):
            return self._decode(record, list[Picture])
        return []


def import_pfn_pic(sources: Sequence[Path], progress: Progress | None = None) -> PfnPicStore:
    """Replace the store with the English sentences and the photos that these folders and archives hold."""
    if not sources:
        raise HomebodyError(
            "PFN-PIC has no direct address: download dataset-main.zip by the link in "
            "github.com/pfnet-research/picking-instruction, and give it with --from."
        )
    splits: dict[str, list[Picture]] = {}
    sizes: dict[str, tuple[int, int]] = {}
    with new_database(store_path(), VERSION, _SCHEMA) as database:
        for source in sources:
            for file in find_files(Path(source).expanduser(), _NAMES, progress or Progress(disable=True)):
                if file.path.name in _ANNOTATIONS:
                    splits[_ANNOTATIONS[file.path.name]] = _read_annotations(file)
                else:
                    sizes[file.path.name] = _size_of(file)
                    database.execute(
                        "INSERT OR REPLACE INTO photos VALUES (?, ?)", (file.path.name, file.content)
                    )
        if not any(splits.values()):
            raise HomebodyError(
                f"Found no sentence in {' or '.join(_ANNOTATIONS)}: add --from with their folder."
            )
        for split, images in splits.items():
            for image in images:
                _check_boxes(image, sizes)
            database.execute("INSERT INTO splits VALUES (?, ?)", (split, encode(images)))
    return PfnPicStore(store_path())


def _read_annotations(file: SourceFile) -> list[Picture]:
    images: dict[str, Picture] = {}
    for number, line in enumerate(file.content.splitlines(), 1):
        try:
            if text := line.decode("utf-8-sig").strip():
                image = msgspec.json.decode(text, type=Picture)
                if images.setdefault(image.name, image) != image:
                    raise ValueError(f"an earlier line describes {image.name} otherwise")
        except ValueError as error:
            raise HomebodyError(
                f"Cannot read line {number} of {file.path} ({error}): restore it from the release, "
                "which has one JSON object on each line, in UTF-8."
            ) from error
    return [image for image in images.values() if any(good.instructions for good in image.objects)]


def _size_of(file: SourceFile) -> tuple[int, int]:
    from PIL import Image  # Slow to import, and `homebody --help` loads this module.

    try:
        with Image.open(io.BytesIO(file.content), formats=("PNG", "JPEG")) as image:
            image.verify()
            return image.size
    except Exception as error:  # Pillow's decoders share no narrower class.
        raise HomebodyError(f"{file.path} is damaged or no picture: restore it from the release.") from error


def _check_boxes(image: Picture, sizes: dict[str, tuple[int, int]]) -> None:
    if image.name not in sizes:
        raise HomebodyError(
            f"Found sentences about {image.name} but not the photo: add --from with image_file."
        )
    width, height = sizes[image.name]
    for box in (good.bbox for good in image.objects):
        if not (-box.width < box.x < width and -box.height < box.y < height):
            raise HomebodyError(
                f"The box at {box.x:g}, {box.y:g} lies outside {image.name}, which is {width} by {height}: "
                "give the photos at their released size."
            )
