from types import SimpleNamespace

import pytest

from homebody.perception.oracle import OraclePerceiver
from homebody.perception.quality import quality


def test_figures_of_a_worked_example(view_of):
    truth = view_of(("Mug", 0, 0, 10, 10), ("Fork", 20, 0, 30, 10), ("Fridge", 50, 0, 90, 90))
    truth.depth[:] = 1
    seen = view_of(("Mug", 0, 0, 10, 5), ("Spoon", 20, 0, 30, 10), ("Fridge", 50, 0, 90, 90))
    seen.depth[:] = 1.1
    perceiver = SimpleNamespace(perceive=lambda _: OraclePerceiver().perceive(seen))
    assert quality(perceiver, [truth]) == pytest.approx(
        {
            "depth_error": 0.1,
            "depth_within_5_percent": 0,
            "near_distance_error_metres": 0.1,
            "mask_iou": 0.75,
            "precision": 2 / 3,
            "precision_at_score_0.9": 2 / 3,
            "recall_near": 0.5,
            "recall_fixed": 1,
        },
        abs=1e-5,
    )
