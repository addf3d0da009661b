"""Turning a release of ALFRED into the store."""

import re
from collections import defaultdict
from collections.abc import Iterable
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
from homebody.data.sources import SourceFile, find_files

OBJECT_BOXES = "ai2thor-object-metadata.json"
TRAJECTORY = "traj_data.json"
_NAMES = re.compile(rf"{OBJECT_BOXES}|{TRAJECTORY}|FloorPlan\d+-(layout\.npy|openable\.json|objects\.json)")


def import_alfred(sources: Iterable[Path], progress: Progress | None = None) -> AlfredStore:
    """Replace the store with what these folders and archives hold between them."""
    progress = progress or Progress(disable=True)
    with new_store(store_path()) as writer:
        release = _Release(writer)
        for source in sources:
            for file in find_files(source, _NAMES, progress):
                release.read(file)
        release.write_surveys()
    return AlfredStore.open()


class _Release:
    """Trajectories go straight to the store. What is known about rooms waits until every file is read."""

    def __init__(self, writer: StoreWriter) -> None:
        self._writer = writer
        self._traces: defaultdict[str, Traces] = defaultdict(Traces)
        self._objects: dict[str, tuple[SurveyedObject, ...]] = {}
        self._cells: dict[str, tuple[Cell, ...]] = {}
        self._standing: dict[str, dict[str, Pose]] = {}
        self._classes: dict[str, tuple[str, ...]] = {}

    def read(self, file: SourceFile) -> None:
        name = file.path.name
        room, _, part = name.partition("-")
        try:
            if name == TRAJECTORY:
                self._read_trajectory(file)
            elif name == OBJECT_BOXES:
                self._objects = read_objects(file.text)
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

    def write_surveys(self) -> None:
        if not self._traces:
            raise HomebodyError(f"Found no {TRAJECTORY}: add --from with ALFRED's data/json_2.1.0.")
        if not self._objects:
            raise HomebodyError(f"Found no {OBJECT_BOXES}: add --from with that file of allenai/procthor.")
        rooms = self._objects.keys() & self._cells.keys() & self._standing.keys() & self._classes.keys()
        if missing := sorted(self._traces.keys() - rooms):
            raise HomebodyError(
                f"Found episodes in {missing[0]} but not its three layout files: "
                "add --from with ALFRED's gen/layouts."
            )
        for room in sorted(rooms):
            survey = Survey(
                room, self._objects[room], self._classes[room], self._cells[room], self._standing[room]
            )
            self._writer.add_survey(self._traces[room].complete(survey))
