"""A run's whole state in one safetensors file, so that it is replaced atomically and holds no pickle."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from homebody.core.errors import HomebodyError
from homebody.core.files import atomic_path
from homebody.training.settings import Settings

VERSION = 1
FILE = "checkpoint.safetensors"
Tensors = dict[str, torch.Tensor]


@dataclass
class Standing:
    """How far a run has come."""

    step: int = 0
    best_weights: Tensors = field(default_factory=dict)
    best_figures: dict[str, float] = field(default_factory=dict)


class _Header(msgspec.Struct):
    model: str
    settings: dict[str, Any]
    examples: int
    step: int
    best_figures: dict[str, float]


def copy_of(tensors: Tensors) -> Tensors:
    return {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}


@dataclass(frozen=True)
class Checkpoint:
    settings: Settings
    examples: int
    model: torch.nn.Module
    optimiser: torch.optim.Optimizer

    @property
    def path(self) -> Path:
        return self.settings.folder / FILE

    def save(self, standing: Standing) -> None:
        tensors = {f"model/{name}": tensor for name, tensor in self.model.state_dict().items()}
        tensors |= {f"best/{name}": tensor for name, tensor in standing.best_weights.items()}
        for index, state in self.optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{index}/{name}": tensor for name, tensor in state.items()}
        header = _Header(
            self.settings.model, self.settings.identity(), self.examples, standing.step, standing.best_figures
        )
        metadata = {"version": str(VERSION), "run": msgspec.json.encode(header).decode()}
        with atomic_path(self.path) as draft:
            save_file(copy_of(tensors), draft, metadata)

    def restore(self) -> Standing:
        """Load model and optimiser in place, if the run has a checkpoint."""
        if not self.path.exists():
            return Standing()
        try:
            with safe_open(self.path, "pt") as file:
                header = self._checked_header(file.metadata() or {})
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except (SafetensorError, KeyError, ValueError) as error:
            raise self._refusal(f"is damaged or not Homebody's ({error})") from None
        try:
            self.model.load_state_dict(_under("model", tensors))
        except RuntimeError:
            raise self._refusal("holds a network of another shape") from None
        state: dict[int, Tensors] = {}
        for key, tensor in _under("optimiser", tensors).items():
            index, name = key.split("/")
            state.setdefault(int(index), {})[name] = tensor
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        return Standing(header.step, _under("best", tensors), header.best_figures)

    def _checked_header(self, metadata: dict[str, str]) -> _Header:
        if int(metadata["version"]) != VERSION:
            raise self._refusal(f"has format {metadata['version']}, and this Homebody reads format {VERSION}")
        header = msgspec.json.decode(metadata["run"], type=_Header)
        if header.model != self.settings.model:
            raise self._refusal(f"belongs to the model {header.model!r}")
        changed = [
            f"{name} {header.settings.get(name)}, not {value}"
            for name, value in self.settings.identity().items()
            if header.settings.get(name) != value
        ]
        if changed:
            raise self._refusal(f"was trained with {'; '.join(changed)}")
        if header.examples != self.examples:
            raise self._refusal(f"was trained on {header.examples} examples, not {self.examples}")
        return header

    def _refusal(self, cause: str) -> HomebodyError:
        return HomebodyError(f"{self.path} {cause}: give another --out, or delete it to start again.")


def best_weights(folder: Path) -> Tensors:
    """Of another run, to start from."""
    try:
        return _under("best", load_file(folder / FILE))
    except (SafetensorError, OSError) as error:
        raise HomebodyError(
            f"Cannot read {folder / FILE} ({error}): give the folder of a whole run."
        ) from None


def _under(prefix: str, tensors: Tensors) -> Tensors:
    return {name.partition("/")[2]: value for name, value in tensors.items() if name.startswith(f"{prefix}/")}
