"""The two exported networks."""

from functools import cache
from pathlib import Path

from homebody.core.classes import CLASSES
from homebody.core.weights import WEIGHTS, Network

REGIONS, OBJECTS = ".regions.onnx", ".objects.onnx"
"""The ends of the files' names, after `perception`."""
METADATA = {"version": "1", "classes": " ".join(CLASSES)}


def open_network(path: Path) -> Network:
    return Network(path, METADATA, "perception")


@cache
def shipped_network(suffix: str) -> Network:
    return open_network(WEIGHTS / f"perception{suffix}")


def load_network(folder: Path | None, suffix: str) -> Network:
    """From a folder that `homebody train perception` wrote, or else the shipped one."""
    return shipped_network(suffix) if folder is None else open_network(folder / f"perception{suffix}")
