"""Trained networks in the form that runs without torch."""

import logging
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch


def export_onnx(
    model: torch.nn.Module,
    example: dict[str, torch.Tensor],
    outputs: Sequence[str],
    path: Path,
    metadata: dict[str, str],
    any_length: bool = False,
    any_width: Collection[str] = (),
) -> None:
    """Write one file for inputs with the example's names and shapes.

    `metadata` is for the format's version and the like; onnxruntime gives it back as `custom_metadata_map`.
    With `any_length`, the first axis of each input may differ from the example's, which must be 2 or more.
    So may the second axis of the inputs named in `any_width`.
    """
    free = [dict.fromkeys(range(1 + (name in any_width)), torch.export.Dim.DYNAMIC) for name in example]
    with _hushed():
        program = torch.onnx.export(
            model.eval(),
            tuple(example.values()),
            input_names=list(example),
            output_names=list(outputs),
            dynamic_shapes=free if any_length else None,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    proto = program.model_proto
    for node in proto.graph.node:
        del node.metadata_props[:]  # Stack traces, with the paths of the machine that trained it.
    del proto.graph.metadata_props[:]
    onnx.helper.set_model_props(proto, metadata)
    onnx.save(proto, path)


@contextmanager
def _hushed() -> Iterator[None]:
    """The exporter warns that torchvision is missing, and about torch's own deprecations."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            yield
    finally:
        logger.setLevel(level)
