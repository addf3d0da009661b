import json

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import homebody  # noqa: F401
from homebody.core.errors import HomebodyError
from homebody.envs.routes import open_routes


def test_splits_share_no_home_and_a_smaller_one_is_part_of_a_larger():
    sets = [open_routes("homes", f"{split}:2x3") for split in ("train", "dev", "test")]
    assert len({each.home(name).rooms for each in sets for name in each.names}) == 6
    assert set(sets[0].routes) < set(open_routes("homes", "train:3x5").routes)


def test_the_test_split_is_the_one_that_results_were_reported_on():
    routes = open_routes("homes", "test:1")
    [*_, route] = routes.routes
    building = routes.building(route.building)
    assert (route.id, route.path) == ("test-0.19.goal_0", ("v7", "v38", "v41", "v12", "v8", "v32"))
    assert route.instruction == "Find the red bed and stand by it."
    assert routes.views.at(building, 0).captions[3] == "close yellow armchair, window"


@pytest.mark.parametrize(
    ("split", "views"),
    [("val_unseen", None), ("train:0", None), ("train:99999", None), ("dev", "frames:9"), ("dev", "depth")],
)
def test_a_bad_split_or_source_is_refused(split, views):
    with pytest.raises(HomebodyError, match=r"use |ask for"):
        open_routes("homes", split, views)


def test_the_evaluator_labels_the_perception_and_scores_each_kind_of_route(command, tmp_path):
    def scores(agent):
        words = "--split=dev:2", "--workers=0", f"--out={tmp_path / agent}", "--json"
        return json.loads(command("eval", "homes", f"--agent={agent}", *words).out)

    best, still = scores("shortest-path"), scores("stop")
    assert (best["episodes"], best["sr"], still["sr"], best["perception"]) == (40, 1, 0, "oracle")
    assert best["spl"] == pytest.approx(1)
    counts = {kind: group["episodes"] for kind, group in best["by_route_kind"].items()}
    assert counts["goal_only"] + counts["turn_by_turn"] == 40
    assert counts["look_alike_doors"] + counts["no_look_alike_doors"] == 40


def test_the_environment_keeps_gymnasiums_contract_and_its_teacher_arrives():
    env = gymnasium.make("homebody/Homes-v0", split="dev:2", views="frames:16").unwrapped
    check_env(env, skip_render_check=True)
    observation, _ = env.reset(seed=0)
    assert observation["frames"].shape == (36, 16, 16, 3)
    stopped = False
    while not stopped:
        _, _, stopped, _, info = env.step(env.teacher())
    assert info["success"]
