"""Finding files by name in a folder or an archive. Archives are streamed, and nothing is extracted."""

import gzip
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple, TypeVar

from rich.progress import Progress

from homebody.core.errors import HomebodyError

MAX_FILE_BYTES = 256 << 20
"""Six times the largest file of any release."""
_DAMAGED = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError)

Content = TypeVar("Content")


class SourceFile(NamedTuple):
    path: PurePath
    """For a member of an archive, the archive's path and then the member's."""
    content: bytes

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig")


def find_files(source: Path, names: re.Pattern[str], progress: Progress) -> Iterator[SourceFile]:
    """Every file in a folder, a tar or zip archive, or a lone file, whose whole name matches."""
    return stream_files(source, names, progress, read_whole)


def stream_files(
    source: Path, names: re.Pattern[str], progress: Progress, read: Callable[[PurePath, IO[bytes]], Content]
) -> Iterator[Content]:
    """What `read` makes of each file that `find_files` would find, given its path and an open stream."""
    if not source.exists():
        raise HomebodyError(f"{source} does not exist: give a folder or a tar or zip archive.")
    if source.is_dir():
        paths = sorted(_walk(source, names))
        for path in progress.track(paths, description=source.name):
            with path.open("rb") as file:
                yield read(path.absolute(), file)
    elif names.fullmatch(source.name):
        with progress.open(source, "rb", description=source.name) as file:
            yield read(source.absolute(), file)
    else:
        try:
            with progress.open(source, "rb", description=source.name) as archive:
                members = _zip_members if source.suffix.lower() == ".zip" else _tar_members
                for name, stream in members(archive, names):
                    yield read(source / name.lstrip("/"), stream)
        except _DAMAGED as error:
            raise HomebodyError(
                f"{source} is cut short, damaged, or not a plain tar or zip archive: fetch it again, "
                "or unpack it and give the folder."
            ) from error


def _walk(source: Path, names: re.Pattern[str]) -> Iterator[Path]:
    """It follows links, as data is often linked in from another disk, but enters no folder twice."""
    entered = set()
    for folder, subfolders, files in os.walk(source, followlinks=True):
        real = Path(folder).resolve()
        if real in entered:
            subfolders.clear()
            continue
        entered.add(real)
        subfolders.sort()
        yield from (Path(folder, name) for name in files if names.fullmatch(name))


def _tar_members(archive: IO[bytes], names: re.Pattern[str]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=archive) as tar:
        for member in tar:
            wanted = member.isfile() and names.fullmatch(PurePosixPath(member.name).name)
            if wanted and (stream := tar.extractfile(member)):
                yield member.name, stream
        while tar.fileobj.read(1 << 20):
            pass  # The compressor's checksum comes after the last member, where tarfile stops.


def _zip_members(archive: IO[bytes], names: re.Pattern[str]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(archive) as zipped:
        for name in zipped.namelist():
            if names.fullmatch(name.rpartition("/")[2]):
                try:
                    stream = zipped.open(name)
                except RuntimeError as error:  # It is encrypted, or packed by a method that Python lacks.
                    raise zipfile.BadZipFile from error
                with stream:
                    yield name, stream


def read_whole(path: PurePath, stream: IO[bytes]) -> SourceFile:
    content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise HomebodyError(
            f"{path} is over {MAX_FILE_BYTES >> 20} MB, so it is not the data set's: remove it."
        )
    return SourceFile(path, content)
