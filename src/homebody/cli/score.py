"""`homebody score`: the official figures of a submission that any program wrote."""

import json
from pathlib import Path
from typing import Annotated

import typer

from homebody.cli.console import print_table
from homebody.cli.eval import AsJson
from homebody.evaluation.navigation import RouteRecord
from homebody.evaluation.runs import printed

app = typer.Typer(help="Score a submission file.", no_args_is_help=True)


@app.command()
def r2r(
    submission: Annotated[Path, typer.Argument(help="A file in the leaderboard's format, or a run folder.")],
    split: Annotated[str, typer.Option(help="val_unseen, val_seen, or a part of train.")] = "val_unseen",
    partial: Annotated[
        bool, typer.Option("--partial", help="Score the episodes that it has, though some are missing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check that every walk follows the graph, and give R2R's figures with nDTW and SDTW."""
    from homebody.evaluation.submissions import score_submission

    figures = score_submission(submission, split, partial=partial)
    if as_json:
        typer.echo(json.dumps(figures))
        return
    missing = f" of {figures['episodes'] + figures['missing']:,}" if figures["missing"] else ""
    typer.echo(f"{submission} on r2r {split}, {figures['episodes']:,}{missing} episodes")
    known = [(name, score) for name, score in RouteRecord.SCORES.items() if figures.get(name) is not None]
    print_table(["Score", "% or m"], [(label, printed(figures[name], rate)) for name, (label, rate) in known])
    if figures["ignored"]:
        typer.echo(f"Entries left out, as they are no scored episode of {split}: {figures['ignored']:,}.")
    if figures["sr"] is None:
        typer.echo(f"Every walk is legal. There is no score: the goals of {split} are secret.")
