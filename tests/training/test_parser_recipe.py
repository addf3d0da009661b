from string import ascii_lowercase

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from homebody.agents.language.network import slot_scores
from homebody.agents.language.pairs import answers
from homebody.agents.language.parser import Parser
from homebody.agents.language.slots import Slot, answers_of
from homebody.agents.language.tokens import WORD, joined
from homebody.agents.language.usage import log_likelihoods
from homebody.core.errors import HomebodyError
from homebody.core.tasks import Instruction
from homebody.house.generator import generate_episode
from homebody.training.parser.examples import Corpus
from homebody.training.parser.goals import GoalRecipe
from homebody.training.parser.network import packed
from homebody.training.parser.recipe import both_ways, fit_parser
from homebody.training.parser.settings import ParserSettings
from homebody.training.parser.vectors import word_vectors


@pytest.fixture(scope="module")
def episodes():
    return [generate_episode(seed)[1] for seed in range(260)]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["tea", "pot", "##pot", *ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    table = torch.randn(len(pieces), 8, generator=torch.Generator().manual_seed(0))
    table[2] = table[1]
    save_file({"embeddings.word_embeddings.weight": table}, folder / "model.safetensors")
    return str(folder)


@pytest.fixture(scope="module")
def parser(episodes, encoder, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("parser"))
    settings = ParserSettings(
        out=folder, encoder=encoder, members=1, width=32, epochs=20, batch_size=20, learning_rate=0.01
    )
    return Parser.load(
        fit_parser(Corpus(episodes[:190], episodes[190:200], episodes[200:220]), settings).weights
    )


def test_the_parser_learns_tasks_that_it_never_saw(parser, episodes):
    right = [parser.readings(each.instruction, 1)[0].task == each.task for each in episodes[220:]]
    assert np.mean(right) > 0.6


def test_the_pair_model_learns_by_itself(parser, episodes):
    def kind(episode):
        scores = parser.pairs.scores(parser.vocabulary.encode(episode.instruction))[Slot.KIND]
        return scores[answers()[Slot.KIND]].argmax()

    assert np.mean([kind(each) == answers_of(each.task)[Slot.KIND] for each in episodes[220:]]) > 0.7


def test_the_goal_networks_learn_by_themselves(parser, episodes):
    def thing(episode):
        tokens = parser.vocabulary.encode(Instruction(episode.instruction.goal))
        [scores] = slot_scores(parser.goal_networks, parser.vocabulary.mentions(), tokens)
        return np.where(answers(), scores, -np.inf)[Slot.OBJECT].argmax()

    assert np.mean([thing(each) == answers_of(each.task)[Slot.OBJECT] for each in episodes[220:]]) > 0.7


def test_word_usage_alone_picks_a_goals_task_out_of_forty(parser, episodes):
    tasks = np.array([answers_of(each.task) for each in episodes[220:]])
    goals = [parser.vocabulary.sentence(each.instruction.goal)[:, WORD] for each in episodes[220:]]
    picked = [log_likelihoods(parser.usage, words, tasks).argmax() for words in goals]
    assert (tasks[picked] == tasks).all(axis=1).mean() > 0.5


def test_a_words_vector_is_the_mean_of_its_longest_pieces(encoder):
    joined_up, apart, other, unknown = word_vectors(encoder, ["teapot", "tea pot", "teapots", "?"])
    assert torch.allclose(joined_up, apart)
    assert not torch.allclose(joined_up, other)
    assert unknown.isfinite().all()


def test_a_folder_without_an_encoder_is_refused(tmp_path):
    with pytest.raises(HomebodyError, match="--encoder"):
        word_vectors(str(tmp_path), ["pot"])


def test_exported_networks_score_as_in_torch_whatever_else_is_in_the_batch(episodes, encoder, tmp_path):
    corpus = Corpus(episodes[:20], [], episodes[20:25])
    vectors = word_vectors(encoder, corpus.vocabulary.words)
    recipe = GoalRecipe(corpus, vectors, ParserSettings(members=2, width=16))
    model = recipe.build().eval()
    with torch.no_grad():
        in_torch = model(**packed(*both_ways(corpus.held_out))).numpy()
    recipe.export(model, tmp_path / "networks.npz")
    with np.load(tmp_path / "networks.npz") as file:
        weights = dict(file)
    for index, example in enumerate(corpus.held_out):
        in_numpy = slot_scores(weights, corpus.vocabulary.mentions(), joined(example.sentences))
        allowed = in_torch[:, 2 * index] > -1000
        assert np.allclose(in_numpy[allowed], in_torch[:, 2 * index][allowed], atol=1e-4)
