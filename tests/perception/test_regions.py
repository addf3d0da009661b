"""The parts of the learned mode that are not learned."""

import numpy as np
import pytest
from scipy import ndimage

from homebody.core.measures import AREA, X, Y
from homebody.perception.learned.depth import paint_depth, solve_nearness
from homebody.perception.learned.graph import build_graph
from homebody.perception.learned.lines import HORIZONS
from homebody.perception.learned.regions import MOST_REGIONS, find_regions
from homebody.training.perception.examples import region_example


def painted(regions):
    return regions.of_run.repeat(regions.runs[:, 2] - regions.runs[:, 1]).reshape(300, 300)


@pytest.mark.parametrize("seed", range(5))
def test_regions_are_the_connected_areas_of_one_colour(seed):
    blocks = np.random.default_rng(seed).integers(3, size=(15, 15)).repeat(20, 0).repeat(20, 1)
    regions = find_regions(200 * np.eye(3, dtype=np.uint8)[blocks])
    image, numbers = painted(regions), np.arange(len(regions.measures))
    assert len(numbers) == sum(ndimage.label(blocks == colour, np.ones((3, 3)))[1] for colour in range(3))
    assert not ndimage.variance(blocks, image, numbers).any()
    centres = np.array(ndimage.center_of_mass(blocks + 1, image, numbers)) + 0.5
    assert regions.measures[:, [Y, X]] == pytest.approx(centres, abs=1e-3)
    assert regions.measures[:, AREA].tolist() == np.bincount(image.ravel()).tolist()


@pytest.mark.parametrize("grain", [1, 3, 10])
def test_a_textured_frame_is_covered_by_few_regions(grain):
    noise = np.random.default_rng(0).integers(256, size=(300 // grain, 300 // grain, 3), dtype=np.uint8)
    regions = find_regions(noise.repeat(grain, 0).repeat(grain, 1))
    assert len(regions.measures) <= MOST_REGIONS
    assert regions.measures[:, AREA].sum() == 300 * 300


def test_edges_vote_for_the_true_pitch(house_views):
    votes = [build_graph(find_regions(view.rgb)).votes.sum(axis=(0, 2)) for view in house_views]
    right = [
        HORIZONS[each.argmax()] == view.pose.horizon for each, view in zip(votes, house_views, strict=True)
    ]
    assert np.mean(right) > 0.75


def test_the_planes_that_training_aims_at_give_back_the_depth(house_views):
    errors = []
    for view in house_views[::5]:
        regions, planes = find_regions(view.rgb), region_example(view)[1].planes
        nearness, slopes = planes[:, 0].astype(float), planes[:, 1:].copy()
        depth = paint_depth(regions.runs, regions.of_run, regions.measures, nearness, slopes)
        errors.append(np.mean(np.abs(depth / view.depth - 1)))
    assert np.mean(errors) < 0.02


def test_a_sure_guess_places_the_regions_that_touch_it():
    guesses = np.array([[1, 0.01, 1e4], [0, 1, 1e-2], [0, 1, 1e-2], [-2, 1, 1]], np.float32)
    steps = np.array([[0.5, 0.01, 1e4], [-0.25, 0.01, 1e4]], np.float32)
    nearness = solve_nearness(guesses, np.array([[0, 1], [1, 2]], np.int32), steps)
    assert nearness == pytest.approx([1, 0.5, 0.75, -2], abs=1e-4)
