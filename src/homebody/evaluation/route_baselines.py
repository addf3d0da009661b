"""Agents that read no instruction: the floor and the ceiling of a navigation score."""

import random

from homebody.core.errors import HomebodyError
from homebody.core.panoramas import Panorama, Route
from homebody.viewpoints.building import NOWHERE, Building
from homebody.viewpoints.routes import is_secret

RANDOM_MOVES = 5


class Stop:
    def reset(self, instruction: str) -> None:
        pass

    def act(self, panorama: Panorama) -> str | None:
        return None


class RandomWalk:
    """Sets off in a random direction, and keeps as straight as it can for the length of a usual route."""

    def reset(self, instruction: str) -> None:
        self._moves = 0

    def act(self, panorama: Panorama) -> str | None:
        self._moves += 1
        if self._moves > RANDOM_MOVES or not panorama.neighbours:
            return None
        if self._moves == 1:
            return random.choice(panorama.neighbours).viewpoint
        return min(panorama.neighbours, key=lambda neighbour: abs(neighbour.heading)).viewpoint


class ShortestPath:
    """It is told the goal and the graph, so it sees everything."""

    def __init__(self, building: Building, route: Route) -> None:
        if is_secret(route):
            raise HomebodyError("shortest-path needs the goal, which this split keeps secret: use another.")
        self._building, self._goal = building, building.number(route.path[-1])

    def reset(self, instruction: str) -> None:
        pass

    def act(self, panorama: Panorama) -> str | None:
        step = self._building.towards(self._building.number(panorama.viewpoint), self._goal)
        return None if step == NOWHERE else self._building.viewpoints[step]


BASELINES: dict[str, type[Stop | RandomWalk]] = {"stop": Stop, "random": RandomWalk}
