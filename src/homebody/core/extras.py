"""Importing what only an extra brings."""

from collections.abc import Iterator
from contextlib import contextmanager

from homebody.core.errors import HomebodyError

_LEARN = frozenset(
    {
        "accelerate",
        "huggingface_hub",
        "onnx",
        "onnxscript",
        "safetensors",
        "tensorboard",
        "tokenizers",
        "torch",
        "transformers",
    }
)


@contextmanager
def needing_learn(purpose: str) -> Iterator[None]:
    """Turn a missing package of `[learn]` into one line that names the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _LEARN:
            raise
        raise HomebodyError(
            f'{purpose} needs {error.name}: run `pip install ".[learn]"` in Homebody\'s checkout.'
        ) from None
