"""A finished run: its summary, and its comparison with another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from homebody.core.errors import HomebodyError
from homebody.core.tasks import TaskType
from homebody.evaluation.metrics import Estimate, differences, scores
from homebody.evaluation.records import Cause, Ending, Record
from homebody.evaluation.settings import Settings

BACKEND = "homebody"
"""The simulator. Its scores are not those of AI2-THOR, which the leaderboard uses."""


class Manifest(Struct, frozen=True):
    format: int
    settings: Settings
    code: str
    versions: dict[str, str]
    hardware: str
    episodes: tuple[str, ...]
    data: str = ""
    """A digest of what the rooms were built from."""


@dataclass(frozen=True, repr=False)
class Run:
    manifest: Manifest
    records: tuple[Record, ...]
    folder: Path | None = None

    def __repr__(self) -> str:
        settings, solved = self.manifest.settings, sum(record.success for record in self.records)
        return f"<Run of {settings.agent} on {settings.split}: {solved} of {len(self.records)} solved>"

    @property
    def complete(self) -> bool:
        return len(self.records) == len(self.manifest.episodes)

    def summary(self) -> dict[str, Any]:
        """What `homebody eval --json` prints. Rates run from 0 to 1."""
        records, manifest = self.records, self.manifest
        steps = sum(record.length for record in records)
        seconds = sum(record.cpu_seconds for record in records)
        causes = Counter(record.verdict.cause for record in records if record.verdict)
        endings = Counter(record.ending for record in records)
        by_type = {kind.value: [each for each in records if each.task.type is kind] for kind in TaskType}
        return {
            **msgspec.to_builtins(manifest.settings),
            "backend": BACKEND,
            "privileges": manifest.settings.privileges,
            **_figures(records),
            "trajectories": len({record.trajectory for record in records}),
            "goal_conditions": sum(record.total for record in records),
            "steps": steps,
            "endings": {ending.value: endings[ending] for ending in Ending},
            "by_task_type": {kind: _figures(group) for kind, group in by_type.items() if group},
            "failure_causes": {cause.value: causes[cause] for cause in Cause} if causes else {},
            "steps_per_cpu_second": steps / seconds if seconds else 0.0,
            "peak_worker_mb": max(record.memory_mb for record in records),
            "hardware": manifest.hardware,
            "folder": str(self.folder) if self.folder else None,
        }


def compare(first: Run, second: Run) -> dict[str, Any]:
    """The second run's scores less the first's, paired by episode."""
    before, after = ({record.episode: record for record in run.records} for run in (first, second))
    if before.keys() != after.keys():
        raise HomebodyError(
            f"The runs played different episodes ({len(before)} and {len(after)}, with "
            f"{len(before.keys() & after.keys())} in common): give both the same --split and --limit."
        )
    changes = Counter(after[episode].success - before[episode].success for episode in before)
    return {
        "episodes": len(before),
        **_flattened(differences(first.records, second.records)),
        "gained": changes[1],
        "lost": changes[-1],
        "first": _figures(first.records),
        "second": _figures(second.records),
    }


def percent(rate: float, sign: str = "") -> str:
    return f"{100 * rate:{sign}.1f}"


def with_interval(figures: dict[str, Any], metric: str, sign: str = "") -> str:
    """A score of a summary or a comparison in percent, as in `80.3 (75.9 to 84.2)`."""
    low, high = figures["intervals"][metric]
    return f"{percent(figures[metric], sign)} ({percent(low, sign)} to {percent(high, sign)})"


def _figures(records: Sequence[Record]) -> dict[str, Any]:
    return {"episodes": len(records), **_flattened(scores(records))}


def _flattened(estimates: dict[str, Estimate]) -> dict[str, Any]:
    return {
        **{name: value for name, (value, _, _) in estimates.items()},
        "intervals": {name: [low, high] for name, (_, low, high) in estimates.items()},
    }
