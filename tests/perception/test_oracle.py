import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from hypothesis.strategies import integers

from homebody.core.errors import HomebodyError
from homebody.perception.detections import detections_from_labels
from homebody.perception.modes import make_perceiver


def test_oracle_reports_what_is_in_view_in_raster_order(view_of):
    view = view_of(("Apple", 5, 50, 15, 60), ("Egg", 22, 12, 24, 14), ("Mug", 20, 10, 40, 20))
    observation = make_perceiver("oracle").perceive(view)
    detections = observation.detections
    assert detections.classes == ("Mug", "Apple")
    assert detections.boxes.tolist() == [[20, 10, 40, 20], [5, 50, 15, 60]]
    assert detections.scores.tolist() == [1, 1]
    assert np.array_equal(observation.depth, view.depth)


@settings(deadline=None, max_examples=50, derandomize=True)
@given(arrays(np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=integers(0, 5)))
def test_masks_counts_and_boxes_agree_with_the_image(image):
    detections = detections_from_labels(image, "012345")
    assert sorted(map(int, detections.classes)) == np.unique(image[image > 0]).tolist()
    for index, name in enumerate(detections.classes):
        rows, columns = np.nonzero(image == int(name))
        assert np.array_equal(detections.mask(index), image == int(name))
        assert detections.pixels[index] == len(rows)
        assert detections.boxes[index].tolist() == [
            columns.min(),
            rows.min(),
            columns.max() + 1,
            rows.max() + 1,
        ]


def test_oracle_needs_the_true_channels(view_of):
    with pytest.raises(HomebodyError, match="render the channels"):
        make_perceiver("oracle").perceive(view_of()._replace(instance=None))
