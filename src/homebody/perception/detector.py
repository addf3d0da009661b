"""The interface for anything that sees from colour alone: the shipped network, or a detector of your own."""

import copy
import importlib
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from homebody.core.arrays import Colour, Floats
from homebody.core.errors import HomebodyError
from homebody.core.observations import Detections, Observation
from homebody.perception.detections import check_names_and_scores
from homebody.perception.view import View


@runtime_checkable
class Detector(Protocol):
    def detect(self, rgb: Colour) -> tuple[Floats, Detections]:
        """Depth in metres along the camera's axis, and the objects: see `detections_from_masks`.

        The answer must depend on the frame alone: one detector serves many episodes, in any order.
        """


class DetectorPerceiver:
    """Hands a detector the colour frame and nothing else, and checks its answer.

    An unchanged frame gets the last answer again, since agents take a change to mean that an action worked.
    """

    channels = ("rgb",)

    def __init__(self, detector: Detector) -> None:
        self._detector, self._name = detector, type(detector).__name__
        self._last: tuple[bytes, Floats, Detections] | None = None

    def perceive(self, view: View) -> Observation:
        pixels = view.rgb.tobytes()
        if self._last is None or self._last[0] != pixels:
            self._last = pixels, *self._ask(np.frombuffer(pixels, view.rgb.dtype).reshape(view.rgb.shape))
        return Observation(view.rgb, *self._last[1:])

    def _ask(self, frame: Colour) -> tuple[Floats, Detections]:
        name, shape = self._name, frame.shape[:2]
        with _blamed(f"{name}.detect"):
            answer = self._detector.detect(frame)
        match answer:
            case (np.ndarray() as depth, Detections() as detections):
                # Copies, because a detector may write its next answer into the same arrays.
                depth, detections = np.array(depth, np.float32, order="C"), copy.deepcopy(detections)
            case _:
                raise HomebodyError(
                    f"{name}.detect gave something else: return a depth array and Detections."
                )
        if not len(detections):
            detections = replace(detections, labels=np.zeros(shape, np.uint16))
        if depth.shape != shape or detections.labels.shape != shape:
            raise HomebodyError(
                f"{name} gave depth of shape {depth.shape} and masks of shape {detections.labels.shape}: "
                f"resize both to the frame's {shape}."
            )
        if not (depth.min() >= 0 and np.isfinite(depth.max())):
            raise HomebodyError(f"{name} gave negative, infinite or NaN depth: return finite metres.")
        check_names_and_scores(detections.classes, detections.scores)
        return depth, detections


@contextmanager
def _blamed(culprit: str) -> Iterator[None]:
    """Turn an error in a user's code into one line that says where it was raised."""
    try:
        yield
    except HomebodyError:
        raise
    except Exception as error:
        place, cause = traceback.extract_tb(error.__traceback__)[-1], " ".join(str(error).split())
        raise HomebodyError(
            f"{culprit} raised {type(error).__name__} ({cause}) at {place.filename}:{place.lineno}: mend it."
        ) from error


def import_detector(path: str) -> Detector:
    """Call the class or function that `module:name` names, without arguments."""
    module, _, name = path.partition(":")
    with _blamed(f"The detector {path!r}"):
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
