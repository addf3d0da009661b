"""`homebody data add` and `homebody data list`."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Literal, NamedTuple

import typer

from homebody.cli.console import print_table, progress_bars
from homebody.data import pfn_pic
from homebody.data.alfred import store as alfred
from homebody.data.home import home
from homebody.data.r2r import store as r2r
from homebody.data.r2r.features import Features, imported_features
from homebody.data.r2r.splits import OFFICIAL_PATHS

app = typer.Typer(help="Import benchmarks into the local store (HOMEBODY_HOME).", no_args_is_help=True)

MATTERPORT_TERMS = "https://matterport.com/matterport-end-user-license-agreement-academic-use-model-data"


@app.command()
def add(
    name: Annotated[Literal["alfred", "r2r", "pfn-pic"], typer.Argument(help="The data set.")],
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
    with progress_bars() as progress:
        resolve_name(_DATA_SETS[name].importer)(sources or [], progress)
    _DATA_SETS[name].describe()


@app.command("list")
def list_imported() -> None:
    """Show what has been imported."""
    imported = [data_set for data_set in _DATA_SETS.values() if data_set.path().exists()]
    for data_set in imported:
        data_set.describe()
    if not imported:
        typer.echo(f"Nothing is imported in {home()}: run `homebody data add {'|'.join(_DATA_SETS)}`.")


def _describe_alfred() -> None:
    store = alfred.AlfredStore.open()
    splits = store.summary()
    extent = _extent(any(split.partial for split in splits))
    typer.echo(f"alfred: {extent} with {len(store.rooms)} rooms, in {store.path}")
    print_table(
        ["Split", "Episodes", "Trajectories", "Rooms", "State"],
        [_row(*split, split.official_trajectories) for split in splits],
    )


def _describe_r2r() -> None:
    store = r2r.R2RStore.open()
    splits = store.summary()
    extent = _extent(any(split.paths < OFFICIAL_PATHS[split.split] for split in splits))
    buildings = f"{len(store.buildings)} buildings, {len(store.captioned_buildings)} of them with captions"
    typer.echo(f"r2r: {extent} with {buildings}, in {store.path}")
    print_table(
        ["Split", "Episodes", "Paths", "Buildings", "State"],
        [_row(*split, OFFICIAL_PATHS[split.split]) for split in splits],
    )
    for name, path in imported_features().items():
        features = Features(path)
        typer.echo(f"--views features:{name} has {len(features):,} viewpoints, {features.width:,} wide.")
    typer.echo(f"R2R is for non-commercial academic use, under Matterport's terms: {MATTERPORT_TERMS}")


def _describe_pfn_pic() -> None:
    typer.echo(pfn_pic.PfnPicStore.open().summary())


def _extent(partial: bool) -> str:
    return "a partial release" if partial else "the whole release"


def _row(split: str, episodes: int, found: int, places: int, official: int) -> tuple[object, ...]:
    state = "absent" if not found else "partial" if found < official else "whole"
    return split, f"{episodes:,}", f"{found:,} of {official:,}", places, state


class _DataSet(NamedTuple):
    importer: str
    """As `module:function`, so that `--help` does not import it."""
    path: Callable[[], Path]
    describe: Callable[[], None]


_DATA_SETS = {
    "alfred": _DataSet("homebody.data.alfred.importer:import_alfred", alfred.store_path, _describe_alfred),
    "r2r": _DataSet("homebody.data.r2r.importer:import_r2r", r2r.store_path, _describe_r2r),
    "pfn-pic": _DataSet("homebody.data.pfn_pic:import_pfn_pic", pfn_pic.store_path, _describe_pfn_pic),
}
