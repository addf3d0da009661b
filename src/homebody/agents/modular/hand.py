"""What the robot holds, and which part of the picture that hides."""

from collections import defaultdict

import numpy as np
from scipy.ndimage import binary_dilation

from homebody.agents.modular.changes import shares_within
from homebody.agents.modular.mapping.cloud import SAMPLES, sampled
from homebody.agents.modular.mapping.grid import Records
from homebody.core.arrays import Mask
from homebody.core.classes import CLASSES, PICKUPABLE, WHOLE_OF
from homebody.core.observations import Observation

ARM_LENGTH = 0.58
"""Metres of depth within which the lower middle of the picture shows the held thing and little else."""
_LONGEST_HOLD = 1.1
_GRIP = np.s_[SAMPLES // 3 :, SAMPLES // 5 : -SAMPLES // 5]


class Hand:
    def __init__(self) -> None:
        self.full = False
        self.pixels: Mask = np.zeros((0, 0), np.bool_)
        """The held thing's outline, which stays where it is in the picture."""
        self.samples: Mask = np.zeros((SAMPLES, SAMPLES), np.bool_)
        self.labels: defaultdict[str, float] = defaultdict(float)
        """The summed scores of what the detector has called it."""

    def grasp(self, changed: Mask, before: Observation, after: Observation, trust_depth: bool) -> None:
        self.full, self.labels = True, defaultdict(float)
        self.pixels = changed & (after.depth < np.minimum(0.9 * before.depth, _LONGEST_HOLD))
        if not trust_depth:
            # A change is the held thing, unless it is where something has gone from.
            gone = np.append(False, shares_within(before.detections, changed) > 0.9)
            gone[1:] &= np.array([cls in PICKUPABLE for cls in before.detections.classes], np.bool_)
            self.pixels |= changed & ~gone[before.detections.labels]
        self.samples = binary_dilation(sampled(self.pixels), np.ones((3, 3), np.bool_))

    def release(self) -> None:
        self.full, self.samples = False, np.zeros_like(self.samples)

    def hidden(self, observation: Observation) -> Mask:
        """The samples of this frame that may show the held thing."""
        if not self.full:
            return self.samples
        found, depth = observation.detections, sampled(observation.depth)
        samples, labels = self.samples.copy(), sampled(found.labels)
        samples[_GRIP] |= depth[_GRIP] < ARM_LENGTH
        # Furniture may have hidden part of a large thing when it was picked up.
        label = int(np.bincount(labels[samples], minlength=1).argmax())
        if label and found.classes[label - 1] in PICKUPABLE:
            samples |= (labels == label) & (depth < _LONGEST_HOLD)
        return samples

    def read(self, sightings: Records) -> None:
        if not self.full:
            return
        for cls, score in sightings[["cls", "vote"]][sightings["held"]].tolist():
            self.labels[WHOLE_OF.get(CLASSES[cls], CLASSES[cls])] += score

    def support(self, classes: frozenset[str]) -> float:
        return sum(self.labels[cls] for cls in sorted({WHOLE_OF.get(cls, cls) for cls in classes}))

    def looks_unlike(self, classes: frozenset[str]) -> bool:
        """Whether several views agree that the held thing is of none of these classes."""
        return max(self.labels.values(), default=0) > 1.9 + 3 * self.support(classes)
