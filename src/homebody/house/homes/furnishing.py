"""Furnishing a room of a home with the generator's furniture, around its doorways."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from homebody.core.rooms import Rectangle, RoomKind
from homebody.house.generator import furniture
from homebody.house.generator.habits import chances
from homebody.house.generator.layouts import LAYOUTS, add_fixture
from homebody.house.generator.pieces import Part, Spot
from homebody.house.generator.plans import Plan, Wall
from homebody.house.homes.colours import PAINTS
from homebody.house.homes.floorplans import STEP_INSIDE
from homebody.house.homes.home import WALL, Doorway, Kind, Landmark, Space, grown, overlap
from homebody.house.homes.names import CLASS_NAMES, PAINTED, PARTS_OF, SETS

_ESSENTIALS: dict[Kind, Callable[[Plan], bool]] = {
    **{Kind[kind.name]: LAYOUTS[kind].essentials for kind in RoomKind},
    Kind.DINING_ROOM: lambda plan: add_fixture(plan, "DiningTable"),
    Kind.OFFICE: lambda plan: add_fixture(plan, "Desk") and add_fixture(plan, "Shelf"),
    Kind.HALLWAY: lambda plan: True,
}
_EXTRAS = {
    Kind.KITCHEN: "GarbageCan:8 HousePlant:2 Window:8 Painting:2",
    Kind.LIVING_ROOM: "ArmChair:7 FloorLamp:7 Shelf:4 HousePlant:7 Ottoman:3 Window:10 Painting:9 Window:8",
    Kind.BEDROOM: "ArmChair:6 Dresser:6 Desk:2 Shelf:2 LaundryHamper:3 Ottoman:2 Safe:1 FloorLamp:2 "
    "HousePlant:2 Window:10 Mirror:4 Painting:4 Poster:3",
    Kind.BATHROOM: "GarbageCan:6 LaundryHamper:3 HousePlant:2 Shelf:2 TowelHolder:9 Window:6 Painting:3",
    Kind.DINING_ROOM: "Cabinet:6 HousePlant:6 FloorLamp:3 Window:10 Painting:9 Mirror:3",
    Kind.OFFICE: "Shelf:6 ArmChair:6 Safe:3 FloorLamp:4 GarbageCan:6 HousePlant:4 Window:10 Painting:5",
    Kind.HALLWAY: "Painting:9 Painting:5 Mirror:4 Window:6",
}
"""Classes, each with its chance in tenths, in the order in which they claim their space."""
_DOORWAY = "Doorway"


class _RoomPlan(Plan):
    """A plan on a given floor, with any of its corners as the first."""

    def __init__(self, rng: Random, floor: Rectangle, doorways: Sequence[Doorway]) -> None:
        x0, z0, x1, z1 = floor
        super().__init__(rng, x1 - x0, z1 - z0, None)
        walls = [
            Wall(Spot(x0, z0, 0), x1 - x0),
            Wall(Spot(x1, z0, 3), z1 - z0),
            Wall(Spot(x1, z1, 2), x1 - x0),
            Wall(Spot(x0, z1, 1), z1 - z0),
        ]
        first = rng.randrange(4)
        self._bounds, self.floor, self.walls = floor, (floor,), walls[first:] + walls[:first]
        self.approaches = [doorway.area(STEP_INSIDE + 0.4, 0.05) for doorway in doorways]
        self._aisles += self.approaches
        # Stand-ins, so that nothing is hung across a doorway.
        self.parts += [
            Part(_DOORWAY, Spot(*door.middle, 1 - door.axis), 0.0, (door.width + 0.2, 2.7, 2 * WALL))
            for door in doorways
        ]

    @property
    def furniture(self) -> list[Part]:
        return [part for part in self.parts if part.cls != _DOORWAY]


def furnish(
    rng: Random, room: Space, doorways: Sequence[Doorway], others: Sequence[Space]
) -> list[Part] | None:
    """None if the essentials did not fit, or stand in a doorway."""
    plan = _RoomPlan(rng, room.floor, doorways)
    if not _ESSENTIALS[room.kind](plan):
        return None
    if any(overlap(part.outline, way) for part in obstacles(plan.furniture) for way in plan.approaches):
        return None

    def indoors(area: Rectangle) -> bool:
        return any(overlap(area, other.cell) for other in others)

    walls = plan.walls
    outer = [wall for wall in walls if not indoors(wall.start.rectangle(0.2, -0.3, wall.length - 0.2, 0.0))]
    for cls, tenths in chances(_EXTRAS[room.kind]):
        plan.walls = outer if cls == "Window" else walls
        if plan.walls and rng.randrange(10) < tenths:
            add_fixture(plan, cls)
    if room.kind is Kind.KITCHEN and all(other.kind is not Kind.DINING_ROOM for other in others):
        plan.walls = walls
        plan.against_wall(furniture.dining_set(rng, against_wall=True))
    # A kitchen's sink comes with a window, whatever is behind its wall.
    return [
        part
        for part in plan.furniture
        if part.cls != "Window" or not indoors(part.middle.rectangle(-0.4, -0.4, 0.4, 0.0))
    ]


def obstacles(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if part.cls != "Rug"]


def landmarks_of(rng: Random, room: int, parts: Sequence[Part]) -> Iterator[Landmark]:
    """The parts, grouped as people name them: a sink with its basin, a dresser with its drawers."""
    groups: dict[tuple[str, int], list[int]] = {}
    for number, part in enumerate(parts):
        hosts = (
            (CLASS_NAMES[parts[other].cls], other)
            for other in range(number - 1, -1, -1)
            if parts[other].cls in PARTS_OF[part.cls]
            and overlap(grown(parts[other].outline, -0.05), part.outline)
        )
        name, first = (part.cls in PARTS_OF and next(hosts, None)) or (CLASS_NAMES.get(part.cls), number)
        if name:
            groups.setdefault((name, -1 if name in SETS else first), []).append(number)
    for (name, _), numbers in groups.items():
        colour = rng.choice(PAINTS) if name in PAINTED else ""
        yield Landmark(name, colour, room, tuple(parts[number].outline for number in numbers), tuple(numbers))
