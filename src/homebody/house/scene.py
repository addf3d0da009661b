"""A room made ready for the simulator. It never changes, so episodes share it."""

from functools import cached_property, lru_cache

import numpy as np

from homebody.core.arrays import Floats
from homebody.core.camera import Cell
from homebody.core.classes import CONTAINERS, RECEPTACLES
from homebody.core.rooms import Fixture, Room
from homebody.house.catalogue import shape_of
from homebody.house.containers import build_container
from homebody.house.fixtures import Built, Solid, box_of, build
from homebody.house.floors import cells_touched, hull, inner_walls, walkable_cells
from homebody.house.geometry import Bounds, Box
from homebody.house.palette import Colours, colours, shaded, varied
from homebody.house.render.bodies import Body, body, table

FITTED = frozenset(
    {"Cabinet", "CounterBase", "CounterTop", "Drawer", "Chair", "Shelf", "StoveBurner", "StoveKnob"}
)
"""A room's fixtures of these classes come as a set, in one colour."""
SHADOW = 0.75
"""The brightness of what lies behind doors and drawer fronts."""
HOSTS = frozenset({"Cart", "CoffeeTable", "Desk", "DiningTable", "Dresser", "SideTable", "TVStand"})
"""Furniture that may have drawers, cabinets and shelves of its own."""
CLUTTER = frozenset(
    {
        "CoffeeMachine",
        "DeskLamp",
        "Desktop",
        "HousePlant",
        "Microwave",
        "Safe",
        "StoveBurner",
        "Television",
        "Toaster",
    }
)
"""Fixtures that stand on other fixtures."""


class Scene:
    def __init__(self, room: Room) -> None:
        self.room = room
        named = [fixture for fixture in room.fixtures if fixture.id]
        self._hosts = [(number, each) for number, each in enumerate(named, 1) if each.cls in HOSTS]
        self.fixtures = [self._build(fixture, number) for number, fixture in enumerate(named, 1)]
        """Fixture k is thing k + 1 of every episode."""
        self.scenery = [self._build(fixture, 0) for fixture in room.fixtures if not fixture.id]
        self.bodies = table([each for built in self.fixtures for each in built.closed])
        """Those of the named fixtures, in order, closed and off."""
        everything = self.fixtures + self.scenery
        self.walkable = walkable_cells(room, [box for built in everything for box in built.outline])
        self._solids = self._cut_solids(everything)
        self._background = [*self._shell(), *(each for built in self.scenery for each in built.closed)]
        self.structure = lru_cache(maxsize=64)(self._structure)
        self.clutter = lru_cache(maxsize=None)(self._clutter)
        self.swept = lru_cache(maxsize=None)(self._swept)
        self.opened = lru_cache(maxsize=None)(lambda number: table(self.fixtures[number - 1].opened))

    def __reduce__(self) -> tuple[type["Scene"], tuple[Room]]:
        return Scene, (self.room,)

    @cached_property
    def surfaces(self) -> list[tuple[int, Box]]:
        """Where things can rest, each with its fixture's number."""
        receptacles = [each for each in enumerate(self.fixtures, 1) if each[1].fixture.cls in RECEPTACLES]
        return [(number, surface) for number, built in receptacles for surface in built.surfaces]

    def _clutter(self, number: int) -> list[Bounds]:
        """The fixtures that stand on, or are set into, a fixture's surfaces."""
        built = self.fixtures[number - 1]
        if built.swing:
            return []
        others = [
            each for each in self.fixtures + self.scenery if each is not built and each.fixture.cls in CLUTTER
        ]
        blocks = [box.bounds.grown(0, 0.03, 0) for each in others for box in each.outline]
        if built.fixture.cls == "CounterTop":
            blocks += [each.cavity.bounds for each in self.fixtures if each.cavity and not each.swing]
        spaces = [surface.bounds for surface in built.surfaces]
        return [
            block
            for block in blocks
            if any(block.overlaps(space) and block.y0 > space.y0 - 0.5 for space in spaces)
        ]

    def _swept(self, number: int) -> frozenset[Cell]:
        """The cells that a container takes when open."""
        built = self.fixtures[number - 1]
        touched = cells_touched(list(self.walkable), built.swing, self.room.floor_level)
        return touched.difference(built.fixture.used_from)

    def _structure(self, open_numbers: frozenset[int]) -> Floats:
        """The bodies that only change when a door opens on a cavity."""
        if not open_numbers:
            return table([*self._background, *(body("block", *solid[:3]) for solid in self._solids)])
        cavities = [cavity for number in open_numbers if (cavity := self.fixtures[number - 1].cavity)]
        closed = self.structure(frozenset())
        kept, pieces = list(range(len(self._background))), []
        for row, solid in enumerate(self._solids, len(kept)):
            rest = solid.box.without(cavities)
            if rest == [solid.box]:
                kept.append(row)
            else:
                pieces += [body("block", box, solid.owner, solid.colours) for box in rest]
        return np.concatenate([closed[kept], table(pieces)])

    def _build(self, fixture: Fixture, number: int) -> Built:
        carcass = Solid(box_of(fixture), 0, self._colours(fixture))
        if fixture.cls in ("Cabinet", "Drawer", "Shelf"):
            for host_number, host in self._hosts:
                if box_of(host).bounds.contains(fixture.center):
                    carcass = carcass._replace(owner=host_number, colours=self._colours(host))
        own = varied(carcass.colours, str(fixture.center)) if fixture.cls in FITTED else carcass.colours
        shadowed = shaded(carcass.colours, SHADOW)
        if fixture.cls in CONTAINERS:
            return build_container(fixture, number, own, carcass._replace(colours=shadowed))
        return build(fixture, number, shadowed if fixture.cls == "CounterBase" else own)

    def _colours(self, fixture: Fixture) -> Colours:
        name = fixture.cls if fixture.cls in FITTED else f"{fixture.cls} {fixture.center}"
        if fixture.cls in ("Cabinet", "CounterBase", "Drawer"):
            name = "cabinetry"
        return colours(shape_of(fixture.cls).materials, f"{self.room.name} {name}")

    def _shell(self) -> list[Body]:
        plaster = colours("plaster stone", f"{self.room.name} walls")
        walls = [body("block", box, 0, plaster) for box in inner_walls(self.room)]
        return [body("room", hull(self.room).box, 0, plaster), *walls]

    @staticmethod
    def _cut_solids(everything: list[Built]) -> list[Solid]:
        sinks = [built.cavity for built in everything if built.cavity and not built.swing]
        approaches = [built.approach for built in everything if built.approach]
        solids = [solid for built in everything for solid in built.solids]
        backing = [
            solid._replace(box=box)
            for solid in solids
            if solid.backing
            for box in solid.box.without(sinks + approaches)
        ]
        covers = [solid.box.part(solid.box.own.grown(0.02, 0.02, 0.02)) for solid in backing]
        exposed = [solid for solid in solids if not solid.backing and solid.box.without(covers)]
        return backing + [solid._replace(box=box) for solid in exposed for box in solid.box.without(sinks)]
