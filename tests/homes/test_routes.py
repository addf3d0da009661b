"""Each step is checked against the home's geometry, without the code that wrote it."""

import math
import re
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pytest

from homebody.house.fixtures import box_of
from homebody.house.homes.home import Kind, Opening
from homebody.house.homes.names import ROOM_NAMES, SYNONYMS
from homebody.house.homes.phrases import Act
from homebody.house.homes.routes import draw_routes
from homebody.house.homes.wording import ORDINALS, vocabulary

INTO_A_ROOM = Act.ENTER, Act.SEARCH, Act.TURN_INTO


def steps_of(routes, *acts):
    found = [(home, route, step) for home, route in routes for step in route.steps if step.act in acts]
    assert len(found) > 10
    return found


def direction(home, route, index):
    """As a complex number x + iz, on arriving at the path's viewpoint of this index."""
    if index == 0:
        return complex(math.sin(route.heading), math.cos(route.heading))
    step = complex(*home.places[route.path[index]]) - complex(*home.places[route.path[index - 1]])
    return step / abs(step)


def degrees_right(home, route, index):
    return -np.angle(direction(home, route, index + 1) / direction(home, route, index), deg=True)


def gap(home, viewpoint, thing):
    room = home.room_of[viewpoint]
    fitting = [each for each in home.landmarks if each.room == room and thing.fits(each)]
    boxes = [box_of(home.fixtures[room][part]) for each in fitting for part in each.fixtures]
    return min((box.distance(*home.places[viewpoint]) for box in boxes), default=math.inf)


def fits(home, room, phrase):
    holds = not phrase.holding or any(e.room == room and phrase.holding.fits(e) for e in home.landmarks)
    return phrase.kind in (None, home.rooms[room].kind) and holds


def test_routes_are_shortest_paths_of_three_to_eight_edges_and_repeat(homes, routes):
    for home, route in routes:
        assert all(b in home.neighbours[a] for a, b in pairwise(route.path))
        metres = sum(math.dist(home.places[a], home.places[b]) for a, b in pairwise(route.path))
        assert metres == pytest.approx(home.distances[route.path[0], route.path[-1]])
    assert {len(route.path) - 1 for _, route in routes} == set(range(3, 9))
    assert list(islice(draw_routes(homes[0]), 5)) == [route for _, route in routes[:5]]


def test_turns_are_the_turns_of_the_path(routes):
    for home, route, step in steps_of(routes, Act.TURN, Act.TURN_AROUND, Act.AHEAD):
        turn = degrees_right(home, route, route.path.index(step.at))
        if step.act is Act.TURN:
            assert 45 < turn * (1 if step.side == "right" else -1) < 140
        else:
            assert abs(turn) > 140 if step.act is Act.TURN_AROUND else abs(turn) < 40
    for home, route, step in steps_of(routes, Act.TURN_INTO, Act.INTO_SIDE_HALL):
        turn = degrees_right(home, route, route.path.index(step.at) - 1)
        assert turn == pytest.approx(90 if step.side == "right" else -90)


def test_counting_doors_on_the_way_leads_to_the_right_one(routes):
    for home, route, step in steps_of(routes, Act.NUMBERED_DOOR, Act.STOP_AT_DOOR):
        index = route.path.index(step.at) - (step.act is Act.NUMBERED_DOOR)
        front, ahead = route.path[index], direction(home, route, index)
        hall = home.room_of[front]
        entry = complex(*home.places[next(each for each in route.path if home.room_of[each] == hall)])
        seen = {door: (complex(*door.middle) - entry) / ahead for door in home.doorways_of(hall)}
        leftwards = 1 if step.side == "left" else -1
        row = [door for door, at in seen.items() if at.real > -0.01 and at.imag * leftwards > 0.5]
        door = sorted(row, key=lambda door: seen[door].real)[step.number - (step.number > 0)]
        assert home.flank(door, hall) == front
        assert step.at in home.flanks[home.doorways.index(door)]


