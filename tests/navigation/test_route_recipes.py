import numpy as np
import pytest
import torch
import transformers
from msgspec.structs import replace

import homebody
from homebody.agents.navigation.beliefs import Beliefs
from homebody.agents.navigation.deliberation import NODES
from homebody.agents.navigation.explorer import Explorer
from homebody.agents.navigation.model import Model
from homebody.agents.navigation.speaker import walk_of
from homebody.core.errors import HomebodyError
from homebody.envs.routes import open_routes
from homebody.evaluation import route_player
from homebody.house.homes.wording import vocabulary
from homebody.training.navigation import active_vln, navigator, school, warm_up
from homebody.training.navigation.exploration import ExplorationCritic, Trip, varied_habits
from homebody.training.navigation.lessons import Course
from homebody.training.navigation.rewards import Reward, actor_critic_loss
from homebody.training.navigation.settings import ActiveSettings, NavigatorSettings, WarmUpSettings
from homebody.viewpoints.views import FeatureViews

DEV = "dev:8x10"


@pytest.fixture(scope="module", autouse=True)
def _few_held_out_homes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(school.BENCHMARKS, "homes", school.BENCHMARKS["homes"]._replace(held_out=DEV))
        yield


@pytest.fixture(scope="module")
def warmed(tmp_path_factory):
    encoder, out = tmp_path_factory.mktemp("encoder"), tmp_path_factory.mktemp("warm")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(vocabulary())]
    transformers.BertTokenizer(vocab={word: row for row, word in enumerate(words)}).save_pretrained(encoder)
    torch.manual_seed(0)
    shape = transformers.BertConfig(
        vocab_size=len(words), hidden_size=48, num_hidden_layers=1, num_attention_heads=1
    )
    transformers.BertModel(shape).save_pretrained(encoder)
    small = {"split": "train:24x80", "width": 32, "epochs": 3, "batch_size": 32, "learning_rate": 8e-3}
    speaker = {"spoken": 200, "speaker_epochs": 1}
    settings = WarmUpSettings(
        benchmark="homes", encoder=str(encoder), out=str(out), bfloat16=False, **small, **speaker
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(warm_up, "SPOKEN_SHARES", (0.1, 0, 0))
        return warm_up.train(settings)


def test_the_navigator_learns_to_follow_routes_in_new_homes(warmed):
    learned = homebody.evaluate("navigator", "homes", split=DEV, weights=str(warmed.weights)).summary()
    assert learned["sr"] > homebody.evaluate("random", "homes", split=DEV).summary()["sr"] + 0.1


@torch.no_grad()
def test_the_speaker_learns_which_words_go_with_which_route(warmed, course):
    model = Model.load(warmed.weights)
    own = Course(course.routes, model.lexicon, model.new_atlas())
    errands, answers = own.batch(own.lessons)
    walk = walk_of(own.atlas, own.lexicon, errands, answers.way, torch.device("cpu"))
    words = torch.from_numpy(errands.words).long()
    assert model.speaker(walk, words).mean() > model.speaker(walk, words.roll(7, 0)).mean() + 1


@pytest.mark.parametrize(
    ("recipe", "kind", "reward"),
    [(navigator, NavigatorSettings, "signs"), (active_vln, ActiveSettings, "metres")],
)
def test_the_second_stage_writes_weights_that_score_as_it_says(warmed, tmp_path, recipe, kind, reward):
    start = Model.load(warmed.weights)
    start.design = replace(start.design, split="train:2x24")
    start.save(tmp_path / "start")
    options = {"epochs": 1, "batch_size": 16, "bfloat16": False, "reward": reward}
    trained = recipe.train(kind(start=str(tmp_path / "start"), out=str(tmp_path), **options))
    settings = {"cost": "0.07"} if kind is ActiveSettings else {}
    run = homebody.evaluate(kind.model, "homes", split=DEV, weights=str(tmp_path), agent_settings=settings)
    assert run.summary()["sr"] == pytest.approx(trained.figures["sr"], abs=0.04)
    assert "route-warm-up --" in trained.weights.with_suffix(".md").read_text()


def test_the_second_stage_names_the_command_that_comes_first(tmp_path):
    with pytest.raises(HomebodyError, match="run `homebody train route-warm-up` first"):
        navigator.train(NavigatorSettings(start=str(tmp_path), out=str(tmp_path)))


def test_actor_critic_alone_teaches_a_new_explorer_to_earn_more(model, course):
    torch.manual_seed(0)
    explorer, critic, rng = Explorer(), ExplorationCritic(), np.random.default_rng(0)
    optimiser = torch.optim.Adam([*explorer.parameters(), *critic.parameters()], 5e-3)
    errands, answers = course.batch(course.lessons)
    earned = []
    for _ in range(16):
        habits = varied_habits(len(errands.starts), rng)
        habits.cost[:] = 0.25
        with torch.no_grad():
            beliefs = Beliefs(model.navigator, model.lexicon, course.atlas, errands, NODES, True)
        trip = Trip(explorer, beliefs, habits, answers, Reward("metres"))
        optimiser.zero_grad()
        critic.loss(explorer, trip, imitation=0, reinforcement=1).backward()
        optimiser.step()
        earned.append(trip.rewards()[2].sum(0).mean())
    assert np.mean(earned[-3:]) > np.mean(earned[:3]) + 1


def test_a_reward_is_credited_to_the_steps_before_it_in_its_own_episode():
    log_chances = torch.zeros(3, 2, requires_grad=True)
    live = np.array([[1, 1], [1, 0], [1, 0]], bool)
    rewards = np.array([[0, -1], [0, 9], [4, 9]], np.float32)
    actor_critic_loss(log_chances, torch.zeros(3, 2), rewards, live, discount=0.5, trace=1).backward()
    assert (-4 * log_chances.grad).tolist() == [[1, -1], [2, 0], [4, 0]]


@pytest.mark.parametrize("split", ["dev:1x1", "test:1x1"])
def test_buildings_that_choose_or_report_are_not_trained_on(model, split):
    with pytest.raises(HomebodyError, match="use --split train"):
        school.School.of(Model(replace(model.design, split=split), model.lexicon))


def test_a_model_trains_and_runs_on_image_features(warmed, monkeypatch, tmp_path):
    def with_features(benchmark, split, views):
        routes = open_routes(benchmark, split, "none")
        routes.views = FeatureViews("made-up", lambda *_: np.random.default_rng(0).random((36, 5)))
        return routes

    for module in (warm_up, school, route_player):
        monkeypatch.setattr(module, "open_routes", with_features)
    monkeypatch.setattr(warm_up, "make_lexicon", lambda *_: Model.load(warmed.weights).lexicon)
    small = {"split": "train:2x16", "width": 16, "epochs": 1, "spoken": 0, "bfloat16": False}
    trained = warm_up.train(WarmUpSettings(benchmark="homes", out=str(tmp_path), **small))
    design = Model.load(trained.weights).design
    assert (design.views, design.sight_width) == ("features:made-up", 5)
    run = homebody.evaluate("navigator", "homes", split="dev:1x4", weights=str(trained.weights))
    assert [record.error for record in run.records] == [""] * 4
