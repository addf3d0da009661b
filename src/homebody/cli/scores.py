"""Runs as text for the terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from typer import echo

from homebody.cli.console import print_table
from homebody.core.tasks import TaskType
from homebody.evaluation.metrics import METRICS
from homebody.evaluation.records import Ending, Record, describe
from homebody.evaluation.runs import BACKEND, Run, compare, percent, with_interval


def print_summary(run: Run) -> None:
    summary = run.summary()
    unfinished = "" if run.complete else f" of {len(run.manifest.episodes):,}"
    noun = "episode" if len(run.manifest.episodes) == 1 else "episodes"
    echo(f"{run.manifest.settings.title}, {summary['episodes']:,}{unfinished} {noun}")
    print_table(
        ["Score", "%", "95% interval"],
        [
            (label, percent(summary[name]), " to ".join(map(percent, summary["intervals"][name])))
            for name, label in METRICS.items()
        ],
    )
    print_table(
        ["Task type", "Episodes", "SR (95% interval)", "GC", "PLW SR", "PLW GC"],
        [_type_row(TaskType(kind), figures) for kind, figures in summary["by_task_type"].items()],
    )
    if causes := summary["failure_causes"]:
        rows = [(cause, count, percent(count / summary["episodes"])) for cause, count in causes.items()]
        print_table(["Failure cause", "Episodes", "% of all"], [row for row in rows if row[1]])
    if raised := [record for record in run.records if record.ending is Ending.RAISED]:
        echo(f"The agent raised in {len(raised)} episodes, which count as failed. To see why:")
        echo(f"  homebody eval show {run.folder} {raised[0].episode}")
    echo(
        f"{summary['steps']:,} steps at {summary['steps_per_cpu_second']:,.0f} a CPU second, "
        f"at most {summary['peak_worker_mb']:,} MB a worker, on {summary['hardware']}."
    )
    echo(f"Backend {BACKEND}: these are not leaderboard scores. The run is in {run.folder}")


def _type_row(kind: TaskType, figures: dict[str, Any]) -> list[str]:
    others = [percent(figures[name]) for name in METRICS if name != "sr"]
    return [kind.name.lower(), figures["episodes"], with_interval(figures, "sr"), *others]


def print_comparison(first: Run, second: Run) -> None:
    change = compare(first, second)
    echo(f"First:  {first.manifest.settings.title}\nSecond: {second.manifest.settings.title}")
    print_table(
        ["Score", "First", "Second", "Gain (95% interval)"],
        [
            (
                label,
                percent(change["first"][name]),
                percent(change["second"][name]),
                with_interval(change, name, sign="+"),
            )
            for name, label in METRICS.items()
        ],
    )
    echo(
        f"Of {change['episodes']:,} episodes, only the second run solved {change['gained']}, "
        f"and only the first {change['lost']}."
    )


def print_failures(records: Sequence[Record]) -> None:
    for record in records:
        if not record.success:
            echo(f"{record.episode}  {record.room}  {describe(record.task)}  {_outcome(record)}")
    echo()


def print_episode(record: Record) -> None:
    echo(f"{record.episode} in {record.room}: {record.goal}\nTask: {describe(record.task)}")
    if record.reading:
        echo(f"Read as: {describe(record.reading)}")
    number = 1
    for step, repeats in groupby(record.steps):
        times = len(list(repeats))
        words = [step.action, step.target, f"failed: {step.failure}" if step.failure else ""]
        echo(f"{number:5}  {' '.join(filter(None, words))}{f' x{times}' if times > 1 else ''}")
        number += times
    echo(record.error, nl=False)
    if record.subtask:
        echo(f"Last subtask: {record.subtask}")
    echo(f"{record.met} of {record.total} goal conditions, {_outcome(record)}")


def _outcome(record: Record) -> str:
    result = "solved" if record.success else "failed"
    if record.verdict:
        result = f"{record.verdict.cause}: {record.verdict.detail}"
    return f"{result} ({record.ending} after {record.length} steps; the expert took {record.expert_length})"
