"""Settling on one of several look-alikes: take a better look, look on, and in the end take the best."""

from collections import Counter, defaultdict

import numpy as np

from homebody.agents.modular.approach.aims import Want
from homebody.agents.modular.mapping.floorplan import Daring
from homebody.agents.modular.referent import Referent
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.viewpoints import TARGET, best_stance
from homebody.core.camera import Pose
from homebody.core.descriptions import COMPARING, Cue, Description

_MOST_LOOKS, _MOST_STEPS = 4, 70
"""For a better view of one object."""
_CONVINCING, _PATIENCE = 0.85, 120
"""The belief that it asks for in every cue. It falls to 0 over so many steps, as the words may be wrong."""
_LEAST, _MOST, _REACH = 0.6, 1.6, 2.6
"""Metres from which a thing shows well, together with its surroundings."""
_CLOSER = 0.8
"""Of that distance, after each look that settled nothing."""
_LOYALTY = 1.2


class Chooser:
    def __init__(self, robot: Robot, description: Description) -> None:
        self._robot, self._things = robot, robot.map.things
        self.referent = Referent(robot, description)
        self.chosen = -1
        self._looked_from: defaultdict[int, set[Pose]] = defaultdict(set)
        self._spent: Counter[int] = Counter()
        self._goal = Pose(0, 0, 0)
        self._looked_on, self._last_step = 0, 0

    def narrow(self, want: Want) -> Steps[bool]:
        """Bar all but the one that is meant from `want`. True if it took a step to see one better instead."""
        robot, referent = self._robot, self.referent
        referent.look(want.classes)
        want.barred = frozenset()
        known = self._known(want)
        if self.chosen < 0 and known:
            self._looked_on += robot.steps - self._last_step
        self._last_step = robot.steps
        least = _CONVINCING * (1 - (self._looked_on / _PATIENCE) ** 2)
        fitting = [each for each in known if referent.weakest(each) >= least]
        settled = [each for each in fitting if referent.open_cue(each) is None and not referent.fails(each)]
        if not settled and not robot.door_open and (yield from self._look_closer(known)):
            self._last_step = robot.steps
            return True
        self.chosen = max(settled or fitting, key=self._merit, default=-1)
        want.barred = frozenset(known) - {self.chosen}
        want.in_the_open = bool(known) or bool({*referent.description.cues} - {Cue.COLOUR, Cue.SIZE})
        return False

    def _known(self, want: Want) -> list[int]:
        """Without those that the approach has given up on, which may be a second entry for one thing."""
        things = self._things
        numbers = np.append(
            things.plausible(want.classes, want.least_share), things.plausible(want.classes, hidden=True)
        )
        return [each for each in numbers.tolist() if want.is_worth_trying(each, things.all["centre"][each])]

    def _merit(self, thing: int) -> float:
        return (
            self.referent.chance(thing)
            * self._things.share(thing)
            * (_LOYALTY if thing == self.chosen else 1)
        )

    def _look_closer(self, known: list[int]) -> Steps[bool]:
        """A step towards a view that may settle an open cue, of the object that is most worth it."""
        robot, referent = self._robot, self.referent
        doubtful = [
            each
            for each in known
            if not referent.fails(each) and self._things.all["inside"][each] < 0
            and len(self._looked_from[each]) < _MOST_LOOKS and self._spent[each] < _MOST_STEPS
        ]  # fmt: skip
        if not doubtful:
            return False
        robot.daring = Daring.SAFE if robot.odometry.bumps > 1 else Daring.SQUEEZE
        steps = robot.routes.cost_near(self._things.all["centre"][doubtful], _MOST)
        rates = [referent.chance(each) / (cost + 10) for each, cost in zip(doubtful, steps, strict=True)]
        for thing in np.array(doubtful)[np.argsort(rates)[::-1]].tolist():
            while len(self._looked_from[thing]) < _MOST_LOOKS and (goal := self._view_of(thing, known)):
                if goal != robot.pose:
                    self._goal = goal
                    self._spent[thing] += 1
                    yield from robot.step_towards(goal)
                    return True
                self._looked_from[thing].add(goal)
        return False

    def _view_of(self, thing: int, known: list[int]) -> Pose | None:
        robot, referent = self._robot, self.referent
        cue = referent.open_cue(thing)
        group = referent.rivals(thing, cue, known) if cue and cue in COMPARING else [thing]
        rows = self._things.all[group]
        target = np.zeros(1, TARGET)
        target["centre"], target["seen_from"] = rows["centre"].mean(axis=0), rows["seen_from"][0]
        wide = cue is Cue.BESIDE or cue in COMPARING
        target["least"], target["reach"], target["care"] = _LEAST * wide, _REACH, 2
        target["most"] = (_MOST if wide else 1) * _CLOSER ** len(self._looked_from[thing])
        if cue is Cue.SIDE and len(group) > 1:  # Square on to the row, from where it was seen.
            axis = 2 * int(np.ptp(rows["centre"][:, ::2], axis=0).argmin())
            target["front"][0, axis] = np.sign(target["seen_from"] - target["centre"])[0, axis]
        tried = np.array(list(self._looked_from[thing]), np.int32).reshape(-1, 4)
        view = robot.routes.steps, robot.map.floor.top, robot.hand.samples, tried, robot.pose.horizon
        for points in [referent.surroundings(group)] * wide + [np.ascontiguousarray(rows["centre"])]:
            index, *pose = best_stance(target, points, *view, tuple(self._goal))
            if index >= 0:
                return Pose(*pose)
        return None
