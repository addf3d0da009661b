"""The imported benchmark, apart from image features."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from homebody.core.errors import HomebodyError
from homebody.core.panoramas import Route
from homebody.data.database import Database, encode, new_database
from homebody.data.home import home
from homebody.data.r2r.formats import Graph, Walk
from homebody.data.r2r.splits import FIT, HELD_OUT, OFFICIAL_PATHS, SPLITS, is_held_out

VERSION = 1
_SCHEMA = """
    CREATE TABLE splits (name TEXT PRIMARY KEY, walks BLOB);
    CREATE TABLE buildings (name TEXT PRIMARY KEY, graph BLOB, captions BLOB);
"""
_REMEDY = "run `homebody data add r2r`"


def store_path() -> Path:
    return home() / "r2r.sqlite"


class SplitSummary(NamedTuple):
    split: str
    episodes: int
    paths: int
    buildings: int


class R2RStore(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path, VERSION, _REMEDY)

    @classmethod
    def open(cls) -> "R2RStore":
        """The store in `HOMEBODY_HOME`."""
        if not store_path().exists():
            raise HomebodyError(f"R2R is not in {home()}: {_REMEDY}, or set HOMEBODY_HOME.")
        return cls(store_path())

    @property
    def buildings(self) -> list[str]:
        return [name for (name,) in self._query("SELECT name FROM buildings ORDER BY name")]

    @property
    def captioned_buildings(self) -> list[str]:
        return [name for (name,) in self._query("SELECT name FROM buildings WHERE captions IS NOT NULL")]

    def routes(self, split: str) -> list[Route]:
        """One for each instruction, ordered by building."""
        routes = [
            Route(f"{walk.path_id}_{index}", walk.scan, walk.path, walk.heading, instruction)
            for walk in self._walks(split)
            for index, instruction in enumerate(walk.instructions)
        ]
        if not routes:
            raise HomebodyError(f"The store has no episode of {split}: {_REMEDY} with a release that does.")
        return routes

    def graph(self, building: str) -> Graph:
        for (record,) in self._query("SELECT graph FROM buildings WHERE name = ?", building):
            return self._decode(record, Graph)
        raise HomebodyError(f"Unknown building {building!r}: {_REMEDY} with its connectivity file.")

    def captions(self, building: str) -> list[tuple[str, ...]]:
        """For each viewpoint of the graph: down, middle and top for each of the eight sectors in turn."""
        for (record,) in self._query("SELECT captions FROM buildings WHERE name = ?", building):
            if record:
                return self._decode(record, list[tuple[str, ...]])
        raise HomebodyError(
            f"The store has no captions of {building}: {_REMEDY} with NavGPT's observations_list too, "
            "or use --views none."
        )

    def summary(self) -> list[SplitSummary]:
        return [
            SplitSummary(
                split,
                sum(len(walk.instructions) for walk in walks),
                len(walks),
                len({walk.scan for walk in walks}),
            )
            for split, walks in ((split, self._walks(split)) for split in OFFICIAL_PATHS)
        ]

    def _walks(self, split: str) -> list[Walk]:
        if split not in SPLITS:
            raise HomebodyError(f"Unknown split {split!r}: use one of {', '.join(SPLITS)}.")
        if split in (FIT, HELD_OUT):
            return [walk for walk in self._walks("train") if is_held_out(walk.scan) == (split == HELD_OUT)]
        rows = self._query("SELECT walks FROM splits WHERE name = ?", split)
        return self._decode(rows[0][0], list[Walk]) if rows else []


def write_store(
    walks: Mapping[str, Sequence[Walk]],
    graphs: Mapping[str, Graph],
    captions: Mapping[str, Sequence[Sequence[str]]],
) -> R2RStore:
    with new_database(store_path(), VERSION, _SCHEMA) as database:
        for split, listed in sorted(walks.items()):
            ordered = sorted(listed, key=lambda walk: walk.scan)
            database.execute("INSERT INTO splits VALUES (?, ?)", (split, encode(ordered)))
        for name, graph in sorted(graphs.items()):
            described = encode(captions[name]) if name in captions else None
            database.execute("INSERT INTO buildings VALUES (?, ?, ?)", (name, encode(graph), described))
    return R2RStore.open()
