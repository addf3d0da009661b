from itertools import islice
from types import SimpleNamespace

import pytest

from homebody.data.alfred.splits import is_held_out
from homebody.perception.frames import write_frame
from homebody.perception.modes import make_perceiver
from homebody.perception.quality import quality
from homebody.training.perception import tours

torch = pytest.importorskip("torch", reason="needs the learn extra")


def test_it_learns_from_generated_rooms_and_stored_frames(command, tmp_path, house_views):
    for number, view in enumerate(islice(tours.generated_views("stored"), 12)):
        write_frame(tmp_path / ("train" if number % 3 else "held_out") / f"{number}.npz", view)
    run = tmp_path / "run"
    sizes = "--alfred-frames", 0, "--generated-frames", 800, "--batch-size", 8
    result = command("train", "perception", *sizes, "--frames", tmp_path, "--out", run)
    assert not result.status, result.err
    assert "--generated-frames 800" in (run / "perception.objects.md").read_text()
    figures = quality(make_perceiver(f"learned:{run}"), house_views)
    # There are over a hundred classes, and one depth for a whole frame is within 5% on a fifth of it.
    assert figures["recall_fixed"] > 0.3
    assert figures["precision"] > 0.3
    assert figures["depth_within_5_percent"] > 0.3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--alfred-frames", 0, "--generated-frames", 0), "There are no frames"),
        (("--frames", "absent"), "no .npz file"),
        ((), "homebody data add alfred"),
    ],
)
def test_training_without_frames_is_refused(command, tmp_path, words, message):
    result = command("train", "perception", "--out", tmp_path, *words)
    assert result.status
    assert message in " ".join(result.err.split())


def test_training_tours_every_train_room_but_the_held_out_ones(alfred_store, monkeypatch):
    rooms = set(alfred_store.episode_rooms("train").values())
    scene = SimpleNamespace(room=tours.generate_episode(0)[0])  # Building a hundred rooms takes too long.
    monkeypatch.setattr(tours, "alfred_scene", lambda room, store: scene)
    monkeypatch.setattr(tours, "Scene", lambda room: scene)
    monkeypatch.setattr(tours, "tour", lambda scene, episode, rng: [episode.room])
    toured = set(islice(tours.alfred_views("train", "seed"), tours.EPISODES_A_VISIT * len(rooms)))
    assert toured == {room for room in rooms if not is_held_out(room)} != rooms


def test_muon_fits_an_ill_conditioned_map():
    from homebody.training.muon import Muon

    torch.manual_seed(0)
    model, inputs = torch.nn.Linear(32, 32), torch.randn(256, 32) * torch.logspace(-1, 1, 32)
    wanted, optimiser = inputs @ torch.randn(32, 32) / 6, Muon(model, 0.02, 0)
    for step in range(200):
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / 200)
        loss = torch.nn.functional.mse_loss(model(inputs), wanted)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    assert loss < 1e-3 * wanted.var()
