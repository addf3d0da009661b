"""The imported benchmark: one SQLite file of compressed MessagePack records, never changed in place."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from homebody.core.episodes import Episode
from homebody.core.errors import HomebodyError
from homebody.core.files import atomic_path, sole_writer
from homebody.core.surveys import Survey
from homebody.data.alfred.splits import HELD_OUT, OFFICIAL_TRAJECTORIES, SPLITS, is_held_out
from homebody.data.alfred.trajectories import Trajectory
from homebody.data.home import home

VERSION = 1
_SCHEMA = f"""
    PRAGMA user_version = {VERSION};
    PRAGMA journal_mode = OFF;
    CREATE TABLE trajectories (
        id TEXT PRIMARY KEY, split TEXT, task_type TEXT, room TEXT, annotations INTEGER, record BLOB
    );
    CREATE INDEX listing ON trajectories (split, task_type, room, id, annotations);
    CREATE TABLE surveys (room TEXT PRIMARY KEY, record BLOB);
"""
_REMEDY = "run `homebody data add alfred`"

Record = TypeVar("Record")


def store_path() -> Path:
    return home() / "alfred.sqlite"


class SplitSummary(NamedTuple):
    split: str
    episodes: int
    trajectories: int
    rooms: int

    @property
    def official_trajectories(self) -> int:
        return OFFICIAL_TRAJECTORIES[self.split]

    @property
    def partial(self) -> bool:
        return self.trajectories < self.official_trajectories


class AlfredStore:
    """Holds no open file between calls, so it may be shared by threads and sent to other processes."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        [(version,)] = self._query("PRAGMA user_version")
        if version != VERSION:
            raise HomebodyError(f"{path} has format {version}, and this Homebody reads {VERSION}: {_REMEDY}.")

    @classmethod
    def open(cls) -> "AlfredStore":
        """The store in `HOMEBODY_HOME`."""
        if not store_path().exists():
            raise HomebodyError(f"ALFRED is not in {home()}: {_REMEDY}, or set HOMEBODY_HOME.")
        return cls(store_path())

    @property
    def rooms(self) -> list[str]:
        return [room for (room,) in self._query("SELECT room FROM surveys ORDER BY length(room), room")]

    def survey(self, room: str) -> Survey:
        for (record,) in self._query("SELECT record FROM surveys WHERE room = ?", room):
            return self._decode(record, Survey)
        raise HomebodyError(
            f"Unknown room {room!r}: ALFRED has FloorPlan1 to 30, 201 to 230, 301 to 330 and 401 to 430."
        )

    def episode_ids(self, split: str) -> list[str]:
        """Ordered by task type and then by room, so that evenly spaced ones are a fair sample."""
        return list(self.episode_rooms(split))

    def episode_rooms(self, split: str) -> dict[str, str]:
        """The room of each episode, in the order of `episode_ids`."""
        listing = self._listing(split)
        return {f"{task}/{index}": room for task, room, count in listing for index in range(count)}

    def episodes(self, split: str) -> Iterator[Episode]:
        for task_id, _, count in self._listing(split):
            yield from map(self._trajectory(task_id).annotated, range(count))

    def episode(self, episode_id: str) -> Episode:
        task_id, _, index = episode_id.partition("/")
        trajectory = self._trajectory(task_id)
        if index not in map(str, range(len(trajectory.instructions))):
            raise HomebodyError(
                f"Unknown episode {episode_id!r}: use {task_id}/0 to /{len(trajectory.instructions) - 1}."
            )
        return trajectory.annotated(int(index))

    def summary(self) -> list[SplitSummary]:
        counts = (
            "SELECT coalesce(sum(annotations), 0), count(*), count(DISTINCT room) "
            "FROM trajectories WHERE split = ?"
        )
        return [SplitSummary(split, *self._query(counts, split)[0]) for split in SPLITS]

    def _listing(self, split: str) -> list[tuple[str, str, int]]:
        if split not in (*SPLITS, HELD_OUT):
            raise HomebodyError(f"Unknown split {split!r}: use one of {', '.join((*SPLITS, HELD_OUT))}.")
        rows = self._query(
            "SELECT id, room, annotations FROM trajectories WHERE split = ? ORDER BY task_type, room, id",
            "train" if split == HELD_OUT else split,
        )
        if split == HELD_OUT:
            rows = [row for row in rows if is_held_out(row[1])]
        if not rows:
            raise HomebodyError(f"The store has no episode of {split}: {_REMEDY} with a release that does.")
        return rows

    def _trajectory(self, task_id: str) -> Trajectory:
        for (record,) in self._query("SELECT record FROM trajectories WHERE id = ?", task_id):
            return self._decode(record, Trajectory)
        raise HomebodyError(
            f"Unknown task id {task_id!r}: an episode is named like trial_T20190908_073839_704604/0."
        )

    def _query(self, statement: str, *values: str) -> list[Any]:
        address = f"{self.path.as_uri()}?immutable=1&mode=ro"
        with self._checked(), closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute(statement, values).fetchall()

    def _decode(self, record: bytes, kind: type[Record]) -> Record:
        with self._checked():
            return msgspec.msgpack.decode(zlib.decompress(record), type=kind)

    @contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error, msgspec.DecodeError) as error:
            raise HomebodyError(f"Cannot read {self.path} ({error}): {_REMEDY} again.") from error


class StoreWriter:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)

    def add_trajectory(self, split: str, trajectory: Trajectory) -> bool:
        """False if its task id is there already, as when a release holds both its JSON and its full copy."""
        episode = trajectory.episode
        task_type = episode.task.type if episode.task else ""
        row = episode.id, split, task_type, episode.room, len(trajectory.instructions), _encode(trajectory)
        cursor = self._database.execute("INSERT OR IGNORE INTO trajectories VALUES (?, ?, ?, ?, ?, ?)", row)
        return cursor.rowcount == 1

    def add_survey(self, survey: Survey) -> None:
        self._database.execute("INSERT INTO surveys VALUES (?, ?)", (survey.name, _encode(survey)))


@contextmanager
def new_store(path: Path) -> Iterator[StoreWriter]:
    """Fill a store that replaces the one at `path` only if the block ends well."""
    try:
        with (
            sole_writer(path),
            atomic_path(path) as draft,
            closing(sqlite3.connect(draft)) as database,
            database,
        ):
            yield StoreWriter(database)
    except sqlite3.OperationalError as error:
        raise HomebodyError(
            f"Cannot write {path} ({error}): free some space, or set HOMEBODY_HOME."
        ) from error


def _encode(record: Trajectory | Survey) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(record), level=1)
