import math
from collections import Counter

import numpy as np
import pytest
from scipy import ndimage, stats

from homebody.core.camera import Pose
from homebody.core.classes import CLASSES, WHOLE_OF
from homebody.perception.lookalikes import lookalikes
from homebody.perception.modes import make_perceiver


def looks(view, count=1500, seed=0):
    """The same picture, as if seen from many spots."""
    perceiver = make_perceiver("noisy", seed)
    return [perceiver.perceive(view._replace(pose=Pose(i // 4, 0, i % 4))) for i in range(count)]


def assert_rate(outcomes, rate):
    assert stats.binomtest(sum(outcomes), len(outcomes), rate).pvalue > 0.001


@pytest.mark.parametrize(
    ("box", "rate"),
    [
        ((20, 20, 80, 80), 0.10),
        ((20, 20, 30, 26), 0.10 + 0.6 / math.e),
        ((20, 20, 21, 22), 0.10 + 0.6 * math.exp(-2 / 60)),
        ((0, 20, 60, 80), 0.35),
        ((20, 94, 30, 100), 0.35 + 0.6 / math.e),
    ],
)
def test_miss_rate(view_of, box, rate):
    assert_rate([not look.detections for look in looks(view_of(("Mug", *box)))], rate)


def test_lookalike_rate(view_of):
    names = [
        name for look in looks(view_of(("Mug", 20, 20, 80, 80)), 4000) for name in look.detections.classes
    ]
    assert_rate([name != "Mug" for name in names], 0.08)
    assert set(names) == {"Mug", "Cup", "Bowl"}


def test_every_whole_class_has_a_lookalike():
    assert {name for name, others in lookalikes().items() if others} == set(CLASSES) - set(WHOLE_OF)


def test_slices_pass_for_the_whole_food(view_of):
    view = view_of(("TomatoSliced", 20, 20, 80, 80))
    names = Counter(name for look in looks(view, 300) for name in look.detections.classes)
    assert names.most_common(1)[0][0] == "Tomato"
    assert not names.keys() & WHOLE_OF.keys()


def test_masks_grow_or_shrink_by_up_to_two_pixels(view_of):
    view = view_of(("Mug", 0, 30, 50, 60))
    true = view.instance > 0
    shapes = [ndimage.binary_erosion(true, iterations=steps, border_value=1) for steps in (1, 2)]
    shapes += [true, *(ndimage.binary_dilation(true, iterations=steps) for steps in (1, 2))]
    seen = Counter(look.detections.mask(0).tobytes() for look in looks(view) if look.detections)
    assert seen.keys() == {shape.tobytes() for shape in shapes}
    assert stats.chisquare(list(seen.values())).pvalue > 0.001


def test_depth_noise_is_smooth_and_multiplicative_with_five_percent_deviation(view_of):
    view = view_of()
    view.depth[50:] = 4
    errors = np.array([look.depth / view.depth - 1 for look in looks(view, 1000)])
    assert np.abs(errors.mean(axis=0)).max() < 0.006
    assert errors.std(axis=0) == pytest.approx(0.05, rel=0.1)
    assert np.diff(errors, axis=1).std() < 0.003
    assert errors.std(axis=(1, 2)).mean() > 0.04


def test_errors_repeat_from_the_same_spot_and_change_with_the_seed(view_of):
    view = view_of(("Mug", 20, 20, 30, 30), ("Fork", 50, 50, 70, 53))

    def summary(seed):
        return [(look.detections.labels.tobytes(), look.depth.tobytes()) for look in looks(view, 20, seed)]

    assert summary(0) == summary(0)
    assert all(first != second for first, second in zip(summary(0), summary(1), strict=True))


def test_an_objects_errors_do_not_depend_on_the_others(view_of):
    mug = ("Mug", 20, 20, 30, 30)
    alone, together = looks(view_of(mug), 100), looks(view_of(mug, ("Fork", 50, 5, 70, 8)), 100)
    for first, second in zip(alone, together, strict=True):
        assert np.array_equal(first.detections.labels[:, :40] > 0, second.detections.labels[:, :40] > 0)


def test_draws_are_the_same_in_every_process(view_of):
    pixels = [int(look.detections.pixels.sum()) for look in looks(view_of(("Mug", 20, 20, 30, 30)), 6)]
    assert pixels == [64, 100, 64, 0, 0, 100]
