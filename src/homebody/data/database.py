"""A store: one SQLite file of compressed MessagePack records, never changed in place."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from homebody.core.errors import HomebodyError
from homebody.core.files import atomic_path, sole_writer

Record = TypeVar("Record")


class Database:
    """Holds no open file between calls, so it may be shared by threads and sent to other processes."""

    def __init__(self, path: Path, version: int, remedy: str) -> None:
        self.path = path.absolute()
        self._remedy = remedy
        [(found,)] = self._query("PRAGMA user_version")
        if found != version:
            raise HomebodyError(f"{path} has format {found}, and this Homebody reads {version}: {remedy}.")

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
            raise HomebodyError(f"Cannot read {self.path} ({error}): {self._remedy} again.") from error


@contextmanager
def new_database(path: Path, version: int, schema: str) -> Iterator[sqlite3.Connection]:
    """Fill a database that replaces the one at `path` only if the block ends well."""
    try:
        with (
            sole_writer(path),
            atomic_path(path) as draft,
            closing(sqlite3.connect(draft)) as database,
            database,
        ):
            database.executescript(f"PRAGMA user_version = {version}; PRAGMA journal_mode = OFF; {schema}")
            yield database
    except sqlite3.OperationalError as error:
        raise HomebodyError(
            f"Cannot write {path} ({error}): free some space, or set HOMEBODY_HOME."
        ) from error


def encode(record: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(record), level=1)
