import math
from collections import Counter
from itertools import combinations

import networkx
import numpy as np

from homebody.core.camera import BODY_RADIUS
from homebody.house.fixtures import box_of
from homebody.house.homes import generate_home
from homebody.house.homes.home import Kind, Opening, overlap
from homebody.house.homes.interior import Interior
from homebody.house.render.bodies import AXES, CENTER, SIZE


def test_a_seed_repeats_its_home_and_each_series_has_its_own(homes):
    again = generate_home(3, "tests")
    assert (again.fixtures, again.landmarks, again.places) == tuple(
        getattr(homes[3], field) for field in ("fixtures", "landmarks", "places")
    )
    assert generate_home(3, "train").rooms != homes[3].rooms
    assert len({home.rooms for home in homes}) == len(homes)


def test_a_home_has_the_rooms_of_one_and_each_its_furniture(homes):
    needs = {
        Kind.BEDROOM: {"bed"},
        Kind.BATHROOM: {"toilet", "sink"},
        Kind.KITCHEN: {"fridge", "stove", "sink"},
        Kind.LIVING_ROOM: {"sofa", "television"},
        Kind.DINING_ROOM: {"dining table"},
        Kind.OFFICE: {"desk"},
        Kind.HALLWAY: set(),
    }
    for home in homes:
        kinds = Counter(room.kind for room in home.rooms)
        assert min(kinds[Kind.BEDROOM], kinds[Kind.BATHROOM]) >= 2
        assert kinds[Kind.KITCHEN] == kinds[Kind.LIVING_ROOM] == 1 <= kinds[Kind.HALLWAY]
        assert not any(overlap(a.cell, b.cell) for a, b in combinations(home.rooms, 2))
        for number, room in enumerate(home.rooms):
            assert needs[room.kind] <= {each.name for each in home.landmarks if each.room == number}
            x0, z0, x1, z1 = room.floor
            assert all(x0 < f.center[0] < x1 and z0 < f.center[2] < z1 for f in home.fixtures[number])
    assert {sum(room.kind is Kind.HALLWAY for room in home.rooms) for home in homes} == {1, 2}


def test_the_graph_is_connected_and_spaced_as_matterports(homes):
    lengths = []
    for home in homes:
        graph = networkx.Graph()
        graph.add_weighted_edges_from(
            (a, b, math.dist(home.places[a], home.places[b])) for a, b in home.edges
        )
        assert len(graph) == len(home.places)
        assert networkx.is_connected(graph)
        assert np.allclose(home.distances, networkx.floyd_warshall_numpy(graph, range(len(graph))))
        assert set(home.room_of) == set(range(len(home.rooms)))
        lengths += [length for _, _, length in graph.edges.data("weight")]
    assert 1.7 < np.mean(lengths) < 2.3
    assert 1.0 < min(lengths) < max(lengths) < 3.1


def test_the_robot_fits_along_every_edge_between_the_bodies_that_are_drawn(homes):
    for home in homes:
        bodies = Interior(home).bodies
        bottom, top = (bodies[:, CENTER + 1] + side * bodies[:, SIZE + 1] / 2 for side in (-1, 1))
        bodies = bodies[(top > 0.05) & (bottom < 1.8)]
        ends = np.array(home.places)[np.array(home.edges)]
        shares = np.linspace(0, 1, 25)[:, None, None]
        points = (ends[:, 0] * shares + ends[:, 1] * (1 - shares)).reshape(-1, 2)
        dx, dz = points[:, :1] - bodies[:, CENTER], points[:, 1:] - bodies[:, CENTER + 2]
        across = abs(bodies[:, AXES] * dx + bodies[:, AXES + 6] * dz) - bodies[:, SIZE] / 2
        along = abs(bodies[:, AXES + 2] * dx + bodies[:, AXES + 8] * dz) - bodies[:, SIZE + 2] / 2
        assert np.hypot(across.clip(0), along.clip(0)).min() >= BODY_RADIUS


def test_windows_are_in_outer_walls(homes):
    windows = 0
    for home in homes:
        for window in (each for room in home.fixtures for each in room if each.cls == "Window"):
            x, _, z = box_of(window).to_room((0, 0, -0.3))
            assert not any(overlap((x, z, x + 0.01, z + 0.01), room.cell) for room in home.rooms)
            windows += 1
    assert windows > 5 * len(homes)


def test_every_home_has_a_hallway_with_closed_doors_to_different_kinds_of_room(homes):
    for home in homes:
        behind = [
            {
                home.rooms[door.beyond(hall)].kind
                for door in home.doorways_of(hall)
                if door.opening is Opening.SHUT
            }
            for hall, room in enumerate(home.rooms)
            if room.kind is Kind.HALLWAY
        ]
        assert max(map(len, behind)) > 1
