"""The interface for anything that sees from colour alone: the shipped network, or a detector of your own."""

import importlib
from typing import Protocol, runtime_checkable

import numpy as np

from homebody.core.arrays import Colour, Floats
from homebody.core.errors import HomebodyError
from homebody.core.observations import Detections, Observation
from homebody.perception.view import View


@runtime_checkable
class Detector(Protocol):
    def detect(self, rgb: Colour) -> tuple[Floats, Detections]:
        """Depth in metres along the camera's axis, and the objects: see `detections_from_masks`."""


class DetectorPerceiver:
    """Hands a detector the colour frame and nothing else, and checks its answer."""

    channels = ("rgb",)

    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def perceive(self, view: View) -> Observation:
        frame = view.rgb.view()
        frame.flags.writeable = False
        name, shape = type(self._detector).__name__, frame.shape[:2]
        match self._detector.detect(frame):
            case (np.ndarray() as depth, Detections() as detections):
                depth = np.ascontiguousarray(depth, np.float32)
            case _:
                raise HomebodyError(
                    f"{name}.detect gave something else: return a depth array and Detections."
                )
        if depth.shape != shape or detections.labels.shape != shape:
            raise HomebodyError(
                f"{name} gave depth of shape {depth.shape} and masks of shape {detections.labels.shape}: "
                f"resize both to the frame's {shape}."
            )
        if not (depth.min() >= 0 and np.isfinite(depth.max())):
            raise HomebodyError(f"{name} gave negative, infinite or NaN depth: return finite metres.")
        return Observation(view.rgb, depth, detections)


def import_detector(path: str) -> Detector:
    """Call the class or function that `module:name` names, without arguments."""
    module, _, name = path.partition(":")
    try:
        factory = getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise HomebodyError(
            f"Cannot import the detector {path!r} ({error}): name it as module:Class, on PYTHONPATH."
        ) from error
    try:
        detector = factory()
    except TypeError as error:
        raise HomebodyError(
            f"Cannot make the detector {path!r} ({error}): name a class or function without arguments."
        ) from error
    if not isinstance(detector, Detector):
        raise HomebodyError(f"{path!r} is not a detector: give it a method detect(rgb).")
    return detector
