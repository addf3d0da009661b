"""Turning a release of ALFRED into the store."""

import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rich.progress import Progress

from homebody.core.camera import Cell, Pose
from homebody.core.errors import HomebodyError
from homebody.core.surveys import Survey, SurveyedObject
from homebody.data.alfred.layouts import read_cells, read_classes, read_objects, read_standing_poses
from homebody.data.alfred.splits import SPLITS
from homebody.data.alfred.store import AlfredStore, StoreWriter, new_store, store_path
from homebody.data.alfred.traces import Traces
from homebody.data.alfred.trajectories import read_trajectory
from homebody.data.downloads import Download, fetch
from homebody.data.home import home
from homebody.data.sources import SourceFile, find_files

OBJECT_BOXES = "ai2thor-object-metadata.json"
TRAJECTORY = "traj_data.json"
_NAMES = re.compile(rf"{OBJECT_BOXES}|{TRAJECTORY}|FloorPlan\d+-(layout\.npy|openable\.json|objects\.json)")


RELEASE_DOWNLOAD = Download(
    "alfred.tar.gz",
    "https://github.com/askforalfred/alfred/archive/f91f4c0c96c7a29f33d0557f86b0a21035379b3b.tar.gz",
    sha256=None,
)
OBJECT_BOXES_DOWNLOAD = Download(
    OBJECT_BOXES,
    "https://raw.githubusercontent.com/allenai/procthor/53d5bd4c8c96a699e6a615dc390abb670cc9d353"
    f"/procthor/databases/{OBJECT_BOXES}",
    sha256="5bb9020b50b0f398e5460519d61347dfe115119dfcc3b136b02d1116bb13416a",
)


def import_alfred(sources: Sequence[Path] = (), progress: Progress | None = None) -> AlfredStore:
    """Replace the store with what these folders and archives hold between them, or else with a download.

    ALFRED itself does not ship iTHOR's object boxes, so they are downloaded whenever the sources lack them.
    """
    progress = progress or Progress(disable=True)
    downloads = home() / "downloads" / "alfred"
    with new_store(store_path()) as writer:
        release = _Release(writer, progress)
        for source in sources:
            release.add(Path(source).expanduser())
        if not sources:
            archive = fetch(RELEASE_DOWNLOAD, downloads, progress)
            try:
                release.add(archive)
                release.check()
            except HomebodyError:
                archive.unlink()  # It has no checksum, so the next try would trust it.
                raise
        release.check()
        if not release.objects:
            release.add(fetch(OBJECT_BOXES_DOWNLOAD, downloads, progress))
        release.write_surveys()
        shutil.rmtree(downloads, ignore_errors=True)
    return AlfredStore.open()


class _Release:
    """Trajectories go straight to the store. What is known about rooms waits until every file is read."""

    def __init__(self, writer: StoreWriter, progress: Progress) -> None:
        self._writer = writer
        self._progress = progress
        self._traces: defaultdict[str, Traces] = defaultdict(Traces)
        self.objects: dict[str, tuple[SurveyedObject, ...]] = {}
        self._cells: dict[str, tuple[Cell, ...]] = {}
        self._standing: dict[str, dict[str, Pose]] = {}
        self._classes: dict[str, tuple[str, ...]] = {}

    @property
    def _rooms(self) -> set[str]:
        return self._cells.keys() & self._standing.keys() & self._classes.keys()

    def add(self, source: Path) -> None:
        for file in find_files(source, _NAMES, self._progress):
            self._read(file)

    def check(self) -> None:
        if not self._traces:
            raise HomebodyError(
                f"Found no {TRAJECTORY}: add --from with ALFRED's data/json_2.1.0, or with its archive."
            )
        if missing := sorted(self._traces.keys() - self._rooms):
            raise HomebodyError(
                f"Found episodes in {missing[0]} but not its three layout files: "
                "add --from with ALFRED's gen/layouts."
            )

    def write_surveys(self) -> None:
        for room in sorted(self._rooms & self.objects.keys()):
            survey = Survey(
                room, self.objects[room], self._classes[room], self._cells[room], self._standing[room]
            )
            self._writer.add_survey(self._traces[room].complete(survey))

    def _read(self, file: SourceFile) -> None:
        name = file.path.name
        room, _, part = name.partition("-")
        try:
            if name == TRAJECTORY:
                self._read_trajectory(file)
            elif name == OBJECT_BOXES:
                self.objects = read_objects(file.text)
            elif part == "layout.npy":
                self._cells[room] = read_cells(file.content)
            elif part == "openable.json":
                self._standing[room] = read_standing_poses(file.text)
            else:
                self._classes[room] = read_classes(file.text)
        except ValueError as error:
            raise HomebodyError(f"Cannot read {file.path} ({error}): restore it from the release.") from error

    def _read_trajectory(self, file: SourceFile) -> None:
        split = next((part for part in reversed(file.path.parts) if part in SPLITS), None)
        if split is None:
            raise HomebodyError(
                f"{file.path} has no split: keep it below a folder named {', '.join(SPLITS)}."
            )
        trajectory = read_trajectory(file.text)
        episode = trajectory.episode
        if not split.startswith("tests") and not (episode.task and episode.demonstration):
            raise ValueError(f"it is in {split} but has no goal or no plan")
        if self._writer.add_trajectory(split, trajectory):
            self._traces[episode.room].add(episode)
