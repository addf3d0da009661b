"""What the object classifier reads about each group of regions: a crop, its size, and its context."""

from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Colour, Floats, Ints, Labels
from homebody.core.camera import FRAME_SIZE
from homebody.core.jit import jit
from homebody.core.measures import AREA, END, ROW, START, cut_crops, measure
from homebody.perception.learned.layout import Layout
from homebody.perception.learned.regions import Regions


class Candidates(NamedTuple):
    crops: Colour
    shapes: Floats
    """Rows of `measure`."""
    places: Floats
    """Nearness, its doubt, and the camera's horizon."""
    contexts: Floats
    """The mean of the regions' embeddings."""


def describe(rgb: Colour, regions: Regions, layout: Layout) -> Candidates:
    """A candidate for each object of a layout that has at least one."""
    owners = layout.object_of[regions.of_run]
    labels, shapes = paint_labels(regions.runs, owners), measure(regions.runs, owners)
    weights = (layout.object_of == np.arange(len(shapes))[:, None]) * np.sqrt(regions.measures[:, AREA])
    weights /= weights.sum(axis=1, keepdims=True)
    places = np.empty((len(shapes), 3), np.float32)
    places[:, 0], places[:, 1] = weights @ layout.nearness, weights @ layout.doubts
    places[:, 2] = layout.reading.horizon
    return Candidates(cut_crops(rgb, labels, shapes), shapes, places, weights @ layout.reading.embeddings)


@jit
def paint_labels(runs: Ints, owners: Ints) -> Labels:
    labels = np.zeros((FRAME_SIZE, FRAME_SIZE), np.uint16)
    for run in range(len(runs)):
        if owners[run] >= 0:
            labels[runs[run, ROW], runs[run, START] : runs[run, END]] = owners[run] + 1
    return labels
