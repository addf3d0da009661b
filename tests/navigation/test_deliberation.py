from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
import torch

import homebody
from homebody.agents.navigation.beliefs import Beliefs
from homebody.agents.navigation.config import PRESETS, Config
from homebody.agents.navigation.deliberation import NODES
from homebody.agents.navigation.memory import Memory
from homebody.agents.navigation.paths import SLOTS
from homebody.core.panoramas import HEADINGS, VIEWS
from homebody.training.navigation.lessons import panoramas_of


@torch.no_grad()
def played(model, course, config, atlas=None, lessons=None):
    errands, answers = course.batch(lessons or course.lessons)
    deliberation, choose = model.deliberation(atlas or course.atlas, errands, config)
    steps = np.column_stack([errands.starts, *deliberation.walk(choose)])
    walks = [[int(row[0]), *(int(b) for a, b in pairwise(row) if a != b)] for row in steps]
    return deliberation, walks, answers.distances(deliberation.memory.whereabouts) < 3


def edges_of(atlas, row):
    degree = atlas.degrees[row]
    return dict(zip(atlas.neighbours[row, :degree], np.linalg.norm(atlas.offsets[row], axis=1), strict=False))


CONFIGS = [
    PRESETS["navigator"],
    PRESETS["active-vln"],
    Config(gate="closed", backtrack=1),
    Config(gate="open", depth=1, backtrack=0),
    Config(gate="open", depth=8, backtrack=1),
]


@pytest.mark.parametrize("config", CONFIGS)
def test_bodies_move_along_edges_and_every_metre_is_counted(model, course, config):
    deliberation, walks, _ = played(model, course, config)
    lengths = [sum(edges_of(course.atlas, a)[b] for a, b in pairwise(walk)) for walk in walks]
    assert deliberation.memory.graphs.walked == pytest.approx(lengths, abs=1e-3)
    assert deliberation.beliefs.nodes <= NODES


@pytest.mark.parametrize("config", CONFIGS)
def test_only_panoramas_that_the_body_stood_in_are_read(model, course, config):
    deliberation, walks, _ = played(model, course, config)
    for read, walk in zip(deliberation.beliefs.paths.viewpoint, walks, strict=True):
        assert set(read[read >= 0]) <= set(walk)


def test_the_agent_that_is_scored_walks_as_the_batches_of_training_do(model, course):
    _, walks, _ = played(model, course, PRESETS["active-vln"])
    run = homebody.evaluate("active-vln", "homes", split="dev:8x10")
    alone = {tuple(viewpoint for viewpoint, _, _ in record.walk) for record in run.records}
    same = [tuple(course.atlas.names[row] for row in walk) in alone for walk in walks]
    assert np.mean(same) > 0.95  # Rounding differs between batch sizes, and may tip a close call.


def test_the_navigator_walks_only_its_committed_route(model, course):
    deliberation, walks, _ = played(model, course, PRESETS["navigator"])
    assert walks == [deliberation.beliefs.paths.way(*pair) for pair in enumerate(deliberation.heads)]
    assert not deliberation.explored.any()


def test_naive_exploration_visits_every_neighbour_of_the_route(model, course):
    deliberation, walks, _ = played(model, course, Config(gate="open", depth=1, backtrack=0))
    paths = deliberation.beliefs.paths
    finished = np.flatnonzero((paths.viewpoint >= 0).sum(1) < 40)
    assert len(finished) > 20
    for episode in finished:
        route = paths.way(episode, deliberation.heads[episode])
        assert {other for row in route for other in edges_of(course.atlas, row)} <= set(walks[episode])


def test_the_gate_explores_less_when_walking_costs_more(model, course):
    cheap, dear = (played(model, course, Config(cost=cost))[0] for cost in (0.02, 0.3))
    assert 0 < dear.explored.sum() < cheap.explored.sum() < cheap.decisions.sum()
    assert dear.memory.graphs.walked.mean() < cheap.memory.graphs.walked.mean()


def test_exploring_finds_more_goals(model, course):
    plain, active = (played(model, course, PRESETS[name])[2].mean() for name in ("navigator", "active-vln"))
    assert active > plain + 0.05 > 0.45


@torch.no_grad()
def test_a_look_changes_the_score_of_the_explored_candidate_alone(model, course):
    errands, _ = course.batch(course.lessons)
    for updates in (False, True):
        beliefs = Beliefs(model.navigator, model.lexicon, course.atlas, errands, 2, updates)
        before = beliefs.leaf_scores()
        beliefs.grow(np.ones((len(before), 1), np.int32))
        after = beliefs.leaf_scores()
        assert torch.equal(after[:, 2:SLOTS], before[:, 2:])
        assert torch.allclose(after[:, SLOTS:].logsumexp(1), before[:, 1], atol=1e-3) != updates


@torch.no_grad()
def test_mirroring_an_episode_equals_mirroring_its_building(model, course):
    flipped = [view - view % HEADINGS + -view % HEADINGS for view in range(VIEWS)]
    atlas = model.new_atlas()
    for name, seen in panoramas_of(course.routes):
        atlas.row(seen.viewpoint, name)
    for name, seen in panoramas_of(course.routes):
        neighbours = tuple(each._replace(heading=-each.heading) for each in seen.neighbours)
        atlas.add(seen._replace(neighbours=neighbours, captions=[seen.captions[i] for i in flipped]), name)
    errands, _ = course.batch(course.lessons, np.ones(len(course.lessons), bool))
    in_mirror = errands._replace(headings=-errands.headings, handedness=-errands.handedness)
    first, second = (
        Beliefs(model.navigator, model.lexicon, *world, 1, True).policies.exp()
        for world in ((course.atlas, errands), (atlas, in_mirror))
    )
    # A move straight back is as far to the left as to the right, and a long caption is cut short.
    assert ((first - second).abs().amax(2) < 0.02).float().mean() > 0.8


def test_memory_knows_the_shortest_ways_over_the_edges_it_has_seen(course):
    rng, atlas = np.random.default_rng(0), course.atlas
    memory, known = Memory(atlas, np.array([0], np.int32)), nx.Graph()
    for _ in range(60):
        here = memory.whereabouts[0]
        known.add_weighted_edges_from((here, *edge) for edge in edges_of(atlas, here).items())
        rows = memory.graphs.viewpoint[0, : memory.graphs.size[0]]
        expected = nx.floyd_warshall_numpy(known, list(rows))
        assert memory.graphs.distance[0, : len(rows), : len(rows)] == pytest.approx(expected, abs=1e-3)
        memory.step_towards(np.array([rng.integers(len(rows))], np.int32))
        memory.look()
