import math

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from homebody.core.errors import HomebodyError
from homebody.envs.routes import open_routes
from homebody.viewpoints.angles import nearest_view
from homebody.viewpoints.building import NOWHERE, Building
from homebody.viewpoints.simulator import STAY, Simulator
from homebody.viewpoints.views import NoViews, follow, panorama


@pytest.fixture
def pair(store, plain):
    """The simulator and the reference, both at the start of every route."""
    route_set, buildings = open_routes("r2r", "train"), plain.buildings(store, store.buildings)
    simulator = Simulator(map(route_set.building, store.buildings))
    simulator.reset(route_set.routes)
    return simulator, [
        plain.PlainEpisode(buildings[r.building], r.path[0], r.heading) for r in route_set.routes
    ]


@pytest.mark.parametrize(
    ("heading", "elevation", "view"),
    [(0, 0, 12), (15, 0, 13), (14.9, 15, 12), (75, 16, 27), (-20, -16, 11), (350, 80, 24), (750, 0, 13)],
)
def test_the_camera_snaps_like_mattersims(heading, elevation, view):
    assert nearest_view(math.radians(heading), math.radians(elevation)) == view


def test_headings_run_clockwise_from_plus_y():
    building = Building(
        "cross", "oenw", [(0, 0, 0), (2, 0, 0), (0, 1, 1), (-3, 0, 0)], [(0, 1), (2, 0), (0, 3)]
    )
    north, east, west = panorama(building, NoViews(), "o", math.radians(35)).neighbours
    assert north == pytest.approx(("n", -math.pi / 6, math.pi / 4, math.sqrt(2), 24))
    assert east == pytest.approx(("e", math.pi / 3, 0, 2, 15))
    assert west == pytest.approx(("w", -2 * math.pi / 3, 0, 3, 21))
    assert follow(building, NoViews(), north)[:3] == pytest.approx(("n", 0, math.pi / 6))


def test_candidates_and_moves_agree_with_the_reference(pair):
    (simulator, episodes), rng = pair, np.random.default_rng(0)
    for _ in range(12):
        candidates = simulator.candidates()
        choices, metres = rng.integers(STAY, candidates.counts), []
        for agent, (episode, place) in enumerate(zip(episodes, simulator.places, strict=True)):
            expected = episode.candidates()
            names, views, *geometry = zip(*(each.values() for each in expected), strict=True)
            count = candidates.counts[agent]
            assert tuple(simulator.atlas.viewpoints[candidates.places[agent, :count]]) == names
            assert tuple(candidates.views[agent, :count]) == views
            assert np.allclose(candidates.geometry[agent, :count].T, geometry, atol=1e-6)
            assert (candidates.places[agent, count:] == NOWHERE).all()
            building, _ = simulator.atlas.spots[place]
            seen = panorama(building, NoViews(), episode.viewpoint, simulator.headings[agent])
            assert [(each.viewpoint, each.view) for each in seen.neighbours] == list(
                zip(names, views, strict=True)
            )
            assert np.allclose([each[1:4] for each in seen.neighbours], np.transpose(geometry))
            assert sorted(episode.candidates_afresh(), key=str) == sorted(expected, key=str)
            metres.append(0 if choices[agent] == STAY else expected[choices[agent]]["distance"])
            if choices[agent] != STAY:
                episode.move(expected[choices[agent]])
        assert simulator.move(choices) == pytest.approx(metres)
        assert simulator.views.tolist() == [episode.view for episode in episodes]


def test_make_action_agrees_with_the_reference(pair):
    (simulator, episodes), rng = pair, np.random.default_rng(0)
    for _ in range(30):
        navigable = [list(simulator.atlas.viewpoints[row[row != NOWHERE]]) for row in simulator.navigable()]
        assert navigable == [episode.navigable() for episode in episodes]
        indices, (turns, tilts) = (
            rng.integers(list(map(len, navigable))),
            rng.choice([-2, 0, 0.1], (2, len(episodes))),
        )
        simulator.make_action(indices, turns, tilts)
        for episode, *action in zip(episodes, indices, turns.tolist(), tilts.tolist(), strict=True):
            episode.make_action(*action)
        assert simulator.views.tolist() == [episode.view for episode in episodes]


