"""Turning a release of R2R into the store."""

import re
import shutil
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path, PurePath
from typing import IO

from rich.progress import Progress

from homebody.core.errors import HomebodyError
from homebody.data.downloads import Download, fetch
from homebody.data.home import home
from homebody.data.r2r import features
from homebody.data.r2r.formats import Graph, Walk, read_captions, read_graph, read_walks
from homebody.data.r2r.splits import OFFICIAL_PATHS
from homebody.data.r2r.store import R2RStore, store_path, write_store
from homebody.data.sources import SourceFile, read_whole, stream_files

CAPTIONS_FOLDER = "observations_list"
_GRAPH_ENDING = "_connectivity.json"
_ROUTE_FILES = {f"R2R_{split}.json": split for split in OFFICIAL_PATHS}
_FEATURE_FILES = r"(ResNet-152|CLIP)-.+\.tsv|(pth_|clip_vit).+\.hdf5"
_NAMES = re.compile(
    rf"{'|'.join(_ROUTE_FILES)}|[^.]+{_GRAPH_ENDING}|[0-9A-Za-z]{{11}}\.json|{_FEATURE_FILES}"
)
_ANY_NAME = re.compile(".+")

_ROUTES_URL = (
    "https://raw.githubusercontent.com/HanqingWangAI/SSM-VLN/f0146ce81ab2a8e4ec2aa72058a4de5b40e00a96"
    "/tasks/R2R/data"
)
DOWNLOADS = (
    *(
        Download(name, f"{_ROUTES_URL}/{name}", sha256)
        for name, sha256 in {
            "R2R_train.json": "30af70d96ea217778ba0d1b3085a774a13f36266fef39a13dbe8b03516fbf988",
            "R2R_val_seen.json": "755633db9d5e64d5ca71d329c5046bb722781a09f0d1d501d7e8d094c83652ec",
            "R2R_val_unseen.json": "1cc730adc1c098998ac9191462849fc725e0c5336984a35bfbac7d5f044e682c",
            "R2R_test.json": "f7e28b527ab7fd209010439b327269c18d315888c68ecc81486ef20d58046f10",
        }.items()
    ),
    Download(
        "Matterport3DSimulator.tar.gz",
        "https://github.com/peteanderson80/Matterport3DSimulator/archive"
        "/589d091b111333f9e9f9d6cfd021b2eb68435925.tar.gz",
        sha256=None,
    ),
    Download(
        "NavGPT.zip", "https://www.dropbox.com/sh/i8ng3iq5kpa68nu/AAB53bvCFY_ihYx1mkLlOB-ea?dl=1", sha256=None
    ),
)


def import_r2r(sources: Sequence[Path] = (), progress: Progress | None = None) -> R2RStore:
    """Replace the store with what these folders and archives hold between them, or else with a download.

    Image features are kept beside it. Sources that hold nothing else leave the store as it is.
    """
    progress = progress or Progress(disable=True)
    downloads = home() / "downloads" / "r2r"
    release = _Release(progress)
    for source in sources:
        release.add(Path(source).expanduser())
    for download in () if sources else reversed(DOWNLOADS):  # A later copy of a file wins: pinned ones last.
        file = fetch(download, downloads, progress)
        try:
            release.add(file)
        except HomebodyError:
            file.unlink()  # It may have no checksum, so the next try would trust it.
            raise
    store = release.write()
    shutil.rmtree(downloads, ignore_errors=True)
    return store


class _Release:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._walks: dict[str, list[Walk]] = {}
        self._graphs: dict[str, Graph] = {}
        self._captions: dict[str, dict[str, tuple[str, ...]]] = {}
        self._has_features = False

    def add(self, source: Path) -> None:
        lone_features = source.suffix.lower() in features.SUFFIXES and source.is_file()
        files = stream_files(source, _ANY_NAME if lone_features else _NAMES, self._progress, self._take)
        for file in filter(None, files):
            try:
                self._read(file)
            except ValueError as error:
                raise HomebodyError(
                    f"Cannot read {file.path} ({error}): restore it from the release."
                ) from error

    def write(self) -> R2RStore:
        if self._has_features and not (self._walks or self._graphs or self._captions):
            if not store_path().exists():
                raise HomebodyError("The features are imported, but not R2R: run `homebody data add r2r`.")
            return R2RStore.open()
        if not self._walks:
            raise HomebodyError(f"Found none of {', '.join(_ROUTE_FILES)}: add --from with their folder.")
        self._check_paths()
        captions = {name: self._ordered_captions(name) for name in self._graphs.keys() & self._captions}
        return write_store(self._walks, self._graphs, captions)

    def _take(self, path: PurePath, stream: IO[bytes]) -> SourceFile | None:
        if path.suffix.lower() not in features.SUFFIXES:
            return read_whole(path, stream)
        features.import_features(path, stream, self._progress)
        self._has_features = True
        return None

    def _read(self, file: SourceFile) -> None:
        name = file.path.name
        if name in _ROUTE_FILES:
            self._walks[_ROUTE_FILES[name]] = read_walks(file.text)
        elif name.endswith(_GRAPH_ENDING):
            self._graphs[name.removesuffix(_GRAPH_ENDING)] = read_graph(file.text)
        else:
            try:
                if captions := read_captions(file.text):
                    self._captions[file.path.stem] = captions
            except ValueError:
                # NavGPT keeps summaries and object lists under the same names, in other folders.
                if file.path.parent.name == CAPTIONS_FOLDER:
                    raise

    def _check_paths(self) -> None:
        moves = {
            name: {(graph.viewpoints[a], graph.viewpoints[b]) for a, b in graph.edges}
            | {(viewpoint, viewpoint) for viewpoint in graph.viewpoints}
            for name, graph in self._graphs.items()
        }
        for split, walks in self._walks.items():
            for walk in walks:
                if walk.scan not in moves:
                    raise HomebodyError(
                        f"Found routes in {walk.scan} but not {walk.scan}{_GRAPH_ENDING}: "
                        "add --from with Matterport3DSimulator's connectivity folder."
                    )
                if not moves[walk.scan].issuperset(pairwise((walk.path[0], *walk.path))):
                    raise HomebodyError(
                        f"Path {walk.path_id} of R2R_{split}.json does not follow the edges of "
                        f"{walk.scan}{_GRAPH_ENDING}: restore both from their releases."
                    )

    def _ordered_captions(self, building: str) -> list[tuple[str, ...]]:
        try:
            return [self._captions[building][viewpoint] for viewpoint in self._graphs[building].viewpoints]
        except KeyError as viewpoint:
            raise HomebodyError(
                f"{CAPTIONS_FOLDER}/{building}.json lacks the viewpoint {viewpoint}: restore it from NavGPT."
            ) from None
