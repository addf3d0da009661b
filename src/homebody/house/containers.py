"""Cabinets, drawers, fridges, microwaves and safes, closed and open."""

from homebody.core.rooms import Fixture
from homebody.house.fixtures import Built, Solid, box_of
from homebody.house.geometry import Bounds, Box, add, compose, rotate, turned
from homebody.house.palette import Colours
from homebody.house.render.bodies import HIDDEN, body

DOOR_THICKNESS = {"Cabinet": 0.02, "Drawer": 0.02, "Fridge": 0.07, "Microwave": 0.03, "Safe": 0.04}
WALL = {"Cabinet": 0.012, "Drawer": 0.012, "Fridge": 0.035, "Microwave": 0.022, "Safe": 0.032}
FRIDGE_SHELVES = (0.3, 0.48, 0.66, 0.8)
"""Shares of the height."""
MICROWAVE_PANEL = 0.2
"""The share of the width beside the door."""
OPENING_ANGLE = 90.0
DRAWER_TRAVEL, LONGEST_TRAVEL = 0.85, 0.38


def build_container(fixture: Fixture, owner: int, colours: Colours, carcass: Solid) -> Built:
    """`carcass` has the owner and colours of a cabinet's or drawer's outside, unlabelled in THOR."""
    whole, cls = box_of(fixture), fixture.cls
    own, wall = whole.own, WALL[cls]
    shell = own._replace(z1=own.z1 - DOOR_THICKNESS[cls])
    front = own._replace(z0=shell.z1)
    inside = shell.grown(-wall, -wall, -wall)._replace(z1=shell.z1)
    if cls == "Microwave":
        front = front._replace(x0=own.x0 + MICROWAVE_PANEL * whole.size[0])
        inside = inside._replace(x0=front.x0)
    built = Built(
        fixture, [whole], approach=whole.part(front._replace(z0=front.z0 + 0.005, z1=front.z1 + 0.35))
    )
    if cls in ("Cabinet", "Drawer"):
        built.solids.append(carcass._replace(box=whole.part(shell)))
    else:
        for bodies in (built.closed, built.opened):
            bodies.append(body(cls, whole.part(shell), owner, colours))
    if cls == "Drawer":
        _add_drawer(built, whole.part(front), whole.part(inside), owner, colours)
    else:
        _add_interior(built, whole.part(inside), owner, colours)
        _add_doors(built, whole, front, owner, colours)
    built.cavity = whole.part(inside.grown(0.002, 0.002, 0.002)._replace(z1=own.z1))
    return built


def _add_drawer(built: Built, front: Box, tray: Box, owner: int, colours: Colours) -> None:
    built.slide = rotate(tray.axes, (0, 0, min(DRAWER_TRAVEL * tray.size[2], LONGEST_TRAVEL)))
    level = built.fixture.levels[0] if built.fixture.levels else tray.bottom + 0.01
    tray = tray.between(level - 0.01, max(tray.top, level + 0.02))
    for mesh, box in (("Drawer.front", front), ("Drawer.tray", tray)):
        built.opened.append(body(mesh, box.moved(built.slide), owner, colours))
    built.closed += [body("Drawer.front", front, owner, colours), body("block", tray, owner, colours, HIDDEN)]
    built.surfaces.append(tray.part(tray.own.grown(-0.01, 0, -0.01)).between(level, tray.top))
    built.swing.append(built.outline[0].moved(built.slide))


def _add_interior(built: Built, inside: Box, owner: int, colours: Colours) -> None:
    levels = list(built.fixture.levels)
    if not levels and built.fixture.cls == "Fridge":
        levels = [inside.bottom + share * inside.size[1] for share in FRIDGE_SHELVES]
    if levels and levels[0] < inside.bottom + 0.1:
        inside = inside.between(max(levels[0], inside.bottom), inside.top)
        del levels[0]
    shelf = inside.part(inside.own._replace(z1=inside.own.z1 - 0.15 * inside.size[2]))
    board = "rack" if built.fixture.cls == "Fridge" else "board"
    pieces = [("lining", inside), *((board, shelf.between(level - 0.012, level)) for level in levels)]
    for mesh, box in pieces:
        built.closed.append(body(mesh, box, owner, colours, HIDDEN))
        built.opened.append(body(mesh, box, owner, colours))
    for level, ceiling in zip([inside.bottom, *levels], [*levels, inside.top], strict=True):
        built.surfaces.append((inside if level == inside.bottom else shelf).between(level, ceiling))


def _add_doors(built: Built, whole: Box, front: Bounds, owner: int, colours: Colours) -> None:
    hinge, mesh = built.fixture.hinge, f"{built.fixture.cls}.door"
    leaves = [(hinge, front)] if hinge else [(1, front._replace(x0=0)), (-1, front._replace(x1=0))]
    for side, leaf in leaves:
        closed = whole.part(leaf)
        width, _, thickness = closed.size
        pivot = closed.to_room((side * width / 2, 0, -thickness / 2))
        axes = compose(whole.axes, turned(side * OPENING_ANGLE))
        opened = Box(add(pivot, rotate(axes, (-side * width / 2, 0, thickness / 2))), axes, closed.size)
        built.swing.append(opened)
        for bodies, (center, axes, size) in ((built.closed, closed), (built.opened, opened)):
            mirrored = compose(axes, (side, 0, 0, 0, 1, 0, 0, 0, 1))
            bodies.append(body(mesh, Box(center, mirrored, size), owner, colours))
