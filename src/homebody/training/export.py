"""Trained networks in the form that runs without torch."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch


def export_onnx(
    model: torch.nn.Module,
    example: dict[str, torch.Tensor],
    outputs: Sequence[str],
    path: Path,
    metadata: dict[str, str],
) -> None:
    """Write one file for inputs with the example's names and shapes.

    `metadata` is for the format's version and the like; onnxruntime gives it back as `custom_metadata_map`.
    """
    program = torch.onnx.export(
        model.eval(),
        tuple(example.values()),
        input_names=list(example),
        output_names=list(outputs),
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    proto = program.model_proto
    for node in proto.graph.node:
        del node.metadata_props[:]  # Stack traces, with the paths of the machine that trained it.
    onnx.helper.set_model_props(proto, metadata)
    onnx.save(proto, path)