def test_the_teacher_walks_the_shortest_way(pair):
    simulator, routes = pair[0], open_routes("r2r", "train").routes
    goals = simulator.reset(routes)
    shortest = [
        each.building.distances[r.path[0]][r.path[-1]] for each, r in zip(pair[1], routes, strict=True)
    ]
    assert simulator.atlas.distances(simulator.places, goals) == pytest.approx(shortest)
    assert sum(simulator.move(simulator.teacher(goals)) for _ in range(20)) == pytest.approx(shortest)
    assert simulator.viewpoints == [route.path[-1] for route in routes]


@pytest.mark.parametrize("choices", [[0, 12], [0, -2], [0], [0.0, 0.0]])
def test_a_wrong_choice_moves_nobody(pair, choices):
    simulator = pair[0]
    simulator.new_episodes(["madeUpHome1"] * 2, ["v1", "v2"], [0, 0], [0, 0])
    for step in (simulator.move, lambda indices: simulator.make_action(indices, [1, 1], [0, 0])):
        with pytest.raises(HomebodyError, match=r"Agent 1 has no|whole number"):
            step(choices)
    assert (simulator.viewpoints, simulator.views.tolist()) == (["v1", "v2"], [12, 12])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("split", "views"), [("train", "captions"), ("test", "none")])
def test_the_environment_passes_the_checker(store, split, views):
    env = gymnasium.make("homebody/R2R-v0", split=split, views=views)
    check_env(env.unwrapped, skip_render_check=True)
    observation, info = env.reset(seed=1)
    assert ("captions" in observation, "distance" in info) == (views == "captions", split == "train")


@pytest.mark.parametrize("reward", ["dense", "sparse"])
def test_the_teacher_earns_the_whole_reward(store, reward):
    env = gymnasium.make("homebody/R2R-v0", reward=reward)
    _, first = env.reset(options={"episode": "101_2"})
    total, stopped = 0, False
    while not stopped:
        _, earned, stopped, _, info = env.step(env.unwrapped.teacher())
        total += earned
    assert (info["success"], info["length"]) == (True, pytest.approx(first["distance"]))
    assert total == pytest.approx(first["distance"] + 2 if reward == "dense" else 1)
    with pytest.raises(HomebodyError, match="reset"):
        env.step(0)


def test_the_vector_environment_is_the_single_one_many_times(store):
    envs = gymnasium.make_vec("homebody/R2R-v0", 4, max_moves=3)
    singles = [gymnasium.make("homebody/R2R-v0", max_moves=3) for _ in range(4)]
    observations, infos = envs.reset(seed=0)
    for env, episode in zip(singles, infos["episode"], strict=True):
        env.reset(options={"episode": episode})
    rng, ended, endings = np.random.default_rng(0), [False] * 4, set()
    for _ in range(40):
        actions = rng.integers(5, size=4)
        observations, rewards, stopped, truncated, infos = envs.step(actions)
        assert observations in envs.observation_space
        for row, env in enumerate(singles):
            if ended[row]:
                observation, info = env.reset(options={"episode": infos["episode"][row]})
                outcome = [0, False, False]
            else:
                observation, *outcome, info = env.step(actions[row])
            assert data_equivalence(observation, {name: each[row] for name, each in observations.items()})
            assert outcome == [pytest.approx(rewards[row]), stopped[row], truncated[row]]
            assert info == pytest.approx({name: infos[name][row] for name in info})
            assert env.unwrapped.teacher() == envs.teacher()[row]
            endings.add((*outcome[1:], info["ok"]))
        ended = stopped | truncated
    assert endings >= {(True, False, True), (False, True, True), (False, False, False)}


def test_gymnasiums_own_vector_environment_takes_it_too(store):
    envs = gymnasium.make_vec("homebody/R2R-v0", 2, "sync")
    assert envs.reset(seed=0)[0] in gymnasium.make_vec("homebody/R2R-v0", 2).observation_space


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda env: env.step(14), "0 to 13"),
        (lambda env: env.step("v1"), "0 to 13"),
        (lambda env: env.reset(options={"episode": "1_0"}), "name it like '300_0'"),
        (lambda env: env.reset(options={"path": 1}), "Bad reset options"),
        (lambda env: env.teacher(), "secret"),
    ],
)
def test_misuse_of_the_environment_is_named(store, misuse, message):
    env = gymnasium.make("homebody/R2R-v0", split="test").unwrapped
    env.reset()
    with pytest.raises(HomebodyError, match=message):
        misuse(env)
