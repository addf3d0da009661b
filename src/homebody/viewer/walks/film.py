"""The video of a walk: the camera's view beside the floor plan, under the instruction."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from homebody.core.camera import EYE_HEIGHT
from homebody.core.text import fold
from homebody.house.homes.camera import HomeCamera, facing
from homebody.house.homes.home import Doorway, Home, Opening, Place, turn_between
from homebody.house.homes.interior import Interior
from homebody.viewer.video import Video
from homebody.viewer.walks import chart
from homebody.viewer.walks.chart import COMMITTED, EXPLORED, FINE, INK, PAPER, Chart, between, font
from homebody.viewer.walks.narration import nearby, room_name
from homebody.viewer.walks.trails import Trail, metres_along

VIEW, PLAN = (456, 400), (620, 400)
_MARGIN, _LINE, _FOOTER = 14, 24, 40
_WIDTH = VIEW[0] + PLAN[0] + 3 * _MARGIN
_PITCH = math.radians(-16)
_STRIDE, _SWING = 0.2, math.radians(11)
"""Metres and radians a frame, unless the walk would then take more than _MOST_FRAMES."""
_MOST_FRAMES = 260
_FRAME_MS, _LOOK_MS, _START_MS = 60, 600, 1500
_DOOR_FRAMES = 4
_SHOWN_METRES = 2.5
_DIAGRAM_COLOURS = 128


class _Shot(NamedTuple):
    moves: int
    """Those completed."""
    place: Place
    heading: float
    ajar: dict[Doorway, float]
    milliseconds: int = _FRAME_MS
    pitch: float = _PITCH


def film(video: Video, interior: Interior, trail: Trail, heading: float, instruction: str) -> None:
    home, page = interior.home, _page(instruction)
    camera, plan = HomeCamera(interior, VIEW[0] * FINE, chart.FILM_DEGREES), Chart(home, PLAN)
    top, cut = page.height - _FOOTER - VIEW[1], (VIEW[0] - VIEW[1]) * FINE // 2

    def diagram(shot: _Shot) -> Image.Image:
        frame = page.copy()
        frame.paste(plan.draw(trail, shot.moves, shot.place, shot.heading), (VIEW[0] + 2 * _MARGIN, top))
        _draw_status(ImageDraw.Draw(frame), home, trail, shot, top)
        return frame

    # The diagram keeps one palette throughout, or its pale colours would flicker as the view changes.
    shots = list(_shots(home, trail, heading))
    inks = diagram(shots[-1]).quantize(_DIAGRAM_COLOURS, Image.Quantize.MAXCOVERAGE)
    palette = [*(inks.getpalette() or ()), *PAPER * _DIAGRAM_COLOURS][: 3 * _DIAGRAM_COLOURS]
    paper = 3 * np.array(page.quantize(palette=inks, dither=Image.Dither.NONE))[0, 0].item()
    palette[paper : paper + 3] = PAPER  # Pillow finds a colour that is near it, not always the nearest.
    for shot in shots:
        camera.look(shot.place, facing(shot.heading, shot.pitch), interior.doors(shot.ajar))
        view = Image.fromarray(camera.frames(("rgb",))["rgb"][cut:-cut]).reduce(FINE)
        view = view.quantize(256 - _DIAGRAM_COLOURS, Image.Quantize.FASTOCTREE)
        frame = diagram(shot).quantize(palette=inks, dither=Image.Dither.NONE)
        frame.paste(view.point(lambda index: index + _DIAGRAM_COLOURS), (_MARGIN, top))
        frame.putpalette(palette + (view.getpalette() or [])[: 768 - len(palette)])
        video.append(frame, shot.milliseconds)


def _shots(home: Home, trail: Trail, heading: float) -> Iterator[_Shot]:
    walk, places = trail.walk, [home.places[viewpoint] for viewpoint in trail.walk]
    headings = [heading, *(home.bearing(a, b) for a, b in pairwise(walk))]
    turns = [turn_between(a, b) for a, b in pairwise(headings)]
    pace = max((metres_along(home, walk) / _STRIDE + sum(map(abs, turns)) / _SWING) / _MOST_FRAMES, 1.0)
    shut = {
        frozenset(f): d for d, f in zip(home.doorways, home.flanks, strict=True) if d.opening is Opening.SHUT
    }
    ajar: dict[Doorway, float] = {}
    yield _Shot(0, places[0], heading, ajar, _START_MS)
    for move, (start, end) in enumerate(pairwise(places)):
        door = shut.get(frozenset(walk[move : move + 2]))
        ajar = ajar if door in ajar else {}
        for share in _shares(round(abs(turns[move]) / _SWING / pace)):
            yield _Shot(move, start, headings[move] + turns[move] * _eased(share), ajar)
        if door and not ajar:
            for share in _shares(round(_DOOR_FRAMES / pace)):
                yield _Shot(move, start, headings[move + 1], {door: share})
            ajar = {door: 1.0}
        for share in _shares(round(math.dist(start, end) / _STRIDE / pace))[:-1]:
            yield _Shot(move, between(start, end, share), headings[move + 1], ajar)
        turns_back = walk[move + 2 : move + 3] == walk[move : move + 1]
        yield _Shot(move + 1, end, headings[move + 1], ajar, _LOOK_MS if turns_back else _FRAME_MS)
    # The agent sees all round, so the last shot may as well show what it stopped by, and not a wall.
    for landmark in nearby(home, walk[-1], _SHOWN_METRES)[:1]:
        parts = (home.fixtures[landmark.room][part].center for part in landmark.fixtures)
        x, y, z = np.mean(list(parts), axis=0) - (places[-1][0], EYE_HEIGHT, places[-1][1])
        turn = turn_between(headings[-1], math.atan2(x, z))
        tilt = 0.6 * (math.atan2(y, math.hypot(x, z)) - _PITCH)
        for share in map(_eased, _shares(round(math.hypot(turn, tilt) / _SWING))):
            heading, pitch = headings[-1] + turn * share, _PITCH + tilt * share
            yield _Shot(len(walk) - 1, places[-1], heading, ajar, pitch=pitch)


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)


def _shares(count: int) -> list[float]:
    return [(step + 1) / count for step in range(count)]


def _draw_status(pen: ImageDraw.ImageDraw, home: Home, trail: Trail, shot: _Shot, top: int) -> None:
    walk = trail.walk[: shot.moves + 1]
    if shot.moves == len(trail.walk) - 1:
        word, ink = "Stopped" if trail.stopped else "Out of moves", INK
    else:
        word, ink = ("Exploring", EXPLORED) if trail.explores(shot.moves) else ("Committed", COMMITTED)
    y = top + VIEW[1] + _FOOTER // 2
    pen.rectangle((_MARGIN - 3, top - 3, _MARGIN + VIEW[0] + 2, top + VIEW[1] + 2), None, ink, 3)
    pen.text((_MARGIN, y), word, ink, font(16), "lm")
    nearest = min(
        trail.walk[shot.moves : shot.moves + 2], key=lambda v: math.dist(home.places[v], shot.place)
    )
    where = f"in {room_name(home, home.room_of[nearest])}"
    pen.text((_MARGIN + pen.textlength(f"{word} ", font(16)), y), where, INK, font(16), "lm")
    metres = metres_along(home, walk) + math.dist(home.places[walk[-1]], shot.place)
    pen.text((_MARGIN + VIEW[0], y), f"{metres:.1f} m", INK, font(16), "rm")


def _page(instruction: str) -> Image.Image:
    """What every frame has: the instruction above, and the legend below the plan."""
    lettering, lines = font(18), [""]
    # The built-in font has few letters beyond ASCII.
    plain = instruction if instruction.isascii() else fold(instruction).encode("ascii", "replace").decode()
    for word in f"\u201c{plain}\u201d".split():
        if lines[-1] and lettering.getlength(f"{lines[-1]} {word}") > _WIDTH - 2 * _MARGIN:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    height = 2 * _MARGIN + _LINE * len(lines) - 4 + VIEW[1] + _FOOTER
    page = Image.new("RGB", (_WIDTH, height), PAPER)
    for number, line in enumerate(lines):
        ImageDraw.Draw(page).text((_MARGIN, _MARGIN - 2 + _LINE * number), line, INK, lettering)
    page.paste(_legend(), (VIEW[0] + 2 * _MARGIN, height - _FOOTER))
    return page


def _legend() -> Image.Image:
    strip = Image.new("RGB", (PLAN[0] * FINE, _FOOTER * FINE), PAPER)
    pen, y, lettering = ImageDraw.Draw(strip), _FOOTER * FINE / 2, font(14 * FINE)
    labels = "committed", "explored", "graph", "closed door", "start", "stop"
    widths = [pen.textlength(label, lettering) + 50 * FINE for label in labels]
    lefts = (strip.width - sum(widths)) / 2 + 8 * FINE + np.cumsum([0, *widths[:-1]])
    for label, x in zip(labels, lefts, strict=True):
        pen.text((x + 28 * FINE, y), label, INK, lettering, "lm")
    committed, explored, graph, door, start, stop = (((x, y), (x + 21 * FINE, y)) for x in lefts.tolist())
    pen.line(committed, COMMITTED, 4 * FINE)
    chart.draw_explored(pen, *explored)
    pen.line(graph, chart.GRAPH, FINE)
    pen.circle(between(*graph, 0.5), 2.2 * FINE, chart.FAINT)
    pen.line(door, chart.DOOR, 6 * FINE)
    chart.draw_start(pen, between(*start, 0.7))
    chart.draw_stop(pen, between(*stop, 0.7))
    return strip.reduce(FINE)
