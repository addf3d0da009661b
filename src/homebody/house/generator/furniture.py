"""Free-standing furniture. Sizes span what iTHOR's rooms hold."""

from random import Random

from homebody.core.ids import Point
from homebody.house.catalogue import BLOCK
from homebody.house.generator.pieces import Part, Piece, Spot, box, row, single

BOARD = 0.03
PROUD = 0.02
"""How far a door or a drawer's front stands out from the body around it."""

_SIZES: dict[str, tuple[Point, Point]] = {
    "ArmChair": ((0.75, 0.75, 0.72), (1.05, 1.05, 0.95)),
    "Bed": ((1.1, 0.8, 1.95), (1.85, 1.25, 2.25)),
    "Cart": ((0.55, 0.75, 0.35), (0.8, 0.95, 0.45)),
    "Chair": ((0.42, 0.83, 0.45), (0.52, 1.02, 0.55)),
    "CoffeeMachine": ((0.26, 0.38, 0.34), (0.32, 0.44, 0.42)),
    "CoffeeTable": ((0.8, 0.35, 0.5), (1.4, 0.55, 0.75)),
    "Desk": ((1.1, 0.72, 0.55), (1.7, 0.8, 0.72)),
    "DeskLamp": ((0.18, 0.32, 0.18), (0.28, 0.56, 0.28)),
    "DiningTable": ((1.0, 0.72, 0.75), (1.9, 0.86, 1.05)),
    "Door": ((0.8, 2.0, 0.04), (0.95, 2.1, 0.05)),
    "Dresser": ((0.8, 0.72, 0.42), (1.7, 1.15, 0.55)),
    "FloorLamp": ((0.42, 1.6, 0.42), (0.55, 1.95, 0.55)),
    "Fridge": ((0.78, 1.7, 0.66), (1.0, 2.0, 0.76)),
    "GarbageCan": ((0.32, 0.38, 0.3), (0.48, 0.62, 0.42)),
    "HandTowelHolder": ((0.17, 0.21, 0.05), (0.17, 0.21, 0.05)),
    "HousePlant": ((0.26, 0.45, 0.26), (0.38, 0.8, 0.38)),
    "LaundryHamper": ((0.45, 0.6, 0.38), (0.62, 0.85, 0.52)),
    "LightSwitch": ((0.08, 0.12, 0.02), (0.18, 0.18, 0.03)),
    "Microwave": ((0.56, 0.34, 0.36), (0.68, 0.4, 0.42)),
    "Mirror": ((0.45, 0.55, 0.04), (0.9, 1.05, 0.06)),
    "Ottoman": ((0.6, 0.4, 0.46), (0.86, 0.48, 0.7)),
    "Painting": ((0.45, 0.4, 0.04), (1.4, 0.95, 0.08)),
    "Poster": ((0.42, 0.5, 0.01), (0.9, 0.95, 0.02)),
    "Safe": ((0.4, 0.4, 0.4), (0.56, 0.52, 0.5)),
    "SideTable": ((0.45, 0.52, 0.36), (0.85, 0.78, 0.5)),
    "Sofa": ((1.8, 0.82, 0.82), (2.6, 1.1, 1.05)),
    "Stool": ((0.32, 0.6, 0.32), (0.4, 0.76, 0.4)),
    "TVStand": ((1.2, 0.45, 0.4), (1.6, 0.78, 0.55)),
    "Television": ((0.9, 0.65, 0.14), (1.2, 0.85, 0.24)),
    "Toaster": ((0.18, 0.18, 0.3), (0.24, 0.23, 0.38)),
    "Toilet": ((0.46, 0.9, 0.78), (0.55, 1.04, 0.97)),
    "ToiletPaperHanger": ((0.2, 0.05, 0.09), (0.26, 0.12, 0.12)),
    "TowelHolder": ((0.66, 0.04, 0.11), (0.66, 0.04, 0.11)),
    "Window": ((0.7, 1.0, 0.07), (1.9, 1.4, 0.12)),
}
"""The least and the greatest width, height and depth."""


