"""The models that `homebody train` knows. A recipe's module is imported only when it is asked for.

Each module has `train(settings) -> Trained`, and the annotation of `settings` gives the command's options.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, get_type_hints

from homebody.core.errors import HomebodyError
from homebody.training.cards import Trained
from homebody.training.settings import Settings

RECIPES = {
    "parser": "homebody.training.parser",
    "places": "homebody.training.places",
    "search": "homebody.training.search",
    "perception": "homebody.training.perception.recipe",
}

_LEARN_EXTRA = frozenset(
    {"accelerate", "huggingface_hub", "onnx", "onnxscript", "safetensors", "tensorboard", "torch"}
)


def load_recipe(name: str) -> tuple[Callable[[Any], Trained], type[Settings]]:
    """The recipe's `train` function and the type of its settings."""
    if name not in RECIPES:
        raise HomebodyError(f"Unknown model {name!r}: use one of {', '.join(RECIPES)}.")
    try:
        train = import_module(RECIPES[name]).train
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _LEARN_EXTRA:
            raise
        raise HomebodyError(
            f'Training {name} needs {error.name}: run `pip install ".[learn]"` in Homebody\'s checkout.'
        ) from None
    return train, get_type_hints(train)["settings"]
