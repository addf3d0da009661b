"""The detector of the `learned` mode."""

import hashlib
from collections import OrderedDict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Colour, Doubles, Floats, Ints
from homebody.core.camera import FRAME_SIZE
from homebody.core.classes import CLASSES
from homebody.core.errors import HomebodyError
from homebody.core.observations import Detections
from homebody.core.weights import Network
from homebody.perception.detections import detections_from_labels
from homebody.perception.learned.candidates import describe, paint_labels
from homebody.perception.learned.depth import paint_depth
from homebody.perception.learned.graph import build_graph
from homebody.perception.learned.layout import Layout, Reading, lay_out
from homebody.perception.learned.networks import OBJECTS, REGIONS, load_network
from homebody.perception.learned.regions import Regions, find_regions
from homebody.perception.view import resized

LEAST_SCORE = 0.3
REMEMBERED_FRAMES = 4096
"""At about 3 kB each. Agents pass the same poses again and again, and then see the very same pixels."""


class _Answer(NamedTuple):
    nearness: Doubles
    slopes: Floats
    object_of: Ints
    """These three have a row for each region; `classes` and `scores` one for each label, 0 included."""
    classes: list[str]
    scores: Floats


def analyse(regions: Regions, network: Network) -> Layout:
    graph = build_graph(regions)
    return lay_out(graph, Reading(*network(graph._asdict())))


class LearnedDetector:
    """A score is the chance that the object which the mask overlaps best is of that class."""

    def __init__(
        self, weights: Path | None = None, least_score: float = LEAST_SCORE, memory: int = REMEMBERED_FRAMES
    ) -> None:
        self._region_network = load_network(weights, REGIONS)
        self._object_network = load_network(weights, OBJECTS)
        self._least_score, self._memory = least_score, memory
        self._answers: OrderedDict[bytes, _Answer] = OrderedDict()

    def detect(self, rgb: Colour) -> tuple[Floats, Detections]:
        if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape != (len(rgb), len(rgb), 3) or not rgb.size:
            raise HomebodyError(
                f"The frame is {rgb.dtype} of shape {rgb.shape}: pass uint8, size x size x 3."
            )
        frame = np.array(resized(rgb, FRAME_SIZE), order="C")
        regions = find_regions(frame)
        answer = self._recall(frame, regions)
        depth = paint_depth(regions.runs, regions.of_run, regions.measures, answer.nearness, answer.slopes)
        labels = resized(paint_labels(regions.runs, answer.object_of[regions.of_run]), len(rgb))
        return resized(depth, len(rgb)), detections_from_labels(labels, answer.classes, answer.scores)

    def _recall(self, rgb: Colour, regions: Regions) -> _Answer:
        key = hashlib.sha256(rgb.data).digest()
        answer = self._answers.pop(key) if key in self._answers else self._infer(rgb, regions)
        self._answers[key] = answer
        if len(self._answers) > self._memory:
            self._answers.popitem(last=False)
        return answer

    def _infer(self, rgb: Colour, regions: Regions) -> _Answer:
        layout = analyse(regions, self._region_network)
        chances = np.zeros((layout.object_of.max() + 2, len(CLASSES)), np.float32)
        if len(chances) > 1:
            chances[1:] = self._object_network(describe(rgb, regions, layout)._asdict())[0][:, : len(CLASSES)]
        classes, scores = [CLASSES[index] for index in chances.argmax(axis=1).tolist()], chances.max(axis=1)
        kept = np.where(scores[layout.object_of + 1] >= self._least_score, layout.object_of, -1)
        return _Answer(layout.nearness, layout.reading.slopes.copy(), kept, classes, scores)
