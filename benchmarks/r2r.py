"""Time the panorama simulator and the scorer against plain_r2r.py, on val_unseen. Needs R2R imported."""

import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import gymnasium
import numpy as np
from plain_r2r import PlainBuilding, PlainEpisode

import homebody
from homebody.data.r2r.store import R2RStore
from homebody.envs.routes import open_routes
from homebody.evaluation.provenance import hardware
from homebody.evaluation.submissions import score_submission
from homebody.viewpoints.scoring import Scorer, measure
from homebody.viewpoints.simulator import Simulator

SPLIT = "val_unseen"
STEPS = 20


def best_seconds(work):
    work()
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=5))


def report(label, count, seconds, baseline=None):
    gain = f"{count / seconds / baseline:.1f}" if baseline else ""
    print(f"| {label} | {count / seconds:,.0f} | {gain} |", flush=True)
    return count / seconds


def time_steps(route_set, plain):
    print("\n| Steps with candidates | A second | Times plain |\n|---|--:|--:|")
    routes = route_set.routes
    episodes = [PlainEpisode(plain[route.building], route.path[0], route.heading) for route in routes]

    def step_plainly(candidates_of):
        for turn in range(STEPS):
            for episode in episodes:
                candidates = candidates_of(episode)
                episode.move(candidates[turn % len(candidates)])

    steps = STEPS * len(episodes)
    baseline = report("Plain", steps, best_seconds(lambda: step_plainly(PlainEpisode.candidates_afresh)))
    kept = best_seconds(lambda: step_plainly(PlainEpisode.candidates))
    report("Plain, keeping each viewpoint's candidates as EnvDrop does", steps, kept, baseline)
    simulator = Simulator(map(route_set.building, plain))

    def step_together():
        for turn in range(STEPS):
            simulator.move(turn % simulator.candidates().counts)

    for size in (64, 256, 1024, len(routes)):
        simulator.reset([routes[index * len(routes) // size] for index in range(size)])
        report(f"`Simulator`, batch {size:,}", STEPS * size, best_seconds(step_together), baseline)
    for size, views in ((1, "captions"), (1024, "captions"), (1024, "none")):
        label = f"Gymnasium, {'one environment' if size == 1 else f'vector of {size:,}'}, views {views}"
        report(label, *time_environment(size, views), baseline)


def time_environment(size, views):
    """Episodes of six moves and a stop, with their resets."""
    options = {"split": SPLIT, "views": views}
    make = gymnasium.make if size == 1 else gymnasium.make_vec
    env = make("homebody/R2R-v0", **options, **({} if size == 1 else {"num_envs": size}))
    actions, rounds = np.squeeze(np.repeat([[1]] * 6 + [[0]], size, axis=1)), 500 if size == 1 else 10

    def play():
        env.reset(seed=0)
        for _ in range(rounds):
            env.reset()
            for action in actions:
                env.step(action)

    return rounds * len(actions) * size, best_seconds(play)


def time_scoring(route_set, plain, run):
    print("\n| Episodes scored | A second | Times plain |\n|---|--:|--:|")
    by_id = {route.id: route for route in route_set.routes}
    routes = [by_id[record.episode] for record in run.records]
    walks = [[viewpoint for viewpoint, _, _ in record.walk] for record in run.records]
    pairs = list(zip(routes, walks, strict=True))
    plainly = best_seconds(lambda: [plain[route.building].score(route.path, walk) for route, walk in pairs])
    baseline = report("Plain", len(walks), plainly)
    report(
        "`measure`", len(walks), best_seconds(lambda: measure(route_set.building, routes, walks)), baseline
    )
    scorer = Scorer(route_set.building, routes)
    report("`Scorer`, made once", len(walks), best_seconds(lambda: scorer(walks)), baseline)


def time_wholes(folder):
    print("\n| Whole split, with loading | Seconds |\n|---|--:|")
    print(f"| `score_submission` | {best_seconds(lambda: score_submission(folder, SPLIT)):.3f} |")
    launcher = [sys.executable, "-c", "from homebody.cli.main import main; main()"]
    for words in ("score r2r . --json", "eval r2r --agent random --workers 0 --json"):
        began = time.perf_counter()
        subprocess.run([*launcher, *words.split()], cwd=folder, check=True, capture_output=True)
        print(f"| `homebody {words}` | {time.perf_counter() - began:.2f} |")


def main():
    print(f"{SPLIT}, one thread on {hardware()}")
    route_set, store = open_routes("r2r", SPLIT), R2RStore.open()
    graphs = {name: store.graph(name) for name in {route.building for route in route_set.routes}}
    plain = {name: PlainBuilding(g.viewpoints, g.positions, g.edges) for name, g in sorted(graphs.items())}
    time_steps(route_set, plain)
    with tempfile.TemporaryDirectory() as folder:
        time_scoring(route_set, plain, homebody.evaluate("random", "r2r", split=SPLIT, out=folder))
        time_wholes(Path(folder))


if __name__ == "__main__":
    main()
