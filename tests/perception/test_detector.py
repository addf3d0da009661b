from types import SimpleNamespace

import numpy as np
import pytest

from homebody.core.errors import HomebodyError
from homebody.perception.detections import detections_from_labels, detections_from_masks
from homebody.perception.detector import DetectorPerceiver
from homebody.perception.modes import make_perceiver

PLUGIN = """
import numpy as np
from homebody.perception.detections import detections_from_masks

class RedThings:
    def detect(self, rgb):
        return np.ones(rgb.shape[:2]), detections_from_masks([rgb[..., 0] > 0], ["Tomato"], [0.5])
"""
MASKS = np.ones((1, 100, 100), bool)


def test_a_detector_plugs_in_by_name(tmp_path, monkeypatch, view_of):
    (tmp_path / "red_things.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    view = view_of()._replace(depth=None, instance=None)
    view.rgb[10:20, 30:35, 0] = 255
    perceiver = make_perceiver("red_things:RedThings")
    observation = perceiver.perceive(view)
    assert perceiver.channels == ("rgb",)
    assert observation.detections.classes == ("Tomato",)
    assert observation.detections.boxes.tolist() == [[30, 10, 35, 20]]
    assert observation.depth.dtype == np.float32


@pytest.mark.parametrize(
    ("mode", "message"),
    [
        ("perfect", "Unknown perception mode"),
        ("no_such_module:Detector", "Cannot import"),
        ("json:Detector", "Cannot import"),
        (":", "Cannot import"),
        ("json:dumps", "Cannot make"),
        ("json:JSONDecoder", "not a detector"),
    ],
)
def test_bad_modes_are_refused(mode, message):
    with pytest.raises(HomebodyError, match=message):
        make_perceiver(mode)


def test_the_smaller_mask_wins_an_overlap_and_empty_masks_go():
    masks = np.zeros((3, 10, 10), bool)
    masks[0, 4:6, 4:6] = masks[2] = True
    detections = detections_from_masks(masks, ["Fork", "Egg", "DiningTable"], [0.25, 0.5, 1])
    assert detections.classes == ("DiningTable", "Fork")
    assert detections.pixels.tolist() == [96, 4]
    assert detections.scores.tolist() == [1, 0.25]


def test_no_masks_give_no_detections():
    assert len(detections_from_masks(np.zeros((0, 10, 10), bool), [], [])) == 0


@pytest.mark.parametrize(
    ("masks", "classes", "scores", "message"),
    [
        (MASKS * 0.5, ["Mug"], [1], "threshold soft masks"),
        (MASKS[0], ["Mug"], [1], "count x height x width"),
        (MASKS, ["Mug", "Cup"], [1], "as many of each"),
        (MASKS, ["mug"], [1], "Unknown class 'mug'"),
        (MASKS, ["Mug"], [np.nan], "outside 0 to 1"),
        (np.zeros((2001, 1, 1), bool), [], [], "too many"),
    ],
)
def test_bad_masks_are_refused(masks, classes, scores, message):
    with pytest.raises(HomebodyError, match=message):
        detections_from_masks(masks, classes, scores)


@pytest.mark.parametrize(
    ("depth", "message"),
    [(None, "return a depth array"), (np.ones((5, 5)), "resize"), (np.full((100, 100), np.nan), "finite")],
)
def test_bad_answers_are_refused(view_of, depth, message):
    class Broken:
        def detect(self, rgb):
            return depth, detections_from_masks(MASKS, ["Mug"], [1])

    with pytest.raises(HomebodyError, match=message):
        DetectorPerceiver(Broken()).perceive(view_of())


def test_empty_lists_mean_that_nothing_was_found(view_of):
    blind = SimpleNamespace(detect=lambda rgb: (np.ones((100, 100)), detections_from_masks([], [], [])))
    found = DetectorPerceiver(blind).perceive(view_of()).detections
    assert (len(found), found.labels.shape) == (0, (100, 100))


def test_an_unknown_class_in_a_label_image_is_refused(view_of):
    found = detections_from_labels(MASKS[0].astype(np.uint16), ["", "couch"])
    with pytest.raises(HomebodyError, match="Unknown class 'couch'"):
        DetectorPerceiver(SimpleNamespace(detect=lambda rgb: (np.ones((100, 100)), found))).perceive(
            view_of()
        )


def test_an_unsteady_detector_that_reuses_its_arrays_changes_only_with_the_frame(view_of):
    depth, found = np.ones((100, 100), np.float32), detections_from_masks(MASKS, ["Mug"], [1])

    def detect(rgb):
        depth[:] += 1
        found.scores[:] /= 2
        return depth, found

    perceiver, view = DetectorPerceiver(SimpleNamespace(detect=detect)), view_of()
    seen = [perceiver.perceive(view), perceiver.perceive(view_of())]
    view.rgb[0, 0] = 1
    seen.append(perceiver.perceive(view))
    assert [(each.depth[0, 0], each.detections.scores[0]) for each in seen] == [(2, 0.5), (2, 0.5), (3, 0.25)]


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("fails_on_import", "\n1 / 0"),
        ("fails_when_made", "class Mine:\n    def __init__(self): 1 / 0"),
        ("fails_on_a_frame", "class Mine:\n    def detect(self, rgb): 1 / 0"),
    ],
)
def test_a_detectors_error_is_one_line_with_its_place(tmp_path, monkeypatch, view_of, module, source):
    (tmp_path / f"{module}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(HomebodyError, match=rf"Mine.* raised ZeroDivisionError .*{module}\.py:2"):
        make_perceiver(f"{module}:Mine").perceive(view_of())
