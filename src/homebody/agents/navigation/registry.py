"""The shipped navigation agents, by name."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from homebody.agents.navigation.config import PRESETS
from homebody.agents.settings import changed
from homebody.core.errors import HomebodyError
from homebody.core.extras import needing_learn
from homebody.core.panoramas import ExploringAgent
from homebody.core.weights import WEIGHTS, checkout_weights

if TYPE_CHECKING:
    from homebody.agents.navigation.model import Model

ROUTE_AGENTS = tuple(PRESETS)


def make_route_agent(
    name: str, benchmark: str, settings: Mapping[str, str], weights: Path | None, views: str = "captions"
) -> ExploringAgent:
    """`weights` is a file, or the folder of a training run. Without it, the shipped ones for these views."""
    if name not in PRESETS:
        raise HomebodyError(f"Unknown agent {name!r}: use one of {', '.join(PRESETS)}.")
    config = changed(PRESETS[name], settings)
    with needing_learn(f"The agent {name}"):
        from homebody.agents.navigation.agent import Wayfinder
    views = "captions" if views.startswith("frames") else views  # Frames come with captions.
    path = weights or _shipped(name, benchmark, views)
    path = path / f"{name}.safetensors" if path.is_dir() else path
    model = _loaded(path, path.stat().st_mtime_ns if path.exists() else 0)
    if model.design.views not in (views, "none"):
        raise HomebodyError(f"{path} was trained on other views: give --views {model.design.views}.")
    if config.gate != "closed" and model.explorer is None:
        raise HomebodyError(f"{path} cannot explore: use it with --agent navigator, or train active-vln.")
    for key in ("depth", "cost"):
        if key in settings and config.gate == "closed":
            raise HomebodyError(f"The setting {key} has no effect while the gate is closed: leave it out.")
    return Wayfinder(model, config)


def _shipped(name: str, benchmark: str, views: str) -> Path:
    in_checkout = benchmark == "r2r"
    path = (checkout_weights() if in_checkout else WEIGHTS) / f"{benchmark}-{views}" / f"{name}.safetensors"
    if in_checkout and not checkout_weights().is_dir():
        raise HomebodyError(
            "Matterport's terms keep the R2R weights out of the package: "
            f"give --weights the folder weights/r2r-{views} of Homebody's checkout."
        )
    if not path.is_file():
        raise HomebodyError(
            f"No weights of {name} are shipped for {benchmark} with --views {views}: "
            "train some as docs/navigation.md shows, and give --weights."
        )
    return path


@lru_cache(4)
def _loaded(path: Path, _modified: int) -> "Model":
    from homebody.agents.navigation.model import Model

    return Model.load(path)
