"""A home as the renderer's bodies: walls with their doorways, doors, and the furniture of each room."""

from collections.abc import Iterator
from random import Random

import numpy as np
from msgspec.structs import replace

from homebody.core.arrays import Floats
from homebody.core.rooms import Rectangle, Room, RoomKind
from homebody.house.floors import CEILING
from homebody.house.geometry import Bounds, Box, add, rotate, turned
from homebody.house.homes.home import WALL, Doorway, Home, Kind, Opening
from homebody.house.palette import Colours, colours, draw_colour, shaded
from homebody.house.render.bodies import COLOURS, HIDDEN, MESH, OWNER, PLACE, Body, body, table
from homebody.house.render.meshes import meshes
from homebody.house.scene import Scene

DOOR_HEIGHT = 2.08
_TRIM, _LEAF = 0.07, 0.04
_SKIRTING = 0.012, 0.1
"""Its thickness and height."""
_WHITE: Colours = (1.12,) * 6
_CEILING: Colours = (1.78,) * 6
"""Brighter than white, as it faces away from the renderer's light."""
_TILED = Kind.BATHROOM, Kind.KITCHEN


class Interior:
    """A body's owner is 0 for walls, then counts the home's landmarks, and then its doorways."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.names = [
            "",
            *(landmark.name for landmark in home.landmarks),
            *(doorway.opening.value for doorway in home.doorways),
        ]
        """For each owner."""
        rooms = range(len(home.rooms))
        shell = [each for room in rooms for each in self._shell(room)]
        frames = [each for doorway in home.doorways for each in self._frame(doorway)]
        self.bodies = np.concatenate([table(shell + frames), *map(self._furniture, rooms)])
        self.shut_doors = self.doors({})

    def doors(self, ajar: dict[Doorway, float]) -> Floats:
        """The leaves of the closed doors, some swung open by a share of a right angle. All are alike."""
        finish, leaves = colours("wood metal", f"{self.home.name} doors"), []
        for doorway in self.home.doorways:
            if doorway.opening is Opening.SHUT:
                # It swings away from the hallway.
                first_is_hall = self.home.rooms[doorway.rooms[0]].kind is Kind.HALLWAY
                yaw = 90 * (1 - doorway.axis) + 180 * first_is_hall
                (x, z), half = doorway.middle, doorway.width / 2
                hinge = add((x, DOOR_HEIGHT / 2, z), rotate(turned(yaw), (half, 0, 0)))
                axes = turned(yaw - 90 * ajar.get(doorway, 0.0))
                center = add(hinge, rotate(axes, (-half, 0, 0)))
                box = Box(center, axes, (doorway.width, DOOR_HEIGHT, _LEAF))
                leaves.append(body("Door", box, self._owner(doorway), finish))
        return table(leaves)

    def _owner(self, doorway: Doorway) -> int:
        return 1 + len(self.home.landmarks) + self.home.doorways.index(doorway)

    def _shell(self, number: int) -> Iterator[Body]:
        home, room = self.home, self.home.rooms[number]
        joined = f"{home.name} {'hallway' if room.kind is Kind.HALLWAY else number}"
        plaster = shaded(colours("plaster plaster", joined), 1.15)
        ground = colours("stone stone", joined) if room.kind in _TILED else colours("wood wood", home.name)
        yield body("block", _bounds(room.cell, -0.1, 0.0).box, 0, ground)
        yield body("block", _bounds(room.cell, CEILING, CEILING + 0.1).box, 0, _CEILING)
        holes = [
            _bounds(door.area(WALL), 0.0, CEILING if door.opening is Opening.JUNCTION else DOOR_HEIGHT)
            for door in home.doorways_of(number)
        ]
        for wall in _bounds(room.cell, 0.0, CEILING).without([_bounds(room.floor, 0.0, CEILING), *holes]):
            yield body("block", wall.box, 0, plaster)
            if wall.y0 == 0:
                x0, z0, x1, z1 = room.cell
                board = wall.grown(_SKIRTING[0], 0, _SKIRTING[0])
                within = max(board.x0, x0), max(board.z0, z0), min(board.x1, x1), min(board.z1, z1)
                yield body("block", _bounds(within, 0.0, _SKIRTING[1]).box, 0, _WHITE)

    def _frame(self, doorway: Doorway) -> Iterator[Body]:
        if doorway.opening is not Opening.JUNCTION:
            whole = _bounds(doorway.area(WALL / 2 + 0.02, _TRIM), 0.0, DOOR_HEIGHT + _TRIM)
            for bar in whole.without([_bounds(doorway.area(WALL, -0.02), 0.0, DOOR_HEIGHT - 0.02)]):
                yield body("block", bar.box, self._owner(doorway), _WHITE)

    def _furniture(self, number: int) -> Floats:
        home, name = self.home, f"{self.home.name} {number}"
        # With an id, scenery too gets an owner. A scene makes no use of the kind of its room.
        fixtures = tuple(replace(fixture, id=fixture.cls) for fixture in home.fixtures[number])
        if not fixtures:
            return table([])
        scene = Scene(Room(name, RoomKind.BEDROOM, (home.rooms[number].floor,), fixtures))
        every = np.concatenate([scene.structure(frozenset()), scene.bodies])
        bodies: Floats = every[(every[:, MESH] != meshes().numbers["room"]) & (every[:, PLACE] != HIDDEN)]
        parts, owners = bodies[:, OWNER].astype(np.intp) - 1, np.zeros(len(fixtures) + 1)
        for owner, landmark in enumerate(home.landmarks, 1):
            if landmark.room == number:
                owners[list(landmark.fixtures)] = owner
                if landmark.colour:
                    rgb = draw_colour(Random(f"{name} {owner}"), landmark.colour)
                    bodies[parts == landmark.fixtures[0], _painted_columns(landmark.name)] = (
                        (*rgb, *shaded(rgb, 0.8)) if landmark.name in ("poster", "rug") else rgb
                    )
        bodies[:, OWNER] = owners[parts]
        return bodies


def _painted_columns(name: str) -> slice:
    """A painting's canvas is its accent, and a poster or a rug is painted all over."""
    first, last = {"painting": (3, 6), "poster": (0, 6), "rug": (0, 6)}.get(name, (0, 3))
    return slice(COLOURS + first, COLOURS + last)


def _bounds(area: Rectangle, bottom: float, top: float) -> Bounds:
    return Bounds(area[0], bottom, area[1], area[2], top, area[3])
