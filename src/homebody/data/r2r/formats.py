"""Readers of R2R's routes, Matterport3DSimulator's graphs and NavGPT's captions. They raise ValueError."""

from itertools import compress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

_LEVELS = ("down", "middle", "top")
_SECTORS = 8


class Walk(Struct, frozen=True):
    """A path with all its wordings. In the test split, `path` holds only the start."""

    scan: str
    path_id: int | str
    path: Annotated[tuple[str, ...], Meta(min_length=1)]
    heading: float
    instructions: tuple[str, ...]


class Graph(Struct, frozen=True):
    """The included viewpoints of a building."""

    viewpoints: tuple[str, ...]
    positions: tuple[tuple[float, float, float], ...]
    edges: tuple[tuple[int, int], ...]


class _Viewpoint(Struct):
    image_id: str
    pose: Annotated[list[float], Meta(min_length=16, max_length=16)]
    included: bool
    unobstructed: list[bool]


def read_walks(text: str) -> list[Walk]:
    walks = msgspec.json.decode(text, type=list[Walk])
    if len({str(walk.path_id) for walk in walks}) < len(walks):
        raise ValueError("two paths share a path_id")
    return walks


def read_graph(text: str) -> Graph:
    listed = msgspec.json.decode(text, type=list[_Viewpoint])
    if any(len(viewpoint.unobstructed) != len(listed) for viewpoint in listed):
        raise ValueError(f"`unobstructed` needs an entry for each of the {len(listed)} viewpoints")
    included = [viewpoint.included for viewpoint in listed]
    kept = list(compress(listed, included))
    if len({viewpoint.image_id for viewpoint in kept}) < len(kept):
        raise ValueError("two viewpoints share an image_id")
    return Graph(
        tuple(viewpoint.image_id for viewpoint in kept),
        tuple((viewpoint.pose[3], viewpoint.pose[7], viewpoint.pose[11]) for viewpoint in kept),
        tuple(
            (origin, target)
            for origin, viewpoint in enumerate(kept)
            for target in compress(range(len(kept)), compress(viewpoint.unobstructed, included))
        ),
    )


def read_captions(text: str) -> dict[str, tuple[str, ...]]:
    """Each viewpoint's 24 captions: down, middle and top for each sector in turn."""
    captions = {}
    for viewpoint, sectors in msgspec.json.decode(text, type=dict[str, list[str]]).items():
        lines = [line.partition(":") for sector in sectors for line in sector.splitlines()]
        if tuple(level for level, _, _ in lines) != _LEVELS * _SECTORS:
            raise ValueError(
                f"{viewpoint} needs {_SECTORS} captions, each with the lines down, middle and top"
            )
        captions[viewpoint] = tuple(caption.strip() for _, _, caption in lines)
    return captions
