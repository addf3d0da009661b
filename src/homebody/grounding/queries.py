"""What `tdu` is asked, and the arrays in which it reads several such questions at once. Needs no torch."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from homebody.core.arrays import Floats, Ints

Context: TypeAlias = Literal["all", "proximal", "few"]
"""The regions read beside a candidate: every one, the half nearest to it, or the nearest quarter."""
CONTEXTS: tuple[Context, ...] = "all", "proximal", "few"
_SHARES = {"all": 1, "proximal": 2, "few": 4}
MAX_CONTEXT = 48
"""Only the nearest so many are ever read, so that the work grows with the candidates and no faster."""


class Query(NamedTuple):
    """One sentence about one image."""

    tokens: Ints
    features: Floats
    """A row for each region."""
    locations: Floats
    """A row for each region, from `locations_of`."""
    candidates: Ints
    """The regions to score."""
    target: int = -1
    """The region meant, for training. -1 if it is none of the candidates."""
    extras: Floats | None = None
    """A row for each region of inputs that depend on the sentence, such as a backbone's similarities."""


def locations_of(boxes: ArrayLike, width: float, height: float) -> Floats:
    """Boxes (left, top, right, bottom) as shares of the image, then their width, height and area."""
    corners = np.asarray(boxes, np.float64).reshape(-1, 4) / [width, height, width, height]
    sides = corners[:, 2:] - corners[:, :2]
    return np.column_stack([corners, sides, sides.prod(axis=1)]).astype(np.float32)


def context_of(locations: Floats, candidates: Ints, context: Context) -> Ints:
    """For each candidate, the regions read beside it, nearest centre first. Its own twin is among them."""
    centres = locations[:, :2] + locations[:, 2:4]
    offsets = centres[candidates, None] - centres
    count = min(-(-len(locations) // _SHARES[context]), MAX_CONTEXT)
    return np.argsort((offsets * offsets).sum(axis=2), axis=1, kind="stable")[:, :count].astype(np.int32)


def packed(queries: Sequence[Query], context: Context) -> dict[str, NDArray[Any]]:
    """The model's inputs. Regions and candidates are numbered through all the queries, in their order."""
    tokens = np.zeros((len(queries), max(len(query.tokens) for query in queries)), np.int64)
    contexts = [context_of(query.locations, query.candidates, context) for query in queries]
    counts = [len(query.candidates) for query in queries]
    beside = np.full((sum(counts), max(each.shape[1] for each in contexts)), -1, np.int64)
    candidates = np.empty(len(beside), np.int64)
    region = row = 0
    for number, (query, near) in enumerate(zip(queries, contexts, strict=True)):
        tokens[number, : len(query.tokens)] = query.tokens
        candidates[row : row + len(near)] = query.candidates + region
        beside[row : row + len(near), : near.shape[1]] = near + region
        region, row = region + len(query.locations), row + len(near)
    extras = [query.locations[:, :0] if query.extras is None else query.extras for query in queries]
    return {
        "tokens": tokens,
        "features": np.concatenate([query.features for query in queries], dtype=np.float32),
        "locations": np.concatenate([query.locations for query in queries], dtype=np.float32),
        "sentences": np.repeat(np.arange(len(queries)), counts),
        "candidates": candidates,
        "context": beside,
        "extras": np.concatenate(extras, dtype=np.float32),
    }
