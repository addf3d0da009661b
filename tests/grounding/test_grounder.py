import shutil
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

from homebody.core.errors import HomebodyError
from homebody.core.weights import WEIGHTS
from homebody.grounding.grounder import ENCODER, MODEL, Grounder
from homebody.training.lookalikes import lookalike_frames


@pytest.fixture(scope="module")
def frames():
    return list(islice(lookalike_frames("held_out", 5000, per_room=6), 90))


def test_the_shipped_model_tells_look_alikes_apart_and_sees_what_is_missing(frames):
    grounder, chosen, missed = Grounder(), [], []
    for observation, _, questions in frames:
        for sentence, target, alike, _ in questions:
            chances = grounder.probabilities(observation.rgb, observation.detections.labels, sentence, alike)
            if target < 0:
                missed.append(chances.sum() < 0.5)
            elif len(alike) > 1:
                chosen.append(alike[chances.argmax()] == target)
    assert len(chosen) > 60
    assert np.mean(chosen) > 0.88 and np.mean(missed) > 0.75


def test_a_frame_is_encoded_once(frames, monkeypatch):
    grounder, rgb, labels = Grounder(), frames[0].observation.rgb, frames[0].observation.detections.labels
    first = grounder.probabilities(rgb, labels, "the red mug", [0, 1])
    monkeypatch.setattr("homebody.grounding.grounder.sight_of", None)
    np.testing.assert_allclose(
        grounder.probabilities(rgb.copy(), labels, "The red mug.", [1, 0]), first[::-1], 1e-4
    )


def test_regions_left_out_are_as_if_unlabelled(frames):
    grounder, rgb, labels = Grounder(), frames[0].observation.rgb, frames[0].observation.detections.labels
    fewer = np.where(labels <= 2, labels, 0)
    np.testing.assert_allclose(
        grounder.probabilities(rgb, labels, "the mug", [1], regions=[0]),
        grounder.probabilities(rgb, fewer, "the mug", [1]),
        rtol=1e-3,
    )


@pytest.mark.parametrize(
    ("labels", "candidates", "cause"),
    [
        (np.ones((8, 8), np.uint16), [1], "from 0 to 0"),
        (np.ones((8, 8), np.uint16), [0, 0], "each once"),
        (np.ones((8, 8), np.uint16), [False], "number of each"),
        (np.ones((8, 8, 1), np.uint16), [0], "height x width"),
        (np.full((8, 8), 2, np.uint16), [0], "No pixel has the label 1"),
        (np.zeros((8, 8), np.uint16), [0], "no region"),
        (np.ones((8, 9), np.uint16), [0], "height x width"),
        (np.ones((8, 8), np.int64), [0], "uint16"),
    ],
)
def test_a_bad_frame_is_refused(labels, candidates, cause):
    with pytest.raises(HomebodyError, match=cause):
        Grounder().probabilities(np.zeros((8, 8, 3), np.uint8), labels, "the mug", candidates)


@pytest.mark.parametrize("sentence", ["", " ?!, ", "\u674e\u5b50"])
def test_a_sentence_without_a_known_word_is_refused(sentence):
    with pytest.raises(HomebodyError, match="no word"):
        Grounder().probabilities(np.zeros((8, 8, 3), np.uint8), np.ones((8, 8), np.uint16), sentence, [0])


def test_weights_of_two_runs_do_not_mix(tmp_path):
    shutil.copy(WEIGHTS / MODEL, tmp_path / ENCODER)
    shutil.copy(WEIGHTS / MODEL, tmp_path)
    with pytest.raises(HomebodyError, match="not trained on the features"):
        Grounder(tmp_path)
    with pytest.raises(HomebodyError, match="is not a tdu"):
        Grounder(WEIGHTS / ENCODER)


def test_it_runs_without_torch():
    code = (
        "import sys, numpy as np; sys.modules['torch'] = None\n"
        "from homebody.grounding.grounder import Grounder\n"
        "print(Grounder().probabilities(np.zeros((9, 9, 3), 'u1'), np.ones((9, 9), 'u2'), 'mug', [0]).shape)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "(1,)\n"
