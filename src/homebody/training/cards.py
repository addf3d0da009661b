"""The card that goes with every set of weights."""

import os
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from homebody.core.files import atomic_path
from homebody.training.settings import Settings


class Card(NamedTuple):
    summary: str
    """What the model is and does."""
    data: str
    """What it was trained on, and what it was chosen on."""
    terms: str = "MIT, like the code."


class Trained(NamedTuple):
    weights: Path
    figures: Mapping[str, float]
    """On the held-out data."""


def cpu_hardware() -> str:
    return f"{platform.machine()} CPU with {os.cpu_count()} cores, no GPU"


def write_card(card: Card, settings: Settings, trained: Trained, hardware: str) -> None:
    """Write NAME.md beside the weights."""
    rows = {
        "Data": card.data,
        "Command": f"`{settings.command()}`",
        "Settings": ", ".join(f"{name} {value}" for name, value in settings.identity().items()),
        "Hardware": hardware,
        "Held-out figures": ", ".join(f"{name} {value:.4g}" for name, value in trained.figures.items()),
        "Terms": card.terms,
    }
    table = "".join(f"| {name} | {text} |\n" for name, text in rows.items())
    with atomic_path(trained.weights.with_suffix(".md")) as draft:
        draft.write_text(f"# {trained.weights.name}\n\n{card.summary}\n\n| | |\n|---|---|\n{table}", "utf-8")
