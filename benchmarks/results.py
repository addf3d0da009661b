"""Run the evaluations behind docs/results.md, and print their tables in Markdown.

    python benchmarks/results.py                          every group in full, most important first
    python benchmarks/results.py --limit learned=100      the same, but 100 episodes a run in that mode
    python benchmarks/results.py steward ablations:200    two groups, the second on 200 episodes a run
    python benchmarks/results.py --tables                 only print what is finished

Each row shows the largest finished run of its settings, and the newest among equals. A run is
skipped if it is finished at that size or in full. A stopped one resumes, unless the code has changed since.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import homebody
from homebody.cli.console import progress_bars
from homebody.core.errors import HomebodyError
from homebody.core.tasks import TaskType
from homebody.evaluation.folders import SUMMARY, load_run
from homebody.evaluation.metrics import METRICS
from homebody.evaluation.provenance import code_digest, usable_cores
from homebody.evaluation.records import Cause, Ending
from homebody.evaluation.runs import BACKEND, Run, compare, percent, with_interval
from homebody.evaluation.suites import hides_its_object

BASELINES = ("film", "film-active")
AGENTS = (*BASELINES, "steward")
MODES = ("oracle", "noisy", "learned")
UNSEEN, SEEN = "valid_unseen", "valid_seen"
ABLATIONS = {
    "vision_first=false": "Head for a target in view",
    "active_search=false": "Search closed receptacles",
    "whole_classes=false": "No sliced classes",
    "back_away=false": "Back away from a turning loop",
    "containers=fridge": "Search all receptacles, not only the fridge",
}
"""The setting that takes each change away from film-active."""


class Cell(NamedTuple):
    agent: str
    perception: str = "oracle"
    split: str = UNSEEN
    goal_only: bool = False
    true_task: bool = False
    setting: str = ""
    benchmark: str = "alfred"

    def folder(self, root: Path) -> Path:
        """It holds a run for each size and version of the code."""
        words = [self.benchmark, self.agent, self.perception, self.split, self.setting]
        words += ["goal_only"] * self.goal_only + ["true_task"] * self.true_task
        return root / "-".join(filter(None, words))


def grid(
    agents: Sequence[str], modes: Sequence[str], splits: Sequence[str] = (UNSEEN,), goal_only: bool = False
) -> list[Cell]:
    return [Cell(agent, mode, split, goal_only) for split, mode, agent in product(splits, modes, agents)]


def ablations(mode: str) -> list[Cell]:
    return [Cell("film-active", mode, setting=setting) for setting in ("", *ABLATIONS)]


TRUE_TASK = Cell("steward", true_task=True)
GENERATED = Cell("steward", split="test", benchmark="house")
GROUPS = {
    "steward": grid(["steward"], ["oracle", "noisy"]),
    "film": [Cell("film")],
    "steward-learned": grid(["steward"], ["learned"]),
    "true-task": [TRUE_TASK],
    "generated": [GENERATED],
    "baselines": grid(BASELINES, ["oracle", "noisy"]),
    "ablations": ablations("noisy"),
    "steward-seen": grid(["steward"], ["oracle", "noisy"], [SEEN]),
    "steward-goal-only": grid(["steward"], ["oracle", "noisy"], [UNSEEN, SEEN], goal_only=True),
    "baselines-seen": grid(BASELINES, ["oracle", "noisy"], [SEEN]),
    "baselines-goal-only": grid(BASELINES, ["oracle", "noisy"], [UNSEEN, SEEN], goal_only=True),
    "steward-learned-rest": [
        *grid(["steward"], ["learned"], [SEEN]),
        *grid(["steward"], ["learned"], [UNSEEN, SEEN], goal_only=True),
    ],
    "baselines-learned": grid(BASELINES, ["learned"], [UNSEEN, SEEN]),
    "baselines-learned-goal-only": grid(BASELINES, ["learned"], [UNSEEN, SEEN], goal_only=True),
    "ablations-oracle": ablations("oracle"),
}
CELLS = {cell for group in GROUPS.values() for cell in group}

Runs = dict[Cell, Run]
History = dict[Cell, list[Run]]


def finished(cell: Cell, root: Path, current: bool) -> list[Run]:
    """The largest first, and the newest among equals. With `current`, only those of the present code."""
    summaries = cell.folder(root).glob(f"*-{code_digest() if current else '*'}/{SUMMARY}")
    newest_first = sorted(summaries, key=lambda path: -path.stat().st_mtime)
    return sorted((load_run(path.parent) for path in newest_first), key=lambda run: -len(run.records))


def play(cell: Cell, limit: int | None, root: Path, workers: int) -> None:
    options = cell._asdict()
    key, _, value = options.pop("setting").partition("=")
    folder = cell.folder(root) / f"{limit or 'all'}-{code_digest()}"
    print(folder, file=sys.stderr)
    with progress_bars() as progress:
        homebody.evaluate(
            **options,
            agent_settings={key: value} if key else {},
            limit=limit,
            workers=workers,
            out=folder,
            progress=progress,
        )


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    body = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    head = [f"### {title}", "", f"| {' | '.join(headings)} |", "|" + "---|" * len(headings)]
    return "\n".join([*head, *body]) if body else ""


SCORE_HEADINGS = ("Episodes", *METRICS.values())


def scores(run: Run | None) -> list[object]:
    if run is None:
        return ["not run"] + [""] * len(METRICS)
    summary = run.summary()
    others = [percent(summary[name]) for name in METRICS if name != "sr"]
    return [summary["episodes"], with_interval(summary, "sr"), *others]


def only(run: Run, episodes: Iterable[str]) -> Run:
    wanted = set(episodes)
    return replace(run, records=tuple(record for record in run.records if record.episode in wanted))


def main_rows(runs: Runs) -> Iterator[list[object]]:
    for goal_only, agent, mode in product((False, True), AGENTS, MODES):
        unseen, seen = (runs.get(Cell(agent, mode, split, goal_only)) for split in (UNSEEN, SEEN))
        if unseen or seen:
            yield [agent, mode, "goal only" if goal_only else "with steps", *scores(unseen), *scores(seen)]


def type_rows(runs: Runs) -> Iterator[list[object]]:
    for cell in grid(AGENTS, MODES, [UNSEEN, SEEN]):
        if cell in runs:
            by_type = runs[cell].summary()["by_task_type"]
            rates = {kind: f"{percent(each['sr'])} ({each['episodes']})" for kind, each in by_type.items()}
            yield [cell.agent, cell.perception, cell.split, *(rates.get(kind, "") for kind in TaskType)]


def diagnostic_rows(runs: Runs) -> Iterator[list[object]]:
    if TRUE_TASK in runs:
        yield [f"{UNSEEN}, given the true task", *scores(runs[TRUE_TASK])]
    if GENERATED in runs:
        run = runs[GENERATED]
        yield ["Generated tasks", *scores(run)]
        if hidden := list(filter(hides_its_object, run.manifest.episodes)):
            yield ["Those that hide the object", *scores(only(run, hidden))]


GAIN_HEADINGS = ("SR gain", "GC gain", "PLW SR gain", "Won / lost")


def gains(history: History, first_cell: Cell, second_cell: Cell) -> list[object]:
    """Between the two runs that have the most episodes in common; empty if there are none."""
    pairs = [
        ({*first.manifest.episodes} & {*second.manifest.episodes}, first, second)
        for first, second in product(history[first_cell], history[second_cell])
    ]
    shared, first, second = max(pairs, key=lambda pair: len(pair[0]), default=((), None, None))
    if not shared:
        return []
    change = compare(only(first, shared), only(second, shared))
    rates = [percent(change[run]["sr"]) for run in ("first", "second")]
    intervals = [with_interval(change, name, sign="+") for name in ("sr", "gc", "plw_sr")]
    return [change["episodes"], *rates, *intervals, f"{change['gained']} / {change['lost']}"]


def rival_rows(history: History) -> Iterator[list[object]]:
    for mode, (first, second) in product(MODES, combinations(AGENTS, 2)):
        if row := gains(history, Cell(first, mode), Cell(second, mode)):
            yield [first, second, mode, *row]


def ablation_rows(history: History) -> Iterator[list[object]]:
    for mode, (setting, label) in product(("oracle", "noisy"), ABLATIONS.items()):
        full = Cell("film-active", mode)
        if row := gains(history, full._replace(setting=setting), full):
            yield [label, mode, *row]


def unseen_summaries(runs: Runs) -> Iterator[tuple[list[object], dict]]:
    for cell in grid(AGENTS, MODES):
        if cell in runs:
            summary = runs[cell].summary()
            yield [cell.agent, cell.perception, summary["episodes"]], summary


def cause_rows(runs: Runs) -> Iterator[list[object]]:
    for labels, summary in unseen_summaries(runs):
        yield [*labels, *(summary["failure_causes"].get(cause, 0) for cause in Cause)]


def cost_rows(runs: Runs) -> Iterator[list[object]]:
    for labels, summary in unseen_summaries(runs):
        steps, rate = summary["steps"] / summary["episodes"], summary["steps_per_cpu_second"]
        yield [*labels, f"{steps:.0f}", f"{rate:,.0f}", summary["peak_worker_mb"]]


def report(runs: Runs, history: History) -> str:
    machines = " and ".join(sorted({run.manifest.hardware for run in runs.values()}))
    preface = (
        f"Backend `{BACKEND}`, seed 0, on {machines}. These are not leaderboard scores. Scores are in "
        f"percent, with 95% intervals in brackets. {UNSEEN} has 821 episodes and {SEEN} 820: a smaller "
        "number is a sample, spread evenly over the split."
    )
    run_headings = ["Agent", "Perception", "Episodes"]
    split_headings = [
        heading for split in (UNSEEN, SEEN) for heading in (f"{split} episodes", *METRICS.values())
    ]
    tables = [
        table("Agents", ["Agent", "Perception", "Instruction", *split_headings], main_rows(runs)),
        table(
            f"One agent's gain over another, paired, on {UNSEEN}",
            ["From", "To", "Perception", "Episodes", "SR from", "SR to", *GAIN_HEADINGS],
            rival_rows(history),
        ),
        table(
            "SR by task type, with steps (episodes in brackets)",
            ["Agent", "Perception", "Split", *(kind.name.lower() for kind in TaskType)],
            type_rows(runs),
        ),
        table("Diagnostics of steward, oracle perception", ["Tasks", *SCORE_HEADINGS], diagnostic_rows(runs)),
        table(
            f"What each change adds to film-active, paired, on {UNSEEN}",
            ["Change", "Perception", "Episodes", "SR without", "SR with", *GAIN_HEADINGS],
            ablation_rows(history),
        ),
        table(f"Failed episodes by cause, on {UNSEEN}", [*run_headings, *Cause], cause_rows(runs)),
        table(
            f"Cost on {UNSEEN}",
            [*run_headings, "Mean steps", "Steps a CPU second", "Peak MB a worker"],
            cost_rows(runs),
        ),
    ]
    return "\n\n".join(filter(None, [preface, *tables]))


def group_and_limit(text: str) -> tuple[str, int | None]:
    name, colon, limit = text.partition(":")
    if name not in GROUPS or (colon and not (limit.isdecimal() and int(limit))):
        raise argparse.ArgumentTypeError(f"{text!r} is not GROUP or GROUP:EPISODES; see --help")
    return name, int(limit) if limit else None


def mode_and_limit(text: str) -> tuple[str, int]:
    mode, _, limit = text.partition("=")
    if not (mode in MODES and limit.isdecimal() and int(limit)):
        raise argparse.ArgumentTypeError(f"{text!r} is not MODE=EPISODES, such as learned=100")
    return mode, int(limit)


def main() -> None:
    listing = "groups (runs):\n" + "\n".join(f"  {name} ({len(cells)})" for name, cells in GROUPS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("groups", nargs="*", type=group_and_limit, metavar="GROUP[:EPISODES]")
    parser.add_argument(
        "--limit",
        type=mode_and_limit,
        action="append",
        default=[],
        metavar="MODE=EPISODES",
        help="for every run in a perception mode, unless its group has a number; repeatable",
    )
    parser.add_argument("--tables", action="store_true", help="run nothing")
    parser.add_argument("--current", action="store_true", help="ignore runs of other code or weights")
    parser.add_argument("--workers", type=int, default=usable_cores())
    parser.add_argument("--out", type=Path, default=Path("runs", "results"), help="where the runs are kept")
    args = parser.parse_args()
    for name, group_limit in [] if args.tables else args.groups or [(name, None) for name in GROUPS]:
        for cell in GROUPS[name]:
            limit = group_limit or dict(args.limit).get(cell.perception)
            sizes = {run.manifest.settings.limit for run in finished(cell, args.out, args.current)}
            if not sizes & {limit, None}:
                play(cell, limit, args.out, args.workers)
    history = {cell: finished(cell, args.out, args.current) for cell in CELLS}
    if not (runs := {cell: found[0] for cell, found in history.items() if found}):
        raise HomebodyError(f"{args.out} has no finished run: name a group to run.")
    code = code_digest()
    if stale := sum(run.manifest.code != code for run in runs.values()):
        print(f"{stale} of {len(runs)} runs are of other code: --current repeats them.", file=sys.stderr)
    for run in runs.values():
        if raised := sum(record.ending is Ending.RAISED for record in run.records):
            print(f"The agent raised in {raised} episodes: homebody eval show {run.folder}", file=sys.stderr)
    print(report(runs, history))


if __name__ == "__main__":
    try:
        main()
    except HomebodyError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted: repeat the command to resume.")
