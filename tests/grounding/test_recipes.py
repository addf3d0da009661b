import numpy as np
import pytest
import torch

from homebody.core.errors import HomebodyError
from homebody.grounding.grounder import Grounder
from homebody.training.checkpoints import best_weights
from homebody.training.grounding import encoder as regions
from homebody.training.grounding import recipe
from homebody.training.grounding.examples import Example
from homebody.training.grounding.settings import RegionSettings, TduSettings
from homebody.training.loop import fit


def test_the_region_encoder_learns_and_can_be_tuned_with_tdu(encoder, tmp_path):
    first, second = tmp_path / "regions", tmp_path / "tdu"
    settings = RegionSettings(
        out=str(first), alfred_frames=0, generated_frames=160, epochs=5, batch_size=64, bfloat16=False
    )
    seen = regions.labelled_regions(settings, held_out=False)
    assert fit(regions.RegionRecipe(seen, seen, settings), settings).figures["portable_accuracy"] > 0.7

    small = {"alfred_passes": 0, "generated_frames": 12, "epochs": 1, "width": 16, "batch_size": 16}
    recipe.train(
        TduSettings(out=str(second), regions=str(first), tune_regions=True, encoder=encoder, **small)
    )
    before, after = (best_weights(folder)["encoder.look.0.weight"] for folder in (first, second))
    assert not torch.equal(before, after) and torch.allclose(before, after, atol=0.01)
    labels = np.repeat(np.arange(1, 3, dtype=np.uint16), 32).reshape(8, 8)
    assert (
        0 < Grounder(second).probabilities(np.zeros((8, 8, 3), np.uint8), labels, "a box", [0, 1]).sum() < 1
    )


def test_a_mirror_exchanges_left_and_right_in_both_words_and_places(encoder):
    locations = np.array([[0.1, 0, 0.2, 1, 0.1, 1, 0.1], [0.5, 0, 0.9, 1, 0.4, 1, 0.4]], np.float32)
    example = Example("the left box", np.eye(2, dtype=np.float32), locations, np.arange(2, dtype=np.int32), 0)
    made, rng = recipe.TduRecipe([example], {}, TduSettings(encoder=encoder)), np.random.default_rng(0)
    queries = [made.drawn(example, rng) for _ in range(20)]
    seen = {(made.pieces.pieces[each.tokens[2]], round(float(each.locations[0, 0]), 3)) for each in queries}
    assert seen == {("left", 0.1), ("right", 0.8)}


def test_tuning_needs_the_encoders_run():
    with pytest.raises(HomebodyError, match="--regions"):
        recipe.train(TduSettings(tune_regions=True))
