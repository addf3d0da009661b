import json
import math
import tarfile
from pathlib import Path

import numpy as np
import pytest

from homebody.core.errors import HomebodyError
from homebody.core.panoramas import Route
from homebody.envs.routes import open_routes
from homebody.evaluation.submissions import score_submission
from homebody.viewpoints.building import Building
from homebody.viewpoints.scoring import measure
from homebody.viewpoints.views import NoViews, panorama

OFFICIAL = {
    "seq2seq_sample_imagenet_val_unseen_iter_20000": (
        2349,
        8.230151856,
        7.997559875,
        0.282247765,
        0.210302256,
        0.182583029,
    ),
    "seq2seq_sample_imagenet_val_seen_iter_20000": (
        1020,
        11.034342799,
        6.086104807,
        0.512745098,
        0.381372549,
        0.331437894,
    ),
    "navillm_val_seen": (1020, 12.844448731, 2.728578998, 0.829411765, 0.732352941, 0.683791412),
    "val_unseen_random_agent": (2349, 9.737113804, 9.219265448, 0.214985100, 0.160068114, 0.140068105),
    "val_unseen_stop_agent": (2349, 0, 9.479686303, 0, 0, 0),
}


@pytest.fixture(scope="session")
def checks(test_data):
    """Submissions of published agents, and the angles of every edge, by the stem of their file."""
    with tarfile.open(test_data / "r2r-checks.tar.xz") as archive:
        return {Path(each.name).stem: archive.extractfile(each).read() for each in archive if each.isfile()}


def entries(store, split="val_unseen"):
    return [
        {"instr_id": r.id, "trajectory": [[each, 0, 0.5] for each in r.path]} for r in store.routes(split)
    ]


def saved(submission):
    Path("mine.json").write_text(json.dumps(submission))
    return "mine.json"


def test_a_worked_example():
    corridor = Building(
        "hall", "abcd", [(0, 0, 0), (2, 0, 0), (5, 0, 0), (6, 0, 0)], [(0, 1), (1, 2), (2, 3)]
    )
    route = Route("1_0", "hall", ("a", "b", "c"), 0, "")
    past, short, back = np.transpose(measure(lambda _: corridor, [route] * 3, ["aabccd", "ab", "abcb"]))
    assert past == pytest.approx([1, 5 / 6, 1, math.exp(-1 / 9), math.exp(-1 / 9), 1, 6])
    assert short == pytest.approx(
        [0, 0, 0, math.exp(-3 / 9), 0, 3, 2]
    )  # Three metres off is not under three.
    assert back == pytest.approx([0, 0, 1, math.exp(-3 / 9), 0, 3, 8])


@pytest.mark.parametrize("seed", range(3))
def test_random_walks_score_as_in_the_reference(store, plain, seed):
    rng, route_set = np.random.default_rng(seed), open_routes("r2r", "train")
    buildings = plain.buildings(store, store.buildings)
    routes = [route_set.routes[index] for index in rng.integers(len(route_set.routes), size=150)]
    routes = [route._replace(path=route.path[: rng.integers(2, 9)]) for route in routes]
    walks = [[route.path[0]] for route in routes]
    for route, walk in zip(routes, walks, strict=True):
        for _ in range(rng.choice([0, 1, 4, 9, 60])):
            walk.append(str(rng.choice([walk[-1], *buildings[route.building].graph[walk[-1]]])))
    expected = [
        buildings[route.building].score(route.path, walk) for route, walk in zip(routes, walks, strict=True)
    ]
    for name, values in measure(route_set.building, routes, walks)._asdict().items():
        assert values == pytest.approx([each[name] for each in expected], abs=1e-9)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_true_paths_score_one_and_fourth_wordings_are_left_out(store, command, encoding):
    Path("mine.json").write_text(
        json.dumps([*entries(store), {"instr_id": "9_0", "trajectory": []}]), encoding
    )
    figures = json.loads(command("score", "r2r", "mine.json", "--split=val_unseen", "--json").out)
    assert [figures[name] for name in ("sr", "spl", "ndtw", "sdtw", "ne")] == pytest.approx([1, 1, 1, 1, 0])
    assert (figures["episodes"], figures["ignored"]) == (30, 2)


