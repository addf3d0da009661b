"""The rasteriser.

Each pixel holds one 32-bit key: inverse depth in the high bits, and in the low ones the slot of the face that
it shows. Inverse depth is linear along a row, so the depth test and the face buffer are a single maximum.
A slot's look is its colour and its owner's number.
"""

import math

import numpy as np
from numpy.typing import NDArray

from homebody.core.arrays import Colour, Doubles, Floats, Ints, Labels
from homebody.core.jit import jit
from homebody.house.render.bodies import AXES, CENTER, COLOURS, HIDDEN, IN_HAND, LIT, MESH, OWNER, PLACE, SIZE
from homebody.house.render.lanes import LANES, fill_span, paint_block
from homebody.house.render.meshes import MOST_CORNERS
from homebody.house.shapes.parts import Tone

NEAR, FAR = 0.125, 30.0
KEY_SCALE = NEAR * (2**31 - 2**24)
"""A key is this over the depth."""
SUN = (0.33, 0.8, -0.5)
OVERHANG = 0.1
"""Metres by which handles and the like may leave their body's box."""
MOST_VERTICES = 1024


@jit
def draw(
    keys: Ints,
    looks: NDArray[np.int64],
    size: int,
    focal: float,
    view: Doubles,
    structure: Floats,
    things: Floats,
    vertices: Floats,
    faces: Ints,
    ranges: Ints,
) -> None:
    """Fill `keys` and `looks`. The rows of `view` are the camera's right, up, forward and position."""
    keys[:] = 0
    mask, slot, middle = len(looks) - 1, 0, size / 2
    frame = np.empty((3, 4))
    points = np.empty((MOST_VERTICES, 5))
    outline = np.empty((MOST_CORNERS + 2, 2))
    edges = np.empty((2, size), np.int32)
    sun_x = view[0, 0] * SUN[0] + view[0, 1] * SUN[1] + view[0, 2] * SUN[2]
    sun_y = view[1, 0] * SUN[0] + view[1, 1] * SUN[1] + view[1, 2] * SUN[2]
    sun_z = view[2, 0] * SUN[0] + view[2, 1] * SUN[1] + view[2, 2] * SUN[2]
    for bodies in (structure, things):
        for body in range(len(bodies)):
            if bodies[body, PLACE] == HIDDEN or not _enter_view(bodies, body, view, middle / focal, frame):
                continue
            mesh = int(bodies[body, MESH])
            _project(bodies, body, frame, vertices, ranges[mesh, 0], ranges[mesh, 1], middle, focal, points)
            mirrored = _is_mirrored(frame)
            for face in range(ranges[mesh, 2], ranges[mesh, 3]):
                corners = faces[face, 1]
                a, b = faces[face, 2], faces[face, 2 + corners // 4]
                c, d = faces[face, 2 + corners // 2], faces[face, 2 + 3 * corners // 4]
                if mirrored:
                    b, d = d, b
                ux, uy, uz = (
                    points[c, 0] - points[a, 0],
                    points[c, 1] - points[a, 1],
                    points[c, 2] - points[a, 2],
                )
                vx, vy, vz = (
                    points[d, 0] - points[b, 0],
                    points[d, 1] - points[b, 1],
                    points[d, 2] - points[b, 2],
                )
                nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
                offset = nx * points[a, 0] + ny * points[a, 1] + nz * points[a, 2]
                if offset > -1e-12 or (faces[face, 0] == Tone.FLOW and not bodies[body, LIT]):
                    continue
                corners = _clip(points, faces, face, middle, focal, outline)
                top, bottom = _trace(outline, corners, mirrored, size, edges)
                if top >= bottom:
                    continue
                slot += 1
                light = (nx * sun_x + ny * sun_y + nz * sun_z) / math.sqrt(nx * nx + ny * ny + nz * nz)
                looks[slot] = _look(bodies, body, faces[face, 0], 0.74 + 0.3 * light)
                scale = KEY_SCALE / (offset * focal)
                across, down = int(nx * scale), int(-ny * scale)
                origin = int((nz * focal + (ny - nx) * (middle - 0.5)) * scale)
                for y in range(top, bottom):
                    left = np.int64(edges[0, y])
                    count = max(edges[1, y] - left, 0)
                    fill_span(
                        (keys, y * size + left, count, origin + down * y + across * left, across, mask, slot)
                    )


@jit
def _enter_view(bodies: Floats, body: int, view: Doubles, spread: float, frame: Doubles) -> bool:
    """Put the body's axes and centre, as the camera sees them, in `frame`. False if it is out of view."""
    if bodies[body, PLACE] == IN_HAND:
        for row in range(3):
            frame[row, 3] = bodies[body, CENTER + row]
            for column in range(3):
                frame[row, column] = bodies[body, AXES + 3 * row + column]
        return True
    for row in range(3):
        frame[row, 3] = 0.0
        for k in range(3):
            frame[row, 3] += view[row, k] * (bodies[body, CENTER + k] - view[3, k])
        for column in range(3):
            frame[row, column] = 0.0
            for k in range(3):
                frame[row, column] += view[row, k] * bodies[body, AXES + 3 * k + column]
    for row in range(2):
        for side in (-1.0, 1.0):
            inside = spread * frame[2, 3] + side * frame[row, 3] + OVERHANG
            for k in range(3):
                inside += abs(spread * frame[2, k] + side * frame[row, k]) * bodies[body, SIZE + k] * 0.55
            if inside < 0:
                return False
    return True


@jit
def _is_mirrored(frame: Doubles) -> bool:
    volume = 0.0
    for k in range(3):
        i, j = (k + 1) % 3, (k + 2) % 3
        volume += frame[0, k] * (frame[1, i] * frame[2, j] - frame[1, j] * frame[2, i])
    return volume < 0


@jit
def _project(
    bodies: Floats,
    body: int,
    frame: Doubles,
    vertices: Floats,
    first: int,
    last: int,
    middle: float,
    focal: float,
    points: Doubles,
) -> None:
    """Each vertex in the camera's axes, then in pixels."""
    width, height, depth = bodies[body, SIZE], bodies[body, SIZE + 1], bodies[body, SIZE + 2]
    for index in range(last - first):
        vertex = np.uint32(first + index)
        x = vertices[vertex, 0] * width + vertices[vertex, 3]
        y = vertices[vertex, 1] * height + vertices[vertex, 4]
        z = vertices[vertex, 2] * depth + vertices[vertex, 5]
        for row in range(3):
            points[index, row] = frame[row, 0] * x + frame[row, 1] * y + frame[row, 2] * z + frame[row, 3]
        scale = focal / points[index, 2]
        points[index, 3] = middle + points[index, 0] * scale
        points[index, 4] = middle - points[index, 1] * scale


@jit
def _clip(points: Doubles, faces: Ints, face: int, middle: float, focal: float, outline: Doubles) -> int:
    """Put the pixels of the face's corners in `outline`, less what is nearer than NEAR. Returns how many."""
    count = 0
    before = faces[face, 1 + faces[face, 1]]
    for corner in range(faces[face, 1]):
        here = faces[face, 2 + corner]
        if (points[before, 2] < NEAR) != (points[here, 2] < NEAR):
            # The same end comes first for both faces of an edge, so that no crack opens between them.
            a, b = min(before, here), max(before, here)
            share = (NEAR - points[a, 2]) / (points[b, 2] - points[a, 2])
            outline[count, 0] = middle + (points[a, 0] + share * (points[b, 0] - points[a, 0])) * focal / NEAR
            outline[count, 1] = middle - (points[a, 1] + share * (points[b, 1] - points[a, 1])) * focal / NEAR
            count += 1
        if points[here, 2] >= NEAR:
            outline[count, 0], outline[count, 1] = points[here, 3], points[here, 4]
            count += 1
        before = here
    return count


@jit
def _trace(outline: Doubles, corners: int, mirrored: bool, size: int, edges: Ints) -> tuple[int, int]:
    """For each row whose centre the outline covers, its first pixel and the one past its last."""
    left, right, top, bottom = 1e9, -1e9, 1e9, -1e9
    for corner in range(corners):
        left, right = min(left, outline[corner, 0]), max(right, outline[corner, 0])
        top, bottom = min(top, outline[corner, 1]), max(bottom, outline[corner, 1])
    first, last = _pixel(top, size), _pixel(bottom, size)
    if first >= last or _pixel(left, size) >= _pixel(right, size):
        return 0, 0
    x0, y0 = outline[corners - 1, 0], outline[corners - 1, 1]
    for corner in range(corners):
        x1, y1 = outline[corner, 0], outline[corner, 1]
        side = 1 if (y1 > y0) != mirrored else 0
        high_x, high_y, low_y = (x0, y0, y1) if y1 > y0 else (x1, y1, y0)
        slope = (x1 - x0) / (y1 - y0)
        for y in range(_pixel(high_y, size), _pixel(low_y, size)):
            edges[side, np.uint32(y)] = _pixel(high_x + (y + 0.5 - high_y) * slope, size)
        x0, y0 = x1, y1
    return first, last


@jit
def _pixel(coordinate: float, size: int) -> int:
    """The first pixel whose centre is past the coordinate."""
    return int(np.int32(min(max(coordinate + 0.5, 0.0), float(size))))


@jit
def _look(bodies: Floats, body: int, tone: int, light: float) -> int:
    lit = bodies[body, LIT] > 0
    look = int(bodies[body, OWNER]) << 32
    for channel in range(3):
        value = bodies[body, COLOURS + channel + (3 if tone == Tone.ACCENT or tone == Tone.SHADE else 0)]
        if tone == Tone.FLOW:
            value = (0.6, 0.8, 1.0)[channel]
        elif lit and tone >= Tone.SCREEN:
            value = (1.5, 1.35, 0.8)[channel]
        elif tone == Tone.DARK or tone == Tone.SCREEN:
            value *= 0.4
        elif tone == Tone.LIGHT:
            value = 0.62 + 0.36 * value
        look |= int(min(value * (light + 0.06 * lit), 1.0) * 255) << 8 * channel
    return look


@jit
def resolve(
    keys: Ints, looks: NDArray[np.int64], pixels: int, rgb: Colour, depth: Floats, owners: Labels
) -> None:
    """Write the channels whose arrays are not empty. The last block overlaps the one before it."""
    mask = len(looks) - 1
    if rgb.size or owners.size:
        for pixel in range(0, pixels, LANES):
            paint_block(
                (keys, looks, mask, min(pixel, pixels - LANES), rgb, rgb.size > 0, owners, owners.size > 0)
            )
    metres = depth.reshape(-1)
    keep, half, farthest = np.int32(~mask), np.int32(mask // 2), np.int32(KEY_SCALE / FAR)
    for pixel in range(len(metres)):
        metres[pixel] = np.float32(KEY_SCALE) / np.float32(max(np.int32(keys[pixel] & keep | half), farthest))
