"""Which furniture each kind of room gets, and where it goes."""

from collections.abc import Callable, Collection
from functools import partial
from random import Random
from typing import NamedTuple

from homebody.core.classes import PORTABLE
from homebody.core.rooms import Model, Room, RoomKind
from homebody.house.catalogue import usual_size
from homebody.house.generator import built_ins, furniture
from homebody.house.generator.built_ins import UNIT_WIDTHS, Style, counter_run, kitchenette
from homebody.house.generator.furniture import hanging, plain, topped
from homebody.house.generator.habits import chances
from homebody.house.generator.pieces import Piece, Spot, fixtures_of, single
from homebody.house.generator.plans import Plan

L_SHAPED = 0.3
_NOOKS = 4

_PIECES: dict[str, Callable[[Random], Piece]] = {
    "BathtubBasin": built_ins.bathtub,
    "Bed": furniture.bed_corner,
    "Cabinet": furniture.cupboard,
    "CoffeeMachine": lambda rng: kitchenette(rng, "CoffeeMachine"),
    "CounterTop": lambda rng: kitchenette(rng, "Toaster"),
    "Desk": furniture.desk,
    "DeskLamp": lambda rng: topped(rng, furniture.side_table(rng), "DeskLamp"),
    "DiningTable": partial(furniture.dining_set, against_wall=True),
    "Door": furniture.door,
    "Drawer": furniture.dresser,
    "Dresser": furniture.dresser,
    "Fridge": built_ins.fridge,
    "HousePlant": lambda rng: topped(rng, furniture.side_table(rng), "HousePlant"),
    "Microwave": lambda rng: kitchenette(rng, "Microwave"),
    "Shelf": furniture.shelving,
    "ShowerDoor": built_ins.shower,
    "SideTable": furniture.side_table,
    "SinkBasin": lambda rng: kitchenette(rng, "Sink"),
    "Sofa": furniture.sofa_corner,
    "StoveBurner": lambda rng: kitchenette(rng, "Stove"),
    "TVStand": furniture.television,
    "Television": furniture.television,
    "Toaster": lambda rng: kitchenette(rng, "Toaster"),
    "Toilet": built_ins.toilet,
    "ToiletPaperHanger": built_ins.toilet,
}
"""What brings a class into a room, where it does not stand alone."""
_HUNG = "HandTowelHolder", "Mirror", "Painting", "Poster", "TowelHolder", "Window"


def add_fixture(plan: Plan, cls: str) -> bool:
    rng = plan.rng
    if cls in _HUNG:
        return plan.hang(furniture.window(rng) if cls == "Window" else hanging(rng, cls))
    if cls == "DiningTable" and plan.in_the_open(furniture.dining_set(rng)):
        return True
    piece = _PIECES[cls](rng) if cls in _PIECES else plain(rng, cls)
    if cls in ("Desk", "Dresser") and rng.random() < 0.5:
        piece = topped(rng, piece, rng.choice(("DeskLamp", "DeskLamp", "HousePlant")))
    return plan.against_wall(piece, sides=0.04, in_corner=cls in ("BathtubBasin", "ShowerDoor"))


def _kitchen(plan: Plan) -> bool:
    """Two runs of counter, in an L or apart, perhaps with a third to make a U, and an island if it fits."""
    rng = plan.rng
    style = Style.draw(rng, wall_cabinets=rng.choice((0.5, 0.9, 1.0, 1.0)))
    units = rng.sample(["Stove", "Microwave", "CoffeeMachine", "Toaster"], 4)
    first, second = (
        (["Sink", units[0]], units[1:]) if rng.random() < 0.5 else (units[:2], [*units[2:], "Sink"])
    )
    rng.shuffle(first)
    rng.shuffle(second)
    if rng.random() < 0.6:
        first.insert(0, "Fridge")
    else:
        second.append("Fridge")

    def run(names: list[str], longest: float) -> Piece:
        least = sum(UNIT_WIDTHS[name] for name in names)
        return counter_run(rng, style, names, min(least + rng.uniform(0.45, 1.8), longest))

    left, back, right = plan.walls[-1], plan.walls[0], plan.walls[1]
    apart, space = rng.random() < 0.2, back.length - style.depth
    u_shaped = not apart and "Fridge" in first and space < 4.2 and rng.random() < 0.6
    one = run(first if apart else [*first, "Corner"], left.length)
    if u_shaped:
        two = counter_run(rng, style, ["Filler", *second, "Corner"], space)
    else:
        two = run(second if apart else ["Filler", *second], space)
    if one.width > left.length + 1e-6 or two.width > space + 1e-6:
        return False
    plan.put(one, left.start.at(left.length - one.width, 0.0))
    if not apart:
        plan.put(two, back.start.at(style.depth, 0.0))
    elif not plan.against_wall(two):
        return False
    if u_shaped:
        length = min(rng.uniform(1.0, 1.8), right.length - style.depth)
        plan.put(counter_run(rng, style, ["Filler"], length), right.start.at(style.depth, 0.0))
    if rng.random() < 0.7:
        plan.in_the_open(built_ins.island(rng, style))
    return True


