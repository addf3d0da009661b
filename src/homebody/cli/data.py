"""`homebody data add` and `homebody data list`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from homebody.cli.console import print_table, progress_bars
from homebody.data.alfred.store import AlfredStore, store_path

app = typer.Typer(help="Import benchmarks into the local store (HOMEBODY_HOME).", no_args_is_help=True)


@app.command()
def add(
    name: Annotated[Literal["alfred", "r2r"], typer.Argument(help="The data set.")],
    sources: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="FOLDER_OR_ARCHIVE",
            help="Where the files are, under their upstream names. Repeatable. Without it: download them.",
        ),
    ] = None,
) -> None:
    """Import a data set, in place of any earlier import of it."""
    from homebody.data.alfred.importer import import_alfred
    from homebody.data.r2r.importer import import_r2r

    if name == "r2r":
        with progress_bars() as progress:
            typer.echo(import_r2r(sources or [], progress).summary())
        return
    with progress_bars() as progress:
        store = import_alfred(sources or [], progress)
    _describe(store)


@app.command("list")
def list_imported() -> None:
    """Show what has been imported."""
    if store_path().exists():
        _describe(AlfredStore.open())
    else:
        typer.echo(f"Nothing is imported in {store_path().parent}: run `homebody data add alfred`.")


def _describe(store: AlfredStore) -> None:
    splits = store.summary()
    extent = "a partial release" if any(split.partial for split in splits) else "the whole release"
    typer.echo(f"alfred: {extent} with {len(store.rooms)} rooms, in {store.path}")
    print_table(
        ["Split", "Episodes", "Trajectories", "Rooms", "State"],
        [
            (
                split.split,
                f"{split.episodes:,}",
                f"{split.trajectories:,} of {split.official_trajectories:,}",
                split.rooms,
                "absent" if not split.trajectories else "partial" if split.partial else "whole",
            )
            for split in splits
        ],
    )
