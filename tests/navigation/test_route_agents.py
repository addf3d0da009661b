import json
from itertools import pairwise

import pytest
import torch
from safetensors.torch import save_file

import homebody
from homebody.agents.navigation.lexicon import MAX_WORDS, UNKNOWN
from homebody.agents.navigation.model import Model
from homebody.agents.navigation.registry import make_route_agent
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import Panorama
from homebody.core.weights import WEIGHTS, checkout_weights
from homebody.viewpoints.views import panorama

SHIPPED = WEIGHTS / "homes-captions"


@pytest.mark.parametrize(
    "typed",
    [
        "LEAVE the Bedroom.  Stop by the sofa",
        "leave the bedroom!\r\nStop by the sofa.\r\n",
        "\ufeffLeave the bedrom. Stop\u00a0by the sofa...",
    ],
)
def test_a_sentence_as_people_type_it_reads_like_a_clean_one(model, typed):
    clean = model.lexicon.instruction("leave the bedroom. stop by the sofa.")
    assert UNKNOWN not in clean
    assert model.lexicon.instruction(typed) == clean


def test_a_word_overlaps_with_itself_and_its_synonyms_more_than_with_others(model):
    lexicon = model.lexicon
    same, synonym, other = (
        lexicon.likeness[lexicon.index["sofa"], lexicon.index[word]] for word in ("sofa", "couch", "toilet")
    )
    assert same == pytest.approx(1, abs=0.01)
    assert synonym > other + 0.3


@pytest.mark.parametrize("instruction", ["", "?!", "沙发", "go " * 10 * MAX_WORDS])
def test_an_agent_with_nowhere_to_go_stops_whatever_it_was_told(instruction):
    agent = make_route_agent("active-vln", "homes", {}, None)
    agent.reset(instruction)
    assert agent.act(Panorama("alone", 0, 0, (), ("wall",) * 36)) is None
    assert agent.account() == (("alone",), 1, 0)


def test_saved_weights_load_as_they_were(model, tmp_path):
    model.save(tmp_path / "again.safetensors")
    assert (tmp_path / "again.safetensors").read_bytes() == (SHIPPED / "active-vln.safetensors").read_bytes()


def test_files_that_hold_no_navigation_model_are_refused(tmp_path):
    whole = (SHIPPED / "navigator.safetensors").read_bytes()
    for content in (b"", b"weights", whole[: len(whole) // 2]):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(HomebodyError, match="damaged"):
            Model.load(tmp_path / "bad")
    save_file({"bias": torch.zeros(1)}, tmp_path / "newer", {"navigation 2": "{}"})
    with pytest.raises(HomebodyError, match="newer format"):
        Model.load(tmp_path / "newer")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"agent_settings": {"gate": "ajar"}}, "use closed or learned or open"),
        ({"agent_settings": {"depth": "0"}}, "from 1 to 8"),
        ({"agent_settings": {"gate": "closed", "depth": "2"}}, "no effect"),
        ({"weights": str(SHIPPED / "navigator.safetensors")}, "cannot explore"),
        ({"weights": str(SHIPPED), "views": "none"}, "give --views captions"),
        ({"views": "none"}, "No weights of active-vln are shipped"),
    ],
)
def test_settings_and_weights_that_do_not_fit_are_refused(options, cause):
    with pytest.raises(HomebodyError, match=cause):
        homebody.evaluate("active-vln", "homes", split="dev:1x1", **options)


def test_the_shipped_agents_follow_r2r_and_their_submission_scores_the_same(r2r_store, command, tmp_path):
    run = homebody.evaluate("active-vln", "r2r", split="train_held_out", limit=120, out=tmp_path / "run")
    plain = homebody.evaluate("navigator", "r2r", split="train_held_out", limit=120).summary()
    active = run.summary()
    assert active["sr"] > plain["sr"] > 0.28
    assert 0 == plain["explored_decisions"] < active["explored_decisions"] < 1
    arguments = ("--split", "train_held_out", "--partial", "--json")
    scored = json.loads(command("score", "r2r", active["submission"], *arguments).out)
    assert (scored["sr"], scored["tl"]) == pytest.approx((active["sr"], active["tl"]))


def test_the_committed_route_leads_from_the_start_to_where_the_agent_stopped(course):
    for record in homebody.evaluate("active-vln", "homes", split="dev:8x3").records:
        building, route = course.routes.building(record.building), record.account.committed
        assert (route[0], route[-1]) == (record.walk[0][0], record.walk[-1][0])
        assert all(building.joined[pair] for pair in pairwise(map(building.number, route)))


def test_each_move_of_the_navigator_is_committed_before_it_is_walked(course):
    route, agent = course.routes.routes[0], make_route_agent("navigator", "homes", {}, None)
    agent.reset(route.instruction)
    building, walk = course.routes.building(route.building), [route.path[0]]
    while choice := agent.act(panorama(building, course.routes.views, walk[-1], route.heading)):
        walk.append(choice)
        assert agent.account().committed == tuple(walk)
    assert len(walk) > 2


def test_navigate_follows_a_typed_sentence_with_the_shipped_agent():
    walk = homebody.navigate("leave the bedroom and stop by the sofa")
    assert walk.room == "living room"
    assert 3 < walk.metres < 40


def test_an_install_finds_the_r2r_weights_in_the_checkout_that_it_came_from(monkeypatch, tmp_path):
    checkout, installed = tmp_path / "mon dépôt", tmp_path / "env" / "lib" / "site-packages"
    (record := installed / "homebody-1.dist-info").mkdir(parents=True)
    (record / "direct_url.json").write_text(json.dumps({"url": checkout.as_uri(), "dir_info": {}}))
    monkeypatch.syspath_prepend(installed)
    monkeypatch.setattr("homebody.core.weights.__file__", str(installed / "homebody" / "core" / "weights.py"))
    assert checkout_weights.__wrapped__() == checkout / "weights"