def _living_room(plan: Plan) -> bool:
    rng = plan.rng
    sofa, television = furniture.sofa_corner(rng), furniture.television(rng)
    wall, depth = plan.walls[0], plan.walls[-1].length
    if rng.random() < 0.4:
        # The sofa stands in the room, facing a television at the wall.
        group = television.centred(sofa, television.depth + rng.uniform(0.9, 1.3), turned=True)
        return plan.against_wall(group, sides=0.8)
    offset = rng.uniform(0.1, wall.length - sofa.width - 0.1)
    if not plan.put_if_free(sofa, wall.start.at(offset, 0.0)):
        return False
    opposite = wall.start.at(offset + (sofa.width + television.width) / 2, depth, 2)
    return plan.put_if_free(television, opposite) or plan.against_wall(television)


def _bedroom(plan: Plan) -> bool:
    return plan.against_wall(furniture.bed_corner(plan.rng), sides=plan.rng.choice((0.05, 0.3)))


def _bathroom(plan: Plan) -> bool:
    if not add_fixture(plan, "BathtubBasin" if plan.rng.random() < 0.7 else "ShowerDoor"):
        return False
    return plan.against_wall(built_ins.vanity(plan.rng)) and add_fixture(plan, "Toilet")


class _Layout(NamedTuple):
    width: tuple[float, float]
    depth: tuple[float, float]
    essentials: Callable[[Plan], bool]
    brings: str
    """The receptacles and lamps that the essentials usually hold."""
    extras: str
    """Classes, each with its chance in tenths, in the order in which they claim their space."""


LAYOUTS = {
    RoomKind.KITCHEN: _Layout(
        (4.2, 6.0),
        (3.6, 5.4),
        _kitchen,
        "Cabinet CoffeeMachine CounterTop Drawer Fridge Microwave SinkBasin StoveBurner",
        "DiningTable:8 GarbageCan:10 Shelf:3 SideTable:1 HousePlant:2 Window:7 Window:3 Painting:3",
    ),
    RoomKind.LIVING_ROOM: _Layout(
        (4.8, 7.4),
        (4.4, 6.0),
        _living_room,
        "CoffeeTable DeskLamp Drawer Sofa TVStand",
        "DiningTable:5 ArmChair:9 FloorLamp:8 GarbageCan:10 Dresser:4 Shelf:5 HousePlant:8 ArmChair:4 "
        "SideTable:6 Cabinet:2 Ottoman:2 Desk:1 Safe:1 Window:10 Painting:10 Window:8 Painting:7 "
        "Window:4 Mirror:1",
    ),
    RoomKind.BEDROOM: _Layout(
        (3.8, 5.8),
        (3.6, 5.0),
        _bedroom,
        "Bed DeskLamp Drawer SideTable",
        "Desk:8 Dresser:6 GarbageCan:10 Shelf:6 ArmChair:2 LaundryHamper:3 Safe:2 Cabinet:2 FloorLamp:1 "
        "Window:10 Mirror:9 Painting:5 Poster:3 Window:4 Poster:2",
    ),
    RoomKind.BATHROOM: _Layout(
        (3.0, 4.6),
        (2.6, 3.8),
        _bathroom,
        "BathtubBasin Cabinet CounterTop Drawer SinkBasin Toilet ToiletPaperHanger",
        "GarbageCan:10 ShowerDoor:2 Shelf:3 SideTable:2 Cart:1 LaundryHamper:1 "
        "TowelHolder:10 HandTowelHolder:10 HandTowelHolder:4 Window:6 Painting:1",
    ),
}


def usual_fixtures(kind: RoomKind) -> dict[str, int]:
    """The classes that such a room may hold unasked, each with its chance in tenths."""
    layout = LAYOUTS[kind]
    return dict(reversed(chances(layout.extras))) | dict.fromkeys(layout.brings.split(), 10)


class Furnished(NamedTuple):
    room: Room
    nooks: list[Spot]
    """Free places at the walls, for things that are kept on the floor."""


def lay_out(
    rng: Random, name: str, kind: RoomKind, needed: Collection[str], slack: float
) -> Furnished | None:
    """A room with each needed class, `slack` metres longer than usual; None if they do not fit."""
    layout = LAYOUTS[kind]
    width, depth = rng.uniform(*layout.width) + slack, rng.uniform(*layout.depth) + slack
    notch = None
    if rng.random() < L_SHAPED:
        width, depth = width + 0.5, depth + 0.5
        notch = width * rng.uniform(0.25, 0.42), depth * rng.uniform(0.25, 0.42)
    plan = Plan(rng, width, depth, notch)
    if not layout.essentials(plan):
        return None
    standing = [cls for cls in sorted(needed) if cls not in _HUNG]
    if not all(plan.has(cls) or add_fixture(plan, cls) for cls in [*standing, "Door"]):
        return None
    for cls, tenths in chances(layout.extras):
        if cls not in standing and rng.randrange(10) < tenths:
            add_fixture(plan, cls)
    if not all(plan.has(cls) or add_fixture(plan, cls) for cls in sorted(needed)):
        return None
    room = Room(name, kind, plan.floor, tuple(fixtures_of(plan.parts)), models=_models(rng))
    nook = single("", (0.45, 0.5, 0.45), clearance=0.6)
    return Furnished(room, [plan.parts[-1].middle for _ in range(_NOOKS) if plan.against_wall(nook)])


def _models(rng: Random) -> dict[str, Model]:
    """Each room's mugs, books and so on are a little larger or smaller than usual."""
    models = {}
    for cls in sorted(PORTABLE):
        (width, height, depth), scale = usual_size(cls), rng.uniform(0.85, 1.12)
        height *= scale * rng.uniform(0.92, 1.08)
        models[cls] = Model((scale * width, height, scale * depth), (0.0, height / 2, 0.0))
    return models
