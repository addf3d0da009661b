"""The tables of docs/navigation.md: each kind of exploration, on the same episodes.

Episodes are played in batches, which is over ten times as fast as `homebody eval` and walks the same routes.
"""

from itertools import groupby

import numpy as np
import torch
import typer

from homebody.agents.navigation.registry import make_route_agent
from homebody.core.panoramas import Account
from homebody.envs.routes import open_routes
from homebody.evaluation.navigation import RouteRecord
from homebody.evaluation.records import Ending
from homebody.evaluation.runs import figures, gains, percent, with_interval
from homebody.training.navigation.lessons import Course
from homebody.viewpoints.routes import is_scored
from homebody.viewpoints.scoring import measure

BASELINE, BACKTRACKING, ACTIVE = "`navigator`", "`navigator` with backtracking", "`active-vln`"
ROWS = {
    "Blind `navigator`": ("navigator", "none", {}),
    BASELINE: ("navigator", "captions", {}),
    BACKTRACKING: ("navigator", "captions", {"backtrack": "0.5"}),
    "Naive exploration": ("active-vln", "captions", {"gate": "open", "depth": "1", "backtrack": "0"}),
    "Gated": ("active-vln", "captions", {"depth": "1", "backtrack": "0"}),
    "Gated and deeper": ("active-vln", "captions", {"backtrack": "0"}),
    ACTIVE: ("active-vln", "captions", {}),
    "`active-vln`, `cost=0.15`": ("active-vln", "captions", {"cost": "0.15"}),
    "`active-vln`, `cost=0.03`": ("active-vln", "captions", {"cost": "0.03"}),
}
SPLITS = {"r2r": "val_unseen", "homes": "test"}


@torch.inference_mode()
def played(agent, routes, shuffled=False):
    course = Course(routes, agent.model.lexicon, agent.model.new_atlas())
    if shuffled:
        others = np.random.default_rng(0).permutation(len(course.lessons))
        pairs = zip(course.lessons, others, strict=True)
        course.lessons = [lesson._replace(words=course.lessons[other].words) for lesson, other in pairs]
    walks, accounts = [], []
    for errands, _ in course.in_batches():
        deliberation, choose = agent.model.deliberation(course.atlas, errands, agent.config)
        steps = np.column_stack([errands.starts, *deliberation.walk(choose)])
        walks += [[course.atlas.names[row] for row, _ in groupby(walk)] for walk in steps]
        accounts += [
            Account((), *pair) for pair in zip(deliberation.decisions, deliberation.explored, strict=True)
        ]
    in_order = sorted(routes.routes, key=lambda route: len(course.lexicon.instruction(route.instruction)))
    measures = measure(routes.building, in_order, walks)._asdict()
    return [
        RouteRecord(
            episode=route.id,
            success=bool(measures["sr"][number]),
            building=route.building,
            instruction=route.instruction,
            measures={name: float(values[number]) for name, values in measures.items()},
            ending=Ending.STOPPED,
            account=accounts[number],
            walk=(),
        )
        for number, route in enumerate(in_order)
        if is_scored(route.id)
    ]


def main(benchmark: str = "r2r", split: str = "") -> None:
    routes = {
        views: open_routes(benchmark, split or SPLITS[benchmark], views) for views in ("none", "captions")
    }
    runs = {
        name: played(make_route_agent(agent, benchmark, settings, None, views), routes[views])
        for name, (agent, views, settings) in ROWS.items()
    }
    control = played(make_route_agent("active-vln", benchmark, {}, None), routes["captions"], shuffled=True)
    runs[f"{ACTIVE}, given another route's instruction"] = control
    print("| Agent | SR | Gain over `navigator` | SPL | Length, m | Decisions explored | Episodes explored |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, records in runs.items():
        scored = figures(records)
        cells = [
            with_interval(scored, "sr"),
            "" if name == BASELINE else with_interval(gains(runs[BASELINE], records), "sr", "+"),
            percent(scored["spl"]),
            f"{scored['tl']:.1f}",
            *(f"{scored[key]:.0%}" for key in ("explored_decisions", "explored_episodes")),
        ]
        print(f"| {name} | {' | '.join(cells)} |")
    gain = with_interval(gains(runs[BACKTRACKING], runs[ACTIVE]), "sr", "+")
    print(f"\n{len(runs[ACTIVE]):,} episodes. {ACTIVE} over {BACKTRACKING}: {gain}")


if __name__ == "__main__":
    typer.run(main)
