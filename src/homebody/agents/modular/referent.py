"""Which of the remembered objects a description means, from what `tdu` says of them view by view.

Each cue is a question of its own, since each needs its own kind of view: a colour shows in any, a neighbour
only with the thing's surroundings in the picture, and a size or a side only with its rivals there too.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from homebody.agents.language.names import name_of
from homebody.agents.modular.kinds import flags
from homebody.agents.modular.mapping.grid import camera_at
from homebody.agents.modular.robot import Robot
from homebody.agents.modular.viewpoints import project
from homebody.core.arrays import Doubles, Floats
from homebody.core.camera import Pose
from homebody.core.descriptions import COMPARING, NEAR, Cue, Description, with_parts
from homebody.grounding.grounder import Grounder

_LEAST_PIXELS, _FAIR_PIXELS = 12, 80
"""Nothing is asked about a thing with less than the first. With the second, a view counts half."""
_POOR_VIEW = 0.15
"""The weight of a view that may leave out what would settle the question."""
_UNSEEN = 1 / 3
"""The belief in a cue before any view: most look-alikes are wrong ones."""
_PRIOR, _ENOUGH = 0.1, 0.9
"""In views: the weight of that belief, and the evidence that settles a cue."""
_FITS, _FAILS = 0.7, 0.3
_GROUP = 1.2
"""Metres within which look-alikes are compared."""
_AROUND = np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)])


@cache
def _grounder() -> Grounder:
    return Grounder()


class Referent:
    def __init__(self, robot: Robot, description: Description) -> None:
        self._robot, self._things, self.description = robot, robot.map.things, description
        self._evidence: defaultdict[tuple[int, Cue], Doubles] = defaultdict(lambda: np.zeros(2))
        """By object and cue: the weight of the views, and the part of it that says yes."""
        self._asked_from: set[tuple[Pose, int]] = set()
        self._plain = [cue for cue in description.cues if cue not in COMPARING]
        self._comparing = [cue for cue in description.cues if cue in COMPARING]

    def chance(self, thing: int) -> float:
        """That all the cues hold of it."""
        return math.prod(self._belief(thing, cue) for cue in self.description.cues)

    def weakest(self, thing: int) -> float:
        """The belief in the cue that holds least of it."""
        return min(self._belief(thing, cue) for cue in self.description.cues)

    def fails(self, thing: int, cues: Sequence[Cue] | None = None) -> bool:
        cues = self.description.cues if cues is None else cues
        return any(self._is_settled(thing, cue) and self._belief(thing, cue) < _FAILS for cue in cues)

    def open_cue(self, thing: int) -> Cue | None:
        """The first that is neither plainly true of it nor plainly false."""
        return next(
            (cue for cue in (*self._plain, *self._comparing) if not self._is_settled(thing, cue)), None
        )

    def rivals(self, thing: int, cue: Cue, among: Sequence[int]) -> list[int]:
        """Itself and those near it that it has to be compared with."""
        centres = self._things.all["centre"]
        near = (each for each in among if np.linalg.norm(centres[each] - centres[thing]) < _GROUP)
        return [thing, *(each for each in near if each != thing and not self.fails(each, self._before(cue)))]

    def surroundings(self, things: Sequence[int]) -> Doubles:
        """Points that a view has to take in, to show whatever is next to these things."""
        rows = self._things.all[list(things)]
        offsets = _AROUND * (rows["half"][:, None] + NEAR)
        points: Doubles = (rows["centre"][:, None] + offsets).reshape(-1, 3)
        return points

    def look(self, classes: frozenset[str]) -> None:
        """Ask about the things of these classes that the present frame shows."""
        robot, sightings = self._robot, self._robot.map.sightings
        if (robot.pose, robot.odometry.changes) in self._asked_from:
            return
        self._asked_from.add((robot.pose, robot.odometry.changes))
        alike = flags(classes)[sightings["cls"]]
        clear = (
            alike & sightings["usable"] & (sightings["thing"] >= 0) & (sightings["pixels"] >= _LEAST_PIXELS)
        )
        shown = np.flatnonzero(clear).tolist()
        for cue, index in product(self._plain, shown):
            yes = self._colour(index) if cue is Cue.COLOUR else self._relation(cue, index)
            unseen = cue is Cue.BESIDE and yes < 0.5 and not self._frames([sightings["thing"][index]])
            self._note(index, cue, yes, self._clarity(index) * (_POOR_VIEW if unseen else 1))
        for cue in self._comparing:
            left = [index for index in shown if not self.fails(sightings["thing"][index], self._before(cue))]
            if weight := self._comparability(cue, left, classes):
                for index, share in zip(left, self._compare(cue, left), strict=True):
                    self._note(index, cue, share, weight)

    def _before(self, cue: Cue) -> list[Cue]:
        """The cues that narrow the field for this one."""
        return [*self._plain, *self._comparing[: self._comparing.index(cue)]]

    def _compare(self, cue: Cue, detections: list[int]) -> list[float]:
        def shares(some: list[int]) -> list[float]:
            answers = self._ask(self.description.only(cue), some, [])
            return [float(each) for each in answers / max(answers.sum(), 1e-9)]

        found = shares(detections)
        if cue is self._comparing[-1]:
            return found
        # A side is still to choose among several small ones: each has only to beat the worst.
        worst = detections[found.index(min(found))]
        return [0.0 if each == worst else shares([each, worst])[0] for each in detections]

    def _colour(self, detection: int) -> float:
        """It is shown alone: beside a second red mug, `tdu` holds neither to be "the" red mug."""
        return float(self._ask(self.description.only(Cue.COLOUR), [detection], [])[0])

    def _relation(self, cue: Cue, detection: int) -> float:
        """To the best of the things in view that the cue names. With none in view, it does not hold."""
        classes, best = self._robot.observation.detections.classes, 0.0
        for cls in getattr(self.description, cue):
            if named := [index for index, each in enumerate(classes) if each in with_parts((cls,))]:
                asked = Description(on=(cls,)) if cue is Cue.ON else Description(beside=(cls,))
                best = max(best, float(self._ask(asked, [detection], named)[0]))
        return best

    def _ask(self, asked: Description, detections: list[int], context: list[int]) -> Floats:
        """`tdu` is shown these detections and the context, and nothing else."""
        found = self._robot.observation.detections
        sentence = asked.phrase(name_of(found.classes[detections[0]]), name_of)
        return _grounder().probabilities(
            self._robot.observation.rgb, found.labels, sentence, detections, context
        )

    def _comparability(self, cue: Cue, detections: list[int], classes: frozenset[str]) -> float:
        """The weight of this frame as a comparison of these detections."""
        sightings = self._robot.map.sightings[detections]
        if (
            len(detections) < 2 + (cue is Cue.SIDE and self.description.side == "middle")
            or sightings["cut"].any()
        ):
            return 0.0
        rightward, _, ahead = np.ptp(
            sightings["centre"] @ camera_at(self._robot.pose._replace(horizon=0))[1:].T, axis=0
        )
        if cue is Cue.SIDE and ahead > rightward:
            return 0.0
        group = self.rivals(int(sightings["thing"][0]), cue, self._things.plausible(classes).tolist())
        whole = len(detections) >= len(group) and self._frames(sightings["thing"].tolist())
        return min(map(self._clarity, detections)) * (1 if whole else _POOR_VIEW)

    def _clarity(self, detection: int) -> float:
        sighting = self._robot.map.sightings[detection]
        return float(
            sighting["pixels"] / (sighting["pixels"] + _FAIR_PIXELS) * (0.5 if sighting["cut"] else 1)
        )

    def _frames(self, things: Sequence[int]) -> bool:
        """Whether the picture takes in their surroundings."""
        pose = self._robot.pose
        offsets = (self.surroundings(things) - camera_at(pose)[0]).tolist()
        return all(max(map(abs, project(x, y, z, pose.turn, pose.horizon))) < 1 for x, y, z in offsets)

    def _note(self, detection: int, cue: Cue, yes: float, weight: float) -> None:
        self._evidence[int(self._robot.map.sightings["thing"][detection]), cue] += weight, weight * yes

    def _belief(self, thing: int, cue: Cue) -> float:
        weight, yes = self._evidence[thing, cue]
        return float((yes + _PRIOR * _UNSEEN) / (weight + _PRIOR))

    def _is_settled(self, thing: int, cue: Cue) -> bool:
        return self._evidence[thing, cue][0] >= _ENOUGH and not _FAILS <= self._belief(thing, cue) <= _FITS
