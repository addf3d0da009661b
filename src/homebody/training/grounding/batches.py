"""Batches and the loss of `tdu`, for every recipe that trains one."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from homebody.core.arrays import Floats
from homebody.grounding.queries import Context, Query, packed
from homebody.training.loop import Batch

_SCORED_TOGETHER = 32


def batch_of(queries: Sequence[Query], context: Context) -> Batch:
    """The model's inputs, and `labels`: whether each candidate is its query's target."""
    labels = np.concatenate([query.candidates == query.target for query in queries], dtype=np.float32)
    arrays = {**packed(queries, context), "labels": labels}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def with_few_negatives(
    query: Query, count: int, rng: np.random.Generator, odds: Floats | None = None
) -> Query:
    """The target and so many other candidates, drawn in proportion to `odds`, which is by candidate."""
    draws = rng.exponential(size=len(query.candidates)) / (1 if odds is None else odds)
    draws[query.candidates == query.target] = -1
    return query._replace(candidates=query.candidates[draws.argsort()[: count + 1]])


def tdu_loss(model: torch.nn.Module, batch: Batch, bfloat16: bool = False) -> torch.Tensor:
    """Binary cross-entropy of each candidate, and cross-entropy among the candidates of each query."""
    inputs = {name: value for name, value in batch.items() if name != "labels"}
    labels, sentences = batch["labels"], batch["sentences"]
    with torch.autocast(labels.device.type, torch.bfloat16, enabled=bfloat16):
        logits = model(**inputs)
    belongs = sentences == torch.arange(len(batch["tokens"]), device=labels.device)[:, None]
    totals = logits.masked_fill(~belongs, -torch.inf).logsumexp(dim=1)
    among: torch.Tensor = ((totals[sentences] - logits) * labels).sum() / len(belongs)
    return functional.binary_cross_entropy_with_logits(logits, labels) + among


def logits_of(
    model: torch.nn.Module, queries: Sequence[Query], context: Context, device: torch.device
) -> list[Floats]:
    """For each query, the logit of each candidate. Queries of like size go through together."""
    order = sorted(range(len(queries)), key=lambda at: (len(queries[at].locations), len(queries[at].tokens)))
    found: dict[int, Floats] = {}
    for start in range(0, len(order), _SCORED_TOGETHER):
        numbers = order[start : start + _SCORED_TOGETHER]
        inputs = packed([queries[at] for at in numbers], context)
        with torch.no_grad():
            logits = model(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})
        parts = logits.cpu().split([len(queries[at].candidates) for at in numbers])
        found.update(zip(numbers, (part.numpy() for part in parts), strict=True))
    return [found[at] for at in range(len(queries))]


def export_example(feature_width: int, extra_width: int = 0) -> Batch:
    """Inputs to trace. Every length differs from the others and exceeds 1, or the exporter would fix it."""
    features, locations, extras = (
        np.ones((11, width), np.float32) for width in (feature_width, 7, extra_width)
    )
    tokens, candidates = np.arange(1, 6, dtype=np.int32), np.arange(3, dtype=np.int32)
    example = batch_of(2 * [Query(tokens, features, locations, candidates, extras=extras)], "all")
    del example["labels"]
    return example
