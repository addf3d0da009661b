"""What an approach is asked for, and what it hands back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from homebody.agents.modular.mapping.grid import LEAST_SHARE
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.subtasks import Verb
from homebody.core.arrays import Doubles, Mask
from homebody.core.camera import Pose
from homebody.core.classes import CLASSES

MOST_MISSES, MOST_FAILURES = 7, 2


class Place(NamedTuple):
    centre: Doubles
    radius: float

    def holds(self, points: Doubles) -> Mask:
        inside: Mask = ((points - self.centre) ** 2).sum(axis=-1) < self.radius**2
        return inside


class Aim(NamedTuple):
    """A target as it looked from one pose."""

    pose: Pose
    mask: Mask
    cls: str
    centre: Doubles
    thing: int = -1
    """Its number among the remembered objects, if it is one."""


class PutDown(NamedTuple):
    cls: str
    place: Place
    known_before: int
    """Objects with a lower number were there already."""


@dataclass(eq=False)
class Want:
    """A kind of target, with the record of the attempts on it."""

    verb: Verb
    classes: frozenset[str]
    within: Place | None = None
    outside: Place | None = None
    """Where the first of two things was put."""
    older_than: int = 0
    """Objects with a lower number were known before that, and will do wherever they are."""
    exempt: list[Place] = field(default_factory=list)
    """Other containers next to that place."""
    spurned: list[Place] = field(default_factory=list)
    """Where it has put down what it took by mistake."""
    left_alone: Sequence[PutDown] = ()
    """What was delivered for earlier tasks."""
    barred: frozenset[int] = frozenset()
    """Remembered objects that are not the one described, or not known to be."""
    in_the_open: bool = False
    """It is not worth opening anything for."""
    thing: int = -1
    """Only this remembered object will do."""
    beside: Doubles | None = None
    """A point that has to be in view as well."""
    watch: bool = False
    """It matters to see where the held thing lands."""
    reuse: Aim | None = None
    """A mask from before, to try first."""
    behind: Aim | None = None
    """The container that has to be opened again."""
    leniency: int = 0
    """Grows as the search drags on, and admits targets that most views have called something else."""
    tried: set[Pose] = field(default_factory=set)
    misses: Counter[int] = field(default_factory=Counter)
    """By target: the poses from which it did not show."""
    failures: Counter[int] = field(default_factory=Counter)
    """By target: the actions on it that failed."""

    @property
    def least_share(self) -> float:
        """Of the evidence about a target that has to speak for its class."""
        return LEAST_SHARE * 0.55**self.leniency

    def allows(self, thing: int, centre: Doubles) -> bool:
        if thing in self.barred or (self.within and not self.within.holds(centre)):
            return False
        if any(thing >= each.known_before and each.place.holds(centre) for each in self.left_alone):
            return False
        if not self.leniency and any(place.holds(centre) for place in self.spurned):
            return False
        if thing < self.older_than or not self.outside or not self.outside.holds(centre):
            return True
        right_there = self.outside._replace(radius=0.25).holds(centre)
        return not right_there and any(place.holds(centre) for place in self.exempt)

    def is_worth_trying(self, thing: int, centre: Doubles) -> bool:
        tried_enough = self.misses[thing] >= MOST_MISSES or self.failures[thing] >= MOST_FAILURES
        return not tried_enough and self.allows(thing, centre)

    def forgive(self) -> None:
        self.leniency += 1
        self.outside = self.outside and self.outside._replace(radius=max(0.7 * self.outside.radius, 0.15))
        self.misses.clear()
        self.failures = Counter(dict.fromkeys(self.failures, 1))


class Approach(Protocol):
    def knows(self, want: Want) -> bool:
        """Whether there is a target to go to."""

    def advance(self, want: Want) -> Steps[Aim | None]:
        """Get nearer to a target that it `knows`. The answer, if any, is ready to be acted on."""

    def failed(self, want: Want, aim: Aim) -> Steps[None]:
        """Learn that acting on the aim did not work."""


def aim_at(robot: Robot, detection: int) -> Aim:
    sighting = robot.map.sightings[detection]
    mask = robot.observation.detections.mask(detection)
    return Aim(
        robot.pose, mask, CLASSES[sighting["cls"]], np.array(sighting["centre"]), int(sighting["thing"])
    )
