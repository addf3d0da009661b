"""Floor plans: day rooms, one or two hallways lined with private rooms, and the doorways between them."""

import math
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise
from random import Random

from homebody.core.rooms import Rectangle
from homebody.house.homes.home import WALL, Doorway, Kind, Opening, Space, overlap

DOOR_WIDTH = 0.9
SHUT_SHARE = 0.6
STEP_INSIDE = 1.0
"""Metres from a doorway to the viewpoint inside it: the same for every room, so that it gives none away."""
_ROOM_WIDTH, _NARROWEST, _NARROWEST_BEDROOM = 3.7, 2.7, 3.3
_LEAST_APART = 1.2
_FEWEST_PRIVATE_ROOMS = 5
_DAY_ROOMS = Kind.KITCHEN, Kind.LIVING_ROOM, Kind.DINING_ROOM


def draw_floor_plan(rng: Random) -> tuple[tuple[Space, ...], tuple[Doorway, ...]]:
    while True:
        draft = _Draft(rng)
        rng.choice((draft.bar, draft.two_wings, draft.crossed, draft.crossed, draft.central))()
        if draft.assign_kinds() and draft.turn_and_join():
            return tuple(draft.rooms), tuple(draft.doorways)


class _Draft:
    """The first hallway runs along +x from the origin, until the finished plan is turned."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.rooms: list[Space] = []
        self.doorways: list[Doorway] = []
        self._private: list[tuple[int, int, float]] = []
        """Each with its hallway, and its width along it."""
        self._half = rng.uniform(0.72, 0.9)
        self._south, self._north = (self._half + rng.uniform(3.6, 4.5) for _ in range(2))

    def bar(self) -> None:
        self._day_block(dining=self.rng.random() < 0.6)
        self._end_room(self._wing(0.0, self.rng.uniform(7.0, 11.5)))

    def two_wings(self) -> None:
        west = self._day_block(dining=False)
        self._wing(0.0, self.rng.uniform(6.4, 8.6))
        self._wing(west - self.rng.choice((self.rng.uniform(3.5, 4.4), self.rng.uniform(6.4, 7.6))), west)

    def crossed(self) -> None:
        """A second hallway across the end of the first makes a T or an L."""
        rng, half = self.rng, self._half
        self._day_block(dining=rng.random() < 0.5)
        east = rng.choice((rng.uniform(3.6, 4.6), rng.uniform(6.4, 7.8)))
        self._wing(0.0, east)
        low, high = rng.choice(((-self._south, self._north), (-self._south - rng.uniform(3.4, 4.2), half)))
        hall = self._add(Kind.HALLWAY, (east, low, east + 2 * half, high))
        self._line(hall, east + 2 * half, east + 2 * half + rng.uniform(3.6, 4.4))
        self._line(hall, east - min(east, 4.4), east)

    def central(self) -> None:
        """The day rooms line one side of a long hallway."""
        rng = self.rng
        kinds = rng.sample(_DAY_ROOMS[: rng.choice((2, 3))], k=2)
        kinds += [kind for kind in _DAY_ROOMS[:2] if kind not in kinds]
        widths = {Kind.KITCHEN: (4.3, 5.2), Kind.LIVING_ROOM: (5.2, 6.6), Kind.DINING_ROOM: (3.7, 4.2)}
        cuts = list(accumulate((rng.uniform(*widths[kind]) for kind in kinds), initial=0.0))
        self._north += 0.9
        for kind, (x0, x1) in zip(kinds, pairwise(cuts), strict=True):
            self._add(kind, (x0, self._half, x1, self._north))
        self._end_room(self._wing(0.0, cuts[-1] + (rng.uniform(3.4, 4.4) if len(kinds) == 2 else 0.0)))

    def assign_kinds(self) -> bool:
        """The narrowest private rooms are bathrooms, and the next may be an office."""
        if len(self._private) < _FEWEST_PRIVATE_ROOMS:
            return False
        self._private.sort(key=lambda slot: slot[2])
        kinds = [Kind.BATHROOM] * (2 + (len(self._private) > 7)) + [Kind.OFFICE] * (self.rng.random() < 0.65)
        for (room, _, _), kind in zip(self._private, kinds, strict=False):
            self.rooms[room] = self.rooms[room]._replace(kind=kind)
        return self._private[len(kinds)][2] >= _NARROWEST_BEDROOM

    def turn_and_join(self) -> bool:
        """False if the doors crowd each other, or no hallway has closed doors to rooms of two kinds."""
        rng = self.rng
        signs, swapped = [rng.choice((-1, 1)) for _ in range(2)], rng.random() < 0.5
        self.rooms = [room._replace(cell=_turned(room.cell, signs, swapped)) for room in self.rooms]
        public = [k for k, room in enumerate(self.rooms) if room.kind in (Kind.HALLWAY, *_DAY_ROOMS)]
        for a, b in combinations(public, 2):
            halls = [self.rooms[room].kind for room in (a, b)].count(Kind.HALLWAY)
            width = (rng.uniform(1.3, 2.0), 1.1, 2 * self._half - WALL)[halls]
            self._join(a, b, width, Opening.JUNCTION if halls == 2 else Opening.ARCH)
        bedrooms = [k for k, room in enumerate(self.rooms) if room.kind is Kind.BEDROOM]
        behind_shut_doors: dict[int, set[Kind]] = {}
        for order, (room, hall, _) in enumerate(self._private):
            opening = Opening.SHUT if rng.random() < SHUT_SHARE else Opening.OPEN
            en_suite = order == 0 and rng.random() < 0.55
            if en_suite and any(self._join(room, other, DOOR_WIDTH, opening) for other in bedrooms):
                continue
            if not self._join(room, hall, DOOR_WIDTH, opening):
                return False
            if opening is Opening.SHUT:
                behind_shut_doors.setdefault(hall, set()).add(self.rooms[room].kind)
        return any(len(kinds) > 1 for kinds in behind_shut_doors.values()) and not self._crowded()

    def _add(self, kind: Kind, cell: Rectangle) -> int:
        self.rooms.append(Space(kind, cell))
        return len(self.rooms) - 1

    def _day_block(self, dining: bool) -> float:
        """A living room across the hallway's mouth, with the kitchen beside it. Returns its far wall."""
        rng = self.rng
        west, between = -rng.uniform(5.0, 6.4), self._half + rng.uniform(0.2, 0.5)
        top = max(self._north, between + 4.0)
        self._add(Kind.LIVING_ROOM, (west, -self._south, 0.0, between))
        if not dining:
            self._add(Kind.KITCHEN, (west, between, 0.0, top))
            return west
        rooms = [(Kind.KITCHEN, rng.uniform(4.3, 5.0)), (Kind.DINING_ROOM, rng.uniform(3.6, 4.1))]
        (near, first), (far, second) = rng.sample(rooms, 2)
        self._add(near, (-first, between, 0.0, top))
        self._add(far, (-first - second, between, -first, top))
        return west

    def _wing(self, x0: float, x1: float) -> int:
        hall = self._add(Kind.HALLWAY, (x0, -self._half, x1, self._half))
        self._line(hall, -self._south, -self._half)
        self._line(hall, self._half, self._north)
        return hall

    def _end_room(self, hall: int) -> None:
        if self.rng.random() < 0.5:
            east, depth = self.rooms[hall].cell[2], self.rng.uniform(3.7, 4.4)
            room = self._add(Kind.BEDROOM, (east, -self._south, east + depth, self._half))
            self._private.append((room, hall, self._south + self._half))

    def _line(self, hall: int, low: float, high: float) -> None:
        """Fill with rooms what is free of the strip that lies beside a hallway, from `low` to `high`."""
        axis, cell = self.rooms[hall].axis, self.rooms[hall].cell

        def strip(start: float, end: float) -> Rectangle:
            return (low, start, high, end) if axis else (start, low, end, high)

        whole = strip(cell[axis], cell[axis + 2])
        taken = sorted(room.cell[axis::2] for room in self.rooms if overlap(room.cell, whole))
        ends = [cell[axis], *(end for stretch in taken for end in stretch), cell[axis + 2]]
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            if end - start < _NARROWEST:
                continue
            shares = [self.rng.uniform(0.8, 1.2) for _ in range(round((end - start) / _ROOM_WIDTH))]
            widths = [share * (end - start) / sum(shares) for share in shares]
            if min(widths) < _NARROWEST:
                widths = [(end - start) / len(shares)] * len(shares)
            for a, b in pairwise(accumulate(widths, initial=start)):
                self._private.append((self._add(Kind.BEDROOM, strip(a, b)), hall, b - a))

    def _join(self, a: int, b: int, width: float, opening: Opening) -> bool:
        """Put a doorway in the wall between two rooms, if they share enough of one."""
        for axis, rooms in ((0, (a, b)), (0, (b, a)), (1, (a, b)), (1, (b, a))):
            first, second = (self.rooms[room].cell for room in rooms)
            low, high = max(first[1 - axis], second[1 - axis]), min(first[3 - axis], second[3 - axis])
            if abs(first[axis + 2] - second[axis]) > 1e-6 or high - low < width:
                continue
            halls = [room for room in rooms if self.rooms[room].kind is Kind.HALLWAY]
            margin = width / 2 + 0.25
            if any(self.rooms[hall].axis == axis for hall in halls):
                along = (low + high) / 2
            elif high - low < 2 * margin:
                return False
            else:
                along = self._door_place(halls, 1 - axis, low + margin, high - margin)
            middle = (along, second[axis]) if axis else (second[axis], along)
            self.doorways.append(Doorway(rooms, middle, axis, width, opening))
            return True
        return False

    def _door_place(self, halls: Sequence[int], along: int, low: float, high: float) -> float:
        """In a hallway, a door faces another or keeps well away from it, as a viewpoint stands at each."""
        others = [
            door.middle[along]
            for door in self.doorways
            if door.axis != along and any(hall in door.rooms for hall in halls)
        ]
        facing = [place for place in others if low <= place <= high]
        tries = [self.rng.uniform(low, high) for _ in range(6)]
        apart = [place for place in tries if all(abs(place - other) > 1.6 for other in others)]
        if facing and (not apart or self.rng.random() < 0.5):
            return self.rng.choice(facing)
        return (apart or tries)[0]

    def _crowded(self) -> bool:
        for number, room in enumerate(self.rooms):
            doors = [door for door in self.doorways if number in door.rooms]
            if room.kind is Kind.HALLWAY:
                spots = {(door.middle[room.axis], 0.0) for door in doors if door.axis != room.axis}
            else:
                spots = {door.inside(number, STEP_INSIDE) for door in doors}
            if any(math.dist(a, b) < _LEAST_APART for a, b in combinations(spots, 2)):
                return True
        return False


def _turned(cell: Rectangle, signs: Sequence[int], swapped: bool) -> Rectangle:
    (x0, x1), (z0, z1) = (sorted(sign * end for end in cell[axis::2]) for axis, sign in enumerate(signs))
    return (z0, x0, z1, x1) if swapped else (x0, z0, x1, z1)