def test_missing_episodes_are_scored_only_on_request(store, command):
    submission = saved(entries(store)[:2])
    assert (
        "lacks 28 of the 30 episodes of val_unseen, such as 200_2" in command("score", "r2r", submission).err
    )
    assert "2 of 30 episodes" in command("score", "r2r", submission, "--partial").out


def test_the_test_split_is_checked_but_not_scored(store, command):
    submission = saved(entries(store, "test"))
    assert "no score" in command("score", "r2r", submission, "--split=test").out
    assert score_submission(submission, "test")["sr"] is None
    assert "no episode of val_unseen" in command("score", "r2r", submission).err


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda walk: [walk[0], walk[-1]], "Episode 201_1 jumps from {start} to {goal},"),
        (
            lambda walk: [walk[0], ["v0", 0, 0]],
            "Episode 201_1 goes from {start} to 'v0', which is no viewpoint",
        ),
        (lambda walk: walk[1:], "begin it at its start, {start}"),
        (lambda walk: [], "Episode 201_1 has an empty trajectory"),
        (lambda walk: [each[0] for each in walk], "[[viewpoint, heading, elevation], ...]"),
        (lambda walk: [[walk[0][0], walk[1][0]]], "[[viewpoint, heading, elevation], ...]"),
    ],
)
def test_an_illegal_submission_is_refused_by_name(store, command, spoil, message):
    submission = entries(store)
    walk = submission[5]["trajectory"]
    submission[5]["trajectory"] = spoil(walk)
    refused = command("score", "r2r", saved(submission))
    assert (refused.status, refused.out, refused.err.count("\n")) == (1, "", 1)
    assert message.format(start=walk[0][0], goal=walk[-1][0]) in refused.err


def test_an_episode_given_twice_is_refused(store):
    with pytest.raises(HomebodyError, match="episode 200_0 2 times"):
        score_submission(saved(entries(store) + entries(store)[:1]))


@pytest.mark.parametrize("name", OFFICIAL)
def test_the_official_figures(r2r_store, checks, tmp_path, name):
    (tmp_path / name).write_bytes(checks[name])
    figures = score_submission(tmp_path / name, "val_seen" if "val_seen" in name else "val_unseen")
    ours = [figures[key] for key in ("episodes", "tl", "ne", "oracle_sr", "sr", "spl")]
    assert ours == pytest.approx(OFFICIAL[name], abs=1e-8)


def test_a_real_jump_is_refused_by_name(r2r_store):
    here, there = "abed00ee59594186bac2867a03ab03fd", "55c2c79e066d435bb4ca0ed7184e3b22"
    route = Route("7_0", "uNb9QFRL6hY", (here,), 0, "")
    with pytest.raises(HomebodyError, match=f"Episode 7_0 jumps from {here} to {there}"):
        measure(open_routes("r2r", "val_seen").building, [route], [[here, there]])


def test_candidates_match_mattersims_on_every_edge(r2r_store, checks):
    route_set, ours, theirs = open_routes("r2r", "val_seen"), [], []
    for name in r2r_store.buildings:
        for viewpoint, expected in json.loads(checks[f"{name}_navigable"]).items():
            neighbours = panorama(route_set.building(name), NoViews(), viewpoint, 0).neighbours
            assert [each.viewpoint for each in neighbours] == list(expected)
            ours += [each[1:] for each in neighbours]
            theirs += [[e["heading"], e["elevation"], e["distance"], e["ang_dis"]] for e in expected.values()]
    (headings, elevations, distances, views), expected = np.transpose(ours), np.transpose(theirs)
    sideways = np.angle(np.exp(1j * (headings - views % 12 * np.pi / 6)))
    offsets = np.hypot(sideways, elevations - (views // 12 - 1) * np.pi / 6)
    assert len(ours) == 42_936
    assert np.abs(np.angle(np.exp(1j * (headings - expected[0])))).max() < 1e-3
    assert np.abs([elevations - expected[1], offsets - expected[3]]).max() < 1e-3
    assert np.abs(distances - expected[2]).max() < 1e-5