def test_what_is_passed_or_stopped_by_is_near_and_means_one_place(routes):
    for home, route, step in steps_of(routes, Act.PASS, Act.STOP_BY, Act.FIND, Act.FIND_IN):
        assert gap(home, step.at, step.thing) < 1.31
        assert (step.at == route.path[-1]) == (step.act is not Act.PASS)
        if step.act is not Act.PASS:
            beside = [v for v in home.viewpoints_in(home.room_of[step.at]) if gap(home, v, step.thing) < 1.29]
            assert (home.distances[step.at, beside] < 3).all()


def test_a_goal_only_instruction_fits_no_other_room_of_the_home(routes):
    for home, route in (each for each in routes if each[1].goal_only):
        phrase = next((step.room for step in route.steps if step.room and step.act is not Act.LEAVE), None)
        if phrase:
            meant = {room for room in range(len(home.rooms)) if fits(home, room, phrase)}
            meant -= {home.room_of[route.path[0]]} if phrase.other else set()
        else:
            meant = {each.room for each in home.landmarks if route.steps[-1].thing.fits(each)}
        assert meant == {home.room_of[route.path[-1]]}


def test_a_room_to_enter_is_the_only_one_at_hand_that_fits(routes):
    for home, route, step in steps_of([each for each in routes if not each[1].goal_only], *INTO_A_ROOM):
        walked = [home.room_of[viewpoint] for viewpoint in route.path[: route.path.index(step.at)]]
        adjoining = {door.beyond(walked[-1]) for door in home.doorways_of(walked[-1])}
        meant = {room for room in adjoining if fits(home, room, step.room)}
        assert meant - (set(walked) if step.room.other else set()) == {home.room_of[step.at]}


def test_where_only_the_room_is_named_a_stop_anywhere_in_it_succeeds(routes):
    bare = [
        (h, r) for h, r in routes if r.steps[-1].act in (Act.STOP, Act.GO_TO, Act.NUMBERED_DOOR, *INTO_A_ROOM)
    ]
    assert len(bare) > 100
    for home, route in bare:
        assert (home.distances[route.path[-1], home.viewpoints_in(home.room_of[route.path[-1]])] < 3).all()


def test_the_words_say_the_steps_in_their_order(routes):
    for _, route in routes:
        text = route.instruction.lower()
        assert set(re.findall("[a-z]+", text)) <= vocabulary()
        assert re.findall(r"\b(left|right)\b", text) == [step.side for step in route.steps if step.side]
        ordinals = [ORDINALS[step.number] for step in route.steps if step.number]
        assert re.findall("|".join(ORDINALS.values()), text) == ordinals
        for step in route.steps:
            for thing in filter(None, (step.thing, step.room and step.room.holding)):
                assert any(f"{thing.colour} {name}" in text for name in SYNONYMS[thing.name])
            if step.room and step.room.kind and step.act is not Act.LEAVE:
                assert any(name in text for name in ROOM_NAMES[step.room.kind])


def test_a_good_share_goes_through_one_of_several_closed_doors_without_saying_which(routes):
    alike = [(home, route) for home, route in routes if route.look_alike]
    assert 0.22 < len(alike) / len(routes) < 0.45
    for home, route in alike:
        assert not any(step.act in (Act.NUMBERED_DOOR, Act.END_DOOR, Act.FACING_DOOR) for step in route.steps)
        hall = [home.room_of[v] for v in route.path if home.rooms[home.room_of[v]].kind is Kind.HALLWAY][-1]
        closed = [door for door in home.doorways_of(hall) if door.opening is Opening.SHUT]
        assert len(closed) > 1
        assert any(set(home.flanks[home.doorways.index(door)]) <= set(route.path) for door in closed)


def test_instructions_vary(routes):
    assert len({route.instruction for _, route in routes}) > 0.95 * len(routes)
    assert set(Counter(step.act for _, route in routes for step in route.steps)) == set(Act)
    assert 0.2 < np.mean([route.goal_only for _, route in routes]) < 0.5
