"""Routes through a home: shortest paths, each with an instruction."""

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from homebody.core.panoramas import HEADINGS, SUCCESS_METRES
from homebody.house.homes.directions import Guide, UnclearError
from homebody.house.homes.home import Home, Kind
from homebody.house.homes.names import PROMINENT
from homebody.house.homes.phrases import Act, Gazetteer, Step
from homebody.house.homes.wording import say

FEWEST_EDGES, MOST_EDGES = 3, 8
_SHORTEST = SUCCESS_METRES + 2.0
_GOAL_ONLY_SHARE = 0.4


class HomeRoute(NamedTuple):
    path: tuple[int, ...]
    heading: float
    instruction: str
    steps: tuple[Step, ...]
    goal_only: bool
    """The instruction names the goal, and not the way to it."""
    look_alike: bool
    """It leads through one of several closed doors, and says only what is behind it."""


def draw_routes(home: Home) -> Iterator[HomeRoute]:
    """Without end, and always the same ones for a home."""
    rng, gazetteer = Random(f"routes {home.name}"), Gazetteer(home)
    while True:
        with suppress(UnclearError):
            yield _draw_route(rng, gazetteer)


def _draw_route(rng: Random, gazetteer: Gazetteer) -> HomeRoute:
    home = gazetteer.home
    room = rng.randrange(len(home.rooms))
    goal_only = home.rooms[room].kind is not Kind.HALLWAY and rng.random() < _GOAL_ONLY_SHARE
    goal, ending = _draw_ending(rng, gazetteer, room, goal_only)
    for start in rng.sample(range(len(home.places)), len(home.places)):
        path = home.path(start, goal)
        if ending and ending.act is Act.STOP_INSIDE:
            path = path[: [home.room_of[viewpoint] for viewpoint in path].index(room) + 1]
        if is_fair_walk(home, path):
            break
    else:
        raise UnclearError
    heading = rng.randrange(HEADINGS) * math.tau / HEADINGS
    guide, ending = Guide(rng, gazetteer, path, heading), ending and ending._replace(at=path[-1])
    steps = guide.goal_only(ending) if ending and goal_only else guide.turn_by_turn(ending)
    return HomeRoute(path, heading, say(rng, steps), tuple(steps), goal_only, guide.look_alike)


def is_fair_walk(home: Home, path: tuple[int, ...]) -> bool:
    """Of a route's length, and from one room to another."""
    return (
        FEWEST_EDGES < len(path) <= MOST_EDGES + 1
        and home.room_of[path[0]] != home.room_of[path[-1]]
        and bool(home.distances[path[0], path[-1]] >= _SHORTEST)
    )


def _draw_ending(rng: Random, gazetteer: Gazetteer, room: int, goal_only: bool) -> tuple[int, Step | None]:
    """A goal in the room, and the step that says to stop there. In a hallway, that may depend on the path."""
    viewpoints, things = gazetteer.home.viewpoints_in(room), gazetteer.things_in[room]
    in_hall, draw = gazetteer.home.rooms[room].kind is Kind.HALLWAY, rng.random()
    if things and draw < (0.3 if in_hall else 0.55):
        # People pick what stands out, and with no word of the way, what the home has only one of.
        weights = [
            (1 + 3 * (each.name in PROMINENT) + (each.colour != ""))
            * (1 + 3 * (goal_only and len(gazetteer.rooms_with[each]) == 1))
            for each in things
        ]
        [thing] = rng.choices(things, weights)
        goal, step = gazetteer.goal_by(room, thing), Step(Act.STOP_BY, 0, thing=thing)
    elif in_hall:
        return rng.choice(viewpoints), None
    elif draw < 0.68:
        goal, step = viewpoints[0], Step(Act.STOP_INSIDE, 0)
    elif central := [viewpoint for viewpoint in viewpoints if gazetteer.covers(viewpoint, viewpoints)]:
        distances = gazetteer.home.distances
        goal, step = min(central, key=lambda each: distances[each, viewpoints].sum()), Step(Act.STOP, 0)
    else:
        goal, step = gazetteer.goal_midway(room), Step(Act.STOP_MIDWAY, 0)
    if goal is None:
        raise UnclearError
    return goal, step
