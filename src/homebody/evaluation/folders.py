"""Run folders: `run.json` says what is run, `episodes.jsonl` grows as it runs, `summary.json` comes last."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from homebody.core.errors import HomebodyError
from homebody.core.files import atomic_path, sole_writer
from homebody.evaluation.benchmarks import find_benchmark
from homebody.evaluation.outcomes import Outcome
from homebody.evaluation.runs import Manifest, Run

FORMAT = 1
MANIFEST, EPISODES, SUMMARY = "run.json", "episodes.jsonl", "summary.json"
MAX_WORDS_LENGTH = 160

Content = TypeVar("Content")


class _Versioned(Struct):
    format: int


class _Named(Struct):
    benchmark: str


class _Heading(Struct):
    settings: _Named


def load_run(folder: Path | str, *, unfinished: bool = False) -> Run[Any]:
    """Read a run, with its records in the order of the split."""
    folder = Path(folder)
    manifest = _read_manifest(folder)
    kind = find_benchmark(manifest.settings.benchmark).record
    run = ordered_run(manifest, list(_read_records(folder / EPISODES, kind)), folder)
    if not (run.complete or unfinished):
        raise HomebodyError(
            f"{folder} has {len(run.records)} of {len(manifest.episodes)} episodes: "
            "repeat its command to finish it."
        )
    return run


def ordered_run(manifest: Manifest[Any], records: list[Outcome], folder: Path | None) -> Run[Any]:
    played = {record.episode: record for record in records}
    return Run(manifest, tuple(played[name] for name in manifest.episodes if name in played), folder)


def default_folder(parent: Path, manifest: Manifest[Any]) -> Path:
    """The folder of an unfinished run with these settings and this code, or else a new one."""
    settings = manifest.settings
    words = re.sub(r"[^\w-]", "_", f"{settings.agent}-{settings.split}-{settings.mode}")[:MAX_WORDS_LENGTH]
    identity = msgspec.json.encode(
        [settings, manifest.code, manifest.weights, manifest.episodes], order="sorted"
    )
    stem = f"{settings.benchmark}-{words}-{hashlib.sha256(identity).hexdigest()[:6]}"
    folders = (parent / (f"{stem}-{number}" if number > 1 else stem) for number in count(1))
    return next(folder for folder in folders if not (folder / SUMMARY).exists())


class RunWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.earlier = load_run(folder, unfinished=True).records
        self._rewrite(self.earlier)

    def add(self, record: Outcome) -> None:
        with (self._folder / EPISODES).open("ab") as log:
            log.write(msgspec.json.encode(record) + b"\n")

    def finish(self, run: Run[Any]) -> None:
        self._rewrite(run.records)
        for name, content in run.benchmark.files(run).items():
            with atomic_path(self._folder / name) as draft:
                draft.write_bytes(msgspec.json.encode(content) + b"\n")
        _write_json(self._folder / SUMMARY, run.summary())

    def _rewrite(self, records: Sequence[Outcome]) -> None:
        with atomic_path(self._folder / EPISODES) as draft:
            draft.write_bytes(msgspec.json.Encoder().encode_lines(records))


@contextmanager
def writing_run(folder: Path, manifest: Manifest[Any]) -> Iterator[RunWriter]:
    """Begin a run in a new or empty folder, or resume the same run. Anything else is refused."""
    if folder.is_file() or (any(folder.glob("[!.]*")) and not (folder / MANIFEST).exists()):
        raise HomebodyError(f"{folder} exists and is not a run: give --out a new or empty folder.")
    with sole_writer(folder / MANIFEST):
        if (folder / MANIFEST).exists():
            _check_same(folder, _read_manifest(folder), manifest)
        else:
            _write_json(folder / MANIFEST, manifest)
        yield RunWriter(folder)


def _check_same(folder: Path, stored: Manifest[Any], wanted: Manifest[Any]) -> None:
    if changes := stored.settings.differences(wanted.settings):
        raise HomebodyError(
            f"{folder} holds a run with {'; '.join(changes)}: repeat its settings, or give another --out."
        )
    if (stored.code, stored.weights) != (wanted.code, wanted.weights):
        raise HomebodyError(f"{folder} was run with other code or weights: give another --out.")
    if (stored.episodes, stored.data) != (wanted.episodes, wanted.data):
        raise HomebodyError(f"{folder} was run on another import of the data: give another --out.")


def _read_manifest(folder: Path) -> Manifest[Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise HomebodyError(f"{folder} has no {MANIFEST}: give a folder that `homebody eval` wrote.")
    content, remedy = path.read_bytes(), "restore it, or run anew with another --out"
    if (found := _decode(content, _Versioned, str(path), remedy).format) != FORMAT:
        raise HomebodyError(f"{folder} has format {found}, and this Homebody reads {FORMAT}: run it anew.")
    benchmark = find_benchmark(_decode(content, _Heading, str(path), remedy).settings.benchmark)
    return _decode(content, Manifest[benchmark.settings], str(path), remedy)  # type: ignore[name-defined]


def _read_records(path: Path, kind: type[Outcome]) -> Iterator[Outcome]:
    """Without the half line that a killed run may leave."""
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _decode(line, kind, f"line {number} of {path}", "delete that line to play it again")
        except HomebodyError:
            if line.endswith((b"\n", b"\r")):
                raise


def _decode(content: bytes, kind: type[Content], place: str, remedy: str) -> Content:
    try:
        return msgspec.json.decode(content.decode("utf-8-sig"), type=kind)
    except ValueError as error:
        raise HomebodyError(f"Cannot read {place} ({error}): {remedy}.") from error


def _write_json(path: Path, content: object) -> None:
    with atomic_path(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")
