"""What the episodes of a room give away about it."""

import statistics
from collections import defaultdict

import msgspec

from homebody.core.camera import Cell, Pose
from homebody.core.classes import PICKUPABLE
from homebody.core.episodes import Episode, Item
from homebody.core.ids import class_of
from homebody.core.surveys import Survey


class Traces:
    """Gathers where robots walked and worked, and where things lay. The order of episodes does not matter."""

    def __init__(self) -> None:
        self._walked: set[Cell] = set()
        self._used_from: defaultdict[str, set[Pose]] = defaultdict(set)
        self._resting: set[Item] = set()
        self._eye_levels: list[float] = []

    def add(self, episode: Episode) -> None:
        self._resting.update(episode.items)
        if episode.eye_level is not None:
            self._eye_levels.append(episode.eye_level)
        pose = episode.start
        self._walked.add(pose.cell)
        for step in episode.demonstration.steps if episode.demonstration else ():
            pose = pose.after(step.action)
            self._walked.add(pose.cell)
            if step.target and class_of(step.target) not in PICKUPABLE:
                self._used_from[step.target].add(pose)

    def complete(self, survey: Survey) -> Survey:
        return msgspec.structs.replace(
            survey,
            walked=tuple(sorted(self._walked)),
            used_from={target: tuple(sorted(poses)) for target, poses in sorted(self._used_from.items())},
            resting=tuple(sorted(self._resting, key=msgspec.structs.astuple)),
            eye_level=statistics.median(self._eye_levels) if self._eye_levels else None,
        )
