import os

import numpy as np

from homebody.grounding.photos import cache
from homebody.grounding.photos.cache import FeatureCache


def thirds():
    return np.full(10_000, 1 / 3, np.float32)


def ones():
    return np.ones(10_000, np.float32)


def test_another_process_gets_the_very_same_values(tmp_path):
    first = FeatureCache(tmp_path).get(("a",), thirds)
    assert np.array_equal(FeatureCache(tmp_path).get(("a",), ones), first)
    assert FeatureCache(tmp_path).get(("b",), ones)[0] == 1


def test_a_damaged_or_unwritable_folder_is_only_slower(tmp_path):
    FeatureCache(tmp_path).get(("a",), thirds)
    [file] = tmp_path.iterdir()
    for length in (500, 20, 0):
        file.write_bytes(file.read_bytes()[:length])
        assert FeatureCache(tmp_path).get(("a",), ones)[0] == 1
    assert FeatureCache(file / "below a file").get(("a",), ones)[0] == 1


def test_the_least_recently_used_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "DISK_BYTES", 50_000)
    monkeypatch.setattr(cache, "MEMORY_BYTES", 50_000)
    kept = FeatureCache(tmp_path)
    for name in "ab":
        kept.get((name,), thirds)
    for file in tmp_path.iterdir():
        os.utime(file, (1, 1))
    for name in "ac":
        kept.get((name,), thirds)
    kept.trim()
    assert [kept.get((name,), ones)[0] == 1 for name in "acb"] == [False, False, True]
