import base64
import shutil
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest

from homebody.core.errors import HomebodyError
from homebody.data.r2r import importer
from homebody.data.r2r.features import Features, imported_features
from homebody.data.r2r.importer import import_r2r
from homebody.envs.routes import open_routes
from homebody.viewpoints.simulator import Simulator
from homebody.viewpoints.views import panorama

HOME = "madeUpHome1"
VECTORS = {f"v{a}": np.random.default_rng(a).normal(size=(36, 5)).astype(np.float32) for a in range(1, 14)}


def tsv(vectors=VECTORS):
    return b"".join(
        f"{HOME}\t{name}\t640\t480\t60\t".encode() + base64.b64encode(rows.tobytes()) + b"\n"
        for name, rows in vectors.items()
    )


def write_hdf5(path, vectors=VECTORS):
    with h5py.File(path, "w") as file:
        for name, rows in vectors.items():
            file.create_dataset(f"{HOME}_{name}", data=rows.astype(np.float64), compression="gzip")


def seen(views, viewpoint="v3"):
    routes = open_routes("r2r", "train", views)
    return panorama(routes.building(HOME), routes.views, viewpoint, 1.0)


def test_add_and_list_describe_the_release(release, command):
    added = command("data", "add", "r2r", "--from", release)
    assert "a partial release with 3 buildings, 3 of them with captions" in added.out
    assert "15 of 4,675" in added.out
    assert command("data", "list").out == added.out


@pytest.mark.parametrize("packing", ["zip", "xztar"])
def test_an_archive_gives_the_same_store(store, release, packing):
    before = store.path.read_bytes()
    assert import_r2r([shutil.make_archive("packed", packing, release)]).path.read_bytes() == before


def test_only_included_viewpoints_are_kept(store):
    building = open_routes("r2r", "train").building(HOME)
    assert building.viewpoints == tuple(f"v{a}" for a in range(1, 14))
    assert building.degrees[-1] == 0
    assert np.isinf(building.distances[0, -1])


def test_each_view_gets_its_nearest_sector_and_its_level(store):
    sectors = [0, 1, 1, 2, 3, 3, 4, 5, 5, 6, 7, 7]
    expected = [f"{level} café 3: {sector}" for level in ("down", "middle", "top") for sector in sectors]
    assert list(seen("captions").captions) == expected
    assert seen("none")[4:] == (None, None, None)


def test_a_release_without_captions_can_be_walked_blind(release):
    shutil.rmtree(release / "observations_list")
    import_r2r([release])
    assert seen("none").neighbours
    with pytest.raises(HomebodyError, match="--views none"):
        seen("captions")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("data/R2R_train.json", '"heading"', '"bearing"', "R2R_train.json .*heading"),
        ("data/R2R_train.json", '"path_id": 101', '"path_id": 100', "share a path_id"),
        ("data/R2R_train.json", '"path": [', '"path": ["v13", ', "Path 100 .* does not follow"),
        ("data/R2R_test.json", "madeUpHome3", "elsewhere", "elsewhere_connectivity.json"),
        (
            f"connectivity/{HOME}_connectivity.json",
            '"unobstructed": [',
            '"unobstructed": [true,',
            "entry for",
        ),
        (f"observations_list/{HOME}.json", "middle:", "centre:", "down, middle and top"),
        (f"observations_list/{HOME}.json", '"v3"', '"v33"', "lacks the viewpoint 'v3'"),
    ],
)
def test_a_faulty_release_is_refused_and_the_store_stays(store, release, name, old, new, message):
    before = store.path.read_bytes()
    (release / name).write_text((release / name).read_text().replace(old, new))
    with pytest.raises(HomebodyError, match=message):
        import_r2r([release])
    assert store.path.read_bytes() == before


def test_without_sources_the_release_is_downloaded(release, monkeypatch):
    packed = {
        "Matterport3DSimulator.tar.gz": shutil.make_archive("graphs", "gztar", release, "connectivity"),
        "NavGPT.zip": shutil.make_archive("captions", "zip", release, "observations_list"),
        "R2R_val_seen.json": shutil.copy(release / "data/R2R_val_unseen.json", "R2R_val_seen.json"),
    }
    monkeypatch.setattr(
        importer, "fetch", lambda each, *_: Path(packed.get(each.name, release / "data" / each.name))
    )
    store = import_r2r()
    assert [split.paths for split in store.summary()] == [15, 10, 10, 5]
    assert len(store.captioned_buildings) == 3


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n",
        lambda text: b"scanId\tviewpointId\timage_w\timage_h\tvfov\tfeatures\n" + text.rstrip(),
    ],
)
def test_tsv_features_arrive_unchanged_and_leave_the_store(store, save):
    Path("mine.tsv").write_bytes(save(tsv()))
    assert import_r2r([Path("mine.tsv")]).summary() == store.summary()
    assert np.array_equal(seen("features").features, VECTORS["v3"])


