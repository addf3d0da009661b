import numpy as np

from homebody.core.weights import WEIGHTS, Network
from homebody.grounding.photos.evidence import METADATA
from homebody.grounding.queries import packed
from homebody.training.photos.examples import scene_queries

OWL_ALONE, SIGLIP_ALONE = 1, 5
"""Columns of the evidence."""


def top1(path, queries):
    network, hits = Network(path, METADATA, "tdu-photos"), []
    for query in queries:
        inputs = packed([query], "all")
        del inputs["features"]
        hits.append(network(inputs)[0].argmax() == query.target)
    return np.mean(hits)


def test_tdu_learns_to_beat_the_similarities_that_it_is_given(command, tmp_path):
    options = "--scenes=500 --held-out-scenes=20 --epochs=3 --batch-size=64 --width=32 --learning-rate=0.01"
    assert command("train", "tdu-photos", f"--out={tmp_path}", *options.split()).status == 0
    queries = [query for number in range(100) for query in scene_queries(7, number, held_out=True)]
    alone = max(
        np.mean([query.extras[query.candidates, column].argmax() == query.target for query in queries])
        for column in (OWL_ALONE, SIGLIP_ALONE)
    )
    assert (
        top1(WEIGHTS / "tdu-photos.onnx", queries)
        > top1(tmp_path / "tdu-photos.onnx", queries)
        > alone + 0.08
    )
