"""What is fitted into kitchens and bathrooms: runs of counter, sinks, appliances, tubs and showers."""

from random import Random
from typing import NamedTuple

from homebody.house.catalogue import BLOCK
from homebody.house.generator.furniture import BOARD, PROUD, drawers, plain, size_of
from homebody.house.generator.pieces import Part, Piece, Spot, box, row, single

WORKING_SPACE = 1.05
"""Room for an open door, and for the robot behind it."""
UNIT_WIDTHS = {
    "Fridge": 1.04,
    "Stove": 0.78,
    "Sink": 0.95,
    "Microwave": 0.8,
    "CoffeeMachine": 0.5,
    "Toaster": 0.5,
    "Corner": 0.76,
    "Filler": 0.08,
}
_PLINTH = 0.09
_WALL_CABINET_DEPTH = 0.33


class Style(NamedTuple):
    """What the counters of one room share."""

    height: float
    depth: float
    wall_cabinets: float
    """The chance of one above each unit."""
    wall_level: float
    wall_height: float

    @classmethod
    def draw(cls, rng: Random, wall_cabinets: float) -> "Style":
        height = rng.uniform(0.86, 0.98)
        level = height + rng.uniform(0.5, 0.58)
        return cls(height, rng.uniform(0.58, 0.68), wall_cabinets, level, rng.uniform(0.55, 0.8))


def counter_run(rng: Random, style: Style, units: list[str], length: float) -> Piece:
    """The named units in their order, with plain cupboards among them to make up the length.

    A "Corner" is the blind stretch that another run stands against, and that run begins with a "Filler".
    """
    widths = dict(UNIT_WIDTHS)
    spare = max(length - sum(widths[unit] for unit in units), 0.0)
    cupboards = int(spare / 0.42)
    units = list(units)
    ends = "Corner", "Filler", "Fridge"
    for _ in range(cupboards):
        first, last = bool(units) and units[0] in ends, bool(units) and units[-1] in ends
        units.insert(rng.randint(first, max(len(units) - last, first)), "Cupboard")
    widths["Cupboard"] = spare / max(cupboards, 1)
    stretches: list[list[Piece]] = [[]]
    for unit in units:
        if unit in ("Fridge", "Stove"):
            stretches += [[fridge(rng) if unit == "Fridge" else stove(rng, style)], []]
        else:
            stretches[-1].append(_unit(rng, style, unit, widths[unit]))
    pieces = [
        row(each) if k % 2 else _under_slab(style, row(each)) for k, each in enumerate(stretches) if each
    ]
    return row(pieces)._replace(clearance=WORKING_SPACE)


def _under_slab(style: Style, piece: Piece) -> Piece:
    slab = box("CounterTop", piece.width / 2, style.height - BOARD, 0.0, (piece.width, BOARD, piece.depth))
    return piece._replace(parts=(slab, *piece.parts))


def _unit(rng: Random, style: Style, unit: str, width: float) -> Piece:
    parts = _base(rng, style, unit, width)
    wall_is_free = unit != "Filler"
    if unit == "Sink":
        parts += _sink(rng, width / 2, style.height, style.depth, min(width - 0.15, rng.uniform(0.58, 0.8)))
        if style.wall_cabinets and rng.random() < 0.6:
            parts.append(box("Window", width / 2, style.height + 0.3, 0.0, (width - 0.06, 0.95, 0.06)))
        wall_is_free = False
    elif unit in ("Microwave", "CoffeeMachine", "Toaster"):
        wall_is_free = unit != "Microwave" or not style.wall_cabinets or rng.random() < 0.7
        level, back = (style.height, 0.08) if wall_is_free else (style.wall_level - 0.05, 0.0)
        parts.append(box(unit, width / 2, level, back, size_of(rng, unit)))
        if not wall_is_free:
            height = max(style.wall_level + style.wall_height - parts[-1].top, 0.3)
            parts += _cabinets(rng, width, parts[-1].top, height, _WALL_CABINET_DEPTH)
    if wall_is_free and rng.random() < style.wall_cabinets:
        parts += _cabinets(rng, width, style.wall_level, style.wall_height, _WALL_CABINET_DEPTH)
    return Piece(width, style.depth, tuple(parts))


def _base(rng: Random, style: Style, unit: str, width: float) -> list[Part]:
    depth, top = style.depth - PROUD, style.height - BOARD
    body = box("CounterBase", width / 2, 0.0, 0.0, (width, top, depth - PROUD))
    if unit in ("Corner", "Filler"):
        return [body]
    rows = 0 if unit == "Sink" else rng.choice((0, 1, 1, 1, 3))
    if rows == 3:
        return [body, *drawers(0.0, width, _PLINTH, top - 0.02, depth - PROUD, rows)]
    door_top = top - (0.2 if rows or unit == "Sink" else 0.02)
    drawer = drawers(0.0, width, door_top, top - 0.02, depth - PROUD, rows) if rows else []
    return [body, *drawer, *_cabinets(rng, width, _PLINTH, door_top - _PLINTH - 0.01, depth)]


