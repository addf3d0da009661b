import pytest

from homebody.agents.modular.config import PRESETS
from homebody.agents.modular.search.places import load_affinities
from homebody.agents.modular.search.semantic import load_network
from homebody.agents.registry import make_agent
from homebody.core.agent import ModularAgent
from homebody.core.errors import HomebodyError
from homebody.core.tasks import Instruction


@pytest.mark.parametrize("name", PRESETS)
def test_nothing_carries_over_from_one_episode_to_the_next(stage, play, name):
    agent = make_agent(name)
    assert isinstance(agent, ModularAgent)
    first, _, again = (play(agent, *stage(seed), "noisy", assign=False, most=120).steps for seed in (4, 5, 4))
    assert first == again


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("goal", ["", "?!", "mow the lawn \ud800"])
def test_any_words_give_a_plan_and_a_map(name, goal):
    agent = make_agent(name)
    agent.reset(Instruction(goal))
    assert agent.plan().subtasks
    assert agent.draw_map(64).shape == (64, 64, 3)


def test_settings_are_read_as_typed_on_a_command_line():
    config = make_agent("film-active", {"back_away": "true", "patience": "7", "containers": "fridge"}).config
    assert (config.back_away, config.patience, config.containers) == (True, 7, "fridge")


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("flim", {}, "use one of stop, film, film-active, steward"),
        ("film", {"speed": "9"}, "Unknown setting 'speed'"),
        ("film", {"containers": "sofa"}, "use all or fridge"),
        ("film", {"patience": "-1"}, "a whole number, 0 or more"),
        ("film", {"min_score": "2"}, "a number from 0 to 1"),
        ("film", {"hints": "perhaps"}, "true or false"),
        ("steward", {"back_away": "true"}, "no effect here: leave it out, or set approach=blob"),
        ("steward", {"patience": "9"}, "no effect here"),
        ("film", {"containers": "fridge"}, "set active_search=true"),
        ("stop", {"hints": "true"}, "has no settings"),
    ],
)
def test_bad_names_and_settings_are_refused(name, settings, message):
    with pytest.raises(HomebodyError, match=message):
        make_agent(name, settings)


@pytest.mark.parametrize("load", [load_affinities, load_network])
def test_damaged_weights_name_their_recipe(tmp_path, load):
    (tmp_path / "damaged").write_bytes(b"PK\x03\x04 and no more")
    for name in ("damaged", "missing"):
        with pytest.raises(HomebodyError, match="homebody train"):
            load(tmp_path / name)
