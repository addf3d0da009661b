"""The detector of the `learned` mode."""

from pathlib import Path

import numpy as np

from homebody.core.arrays import Colour, Floats, Labels
from homebody.core.camera import FRAME_SIZE
from homebody.core.classes import CLASSES
from homebody.core.errors import HomebodyError
from homebody.core.observations import Detections
from homebody.perception.detections import detections_from_labels
from homebody.perception.learned.candidates import describe
from homebody.perception.learned.depth import paint_depth
from homebody.perception.learned.graph import build_graph
from homebody.perception.learned.layout import Layout, Reading, lay_out
from homebody.perception.learned.networks import OBJECTS, REGIONS, Network, load_network
from homebody.perception.learned.regions import Regions, find_regions
from homebody.perception.view import resized

LEAST_SCORE = 0.3


def analyse(rgb: Colour, network: Network) -> tuple[Regions, Layout]:
    regions = find_regions(rgb)
    graph = build_graph(regions)
    return regions, lay_out(graph, Reading(*network(graph._asdict())))


class LearnedDetector:
    """A score is the probability that the mask, under ALFRED's rule, selects an object of that class."""

    def __init__(self, weights: Path | None = None, least_score: float = LEAST_SCORE) -> None:
        self._region_network = load_network(weights, REGIONS)
        self._object_network = load_network(weights, OBJECTS)
        self._least_score = least_score

    def detect(self, rgb: Colour) -> tuple[Floats, Detections]:
        if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape != (len(rgb), len(rgb), 3) or not rgb.size:
            raise HomebodyError(
                f"The frame is {rgb.dtype} of shape {rgb.shape}: pass uint8, size x size x 3."
            )
        frame = np.array(resized(rgb, FRAME_SIZE), order="C")
        regions, layout = analyse(frame, self._region_network)
        depth = paint_depth(
            regions.runs, regions.of_run, regions.measures, layout.nearness, layout.reading.slopes
        )
        labels, classes, scores = self._classify(frame, regions, layout)
        return resized(depth, len(rgb)), detections_from_labels(resized(labels, len(rgb)), classes, scores)

    def _classify(self, rgb: Colour, regions: Regions, layout: Layout) -> tuple[Labels, list[str], Floats]:
        """A label image, and the class and score of each of its values."""
        if layout.object_of.max() < 0:
            return np.zeros(rgb.shape[:2], np.uint16), [""], np.zeros(1, np.float32)
        labels, candidates = describe(rgb, regions, layout)
        [chances] = self._object_network(candidates._asdict())
        best, scores = chances[:, : len(CLASSES)].argmax(axis=1), chances[:, : len(CLASSES)].max(axis=1)
        kept = np.arange(len(best) + 1, dtype=np.uint16)
        kept[1:] *= scores >= self._least_score
        return kept.take(labels), ["", *(CLASSES[index] for index in best)], np.insert(scores, 0, 0)
