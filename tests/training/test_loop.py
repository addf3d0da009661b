import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from filelock import FileLock
from safetensors.torch import save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from homebody.core.errors import HomebodyError
from homebody.training.export import export_onnx
from homebody.training.loop import fit

TOY = Path(__file__).with_name("toy.py")
Toy, ToySettings = map(runpy.run_path(str(TOY)).get, ("Toy", "ToySettings"))


def weights(path):
    with np.load(path) as arrays:
        return np.concatenate([array.ravel() for array in arrays.values()])


def test_a_run_learns_and_leaves_a_card_and_curves(tmp_path):
    trained = fit(Toy(), ToySettings(out=str(tmp_path), seed=3))
    assert trained.figures["accuracy"] > 0.9
    assert "`homebody train toy --seed 3`" in (tmp_path / "toy.md").read_text()
    curves = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert len(curves.Scalars("train/loss")) == 48
    assert len(curves.Scalars("held_out/accuracy")) == 6


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    class Interrupted(Toy):
        batches = 0

        def batch(self, indices, rng):
            self.batches += 1
            if self.batches == 30:
                raise KeyboardInterrupt
            return super().batch(indices, rng)

    settings = ToySettings(out=str(tmp_path / "broken"), save_every=0)
    with pytest.raises(KeyboardInterrupt):
        fit(Interrupted(), settings)
    second = Interrupted()
    resumed = fit(second, settings)
    assert second.batches == 48 - 29
    unbroken = fit(Toy(), ToySettings(out=str(tmp_path / "whole")))
    other_seed = fit(Toy(), ToySettings(out=str(tmp_path / "other"), seed=1))
    assert np.array_equal(weights(resumed.weights), weights(unbroken.weights))
    assert not np.array_equal(weights(other_seed.weights), weights(unbroken.weights))


def test_the_best_epoch_is_exported_not_the_last(tmp_path):
    class PeaksEarly(Toy):
        lower_is_better = True
        snapshots = ()

        def evaluate(self, model, device):
            self.snapshots += (torch.cat([tensor.ravel() for tensor in model.state_dict().values()]),)
            return {"accuracy": abs(len(self.snapshots) - 2)}

    recipe = PeaksEarly()
    trained = fit(recipe, ToySettings(out=str(tmp_path)))
    assert np.array_equal(weights(trained.weights), recipe.snapshots[1].numpy())


def test_two_processes_train_the_same_model_as_one(tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    subprocess.run([*launch, "--nproc-per-node=2", TOY, tmp_path / "two"], check=True, timeout=300)
    alone = fit(Toy(dropout=0), ToySettings(out=str(tmp_path / "one"), dropout=0))
    assert "processes: 2" in (tmp_path / "two" / "toy.md").read_text()
    assert np.allclose(weights(tmp_path / "two" / "toy.npz"), weights(alone.weights), atol=1e-3)


def test_a_checkpoint_that_does_not_fit_is_refused(tmp_path):
    class OtherSettings(ToySettings, frozen=True):
        model = "other"

    settings = ToySettings(out=str(tmp_path), epochs=1)
    fit(Toy(), settings)
    with pytest.raises(HomebodyError, match="epochs 1, not 2"):
        fit(Toy(), ToySettings(out=str(tmp_path), epochs=2))
    with pytest.raises(HomebodyError, match="the model 'toy'"):
        fit(Toy(), OtherSettings(out=str(tmp_path), epochs=1))
    with pytest.raises(HomebodyError, match="256 examples, not 128"):
        fit(Toy(examples=128), settings)
    save_file({"x": torch.zeros(1)}, tmp_path / "checkpoint.safetensors", {"version": "2"})
    with pytest.raises(HomebodyError, match="has format 2"):
        fit(Toy(), settings)
    torch.save({}, tmp_path / "checkpoint.safetensors")
    with pytest.raises(HomebodyError, match="damaged"):
        fit(Toy(), settings)


def test_a_folder_in_use_no_data_and_divergence_are_reported(tmp_path):
    with FileLock(tmp_path / "lock"), pytest.raises(HomebodyError, match="Another run"):
        fit(Toy(), ToySettings(out=str(tmp_path)))
    with pytest.raises(HomebodyError, match="nothing to train"):
        fit(Toy(examples=0), ToySettings(out=str(tmp_path)))
    with pytest.raises(HomebodyError, match="diverged"):
        fit(Toy(), ToySettings(out=str(tmp_path), learning_rate=1e30))


def test_an_onnx_export_agrees_with_torch_and_names_no_local_path(tmp_path):
    model, x, path = Toy().build(), torch.randn(4, 2), tmp_path / "toy.onnx"
    export_onnx(model, {"x": x}, ["y"], path, {"version": "1"})
    session = onnxruntime.InferenceSession(path)
    assert np.allclose(session.run(["y"], {"x": x.numpy()})[0], model(x).detach().numpy(), atol=1e-5)
    assert session.get_modelmeta().custom_metadata_map == {"version": "1"}
    assert b"site-packages" not in path.read_bytes()