def test_upstream_names_are_found_in_folders_and_archives(release, command):
    write_hdf5(release / "pth_vit_base_patch16_224_imagenet.hdf5")
    (release / "notes.tsv").write_text("no features")
    with zipfile.ZipFile("resnet.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("img_features/ResNet-152-imagenet.tsv", tsv())
        archive.write(release / "pth_vit_base_patch16_224_imagenet.hdf5", "clip_vit-b16_mp3d_original.hdf5")
    added = command("data", "add", "r2r", "--from", release, "--from", "resnet.zip")
    assert "features:ResNet-152-imagenet has 13 viewpoints, 5 wide" in added.out
    for name in ("ResNet-152-imagenet", "clip_vit-b16_mp3d_original"):
        assert np.array_equal(seen(f"features:{name}").features, VECTORS["v3"])
    narrowed = open_routes("r2r", "train", "features:pth_vit_base_patch16_224_imagenet:3").views
    assert np.array_equal(seen(narrowed.name).features, VECTORS["v3"][:, :3])
    for views, message in [("features", "features:ResNet"), ("features:ResNet-152-imagenet:6", "1 to 5")]:
        with pytest.raises(HomebodyError, match=message):
            seen(views)


def test_a_candidates_feature_is_its_view_and_its_angles(store):
    write_hdf5("mine.h5")
    import_r2r([Path("mine.h5")])
    routes = open_routes("r2r", "train", "features:mine")
    simulator = Simulator([routes.building(HOME)])
    simulator.new_episodes([HOME], ["v3"], [1.0], [0.0])
    [features], neighbours = simulator.candidate_features(routes.views, repeats=2), seen("none").neighbours
    for row, (_, heading, elevation, _, view) in zip(features, neighbours, strict=False):
        waves = [np.sin(heading), np.cos(heading), np.sin(elevation), np.cos(elevation)]
        assert row == pytest.approx([*VECTORS["v3"][view], *waves, *waves], abs=1e-6)
    assert not features[len(neighbours) :].any()
    assert not Features.open("mine").read(HOME, "v3").flags.owndata
    with pytest.raises(HomebodyError, match="lack viewpoint v1 of madeUpHome2"):
        routes.views.at(routes.building("madeUpHome2"), 0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.tsv", tsv()[:-30], "line 13 does not end in base64"),
        ("mine.tsv", tsv().replace(b"\t", b","), "line 1 needs 6 fields"),
        ("mine.tsv", tsv() + tsv(), "v1 is there twice"),
        ("mine.tsv", tsv() + tsv({"w": np.ones((36, 6), np.float32)}), "6 numbers"),
        ("mine.tsv", tsv({"w": np.full((36, 6), np.nan, np.float32)}), "not finite"),
        ("mine.tsv", b"", "no viewpoint"),
        ("mine.hdf5", b"<html>", "Cannot read"),
        ("mine.hdf5", {"w": np.ones((12, 5))}, "needs 36 rows"),
    ],
    ids=range(8),
)
def test_faulty_features_are_refused_and_the_earlier_ones_stay(store, command, name, content, message):
    Path("mine.tsv").write_bytes(tsv())
    import_r2r([Path("mine.tsv")])
    write_hdf5(name, content) if isinstance(content, dict) else Path(name).write_bytes(content)
    refused = command("data", "add", "r2r", "--from", name)
    assert refused.status == 1
    assert message in refused.err.splitlines()[-1]
    assert np.array_equal(seen("features").features, VECTORS["v3"])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: stored[:-100], "Cannot read"),
        (lambda stored: stored[400:], "Cannot read"),
        (lambda stored: stored.replace(b'"version":1', b'"version":2'), "has format 2"),
    ],
)
def test_damaged_or_newer_features_are_refused(store, damage, message):
    Path("mine.tsv").write_bytes(tsv())
    import_r2r([Path("mine.tsv")])
    path = imported_features()["mine"]
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(HomebodyError, match=message):
        seen("features")


def test_the_held_out_buildings_part_train(r2r_store):
    whole, fit, held_out = map(r2r_store.routes, ("train", "train_fit", "train_held_out"))
    assert sorted(fit + held_out) == sorted(whole)
    assert not {route.building for route in fit} & {route.building for route in held_out}
    assert 0.1 < len(held_out) / len(whole) < 0.14


def test_the_real_graphs_have_their_known_size(r2r_store):
    graphs = [r2r_store.graph(name) for name in r2r_store.buildings]
    assert sum(len(graph.viewpoints) for graph in graphs) == 10_567
    assert sum(len(graph.edges) for graph in graphs) == 42_936
