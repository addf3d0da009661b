"""Reading and scoring a submission in the format of R2R's leaderboard."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from homebody.core.errors import HomebodyError
from homebody.envs.routes import open_routes
from homebody.evaluation.navigation import SUBMISSION
from homebody.viewpoints.routes import is_scored, is_secret
from homebody.viewpoints.scoring import Measures, measure
from homebody.viewpoints.views import NoViews

MAX_SUBMISSION_BYTES = 1 << 30
"""A beam search that walks a kilometre in every episode writes a few hundred MB."""


class _Pose(Struct, array_like=True, gc=False):
    viewpoint: str
    heading: float = 0
    elevation: float = 0


class _Entry(Struct, gc=False):
    instr_id: str
    trajectory: list[_Pose]


def score_submission(
    path: Path | str, split: str = "val_unseen", benchmark: str = "r2r", *, partial: bool = False
) -> dict[str, Any]:
    """What `homebody score --json` prints. Where the goals are secret, all figures but `tl` are None.

    As in the official evaluator, entries that are no scored episode of the split are left out.
    """
    route_set = open_routes(benchmark, split, NoViews.name)
    entries = _read(Path(path).expanduser())
    wanted = {route.id: route for route in route_set.routes if is_scored(route.id)}
    given = [entry for entry in entries if entry.instr_id in wanted]
    walks = {entry.instr_id: [pose.viewpoint for pose in entry.trajectory] for entry in given}
    if not walks:
        raise HomebodyError(
            f"{path} has no episode of {split}, which are named like {next(iter(wanted))}: give its --split."
        )
    if len(walks) < len(given):
        [(repeated, times)] = Counter(entry.instr_id for entry in given).most_common(1)
        raise HomebodyError(f"{path} has episode {repeated} {times} times: keep one.")
    routes = [route for route in wanted.values() if route.id in walks]
    measures = measure(route_set.building, routes, [walks[route.id] for route in routes])
    if len(walks) < len(wanted) and not partial:
        first = next(episode for episode in wanted if episode not in walks)
        raise HomebodyError(
            f"{path} lacks {len(wanted) - len(walks):,} of the {len(wanted):,} episodes of {split}, such as "
            f"{first}: add them, or score the rest with --partial."
        )
    secret = any(map(is_secret, routes))
    return {
        "benchmark": benchmark,
        "split": split,
        "episodes": len(routes),
        **{
            name: None if secret and name != "tl" else float(values.mean())
            for name, values in zip(Measures._fields, measures, strict=True)
        },
        "missing": len(wanted) - len(walks),
        "ignored": len(entries) - len(given),
    }


def _read(path: Path) -> list[_Entry]:
    path = path / SUBMISSION if path.is_dir() else path
    if not path.exists():
        raise HomebodyError(f"{path} does not exist: give a submission, or the folder of a finished run.")
    if path.stat().st_size > MAX_SUBMISSION_BYTES:
        raise HomebodyError(f"{path} is over {MAX_SUBMISSION_BYTES >> 30} GB: give a submission.")
    content = path.read_bytes()
    try:
        return msgspec.json.decode(content.decode(json.detect_encoding(content)), type=list[_Entry])
    except (ValueError, RecursionError) as error:
        raise HomebodyError(
            f"Cannot read {path} ({error}): write it as "
            '[{"instr_id": "3845_0", "trajectory": [[viewpoint, heading, elevation], ...]}, ...].'
        ) from None
