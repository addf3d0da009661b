"""One contract for both environments."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import homebody  # noqa: F401  Registers the environments.
from homebody.core.actions import Action, Failure
from homebody.core.errors import HomebodyError

CHANNELS = "rgb", "depth", "instance"


@pytest.fixture(params=["homebody/House-v0", "homebody/Alfred-v0"])
def name(request):
    if "Alfred" in request.param:
        request.getfixturevalue("alfred_store")
    return request.param


@pytest.fixture
def env(name):
    env = gymnasium.make(name, channels=CHANNELS, size=64).unwrapped
    env.reset(seed=0)
    return env


def wander(env, seed):
    steps = [env.reset(seed=seed)]
    return steps + [env.step(action) for action in (1, 0, 4, 2, 0, 2, 3)]


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker(name):
    check_env(gymnasium.make(name, channels=CHANNELS, size=64).unwrapped)


def test_the_same_seed_gives_the_same_frames(name, env):
    other = gymnasium.make(name, channels=CHANNELS, size=64)
    np.testing.assert_equal(wander(env, 3), wander(other, 3))
    assert not np.array_equal(wander(env, 4)[0][0]["rgb"], wander(other, 3)[0][0]["rgb"])


def test_an_episode_is_found_again_by_its_id(env):
    frames, info = env.reset(seed=5)
    np.testing.assert_equal(env.reset(seed=6, options={"episode": info["episode"]}), (frames, info))


def test_observations_share_no_memory(env):
    first, second = (env.act("PickupObject")[0] for _ in range(2))
    kept = {channel: frame.copy() for channel, frame in second.items()}
    for channel in CHANNELS:
        assert not np.shares_memory(first[channel], second[channel])
        second[channel][:] = 0
    np.testing.assert_equal(env.act("PickupObject")[0], kept)
    env.act("RotateLeft")
    np.testing.assert_equal(first, kept)


@pytest.mark.parametrize("channel", CHANNELS)
def test_only_the_channels_asked_for(name, env, channel):
    frames, _ = gymnasium.make(name, channels=(channel,), size=64).reset(seed=0)
    np.testing.assert_equal(frames, {channel: env.reset(seed=0)[0][channel]})


def test_sync_and_async_vectors_agree_and_reset_themselves(name):
    runs = []
    for mode, extra in (("sync", {}), ("async", {"context": "spawn"})):
        envs = gymnasium.make_vec(name, 2, mode, extra, channels=CHANNELS, size=32)
        envs.action_space.seed(0)
        steps = [envs.reset(seed=7)[0]] + [envs.step(envs.action_space.sample())[:4] for _ in range(25)]
        envs.close()
        assert all(envs.observation_space.contains(step[0]) for step in steps[1:])
        assert any(step[2].any() for step in steps[1:-1])
        runs.append(steps)
    np.testing.assert_equal(*runs)


def test_the_tenth_failure_ends_the_episode_and_is_no_step(env):
    for count in range(1, 11):
        _, _, terminated, truncated, info = env.act("PickupObject")
        assert (info["ok"], info["reason"], info["failures"]) == (False, Failure.NO_MASK, count)
        assert (terminated, truncated) == (count == 10, False)
    assert info["steps"] == 9
    with pytest.raises(HomebodyError, match="reset"):
        env.act("RotateLeft")


def test_a_thousand_steps_truncate(env):
    ends = [env.act("RotateLeft")[2:4] for _ in range(1000)]
    assert ends == [(False, False)] * 999 + [(False, True)]


def test_stop_ends_the_episode_and_is_no_step(env):
    env.act("RotateLeft")
    _, reward, terminated, _, info = env.act("Stop")
    assert (reward, terminated, info["ok"], info["steps"]) == (0, True, True, 1)


def test_a_snapshot_brings_back_frames_rewards_and_counts(env):
    env.act("PickupObject")
    snapshot = env.save()
    actions = "MoveAhead", "RotateRight", "MoveAhead", "OpenObject", "LookDown", "Stop"
    first = [env.act(action) for action in actions]
    env.restore(snapshot)
    np.testing.assert_equal([env.act(action) for action in actions], first)
    env.reset(seed=1)
    with pytest.raises(HomebodyError, match="snapshot"):
        env.restore(snapshot)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda env: env.act("Fly"),
        lambda env: env.act(13),
        lambda env: env.step(1.7),
        lambda env: env.step({}),
        lambda env: env.step(()),
        lambda env: env.restore(None),
        lambda env: env.reset(options="7"),
        lambda env: env.act("PickupObject", np.ones((3, 3))),
        lambda env: env.reset(options={"episode": "no such episode"}),
        lambda env: env.reset(options={"episod": 1}),
    ],
)
def test_misuse_is_refused_and_costs_nothing(env, misuse):
    before = env.save()
    with pytest.raises(HomebodyError):
        misuse(env)
    assert env.save() == before


@pytest.mark.parametrize(
    "setting",
    [{"channels": ("sonar",)}, {"size": 0}, {"reward": "shaped"}, {"kind": "garage"}, {"task_type": "mow"}],
)
def test_bad_settings_are_refused(setting):
    with pytest.raises(HomebodyError, match=str(*setting.values()).strip("(,)")):
        gymnasium.make("homebody/House-v0", **setting)


@pytest.mark.parametrize("seed", range(6))
def test_the_demonstration_succeeds_and_earns_the_goal_once(seed):
    env = gymnasium.make("homebody/House-v0", reward="sparse").unwrapped
    env.reset(seed=seed)
    steps = [
        env.act(action, env.mask_of(target) if target else None)
        for action, target in ((step.action, step.target) for step in env.episode.demonstration.steps)
    ]
    assert all(info["ok"] for *_, info in steps)
    assert sum(reward for _, reward, *_ in steps) == 5
    assert env.act(Action.Stop)[4]["success"]


def test_house_settings_choose_the_episodes():
    env = gymnasium.make("homebody/House-v0", kind="bathroom", task_type="pick_two_obj_and_place").unwrapped
    assert env.reset(seed=0)[1]["total"] == 2
    assert env.world.scene.room.kind == "bathroom"


def test_a_snapshot_of_the_same_seed_under_other_settings_is_refused():
    first, second = (
        gymnasium.make("homebody/House-v0", kind=kind).unwrapped for kind in ("kitchen", "bathroom")
    )
    for env in (first, second):
        env.reset(options={"episode": 0})
    with pytest.raises(HomebodyError, match="snapshot"):
        second.restore(first.save())


def test_an_environment_can_be_sent_to_another_process(env):
    copy = pickle.loads(pickle.dumps(env))
    for step in env.episode.demonstration.steps:
        mask = env.mask_of(step.target) if step.target else None
        np.testing.assert_equal(copy.act(step.action, mask), env.act(step.action, mask))
