"""A home's floor plan with its graph, and a walk drawn on it."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import pairwise, product
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from homebody.core.arrays import Doubles
from homebody.core.rooms import Rectangle
from homebody.house.homes.home import WALL, Home, Kind, Opening, Place, Space, grown
from homebody.house.palette import draw_colour
from homebody.viewer.walks.trails import Trail

Ink = tuple[int, int, int]
PAPER: Ink = 255, 255, 255
INK: Ink = 38, 42, 51
FAINT: Ink = 150, 156, 166
GRAPH: Ink = 190, 196, 205
COMMITTED: Ink = 0, 94, 184
EXPLORED: Ink = 236, 112, 0
"""Blue and orange, which most colour-blind readers tell apart. Exploration is dashed too, for print."""
DOOR: Ink = 166, 112, 58
FINE = 2
"""Drawings are this many times too large, and smoothed by shrinking."""
_FURNITURE, _OUTLINE = (222, 220, 214), (186, 184, 178)
_FLOORS = {Kind.HALLWAY: PAPER, Kind.BATHROOM: (236, 244, 247), Kind.KITCHEN: (240, 245, 236)}
_FLOOR = 248, 244, 236
_WINDOW, _LABEL = (170, 208, 240), (70, 76, 88)
_LAYERS = {"rug": 0, "cabinets": 0, "chair": 0, "sink": 2, "bathtub": 2}
_MARGIN = 4
FILM_DEGREES = 90.0


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def draw_committed(pen: ImageDraw.ImageDraw, start: Place, end: Place) -> None:
    pen.line((start, end), COMMITTED, 4 * FINE)
    pen.circle(start, 3.6 * FINE, COMMITTED)


def draw_explored(pen: ImageDraw.ImageDraw, start: Place, end: Place) -> None:
    length = math.dist(start, end)
    for along in np.arange(0, length, 8.0 * FINE):
        shares = along / length, min(along + 5 * FINE, length) / length
        pen.line([between(start, end, share) for share in shares], EXPLORED, 3 * FINE)


def draw_start(pen: ImageDraw.ImageDraw, point: Place) -> None:
    pen.circle(point, 6 * FINE, PAPER, INK, 2 * FINE)


def draw_stop(pen: ImageDraw.ImageDraw, point: Place) -> None:
    pen.regular_polygon((point, 8 * FINE), 4, 0, INK, PAPER, FINE)


def between(start: Place, end: Place, share: float) -> Place:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


class Chart:
    """Seen from above, and turned so that the home's long side lies across the page."""

    def __init__(self, home: Home, size: tuple[int, int]) -> None:
        self._home = home
        cells = np.array([room.cell for room in home.rooms])
        low, high = cells[:, :2].min(0), cells[:, 2:].max(0)
        self._middle, extent = (low + high) / 2, high - low
        self._turned = extent[1] > extent[0]
        self._size = size[0] * FINE, size[1] * FINE
        self._scale = min((np.array(size) - 2 * _MARGIN) * FINE / sorted(extent, reverse=True))
        self._plan = Image.new("RGB", self._size, PAPER)
        pen = ImageDraw.Draw(self._plan)
        self._draw_rooms(pen)
        self._draw_furniture(pen)
        clutter = 255.0 - np.array(self._plan.convert("L"))
        lanes = Image.new("L", self._size)
        for edge in home.edges:
            pen.line(self._points(edge), GRAPH, FINE)
            ImageDraw.Draw(lanes).line(self._points(edge), 255, 10 * FINE)
        clutter += np.array(lanes)
        for point in self._points(range(len(home.places))):
            pen.circle(point, 2.2 * FINE, FAINT)
        for room in home.rooms:
            self._draw_name(room, clutter)

    def draw(self, trail: Trail, moves: int, place: Place, heading: float) -> Image.Image:
        """After this many moves, with the robot at `place` on its way to the next."""
        picture = self._plan.copy()
        pen, here = ImageDraw.Draw(picture, "RGBA"), self._point(place)
        walk, ended = trail.walk[: moves + 1], moves == len(trail.walk) - 1
        route = [edge for edge in pairwise(trail.settled[moves]) if set(edge) <= set(walk)]
        walked, settled = ({(min(edge), max(edge)) for edge in edges} for edges in (pairwise(walk), route))
        last = self._points(walk)[-1]
        for edge in walked - settled:
            draw_explored(pen, *self._points(edge))
        for point in self._points(set(walk)):
            pen.circle(point, 3.2 * FINE, EXPLORED)
        if not ended and tuple(sorted(trail.walk[moves : moves + 2])) not in walked | settled:
            (draw_explored if trail.explores(moves) else draw_committed)(pen, last, here)
        for start, end in map(self._points, settled):
            draw_committed(pen, start, end)
            draw_committed(pen, end, start)
        draw_start(pen, self._points(walk)[0])
        self._draw_robot(pen, place, heading)
        if ended and trail.stopped:
            draw_stop(pen, here)
        return picture.reduce(FINE)

    def _draw_robot(self, pen: ImageDraw.ImageDraw, place: Place, heading: float) -> None:
        x, z = place
        rim = [
            (x + 1.1 * math.sin(angle), z + 1.1 * math.cos(angle))
            for angle in heading + np.radians(np.linspace(-FILM_DEGREES / 2, FILM_DEGREES / 2, 9))
        ]
        pen.polygon([self._point(each) for each in (place, *rim)], (*INK, 45))
        pen.circle(self._point(place), 6 * FINE, INK, PAPER, FINE)

    def _draw_rooms(self, pen: ImageDraw.ImageDraw) -> None:
        home = self._home
        for room in home.rooms:
            pen.rectangle(self._box(grown(room.cell, WALL / 2)), INK)
        for room in home.rooms:
            pen.rectangle(self._box(room.floor), _FLOORS.get(room.kind, _FLOOR))
        for door in home.doorways:
            pen.rectangle(self._box(door.area(WALL)), _FLOORS[Kind.HALLWAY])
            if door.opening is Opening.SHUT:
                pen.rectangle(self._box(door.area(0.75 * WALL)), DOOR)

    def _draw_furniture(self, pen: ImageDraw.ImageDraw) -> None:
        for landmark in sorted(self._home.landmarks, key=lambda each: _LAYERS.get(each.name, 1)):
            fill = _WINDOW if landmark.name == "window" else _FURNITURE
            if landmark.colour:
                strength = 0.18 if landmark.name == "rug" else 0.45
                rgb = draw_colour(Random(0), landmark.colour)
                red, green, blue = (round(255 * (1 - strength + strength * value)) for value in rgb)
                fill = red, green, blue
            for outline in landmark.outlines:
                pen.rectangle(self._box(outline), fill, _OUTLINE)

    def _draw_name(self, room: Space, clutter: Doubles) -> None:
        """Where it covers least."""
        x0, y0, x1, y1 = map(round, self._box(room.floor))
        lettering = font(12 * FINE)
        label = Image.new("L", (round(lettering.getlength(room.kind)) + 2 * FINE, 15 * FINE))
        ImageDraw.Draw(label).text((FINE, 0), room.kind, 255, lettering)
        if label.width > x1 - x0 or (room.kind is Kind.HALLWAY and y1 - y0 > x1 - x0):
            label = label.rotate(90, expand=True)
        width, height = label.size

        def cost(corner: tuple[int, int]) -> float:
            x, y = corner
            off_centre = math.dist((2 * x + width, 2 * y + height), (x0 + x1, y0 + y1))
            return float(clutter[y : y + height, x : x + width].mean()) + off_centre / 300

        corners = product(range(x0 + 2, max(x1 - width, x0 + 3), 4), range(y0, max(y1 - height, y0 + 1), 4))
        self._plan.paste(_LABEL, min(corners, key=cost), label)

    def _point(self, place: Place) -> Place:
        x, z = ((place - self._middle) * self._scale).tolist()
        across, up = (z, -x) if self._turned else (x, z)
        return self._size[0] / 2 + across, self._size[1] / 2 - up

    def _points(self, viewpoints: Iterable[int]) -> list[Place]:
        return [self._point(self._home.places[viewpoint]) for viewpoint in viewpoints]

    def _box(self, area: Rectangle) -> Rectangle:
        (x0, y0), (x1, y1) = self._point(area[:2]), self._point(area[2:])
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
