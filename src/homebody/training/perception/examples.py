"""From a labelled view to what each network is shown, and what it should answer."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homebody.core.arrays import Colour, Doubles, Floats, Ints, Labels
from homebody.core.camera import EYE_HEIGHT, FRAME_SIZE
from homebody.core.classes import CLASS_INDEX, CLASSES, PICKUPABLE
from homebody.core.jit import jit
from homebody.core.measures import AREA, END, ROW, START, XX, XY, YY, X, Y
from homebody.core.weights import Network
from homebody.perception.learned.candidates import Candidates, describe
from homebody.perception.learned.detector import analyse
from homebody.perception.learned.graph import Graph, build_graph
from homebody.perception.learned.lines import FOCAL, HORIZONS, MIDDLE
from homebody.perception.learned.regions import find_regions
from homebody.perception.quality import IN_HAND
from homebody.perception.view import View, resized

NOTHING = len(CLASSES)
"""The class of walls, floors and scenery."""
FLOOR_TOLERANCE = 0.03
"""Metres."""


class Footage(NamedTuple):
    """The views are drawn once, when first needed: a finished stage is passed over without them."""

    frames: int
    views: Iterable[View]
    held_out: Iterable[View]
    description: str


class RegionTruth(NamedTuple):
    classes: NDArray[np.int64]
    planes: Floats
    """Nearness, then the slope across and down."""
    anchors: Floats
    """1 for the floor, then 1 for a thing in the hand."""
    same: Floats
    """For each pair: 1 if it is one object, or both are background."""
    true_horizons: NDArray[np.int64]


class _Frame(NamedTuple):
    rgb: Colour
    depth: Floats
    instance: Labels
    classes: NDArray[np.int64]


def region_example(view: View) -> tuple[Graph, RegionTruth]:
    frame = _frame(view)
    regions = find_regions(frame.rgb)
    graph = build_graph(regions)
    owners = _overlaps(regions.runs, regions.of_run, frame.instance, len(frame.classes)).argmax(axis=1)
    planes = _fit_planes(
        regions.measures, _depth_moments(regions.runs, regions.of_run, regions.measures, frame.depth)
    )
    pitch = np.radians(view.pose.horizon)
    drop = (graph.regions[:, Y] - MIDDLE) / FOCAL * np.cos(pitch) + np.sin(pitch)
    floor = (np.abs(drop * np.exp(-planes[:, 0]) - EYE_HEIGHT) < FLOOR_TOLERANCE) & (owners == 0)
    portable = np.array([name in PICKUPABLE for name in view.classes])
    held = portable[owners] & (np.exp(-planes[:, 0]) < IN_HAND)
    anchors = np.stack([floor, held], axis=1, dtype=np.float32)
    same = owners[graph.pairs[:, 0]] == owners[graph.pairs[:, 1]]
    horizons = np.array([HORIZONS.index(view.pose.horizon)])
    return graph, RegionTruth(frame.classes[owners], planes, anchors, same.astype(np.float32), horizons)


def object_examples(view: View, network: Network) -> tuple[Candidates, NDArray[np.int64]] | None:
    """The candidates that the region network finds, each with the class that its mask overlaps best."""
    frame = _frame(view)
    regions = find_regions(frame.rgb)
    layout = analyse(regions, network)
    if layout.object_of.max() < 0:
        return None
    shared = _overlaps(regions.runs, layout.object_of[regions.of_run] + 1, frame.instance, len(frame.classes))
    overlap = (shared / (shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - shared + 1e-9))[1:]
    overlap[:, 0] = 0
    owners = np.where(2 * shared[1:, 0] > shared[1:].sum(axis=1), 0, overlap.argmax(axis=1))
    return describe(frame.rgb, regions, layout), frame.classes[owners]


def _frame(view: View) -> _Frame:
    depth, instance = view.truth()
    classes = np.array([NOTHING, *(CLASS_INDEX[name] for name in view.classes[1:])])
    return _Frame(
        resized(view.rgb, FRAME_SIZE), resized(depth, FRAME_SIZE), resized(instance, FRAME_SIZE), classes
    )


def _fit_planes(regions: Floats, moments: Doubles) -> Floats:
    mean, across, down = (moments / regions[:, AREA, None]).T
    xx, xy, yy = regions[:, XX], regions[:, XY], regions[:, YY]
    scale = mean * np.maximum(xx * yy - xy * xy, 1e-3)
    planes = np.log(mean), (across * yy - down * xy) / scale, (down * xx - across * xy) / scale
    return np.stack(planes, axis=1, dtype=np.float32)


@jit
def _overlaps(runs: Ints, owners: Ints, instance: Labels, instances: int) -> Ints:
    """The pixels that each owner of runs shares with each instance."""
    counts = np.zeros((owners.max() + 1, instances), np.int32)
    for run in range(len(runs)):
        span, first = instance[runs[run, ROW], runs[run, START] : runs[run, END]], 0
        for x in range(1, len(span) + 1):
            if x == len(span) or span[np.uint32(x)] != span[np.uint32(first)]:
                counts[owners[run], span[first]] += x - first
                first = x
    return counts


@jit
def _depth_moments(runs: Ints, of_run: Ints, regions: Floats, depth: Floats) -> Doubles:
    """Each region's sums of inverse depth, alone and times the offsets from the centroid."""
    sums = np.zeros((len(regions), 3))
    for run in range(len(runs)):
        region, y, start = of_run[run], runs[run, ROW], runs[run, START]
        span, total, moment = depth[y, start : runs[run, END]], 0.0, 0.0
        for x in range(len(span)):
            inverse = np.float32(1) / span[x]
            total += inverse
            moment += inverse * x
        sums[region, 0] += total
        sums[region, 1] += moment + total * (start + 0.5 - regions[region, X])
        sums[region, 2] += total * (y + 0.5 - regions[region, Y])
    return sums