def size_of(rng: Random, cls: str) -> Point:
    width, height, depth = map(rng.uniform, *_SIZES[cls])
    return (width, height, width) if cls.endswith(("Lamp", "Plant", "Stool")) else (width, height, depth)


def plain(rng: Random, cls: str) -> Piece:
    return single(cls, size_of(rng, cls))


def topped(rng: Random, piece: Piece, cls: str) -> Piece:
    """With a lamp, a plant or the like at one end of its first part."""
    base, size = piece.parts[0], size_of(rng, cls)
    spare = max(base.size[0] - size[0] - 0.06, 0.0) / 2
    x = base.middle.x + (0.0 if cls == "Television" else rng.choice((-spare, spare)))
    return piece.plus(box(cls, x, base.top, 0.03, size))


def drawers(x0: float, x1: float, bottom: float, top: float, depth: float, rows: int) -> list[Part]:
    """A stack of drawers in a body that is `depth` deep."""
    height = (top - bottom) / rows
    size = x1 - x0 - 0.02, height - 0.015, depth - BOARD
    return [box("Drawer", (x0 + x1) / 2, bottom + k * height, BOARD + PROUD, size) for k in range(rows)]


def dresser(rng: Random) -> Piece:
    width, height, depth = size = size_of(rng, "Dresser")
    columns, rows = 1 + (width > 1.0), round((height - 0.12) / 0.25)
    step = (width - 2 * BOARD) / columns
    piece = single("Dresser", size, clearance=1.0)
    for column in range(columns):
        x = BOARD + column * step
        piece = piece.plus(*drawers(x, x + step, 0.08, height - 0.04, depth, rows))
    return piece


def side_table(rng: Random) -> Piece:
    width, height, depth = size = size_of(rng, "SideTable")
    rows = rng.choice((0, 1, 1, 2))
    piece = single("SideTable", size)
    top = height - 0.04
    return piece.plus(*drawers(BOARD, width - BOARD, top - 0.19 * rows, top, depth, rows)) if rows else piece


def desk(rng: Random) -> Piece:
    width, height, depth = size = size_of(rng, "Desk")
    piece = single("Desk", size)
    knees = width / 2
    if rows := rng.choice((0, 1, 3)):
        x, knees = rng.choice(((BOARD, (width + 0.45) / 2), (width - BOARD - 0.42, (width - 0.45) / 2)))
        piece = piece.plus(*drawers(x, x + 0.42, height - 0.04 - 0.2 * rows, height - 0.04, depth, rows))
    if rng.random() < 0.8:
        chair = _chair(rng, size_of(rng, "Chair"), Spot(knees, depth + 0.1, 2))
        piece = piece.plus(chair)._replace(depth=depth + 0.4)
    return piece


def dining_set(rng: Random, against_wall: bool = False) -> Piece:
    width, _, depth = size = size_of(rng, "DiningTable")
    back = 0.0 if against_wall else 0.35
    chair = size_of(rng, "Chair")
    seats = int(width / 0.62)
    sides = [(back + depth + 0.05, 2)] + [(back - 0.05, 0)] * (not against_wall)
    chairs = [
        _chair(rng, chair, Spot((seat + 0.5) * width / seats, z, turn))
        for z, turn in sides
        for seat in range(seats)
        if rng.random() < 0.75
    ]
    return Piece(width, back + depth + 0.35, (box("DiningTable", width / 2, 0.0, back, size), *chairs))


def _chair(rng: Random, size: Point, middle: Spot) -> Part:
    return Part("Chair", middle, 0.0, size, skew=rng.uniform(-12, 12))


def shelving(rng: Random) -> Piece:
    """A bookcase: the frame is scenery, and the space above each board is a Shelf."""
    width, depth, spacing = rng.uniform(0.65, 1.1), rng.uniform(0.3, 0.42), rng.uniform(0.38, 0.46)
    levels = [0.12 + k * spacing for k in range(rng.choice((3, 4)))]
    height = levels[-1] + rng.choice((0.0, spacing))
    sides = [box(BLOCK, x, 0.0, 0.0, (BOARD, height, depth)) for x in (BOARD / 2, width - BOARD / 2)]
    boards = [box("Shelf", width / 2, y, 0.0, (width - 2 * BOARD, spacing - BOARD, depth)) for y in levels]
    return Piece(width, depth, (*sides, *boards))


