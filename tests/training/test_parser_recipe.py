import numpy as np
import pytest
import torch

from homebody.agents.language.network import slot_scores
from homebody.agents.language.pairs import answers
from homebody.agents.language.parser import Parser
from homebody.agents.language.slots import Slot, answers_of
from homebody.agents.language.tokens import joined
from homebody.house.generator import generate_episode
from homebody.training.loop import fit
from homebody.training.parser.recipe import ParserRecipe, ParserSettings, packed


@pytest.fixture(scope="module")
def episodes():
    return [generate_episode(seed)[1] for seed in range(260)]


@pytest.fixture(scope="module")
def parser(episodes, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("parser"))
    settings = ParserSettings(out=folder, members=1, width=32, epochs=20, batch_size=20, learning_rate=0.01)
    return Parser.load(fit(ParserRecipe(episodes[:200], episodes[200:220], settings), settings).weights)


def test_the_parser_learns_tasks_that_it_never_saw(parser, episodes):
    right = [parser.readings(each.instruction, 1)[0].task == each.task for each in episodes[220:]]
    assert np.mean(right) > 0.6


def test_the_pair_model_learns_by_itself(parser, episodes):
    def kind(episode):
        scores = parser.pairs.scores(parser.vocabulary.encode(episode.instruction))[Slot.KIND]
        return scores[answers()[Slot.KIND]].argmax()

    assert np.mean([kind(each) == answers_of(each.task)[Slot.KIND] for each in episodes[220:]]) > 0.7


def test_numpy_and_torch_give_the_same_scores_whatever_else_is_in_the_batch(episodes):
    recipe = ParserRecipe(episodes[:20], episodes[20:25], ParserSettings(members=2, width=16))
    model = recipe.build().eval()
    with torch.no_grad():
        in_torch = model(**packed(recipe.held_out)).numpy()
    weights = {name: tensor.numpy() for name, tensor in model.stacked_weights().items()}
    for index, example in enumerate(recipe.held_out):
        in_numpy = slot_scores(weights, recipe.vocabulary.mentions(), joined(example.sentences))
        allowed = in_torch[:, 2 * index] > -1000
        assert np.allclose(in_numpy[allowed], in_torch[:, 2 * index][allowed], atol=1e-4)