def _cabinets(rng: Random, width: float, bottom: float, height: float, depth: float) -> list[Part]:
    if width < 0.66:
        return [box("Cabinet", width / 2, bottom, 0.0, (width, height, depth), rng.choice((-1, 1)))]
    size = width / 2, height, depth
    return [box("Cabinet", (2 + side) * width / 4, bottom, 0.0, size, side) for side in (-1, 1)]


def _sink(rng: Random, x: float, level: float, counter_depth: float, width: float) -> list[Part]:
    depth = counter_depth - 0.2
    tap = rng.uniform(0.1, 0.24), rng.uniform(0.18, 0.36), rng.uniform(0.2, 0.26)
    return [
        box("Sink", x, level - 0.16, 0.12, (width, 0.17, depth)),
        box("SinkBasin", x, level - 0.143, 0.12 + 0.1 * depth, (0.8 * width, 0.13, 0.8 * depth)),
        box("Faucet", x, level, 0.03, tap),
    ]


def fridge(rng: Random) -> Piece:
    width, size = UNIT_WIDTHS["Fridge"], size_of(rng, "Fridge")
    body = box("Fridge", width / 2, 0.0, 0.02, size, rng.choice((-1, 1, 0)))
    return Piece(width, size[2] + 0.02, (body,), WORKING_SPACE)


def stove(rng: Random, style: Style) -> Piece:
    width, depth, height, ring = UNIT_WIDTHS["Stove"], style.depth, style.height, rng.uniform(0.2, 0.25)
    parts = [
        Part("StoveBurner", Spot(width * across, depth * ahead), height, (ring, 0.02, ring))
        for across in (0.27, 0.73)
        for ahead in (0.28, 0.74)
    ]
    parts += [box("StoveKnob", width * k / 5, height - 0.1, depth, (0.06, 0.06, 0.04)) for k in range(1, 5)]
    if rng.random() < style.wall_cabinets:
        parts.append(box(BLOCK, width / 2, 1.7, 0.0, (width, 0.14, 0.48)))
        parts.append(box(BLOCK, width / 2, 1.84, 0.0, (0.3, 0.6, 0.28)))
    return single("Stove", (width, height, depth), clearance=WORKING_SPACE).plus(*parts)


def island(rng: Random, style: Style) -> Piece:
    """Cupboards on one side, and an overhang with stools on the other."""
    cupboards = counter_run(rng, style._replace(wall_cabinets=0.0), [], rng.uniform(1.0, 1.9))
    width, overhang, seat = cupboards.width, rng.uniform(0.1, 0.3), 0.25
    slab = box("CounterTop", width / 2, style.height - BOARD, seat, (width, BOARD, style.depth + overhang))
    size, count = size_of(rng, "Stool"), int(width / 0.6)
    stools = [box("Stool", (k + 0.5) * width / count, 0.0, 0.0, size) for k in range(count)]
    parts = slab, *cupboards.placed(Spot(0.0, seat + overhang))[1:], *stools[: rng.choice((0, count))]
    return Piece(width, seat + overhang + style.depth, parts)


def kitchenette(rng: Random, *units: str) -> Piece:
    """A short counter, for a room that needs one of these units and has no kitchen."""
    return counter_run(rng, Style.draw(rng, 0.0), list(units), sum(UNIT_WIDTHS[unit] for unit in units) + 0.5)


def vanity(rng: Random) -> Piece:
    """One or two basins in a counter, under a mirror."""
    style = Style.draw(rng, 0.0)._replace(depth=rng.uniform(0.52, 0.6))
    units = ["Sink"] * rng.choice((1, 1, 1, 2))
    piece = counter_run(rng, style, units, 0.95 * len(units) + rng.uniform(0.45, 0.95 / len(units)))
    mirror = piece.width * rng.uniform(0.55, 0.95), rng.uniform(0.6, 0.9), 0.03
    return piece.plus(box("Mirror", piece.width / 2, style.height + 0.38, 0.0, mirror))._replace(
        clearance=1.0
    )


def toilet(rng: Random) -> Piece:
    hanger = single("ToiletPaperHanger", size_of(rng, "ToiletPaperHanger"), rng.uniform(0.65, 0.95))
    return row([Piece(0.0, 0.0), plain(rng, "Toilet"), hanger][:: rng.choice((1, -1))], gap=0.18)


def bathtub(rng: Random) -> Piece:
    width, height, depth = size = rng.uniform(1.55, 2.0), rng.uniform(0.48, 0.66), rng.uniform(0.78, 1.0)
    basin = box(
        "BathtubBasin", width / 2, 0.15 * height, 0.1 * depth, (0.8 * width, 0.8 * height, 0.8 * depth)
    )
    tap = box("Faucet", width * rng.uniform(0.2, 0.8), height, 0.0, (0.24, 0.18, 0.24))
    return single("Bathtub", size).plus(basin, tap)


def shower(rng: Random) -> Piece:
    side, height = rng.uniform(0.85, 1.05), rng.uniform(1.85, 2.05)
    tray = single(BLOCK, (side, 0.08, side))
    pane = side - 0.04, height, 0.04
    glass = [Part("ShowerGlass", Spot(x, pane[0] / 2, 1), 0.08, pane) for x in (0.02, side - 0.02)]
    return tray.plus(*glass, box("ShowerDoor", side / 2, 0.08, side - 0.04, (side, height, 0.04)))
