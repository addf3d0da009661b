"""Labelled frames on disk, so that any backend can feed training and measurement: one npz file for each."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from homebody.core.camera import Pose
from homebody.core.classes import CLASS_INDEX
from homebody.core.errors import HomebodyError
from homebody.core.files import atomic_path
from homebody.perception.learned.lines import HORIZONS
from homebody.perception.view import View

VERSION = 1
MOST_BYTES = 2**27
"""Of one unpacked frame: enough for 3,000 pixels a side."""
_REMEDY = "write frames with homebody.perception.frames.write_frame"


def write_frame(path: Path, view: View) -> None:
    """Of the pose, only the horizon is kept."""
    depth, instance = view.truth()
    if fault := _fault(view.rgb, depth, instance, list(view.classes), view.pose.horizon):
        raise HomebodyError(f"Cannot write {path}: {fault}.")
    with atomic_path(path) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            version=VERSION,
            rgb=view.rgb,
            depth=depth.astype(np.float32),
            instance=instance.astype(np.uint16),
            classes=np.array(view.classes, str),
            horizon=view.pose.horizon,
        )


def read_frame(path: Path) -> View:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise HomebodyError(f"{path} unpacks to over {MOST_BYTES >> 20} MB: store smaller frames.")
        with np.load(path) as file:
            if (version := file["version"].item()) != VERSION:
                raise HomebodyError(
                    f"{path} has format {version}, and this Homebody reads {VERSION}: {_REMEDY}."
                )
            rgb, depth, instance = file["rgb"], file["depth"], file["instance"]
            classes, horizon = [str(name) for name in file["classes"]], file["horizon"].item()
    except (
        OSError,
        EOFError,
        KeyError,
        MemoryError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise HomebodyError(f"Cannot read {path} ({error}): {_REMEDY}.") from None
    if fault := _fault(rgb, depth, instance, classes, horizon):
        raise HomebodyError(f"Cannot use {path}: {fault}.")
    ids = [f"{name}|{number}" for number, name in enumerate(classes)]
    return View(
        rgb, depth.astype(np.float32), instance.astype(np.uint16), ids, classes, Pose(0, 0, 0, int(horizon))
    )


def frame_files(folder: Path) -> list[Path]:
    """In the order of their names. Hidden files are drafts, or another system's notes."""
    if not (paths := sorted(folder.rglob("[!.]*.npz"))):
        raise HomebodyError(f"There is no .npz file under {folder}: {_REMEDY}.")
    return paths


def read_frames(folder: Path) -> Iterator[View]:
    return map(read_frame, frame_files(folder))


def _fault(
    rgb: np.ndarray, depth: np.ndarray, instance: np.ndarray, classes: list[str], horizon: object
) -> str:
    """What is wrong with a frame and how to mend it; empty if nothing is."""
    side = len(rgb) if rgb.ndim else 0
    if not side or rgb.dtype != np.uint8 or rgb.shape != (side, side, 3):
        return f"rgb is {rgb.dtype} of shape {rgb.shape}, and must be uint8, size x size x 3"
    if depth.shape != (side, side) or instance.shape != (side, side):
        return (
            f"depth and instance have shapes {depth.shape} and {instance.shape}, and must have {(side, side)}"
        )
    if depth.dtype.kind != "f" or not (depth.min() > 0 and depth.max() < 100):
        return "depth must be floating-point metres, above 0 and below 100"
    if instance.dtype.kind not in "iu" or instance.min() < 0 or instance.max() >= min(len(classes), 2**16):
        return f"instance must hold whole numbers that index the {len(classes)} classes"
    if unknown := [name for name in classes[1:] if name not in CLASS_INDEX]:
        return (
            f"the class {unknown[0]!r} is not in homebody.core.classes.CLASSES, so give its pixels instance 0"
        )
    if horizon not in HORIZONS:
        return f"the horizon is {horizon}, and must be one of {', '.join(map(str, HORIZONS))}"
    return ""
