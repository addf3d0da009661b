"""The steps that describe a path. Each is true of it, and together they leave no doubt about the goal."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

from homebody.house.homes.home import Doorway, Kind, Opening, turn_between
from homebody.house.homes.phrases import BESIDE, Act, Gazetteer, RoomPhrase, Step, Thing

_STRAIGHT, _SIDEWAYS, _BACK = math.radians(35), (math.radians(50), math.radians(135)), math.radians(145)
_DOORS = Opening.OPEN, Opening.SHUT
_NUMBERED_SHARE = 0.4


class UnclearError(Exception):
    """No phrase singles out the place."""


class _Leg(NamedTuple):
    """The part of a path within one room."""

    room: int
    first: int
    last: int
    """Indices into the path."""


class Guide:
    def __init__(self, rng: Random, gazetteer: Gazetteer, path: Sequence[int], heading: float) -> None:
        self._rng, self._gazetteer, self._home, self._path = rng, gazetteer, gazetteer.home, path
        self._headings = [heading, *(self._home.bearing(a, b) for a, b in pairwise(path))]
        """On arriving at each viewpoint."""
        visits = groupby(range(len(path)), lambda index: self._home.room_of[path[index]])
        self._legs = [_Leg(room, indices[0], indices[-1]) for room, (*indices,) in visits]
        self._sure = True
        """Whether the steps so far say which room one is in."""
        self.look_alike = False
        """Whether the steps say what is behind a closed door, and not which of several it is."""

    def goal_only(self, ending: Step) -> list[Step]:
        """`ending` is how to stop in the last room."""
        rng, first, last = self._rng, self._legs[0], self._legs[-1]
        everywhere = range(len(self._home.rooms))
        if ending.act is Act.STOP_INSIDE:
            entrances = [self._home.flank(door, last.room) for door in self._home.doorways_of(last.room)]
            if not self._gazetteer.covers(ending.at, entrances):
                raise UnclearError
        self.look_alike = any(self._has_rivals(leg) for leg in self._legs[:-1])
        leaves = self._kind(first) is not Kind.HALLWAY and rng.random() < 0.5
        steps = [self._leave(first)] * leaves
        if ending.thing and self._gazetteer.rooms_with[ending.thing] == {last.room} and rng.random() < 0.7:
            return [*steps, ending if rng.random() < 0.3 + 0.3 * leaves else ending._replace(act=Act.FIND)]
        room = self._name(last.room, everywhere, [first.room] * leaves, unlike=ending.thing)
        if ending.thing and not room.holding and rng.random() < 0.4:
            return [*steps, ending._replace(act=Act.FIND_IN, room=room)]
        searches = len(self._legs) > 1 and self._has_rivals(self._legs[-2]) and rng.random() < 0.4
        steps.append(Step(Act.SEARCH if searches else Act.GO_TO, self._path[last.first], room=room))
        return steps if ending.act is Act.STOP and rng.random() < 0.7 else [*steps, ending]

    def turn_by_turn(self, ending: Step | None) -> list[Step]:
        """Without an ending, the path ends in a hallway, at a door or at its end."""
        steps: list[Step] = []
        for leg, following in pairwise(self._legs):
            steps += self._within(leg)
            steps += self._onwards(leg, following, ending.thing if ending else None)
        last = self._legs[-1]
        if ending is None:
            return [*steps, *self._within(last), self._stop_in_hall(last)]
        if ending.thing and self._kind(last) is Kind.HALLWAY:
            elsewhere = self._gazetteer.rooms_with[ending.thing] - {last.room}
            if any(not self._sure or self._home.rooms[room].kind is Kind.HALLWAY for room in elsewhere):
                raise UnclearError
        if ending.thing and (self._kind(last) is Kind.HALLWAY or self._rng.random() < 0.5):
            steps += [
                step for step in self._within(last) if not step.thing or step.thing.name != ending.thing.name
            ]
        return steps if ending.act is Act.STOP and self._rng.random() < 0.3 else [*steps, ending]

    def _within(self, leg: _Leg) -> list[Step]:
        rng, in_hall, steps = self._rng, self._kind(leg) is Kind.HALLWAY, []
        if leg.first == leg.last and leg.first > 0 and (in_hall or leg is self._legs[-1]):
            return []
        turn, at = self._turn(leg.first), self._path[leg.first]
        needed = in_hall or rng.random() < 0.7
        if _SIDEWAYS[0] < abs(turn) < _SIDEWAYS[1] and needed:
            steps.append(Step(Act.TURN, at, _side(turn)))
        elif abs(turn) > _BACK and needed:
            steps.append(Step(Act.TURN_AROUND, at))
        elif abs(turn) < _STRAIGHT and rng.random() < 0.4 + 0.6 * (in_hall and leg.first == 0):
            steps.append(Step(Act.AHEAD, at))
        elif in_hall and abs(turn) >= _STRAIGHT:
            raise UnclearError
        if leg.last > leg.first and rng.random() < 0.6:
            if in_hall:
                steps.append(Step(Act.ALONG_HALL, at))
            elif leg.first > 0 and leg is not self._legs[-1] and rng.random() < 0.6:
                steps.append(Step(Act.CROSS, at, room=RoomPhrase(self._kind(leg))))
        if rng.random() < 0.4 and (passed := self._passed(leg)):
            steps.append(rng.choice(passed))
        return steps

    def _passed(self, leg: _Leg) -> list[Step]:
        steps, stretch = [], self._path[leg.first : leg.last + 1]
        for thing in self._gazetteer.things_in[leg.room]:
            gaps = self._gazetteer.gaps(leg.room, thing)
            nearest = min(stretch, key=gaps.__getitem__)
            if gaps[nearest] <= BESIDE and nearest not in (self._path[0], self._path[-1]):
                steps.append(Step(Act.PASS, nearest, thing=thing))
        return steps

    def _onwards(self, leg: _Leg, following: _Leg, sought: Thing | None) -> list[Step]:
        """From one room into the next."""
        rng, home, at = self._rng, self._home, self._path[following.first]
        in_hall, turn = self._kind(leg) is Kind.HALLWAY, self._turn(leg.last)
        adjoining = [door.beyond(leg.room) for door in home.doorways_of(leg.room)]
        walked = [each.room for each in self._legs if each.first <= leg.first]
        leave = [self._leave(leg)] if leg.first == 0 and not in_hall else []
        if self._kind(following) is Kind.HALLWAY:
            if in_hall:
                sideways = leg.last > 0 and abs(turn) > _STRAIGHT
                return [Step(Act.INTO_SIDE_HALL, at, _side(turn))] if sideways else []
            halls = [
                room for room in adjoining if home.rooms[room].kind is Kind.HALLWAY and room not in walked
            ]
            self._sure &= len(halls) == 1
            # Where there are other ways out, it must say which.
            if leave and len(adjoining) == 1 and rng.random() < 0.7:
                return leave
            return [*leave[: rng.randrange(2)], Step(Act.INTO_HALL, at)]
        door = self._doorway(leg)
        if (
            in_hall
            and self._sure
            and rng.random() < _NUMBERED_SHARE
            and (step := self._which_door(leg, door))
        ):
            named = RoomPhrase(self._kind(following)) if rng.random() < 0.5 else None
            return [step._replace(at=at, room=named)]
        if in_hall:
            halls = [room for room in adjoining if home.rooms[room].kind is Kind.HALLWAY]
            adjoining += [other.beyond(hall) for hall in halls for other in home.doorways_of(hall)]
        among = sorted(set(adjoining)) if self._sure else range(len(home.rooms))
        room = self._name(following.room, among, walked, unlike=sought)
        self._sure = True
        if self._has_rivals(leg) and leg.last > 0:
            self.look_alike = True
            return [Step(Act.SEARCH if rng.random() < 0.6 else Act.ENTER, at, room=room)]
        if in_hall and leg.last > 0 and abs(turn) > _STRAIGHT and rng.random() < 0.7:
            return [Step(Act.TURN_INTO, at, _side(turn), room)]
        return [*leave[: rng.randrange(2)], Step(Act.ENTER, at, room=room)]

    def _which_door(self, leg: _Leg, door: Doorway) -> Step | None:
        """By counting along the hallway. None where people might count in two ways."""
        home, at = self._home, self._path[leg.last]
        if door.opening not in _DOORS or leg.last == 0:
            return None
        heading, (x, z) = self._headings[leg.last], home.places[self._path[leg.first]]
        sin, cos = math.sin(heading), math.cos(heading)

        def seen(doorway: Doorway) -> tuple[float, float]:
            """Metres ahead and to the right, from where the hallway was entered."""
            dx, dz = doorway.middle[0] - x, doorway.middle[1] - z
            return dx * sin + dz * cos, dx * cos - dz * sin

        ahead, right = seen(door)
        if abs(right) < 0.1:
            along = door.axis == home.rooms[leg.room].axis
            return Step(Act.END_DOOR if along else Act.FACING_DOOR, at) if ahead > 0 else None
        from_the_end = leg.first > 0 and abs(turn_between(self._headings[leg.first], heading)) < _STRAIGHT
        row = sorted(
            (seen(other)[0], other.opening)
            for other in home.doorways_of(leg.room)
            if seen(other)[0] > -0.1 and seen(other)[1] * right > 0.1
        )
        before = [opening for metres, opening in row if metres < ahead - 0.1]
        if before and len(before) + 1 == len(row) and self._rng.random() < 0.3:
            return Step(Act.NUMBERED_DOOR, at, _side(right), number=-1)
        if any(opening not in _DOORS for opening in before) or (row[0][0] < 0.1 and not from_the_end):
            return None
        return Step(Act.NUMBERED_DOOR, at, _side(right), number=len(before) + 1)

    def _stop_in_hall(self, leg: _Leg) -> Step:
        home, goal = self._home, self._path[-1]
        if not self._sure or leg.first == leg.last:
            raise UnclearError
        if sum(home.room_of[other] == leg.room for other in home.neighbours[goal]) == 1:
            junctions = [door for door in home.doorways_of(leg.room) if door.opening is Opening.JUNCTION]
            if all(home.flank(door, leg.room) != goal for door in junctions) and self._rng.random() < 0.6:
                return Step(Act.STOP_AT_END, goal)
        for door in home.doorways_of(leg.room):
            step = self._which_door(leg, door) if home.flank(door, leg.room) == goal else None
            if step and step.act is Act.NUMBERED_DOOR:
                return step._replace(act=Act.STOP_AT_DOOR)
        raise UnclearError

    def _name(
        self, room: int, among: Collection[int], walked: Collection[int], unlike: Thing | None
    ) -> RoomPhrase:
        """A phrase that fits no other of these rooms, apart from those that the walk has left behind."""
        rng, kind = self._rng, self._home.rooms[room].kind
        things = [each for each in self._gazetteer.things_in[room] if not unlike or each.name != unlike.name]
        rng.shuffle(things)
        if rng.random() < 0.7:
            things.sort(key=lambda thing: not thing.colour)
        unnamed = rng.random() < 0.2
        phrases = [RoomPhrase(None if unnamed else kind, thing) for thing in things]
        phrases.insert(0 if rng.random() < 0.85 else len(phrases), RoomPhrase(kind))
        for phrase in phrases:
            fitting = self._gazetteer.rooms(phrase, among)
            if fitting == [room]:
                return phrase
            if not phrase.holding and [each for each in fitting if each not in walked] == [room]:
                return phrase._replace(other=True)
        raise UnclearError

    def _has_rivals(self, leg: _Leg) -> bool:
        """Whether the path leaves a hallway by a closed door, with another that is no less on the way."""
        home, door = self._home, self._doorway(leg)
        if self._kind(leg) is not Kind.HALLWAY or door.opening is not Opening.SHUT:
            return False
        entry, exit_ = self._path[leg.first], self._path[leg.last]
        came_by = self._doorway(self._legs[self._legs.index(leg) - 1]) if leg.first else None
        fronts = (
            home.flank(other, leg.room)
            for other in home.doorways_of(leg.room)
            if other.opening is Opening.SHUT and other not in (door, came_by)
        )
        return any(
            entry in (front, exit_) or math.cos(home.bearing(entry, front) - self._headings[leg.last]) > 0
            for front in fronts
        )

    def _doorway(self, leg: _Leg) -> Doorway:
        """That by which the path leaves the room."""
        beyond = self._home.room_of[self._path[leg.last + 1]]
        return next(door for door in self._home.doorways_of(leg.room) if beyond in door.rooms)

    def _leave(self, leg: _Leg) -> Step:
        return Step(Act.LEAVE, self._path[leg.last], room=RoomPhrase(self._kind(leg)))

    def _kind(self, leg: _Leg) -> Kind:
        return self._home.rooms[leg.room].kind

    def _turn(self, index: int) -> float:
        return turn_between(self._headings[index], self._headings[index + 1])


def _side(rightwards: float) -> str:
    return "right" if rightwards > 0 else "left"
