"""Interactions. Each checks its effect, and keeps the masks that the next one at the same spot needs."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from homebody.agents.modular.approach.aims import Aim, Place, PutDown, aim_at
from homebody.agents.modular.changes import shares_within
from homebody.agents.modular.hand import ARM_LENGTH
from homebody.agents.modular.kinds import flags
from homebody.agents.modular.mapping.cloud import points_of
from homebody.agents.modular.mapping.grid import camera_at
from homebody.agents.modular.robot import Robot, Steps
from homebody.core.actions import Action
from homebody.core.arrays import Mask
from homebody.core.classes import CONTAINERS, PICKUPABLE, WHOLE_OF


class Door(NamedTuple):
    closed: Aim
    opened: Mask
    """The container's pixels from the same pose."""
    fresh: bool = True
    """It has been opened just now, and was not found ajar."""


class Skills:
    def __init__(self, robot: Robot) -> None:
        self._robot, self._things = robot, robot.map.things
        self.door: Door | None = None
        """The container that stands open."""
        self._ajar: Aim | None = None
        """One that it failed to close."""
        self._asides: Counter[int] = Counter()
        self._known_before_slice = 0
        self.held = self._cargo = ""
        self.put_down: list[PutDown] = []
        """All that it has put somewhere and not taken again."""
        self.receptacle: Aim | None = None
        """What the last thing was put in or on."""
        self.placed: Aim | None = None
        """That thing, if it showed afterwards."""
        self.known_before_put = 0
        """How many objects were remembered then."""
        self.sliced: Aim | None = None
        self.sliced_in: Aim | None = None
        """The container in which that was."""

    @property
    def put_place(self) -> Place:
        assert self.receptacle
        if self.placed:
            return Place(self.placed.centre, 0.12 + 4 * self._robot.map.error)
        if self.receptacle.thing < 0:
            return Place(self.receptacle.centre, 0.7)
        thing = self._things.all[self.receptacle.thing]
        return Place(thing["centre"].copy(), max(float(np.linalg.norm(thing["half"])) + 0.3, 0.7))

    @property
    def landing_area(self) -> Place:
        """Wide enough to be sure that it holds the thing last put down."""
        assert self.receptacle
        centre = self.put_place.centre.copy()
        if not self.placed and self.receptacle.thing < 0:  # On a wide surface it lands nearer to the robot.
            centre[::2] = (centre + camera_at(self.receptacle.pose)[0])[::2] / 2
        return Place(centre, 0.5 if self.placed else 1.3)

    def take(self, aim: Aim) -> Steps[bool]:
        worked = yield from self._robot.do(Action.PickupObject, aim.mask)
        if worked:
            self.held, self._cargo = aim.cls, ""
            self.put_down = [
                each for each in self.put_down if each.cls != aim.cls or not each.place.holds(aim.centre)
            ]
            if aim.thing >= 0:
                self._things.all["gone"][aim.thing] = True
        return worked

    def slice(self, aim: Aim) -> Steps[bool]:
        self._known_before_slice = len(self._things)
        worked = yield from self._robot.do(Action.SliceObject, aim.mask)
        if worked:
            # The mask may have taken in a neighbour, which has not changed.
            self.sliced = aim._replace(
                thing=-1, mask=self._robot.changed if self._robot.map.error else aim.mask
            )
            self.sliced_in = self.door.closed if self.door else None
            if aim.thing >= 0:
                self._things.all["gone"][aim.thing] = True
        return worked

    def put(self, aim: Aim) -> Steps[bool]:
        """A container has to be open."""
        mask = self.door.opened if self.door and self.door.closed is aim else aim.mask
        self.known_before_put = len(self._things)
        worked = yield from self._robot.do(Action.PutObject, mask)
        if worked:
            self.receptacle, self.placed = aim, self._find_placed()
            if self.placed and self.placed.thing >= 0:
                self.known_before_put = min(self.known_before_put, self.placed.thing)
            place = self.put_place if self.placed else self.landing_area
            self.put_down.append(PutDown(self.held, place, self.known_before_put))
            if self._cargo:
                self.put_down.append(PutDown(self._cargo, place._replace(radius=place.radius + 0.15), 0))
        return worked

    def load(self, vessel: Aim) -> Steps[bool]:
        """Put the held thing in a movable receptacle. True if that worked, even if lifting it did not."""
        if not (yield from self.put(vessel)):
            return False
        cargo = self.put_down.pop().cls
        # What was put in now hides part of the vessel, and must not be taken for it.
        if not (yield from self.take(vessel._replace(mask=vessel.mask & ~self._fresh_pixels()))):
            self.placed = None
        self._cargo = cargo
        return True

    def switch(self, aim: Aim, off_again: bool) -> Steps[bool]:
        # A microwave's display may be out of view, and it would not open while it runs.
        worked = (yield from self._robot.do(Action.ToggleObjectOn, aim.mask)) or aim.cls == "Microwave"
        if worked and off_again:
            yield from self._robot.do(Action.ToggleObjectOff, aim.mask)
        return worked

    def open(self, aim: Aim) -> Steps[bool]:
        robot = self._robot
        same = self._things.covered_by(aim.mask, camera_at(aim.pose), aim.centre, CONTAINERS)
        if self._ajar and self._ajar.cls == aim.cls and Place(self._ajar.centre, 0.6).holds(aim.centre):
            self._ajar, self.door = None, Door(aim, aim.mask, fresh=False)
            return True
        if not (yield from robot.do(Action.OpenObject, aim.mask)):
            return False
        found = robot.observation.detections
        shared = shares_within(found, robot.changed) * found.pixels
        overlap = shared / (found.pixels + robot.changed.sum() - shared)
        overlap *= flags(CONTAINERS)[robot.map.sightings["cls"]]
        self.door = Door(
            aim, found.mask(int(overlap.argmax())) if overlap.max(initial=0) > 0.6 else robot.changed
        )
        self._things.all["searched"][list({*same, aim.thing} - {-1})] += 1
        self._things.reveal([*same, aim.thing])
        return True

    def opened_from_aside(self) -> bool:
        """Whether the door just opened shows little of the inside. If so, learn which way it faces."""
        assert self.door
        robot, aim = self._robot, self.door.closed
        if aim.thing < 0 or aim.cls == "Drawer" or self._asides[aim.thing] >= 2 or not self.door.fresh:
            return False
        deeper = robot.changed & aim.mask & (robot.observation.depth > robot.before.depth + 0.06)
        side = aim.mask & ~robot.changed
        if (
            deeper.sum() > (0.3 if aim.cls == "Fridge" else 0.15) * aim.mask.sum()
            or not side.any()
            or not robot.changed.any()
        ):
            return False
        rightward = np.nonzero(robot.changed)[1].mean() - np.nonzero(side)[1].mean()
        self._asides[aim.thing] += 1
        self._things.all["front"][aim.thing] = np.sign(rightward) * camera_at(aim.pose)[1]
        self._things.all["searched"][aim.thing] -= 1
        return True

    def shut(self) -> Steps[None]:
        """Close what stands open, from where it was opened."""
        robot, door = self._robot, self.door
        if door is None:
            return
        self._ajar = door.closed
        if (yield from robot.go(door.closed.pose, 60)):
            sightings, found = robot.map.sightings, robot.observation.detections
            if (yield from robot.do(Action.CloseObject, door.opened)):
                inside = (shares_within(found, robot.changed) > 0.6) & flags(PICKUPABLE)[sightings["cls"]]
                self._things.hide(sightings["thing"][inside], door.closed.thing)
                self._ajar = None
        self.door, robot.door_open = None, False

    def slice_in_view(self) -> Aim | None:
        """The largest piece where the whole was; or, if the detector errs, all that slicing changed."""
        robot, whole = self._robot, self.sliced
        assert whole
        found = robot.observation.detections
        named = np.array([WHOLE_OF.get(cls, cls) == whole.cls for cls in found.classes], np.bool_)
        shares = shares_within(found, whole.mask)
        older = (robot.map.sightings["thing"] >= 0) & (
            robot.map.sightings["thing"] < self._known_before_slice
        )
        pixels = found.pixels * ((shares > 0.5) & named & ~older)
        if pixels.any():
            piece = aim_at(robot, int(pixels.argmax()))
            return piece._replace(mask=piece.mask & whole.mask)
        return whole if robot.map.error else None

    def _fresh_pixels(self) -> Mask:
        """Where the thing just put down shows, leaving out what it hid while it was held."""
        robot = self._robot
        fresh: Mask = robot.changed & ~robot.hand.pixels & (robot.before.depth > ARM_LENGTH)
        return fresh

    def _find_placed(self) -> Aim | None:
        robot, fresh = self._robot, self._fresh_pixels()
        found, sightings = robot.observation.detections, robot.map.sightings
        named = np.array(
            [WHOLE_OF.get(cls, cls) == WHOLE_OF.get(self.held, self.held) for cls in found.classes], np.bool_
        )
        appeared = (shares_within(found, robot.changed) > 0.5) & flags(PICKUPABLE)[sightings["cls"]]
        scores = (2 * shares_within(found, fresh) + named) * (appeared & sightings["usable"])
        # A thing that was known before has only come out from behind the hand.
        scores -= (sightings["thing"] >= 0) & (sightings["thing"] < self.known_before_put) & (scores < 1.5)
        if scores.max(initial=0) >= 1:
            return aim_at(robot, int(scores.argmax()))._replace(cls=self.held)
        if fresh.sum() < 4:
            return None
        centre = np.median(
            points_of(fresh, robot.observation.depth, robot.map.cloud, camera_at(robot.pose)), axis=0
        )
        return Aim(robot.pose, fresh, self.held, centre)
