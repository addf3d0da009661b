import numpy as np
import pytest

from homebody.core.errors import HomebodyError
from homebody.perception import frames
from homebody.perception.frames import read_frame, read_frames, write_frame


def rewrite(path, **changes):
    with np.load(path) as file:
        arrays = dict(file) | changes
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})


@pytest.fixture
def stored(tmp_path, view_of):
    write_frame(tmp_path / "a.npz", view_of(("Mug", 5, 5, 20, 30), pose=(3, 4, 1, 45)))
    return tmp_path / "a.npz"


def test_a_frame_comes_back_as_it_was_written(stored, view_of):
    view, expected = read_frame(stored), view_of(("Mug", 5, 5, 20, 30))
    assert all(np.array_equal(got, wanted) for got, wanted in zip(view[:3], expected[:3], strict=True))
    assert (view.classes, view.pose.horizon) == (["", "Mug"], 45)


def test_other_number_types_and_hidden_files_change_nothing(stored):
    expected = read_frame(stored)
    rewrite(stored, depth=expected.depth.astype(float), instance=expected.instance.astype(int), horizon=45.0)
    (stored.parent / "._a.npz").write_bytes(b"resource fork")
    [view] = read_frames(stored.parent)
    assert (view.depth.dtype, view.instance.dtype, view.pose) == (np.float32, np.uint16, expected.pose)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "has format 2"),
        ({"depth": None}, "Cannot read"),
        ({"depth": np.full((100, 100), 2000.0)}, "metres"),
        ({"depth": np.full((100, 100), np.nan)}, "metres"),
        ({"rgb": np.zeros((100, 100, 4), np.uint8)}, "must be uint8"),
        ({"instance": np.zeros((50, 50), int)}, "shapes"),
        ({"instance": np.full((100, 100), 2)}, "index the 2 classes"),
        ({"classes": np.array(["", "Piano"])}, "'Piano'"),
        ({"classes": np.array(["", "Mug"], object)}, "Cannot read"),
        ({"horizon": 20}, "horizon is 20"),
    ],
)
def test_a_faulty_frame_is_refused_by_name(stored, changes, message):
    rewrite(stored, **changes)
    with pytest.raises(HomebodyError, match=message) as refusal:
        read_frame(stored)
    assert str(stored) in str(refusal.value)


def test_cut_off_huge_and_absent_files_are_refused(stored, monkeypatch):
    monkeypatch.setattr(frames, "MOST_BYTES", 1000)
    with pytest.raises(HomebodyError, match="smaller frames"):
        read_frame(stored)
    stored.write_bytes(stored.read_bytes()[:200])
    with pytest.raises(HomebodyError, match="Cannot read"):
        read_frame(stored)
    with pytest.raises(HomebodyError, match=r"no \.npz file"):
        read_frames(stored.parent / "absent")
