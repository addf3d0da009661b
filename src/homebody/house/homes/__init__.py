"""Homes of many rooms, with viewpoints, rendered panoramas and routes. A seed decides all of it."""

from collections.abc import Sequence
from random import Random

from homebody.core.rooms import Fixture
from homebody.house.generator.pieces import Part, fixtures_of
from homebody.house.homes.floorplans import draw_floor_plan
from homebody.house.homes.furnishing import furnish, landmarks_of, obstacles
from homebody.house.homes.graph import RoomGraph, across_room, along_hallway
from homebody.house.homes.home import Doorway, Home, Kind, Landmark, Place, Space

__all__ = ["Home", "generate_home"]

_TRIES_A_ROOM = 40


def generate_home(seed: int, series: str = "home") -> Home:
    """Each series, such as a split of the benchmark, has homes of its own."""
    name = f"{series}-{seed}"
    rng = Random(f"home {name}")
    while True:
        rooms, doorways = draw_floor_plan(rng)
        furnished = []
        for number in range(len(rooms)):
            if (room := _furnished(rng, number, rooms, doorways)) is None:
                break
            furnished.append(room)
        else:
            return _assembled(rng, name, rooms, doorways, furnished)


def _furnished(
    rng: Random, number: int, rooms: Sequence[Space], doorways: Sequence[Doorway]
) -> tuple[list[Part], RoomGraph] | None:
    room, others = rooms[number], [*rooms[:number], *rooms[number + 1 :]]
    own = [doorway for doorway in doorways if number in doorway.rooms]
    for _ in range(_TRIES_A_ROOM):
        if (parts := furnish(rng, room, own, others)) is None:
            continue
        if room.kind is Kind.HALLWAY:
            return parts, along_hallway(room, own)
        if graph := across_room(rng, number, room, own, [part.outline for part in obstacles(parts)]):
            return parts, graph
    return None


def _assembled(
    rng: Random,
    name: str,
    rooms: tuple[Space, ...],
    doorways: tuple[Doorway, ...],
    furnished: Sequence[tuple[list[Part], RoomGraph]],
) -> Home:
    # Agents are told the viewpoints' names, so those are shuffled.
    count = sum(len(graph.places) for _, graph in furnished)
    unused = rng.sample(range(count), count)
    placed: dict[int, tuple[Place, int]] = {}
    edges: list[tuple[int, int]] = []
    flank: dict[tuple[Doorway, int], int] = {}
    landmarks: list[Landmark] = []
    fixtures: list[tuple[Fixture, ...]] = []
    for room, (parts, graph) in enumerate(furnished):
        numbers = [unused.pop() for _ in graph.places]
        placed |= {number: (place, room) for number, place in zip(numbers, graph.places, strict=True)}
        edges += [(numbers[a], numbers[b]) for a, b in graph.edges]
        own = (doorway for doorway in doorways if room in doorway.rooms)
        flank |= {(doorway, room): numbers[k] for doorway, k in zip(own, graph.flanks, strict=True)}
        landmarks += landmarks_of(rng, room, parts)
        fixtures.append(tuple(fixtures_of(parts)))
    flanks = tuple((flank[door, door.rooms[0]], flank[door, door.rooms[1]]) for door in doorways)
    places, room_of = zip(*(placed[number] for number in range(count)), strict=True)
    return Home(
        name, rooms, doorways, tuple(fixtures), tuple(landmarks), places, room_of, (*edges, *flanks), flanks
    )
