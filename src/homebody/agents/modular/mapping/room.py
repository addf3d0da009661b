"""Everything that the robot remembers of the room, kept up to date frame by frame."""

import numpy as np

from homebody.agents.modular.kinds import flags
from homebody.agents.modular.mapping.cloud import SIGHTING, Cloud, lift, measure
from homebody.agents.modular.mapping.floorplan import FloorPlan
from homebody.agents.modular.mapping.grid import Records, camera_at
from homebody.agents.modular.mapping.surfaces import Surfaces
from homebody.agents.modular.mapping.things import Things
from homebody.core.arrays import Mask
from homebody.core.camera import Pose, focal_length
from homebody.core.classes import CLASS_INDEX, CONTAINERS
from homebody.core.observations import Observation

_LEAST_ERROR = 0.03
"""Assumed of depth that is not exact, as it is better on the floor, where it is measured, than elsewhere."""
_UNANCHORED_ERROR = 0.15
_MOST_CONFLICT = 0.3
_SURELY = 4
"""The lead in frames that settles whether the depth is exact."""


class RoomMap:
    cloud: Cloud
    sightings: Records
    """Of the last frame: one for each detection."""

    def __init__(self, min_score: float) -> None:
        self.floor, self.surfaces, self.things = FloorPlan(), Surfaces(), Things()
        self.error = _LEAST_ERROR
        """The relative error of the depth."""
        self.guessing = False
        """Whether the depth is predicted from colour."""
        self.unanchored = False
        """Whether the last frame's depth was predicted with no floor to give its scale, or belies the map."""
        self._min_score = min_score
        self._exactness = 0

    def measure(self, observation: Observation, pose: Pose, hand: Mask, door_open: bool) -> None:
        """Place the frame's points and detections in the room."""
        found, depth, camera = observation.detections, observation.depth, camera_at(pose)
        # A detector that is unsure of its masks works from colour alone.
        self.guessing = self.guessing or bool(found.scores.min(initial=1) < 1)
        exact = None if abs(self._exactness) < _SURELY else self._exactness > 0
        self.cloud = cloud = lift(depth, found.labels, hand, camera, False if self.guessing else exact)
        self.unanchored = self.guessing and (cloud.error < 0 or self.floor.conflict(cloud) > _MOST_CONFLICT)
        self.sightings = sightings = np.zeros(len(found), SIGHTING)
        sightings["cls"] = [CLASS_INDEX[cls] for cls in found.classes]
        sightings["vote"], sightings["pixels"] = found.scores**2, found.pixels
        sightings["usable"] = found.scores >= self._min_score
        if door_open:  # An open container has another shape, and would be taken for a new one.
            sightings["usable"] &= ~flags(CONTAINERS)[sightings["cls"]]
        measure(
            sightings, found.boxes, depth, found.labels, cloud.scale, hand, camera, focal_length(len(depth))
        )
        self.things.match(sightings, self._frame_error)

    def learn(self, pose: Pose, door_open: bool, news: Mask | None) -> None:
        """Count the frame as evidence. After an interaction, only the detections among `news` are any."""
        camera, cloud, sightings = camera_at(pose), self.cloud, self.sightings
        if news is None:
            self._judge_depth(cloud.error)
            self.things.doubt(sightings, cloud, camera, self._frame_error, door_open)
            if not door_open and not self.unanchored:
                self.floor.add(cloud, camera, self.error)
        else:
            sightings["vote"][~news] *= 0.01
        self.things.absorb(sightings, camera, self._frame_error)
        self.surfaces.add(cloud, sightings, camera)

    @property
    def _frame_error(self) -> float:
        return _UNANCHORED_ERROR if self.unanchored else self.error

    def _judge_depth(self, floor_error: float) -> None:
        if self.guessing or floor_error > 0:
            self._exactness = -1 if self.guessing else self._exactness - 1
            self.error = max(0.9 * self.error + 0.1 * max(floor_error, 0), _LEAST_ERROR)
        elif floor_error == 0:
            self._exactness += 1
        if self._exactness > 1:
            self.error = 0.0
