"""What an instruction says, before it is put in words, and the places that its phrases can mean."""

import math
from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple

from homebody.core.panoramas import SUCCESS_METRES
from homebody.house.homes.home import Home, Kind, Landmark
from homebody.house.homes.names import UNREMARKABLE

BESIDE = 1.3
"""Within this many metres of a thing, one stands by it or passes it."""
_AS_NEAR = 0.4


class Thing(NamedTuple):
    name: str
    colour: str = ""

    def fits(self, landmark: Landmark) -> bool:
        return landmark.name == self.name and self.colour in ("", landmark.colour)

    def __str__(self) -> str:
        return f"{self.colour} {self.name}".strip()


class RoomPhrase(NamedTuple):
    kind: Kind | None
    holding: Thing | None = None
    other: bool = False
    """The walk has already been in a room that fits."""


class Act(Enum):
    TURN = auto()
    TURN_AROUND = auto()
    AHEAD = auto()
    PASS = auto()
    LEAVE = auto()
    CROSS = auto()
    INTO_HALL = auto()
    ALONG_HALL = auto()
    INTO_SIDE_HALL = auto()
    NUMBERED_DOOR = auto()
    END_DOOR = auto()
    FACING_DOOR = auto()
    ENTER = auto()
    TURN_INTO = auto()
    SEARCH = auto()
    GO_TO = auto()
    FIND = auto()
    FIND_IN = auto()
    STOP = auto()
    STOP_INSIDE = auto()
    STOP_MIDWAY = auto()
    STOP_BY = auto()
    STOP_AT_DOOR = auto()
    STOP_AT_END = auto()


class Step(NamedTuple):
    act: Act
    at: int
    """The viewpoint where it is done: for a step into a room, the first one inside."""
    side: str = ""
    room: RoomPhrase | None = None
    thing: Thing | None = None
    number: int = 0
    """Of a door among those on its side, from 1; -1 is the last."""


class Gazetteer:
    """Which rooms and viewpoints of a home a phrase can mean."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.rooms_with: dict[Thing, set[int]] = {}
        self.things_in: list[list[Thing]] = [[] for _ in home.rooms]
        """What instructions may name, with and without its colour."""
        self._gaps: dict[tuple[int, Thing], dict[int, float]] = {}
        for landmark, gaps in zip(home.landmarks, home.gaps.T.tolist(), strict=True):
            room = landmark.room
            for thing in dict.fromkeys((Thing(landmark.name), Thing(landmark.name, landmark.colour))):
                if (room, thing) not in self._gaps and thing.name not in UNREMARKABLE:
                    self.things_in[room].append(thing)
                self.rooms_with.setdefault(thing, set()).add(room)
                known = self._gaps.setdefault((room, thing), {})
                known |= {v: min(gaps[v], known.get(v, math.inf)) for v in home.viewpoints_in(room)}

    def gaps(self, room: int, thing: Thing) -> dict[int, float]:
        """Metres from each viewpoint of the room to the nearest thing in it that fits."""
        return self._gaps[room, thing]

    def rooms(self, phrase: RoomPhrase, among: Iterable[int]) -> list[int]:
        holders = self.rooms_with.get(phrase.holding, ()) if phrase.holding else None
        return [
            room
            for room in among
            if phrase.kind in (None, self.home.rooms[room].kind) and (holders is None or room in holders)
        ]

    def goal_by(self, room: int, thing: Thing) -> int | None:
        """The viewpoint nearest to it, unless none is near, or it could mean places that are far apart."""
        gaps = self.gaps(room, thing)
        return self._nearest(gaps) if min(gaps.values()) <= BESIDE else None

    def goal_midway(self, room: int) -> int | None:
        home = self.home
        middle = home.rooms[room].middle
        return self._nearest({v: math.dist(home.places[v], middle) for v in home.viewpoints_in(room)})

    def covers(self, goal: int, viewpoints: Collection[int]) -> bool:
        """Whether a stop at any of them is a success."""
        return all(self.home.distances[goal, viewpoint] < SUCCESS_METRES for viewpoint in viewpoints)

    def _nearest(self, gaps: dict[int, float]) -> int | None:
        goal = min(gaps, key=gaps.__getitem__)
        near = max(BESIDE, gaps[goal] + _AS_NEAR)
        return goal if self.covers(goal, [v for v, gap in gaps.items() if gap <= near]) else None