def cupboard(rng: Random) -> Piece:
    width, height, depth = rng.uniform(0.42, 0.55), rng.uniform(0.6, 0.85), rng.uniform(0.38, 0.48)
    halves = [box("Cabinet", (k + 0.5) * width, 0.06, 0.0, (width, height, depth), 2 * k - 1) for k in (0, 1)]
    plinth = box(BLOCK, width, 0.0, 0.0, (2 * width, 0.06, depth - BOARD))
    return Piece(2 * width, depth, (*halves, plinth), clearance=1.0)


def television(rng: Random) -> Piece:
    return topped(rng, plain(rng, "TVStand"), "Television")


def sofa_corner(rng: Random) -> Piece:
    """A sofa, perhaps with a table or a lamp at either end, and a coffee table on a rug before it."""
    sofa = plain(rng, "Sofa")
    seating = row([_sofa_end(rng), sofa, _sofa_end(rng)], gap=0.06)
    if rng.random() < 0.2:
        return seating
    table = plain(rng, "CoffeeTable")
    if rng.random() < 0.6:
        table = table.plus(
            box("Rug", table.width / 2, 0.0, -0.5, (table.width + 0.8, 0.01, table.depth + 1.0))
        )
    if rng.random() < 0.5:
        table = _with_armchair(rng, table)
    return seating.centred(table, sofa.depth + rng.uniform(0.5, 0.85))


def _with_armchair(rng: Random, table: Piece) -> Piece:
    """At one end of the table and turned to it, with as much floor left free at the other."""
    size = size_of(rng, "ArmChair")
    side, margin = rng.choice((-1, 1)), size[2] + 0.35
    middle = Spot(table.width / 2 + side * (table.width / 2 + margin - size[2] / 2), size[0] / 2, -side % 4)
    parts = table.plus(Part("ArmChair", middle, 0.0, size)).placed(Spot(margin, 0.0))
    return Piece(table.width + 2 * margin, max(table.depth, size[0]), parts)


def _sofa_end(rng: Random) -> Piece:
    draw = rng.random()
    if draw < 0.45:
        table = side_table(rng)
        return topped(rng, table, "DeskLamp") if draw < 0.2 else table
    return plain(rng, "FloorLamp") if draw < 0.6 else Piece(0.0, 0.0)


def bed_corner(rng: Random) -> Piece:
    """A bed with a nightstand on one side or both, and a lamp on the first."""
    table = side_table(rng)
    pieces = [topped(rng, table, "DeskLamp"), plain(rng, "Bed"), table][: rng.choice((2, 2, 3))]
    return row(pieces[:: rng.choice((1, -1))], gap=0.15)


def window(rng: Random) -> Piece:
    width, height, depth = size = size_of(rng, "Window")
    sill = rng.uniform(0.85, 2.3 - height)
    piece, draw = single("Window", size, sill), rng.random()
    if draw < 0.3:
        return piece.plus(box("Blinds", width / 2, sill + height - 0.2, depth, (width, 0.2, 0.03)))
    if draw < 0.55:
        curtain = single("Curtains", (0.3, height + 0.15, 0.14), sill - 0.1)
        return row([curtain, piece, curtain])
    return piece


def door(rng: Random) -> Piece:
    switch = single("LightSwitch", size_of(rng, "LightSwitch"), rng.uniform(1.15, 1.35))
    return row([plain(rng, "Door"), switch][:: rng.choice((1, -1))], gap=0.12)


def hanging(rng: Random, cls: str) -> Piece:
    size = size_of(rng, cls)
    return single(cls, size, rng.uniform(1.15, 1.45 if cls.endswith("Holder") else 2.25 - size[1]))
