import numpy as np
import pytest
import torch

from homebody.grounding.queries import MAX_CONTEXT, Query, context_of, locations_of, packed
from homebody.grounding.tdu import Tdu, TduConfig
from homebody.grounding.wordpiece import MAX_TOKENS, SPECIALS, WordPieces
from homebody.training.grounding.batches import logits_of, with_few_negatives

CPU = torch.device("cpu")


def random_query(rng, regions, words):
    corners = rng.uniform(0, 200, (regions, 2))
    boxes = np.hstack([corners, corners + rng.uniform(5, 100, (regions, 2))])
    features, extras = rng.random((regions, 6), np.float32), rng.random((regions, 2), np.float32)
    tokens = rng.integers(1, 20, words, np.int32)
    return Query(
        tokens, features, locations_of(boxes, 300, 300), np.arange(regions, dtype=np.int32), 0, extras
    )


def random_model(**changes):
    torch.manual_seed(0)
    return Tdu(TduConfig(feature_width=6, extra_width=2, width=16, **changes), torch.randn(20, 8)).eval()


def test_a_location_is_the_papers_seven_numbers():
    [location] = locations_of([(50, 25, 150, 100)], 200, 100)
    assert location.tolist() == [0.25, 0.25, 0.75, 1, 0.5, 0.75, 0.375]


def test_proximal_regions_are_the_half_nearest_to_each_candidate():
    row = locations_of([(20 * at, 0, 20 * at + 10, 10) for at in range(5)], 100, 100)
    ends = np.array([0, 4], np.int32)
    assert context_of(row, ends, "proximal").tolist() == [[0, 1, 2], [4, 3, 2]]
    assert context_of(row, ends, "few").tolist() == [[0, 1], [4, 3]]
    assert context_of(row, ends, "all").shape == (2, 5)
    assert context_of(np.tile(row, (100, 1)), ends, "all").shape == (2, MAX_CONTEXT)


@pytest.mark.parametrize("context", ["all", "proximal", "few"])
@pytest.mark.parametrize("late_fusion", [False, True])
def test_a_batch_gives_what_each_candidate_gets_alone(context, late_fusion):
    rng, model = np.random.default_rng(0), random_model(late_fusion=late_fusion)
    queries = [random_query(rng, regions, words) for regions, words in ((7, 3), (1, 9), (4, 1))]
    for query, together in zip(queries, logits_of(model, queries, context, CPU), strict=True):
        singly = [query._replace(candidates=each[None]) for each in query.candidates]
        alone = [logits_of(model, [each], context, CPU)[0][0] for each in singly]
        np.testing.assert_allclose(together, alone, atol=1e-5)


def test_the_order_of_regions_says_nothing_and_that_of_words_does():
    query, model = random_query(np.random.default_rng(1), 6, 5), random_model()
    backwards = query._replace(
        **{name: getattr(query, name)[::-1] for name in ("features", "locations", "extras")}
    )
    reworded = query._replace(tokens=query.tokens[::-1])
    first, second, third = logits_of(model, [query, backwards, reworded], "all", CPU)
    np.testing.assert_allclose(first, second[::-1], atol=1e-5)
    assert np.abs(first - third).max() > 1e-3


def test_attention_leaves_out_padding():
    rng = np.random.default_rng(2)
    inputs = packed([random_query(rng, 2, 3), random_query(rng, 5, 6)], "all")
    _, (words, regions) = random_model().attend(**{name: torch.from_numpy(x) for name, x in inputs.items()})
    assert words[:2, :3].all() and regions[:2, :2].all()
    assert not words[:2, 3:].any() and not regions[:2, 2:].any()
    assert (words.sum(dim=1) + regions.sum(dim=1) <= 1).all()


def test_sampling_keeps_the_target():
    rng = np.random.default_rng(3)
    query = random_query(rng, 9, 2)._replace(target=5)
    drawn = [set(with_few_negatives(query, 2, rng).candidates.tolist()) for _ in range(40)]
    assert all(5 in each and len(each) == 3 for each in drawn)
    assert set.union(*drawn) == set(range(9))


def test_words_are_cut_into_the_longest_pieces_however_they_are_typed():
    pieces = WordPieces([*SPECIALS, "tea", "teapot", "##s", "##pot", "cafe", ","])
    assert pieces.split("teapots, cafe xyz") == ["[CLS]", "teapot", "##s", ",", "cafe", "[UNK]"]
    assert pieces.split("  TEAPOT\u2019S,\u00a0Caf\u00e9\nxyz!") == pieces.split("teapots, cafe xyz")
    assert len(pieces.encode("teapots " * 10_000)) == MAX_TOKENS
