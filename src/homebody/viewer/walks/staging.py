"""A home that has what a sentence names, and a start that suits the sentence."""

import math
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple

from homebody.agents.language.text import words_of
from homebody.core.errors import HomebodyError
from homebody.house.generator.names import indefinite
from homebody.house.homes import generate_home
from homebody.house.homes.home import Home, Kind, turn_between
from homebody.house.homes.routes import MOST_EDGES, HomeRoute, draw_routes, is_fair_walk
from homebody.viewer.walks.reading import Mention, Reading

HOMES_TRIED = 40
_LONGEST_SUGGESTION = 150
_TURNS = {"left": -math.pi / 2, "right": math.pi / 2, "around": math.pi, "round": math.pi}
_TURN = re.compile(r"\b(?:turn|go|head|take|make)(?: \w+){0,2}? (left|right|around|round)\b")


class Setting(NamedTuple):
    seed: int
    home: Home
    start: int
    heading: float
    goal: int | None
    """Known only for a sentence that was suggested."""
    lacking: tuple[Mention, ...] = ()


def home_of(seed: int) -> Home:
    if seed < 0:
        raise HomebodyError(f"Bad seed {seed}: use 0 or more.")
    return generate_home(seed)


def suggestions(home: Home) -> list[HomeRoute]:
    """Goal-only ones, then turn-by-turn ones; each first without look-alike doors, then with them."""
    drawn = {tuple(words_of(route.instruction)): route for route in islice(draw_routes(home), 80)}
    short = [route for route in drawn.values() if len(route.instruction) <= _LONGEST_SUGGESTION]
    kinds = (True, False, 2), (True, True, 2), (False, False, 1), (False, True, 1)
    return [
        route
        for goal_only, look_alike, count in kinds
        for route in [each for each in short if (each.goal_only, each.look_alike) == (goal_only, look_alike)][
            :count
        ]
    ]


def stage(reading: Reading, seed: int | None) -> Setting:
    """Without a seed, in the first home that has the most of what is named."""
    home = home_of(seed or 0)
    for route in suggestions(home):
        if words_of(route.instruction.replace(",", "")) == words_of(reading.text.replace(",", "")):
            return Setting(seed or 0, home, route.path[0], route.heading, route.path[-1])
    chosen = seed is not None
    seed, home = (seed, home) if seed is not None else _best_home(reading)
    lacking = _lacking(reading, home)
    if needed := [mention for mention in lacking if mention in (reading.start, reading.goal)]:
        other, its_home = _best_home(reading) if chosen else (seed, home)
        if needed[-1] in _lacking(reading, its_home):
            raise HomebodyError(
                f"None of the first {HOMES_TRIED} homes has {indefinite(needed[-1].words)}: "
                "name something else, or give no sentence for suggestions."
            )
        raise HomebodyError(f"Home {seed} has no {needed[-1].words}: leave the seed out, or use {other}.")
    path = _likely_path(reading, home, Random(f"{seed} {' '.join(words_of(reading.text))}".replace(" ,", "")))
    turn = _TURN.search(reading.mentions[0].before if reading.mentions else " ".join(words_of(reading.text)))
    first_turn = _TURNS[turn[1]] if turn and "room" not in turn.string[: turn.start()] else 0.0
    return Setting(seed, home, path[0], (home.bearing(*path[:2]) - first_turn) % math.tau, None, lacking)


def _lacking(reading: Reading, home: Home) -> tuple[Mention, ...]:
    return tuple(mention for mention in reading.mentions if not mention.rooms(home))


def _best_home(reading: Reading) -> tuple[int, Home]:
    tried = []
    for seed in range(HOMES_TRIED):
        home = home_of(seed)
        if not (lacking := _lacking(reading, home)):
            return seed, home
        tried.append((reading.goal in lacking, reading.start in lacking, len(lacking), seed, home))
    return min(tried)[3:]


def _likely_path(reading: Reading, home: Home, rng: Random) -> tuple[int, ...]:
    """One of which the sentence could have been said. Only its start is used."""
    rooms = [mention.rooms(home) for mention in reading.mentions]
    starts = reading.start.rooms(home) if reading.start else range(len(home.rooms))
    said = _TURN.findall(" ".join(words_of(reading.text)))

    def fit(path: tuple[int, ...]) -> tuple[int, ...]:
        entered = {
            home.room_of[viewpoint]
            for viewpoint in path[1:]
            if home.room_of[viewpoint] != home.room_of[path[0]]
        }
        passed = entered | {home.room_of[path[0]]} if reading.start else entered
        return (
            home.room_of[path[0]] != home.room_of[path[-1]],
            sum(not each.isdisjoint(passed) for each in rooms),
            reading.start is not None or all(home.room_of[path[0]] not in each for each in rooms),
            len(path) <= MOST_EDGES + 1,
            bool(said) and said[-1] in list(_turns_in_hallways(home, path))[:1],
            is_fair_walk(home, path),
            home.rooms[home.room_of[path[0]]].kind is not Kind.HALLWAY,
        )

    paths = []
    ends = reading.goal.viewpoints(home) if reading.goal else rng.sample(range(len(home.places)), 2)
    for start in (viewpoint for room in sorted(starts) for viewpoint in home.viewpoints_in(room)):
        goals = [goal for goal in ends if goal != start]
        elsewhere = [goal for goal in goals if home.room_of[goal] != home.room_of[start]]
        if goals:
            paths.append(
                home.path(start, min(elsewhere or goals, key=lambda goal: home.distances[start, goal]))
            )
    rng.shuffle(paths)
    return max(paths, key=fit)


def _turns_in_hallways(home: Home, path: tuple[int, ...]) -> Iterator[str]:
    for (a, b), (_, c) in pairwise(pairwise(path)):
        turn = turn_between(home.bearing(a, b), home.bearing(b, c))
        if home.rooms[home.room_of[b]].kind is Kind.HALLWAY and abs(turn) > math.pi / 4:
            yield "right" if turn > 0 else "left"
