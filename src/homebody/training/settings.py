"""Typed settings. Each field is an option of `homebody train`, and its `Meta` gives the help and bounds."""

import math
import shlex
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from homebody.core.errors import HomebodyError, bad_setting

# A recipe changes a default by repeating the field with its alias: `epochs: Epochs = 3`.
Epochs: TypeAlias = Annotated[int, Meta(ge=1, description="Passes over the training examples.")]
BatchSize: TypeAlias = Annotated[int, Meta(ge=1, description="Examples in a step, over all processes.")]
LearningRate: TypeAlias = Annotated[float, Meta(gt=0, description="The peak learning rate.")]
WeightDecay: TypeAlias = Annotated[float, Meta(ge=0, description="The optimiser's weight decay.")]
Bfloat16: TypeAlias = Annotated[
    bool, Meta(description="Train in bfloat16, which is slow on a CPU that lacks instructions for it.")
]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    model: ClassVar[str]
    """The name under `homebody train`, and of the files that the run writes."""

    out: Annotated[str, Meta(description="The run's folder; runs/MODEL if empty.")] = ""
    export: Annotated[str, Meta(description="The folder for weights and card; the run's if empty.")] = ""
    seed: Annotated[int, Meta(ge=0, lt=2**32, description="Seeds every random draw.")] = 0

    @property
    def folder(self) -> Path:
        return Path(self.out) if self.out else Path("runs", self.model)

    def weights_path(self, suffix: str) -> Path:
        return (Path(self.export) if self.export else self.folder) / f"{self.model}{suffix}"

    def identity(self) -> dict[str, Any]:
        """The settings that shape the weights. A run can resume with any of the others changed."""
        values: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return {name: value for name, value in values.items() if name not in _INCIDENTAL}

    def command(self) -> str:
        """The command line that trains the same weights."""
        words = ["homebody", "train", self.model]
        defaults = type(self)().identity()
        for name, value in self.identity().items():
            if value == defaults[name]:
                continue
            option = name.replace("_", "-")
            if isinstance(value, bool):
                words.append(f"--{option}" if value else f"--no-{option}")
            else:
                words += [f"--{option}", str(value)]
        return shlex.join(words)


class LoopSettings(Settings, frozen=True, kw_only=True):
    epochs: Epochs = 10
    batch_size: BatchSize = 64
    learning_rate: LearningRate = 1e-3
    weight_decay: WeightDecay = 0.01
    device: Annotated[Literal["auto", "cpu", "cuda"], Meta(description="auto takes CUDA if it is there.")] = (
        "auto"
    )
    save_every: Annotated[float, Meta(ge=0, description="Seconds between checkpoints within an epoch.")] = 60


_INCIDENTAL = frozenset({"out", "export", "device", "save_every"})

AnySettings = TypeVar("AnySettings", bound=Settings)


def checked(kind: type[AnySettings], values: dict[str, Any]) -> AnySettings:
    """Settings from outside values, held to each field's type and bounds."""
    for name, value in values.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise HomebodyError(f"Bad setting for {kind.model}: {name} must be finite, not {value}.")
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        raise bad_setting(error, values) from None
