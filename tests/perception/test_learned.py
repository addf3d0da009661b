"""The shipped weights. A failure here after a change to shapes or colours calls for training again."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from homebody.core.errors import HomebodyError
from homebody.perception.learned import networks
from homebody.perception.learned.detector import LearnedDetector
from homebody.perception.modes import make_perceiver
from homebody.perception.quality import quality
from homebody.perception.view import resized


def test_it_sees_rooms_that_it_was_not_trained_on(house_views):
    figures = quality(make_perceiver("learned"), house_views)
    assert figures["recall_near"] > 0.88
    assert figures["recall_fixed"] > 0.85
    assert figures["mask_iou"] > 0.93
    assert figures["precision_at_score_0.9"] > 0.96
    assert figures["depth_within_5_percent"] > 0.6


def test_it_needs_nothing_but_the_colour_frame(house_views):
    perceiver, view = make_perceiver("learned"), house_views[1]
    full = perceiver.perceive(view)
    perceiver.perceive(house_views[2])
    bare = perceiver.perceive(view._replace(depth=None, instance=None, ids=(), classes=(), pose=None))
    assert perceiver.channels == ("rgb",)
    assert len(full.detections)
    assert np.array_equal(bare.depth, full.depth)
    assert np.array_equal(bare.detections.labels, full.detections.labels)
    assert bare.detections.classes == full.detections.classes


def test_a_larger_frame_in_another_memory_order_gives_the_same_answer(house_views):
    detector, rgb = LearnedDetector(), house_views[1].rgb
    depth, found = detector.detect(rgb)
    large_depth, large = detector.detect(np.asfortranarray(resized(rgb, 600)))
    assert np.array_equal(large_depth, resized(depth, 600))
    assert (large.classes, large.pixels.tolist()) == (found.classes, (4 * found.pixels).tolist())


@pytest.mark.parametrize(
    "rgb",
    [
        np.zeros((300, 300, 3), np.uint8),
        np.full((1, 1, 3), 255, np.uint8),
        np.random.default_rng(0).integers(256, size=(300, 300, 3), dtype=np.uint8),
        np.random.default_rng(0).integers(256, size=(40, 40, 3), dtype=np.uint8),
        (np.indices((300, 300, 3))[:2].sum(axis=0) % 2 * 255).astype(np.uint8),
    ],
)
def test_any_picture_gets_a_well_formed_answer(rgb):
    depth, found = LearnedDetector().detect(rgb)
    assert depth.shape == found.labels.shape == rgb.shape[:2]
    assert np.isfinite(depth).all()
    assert ((found.scores > 0) & (found.scores <= 1)).all()


@pytest.mark.parametrize("rgb", [np.zeros((300, 300, 3)), np.zeros((200, 300, 3), np.uint8)])
def test_other_arrays_are_refused(rgb):
    with pytest.raises(HomebodyError, match="pass uint8, size x size x 3"):
        LearnedDetector().detect(rgb)


def test_missing_damaged_and_outdated_weights_are_refused(tmp_path, monkeypatch):
    with pytest.raises(HomebodyError, match="Cannot load"):
        make_perceiver(f"learned:{tmp_path}")
    (tmp_path / "perception.regions.onnx").write_bytes(b"not a network")
    with pytest.raises(HomebodyError, match="Cannot load"):
        make_perceiver(f"learned:{tmp_path}")
    shutil.copy(networks.WEIGHTS / "perception.regions.onnx", tmp_path)
    monkeypatch.setitem(networks.METADATA, "version", "0")
    with pytest.raises(HomebodyError, match="another format"):
        make_perceiver(f"learned:{tmp_path}")


def test_it_runs_without_torch():
    script = (
        "import sys, numpy; sys.modules['torch'] = None\n"
        "from homebody.perception.learned.detector import LearnedDetector\n"
        "print(LearnedDetector().detect(numpy.zeros((300, 300, 3), 'uint8'))[0].shape)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "(300, 300)\n"


def test_remembering_frames_changes_no_answer(house_views):
    forgetful, mindful = LearnedDetector(memory=0), LearnedDetector(memory=3)
    for index in (1, 2, 1, 3, 4, 5, 1, 5):
        (depth, found), (expected_depth, expected) = (
            detector.detect(house_views[index].rgb) for detector in (mindful, forgetful)
        )
        assert np.array_equal(depth, expected_depth)
        assert np.array_equal(found.labels, expected.labels)
        assert (found.classes, found.scores.tolist()) == (expected.classes, expected.scores.tolist())
        depth[:], found.scores[:], found.labels[:] = 0, 0, 0
