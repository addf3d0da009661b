"""Every shape's vertices and faces, packed once for the rasteriser and shared by all rooms."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Floats, Ints
from homebody.house.catalogue import shapes
from homebody.house.shapes.parts import Part

MOST_CORNERS = 12
ABOVE, SHUT = ".above", ".shut"


class Meshes(NamedTuple):
    vertices: Floats
    """x, y and z as shares of the box from its centre, then the metres to add."""
    faces: Ints
    """Tone, number of corners, then the corners, counted from the mesh's first vertex."""
    ranges: Ints
    """For each mesh: first and last vertex, first and last face, the last ones exclusive."""
    numbers: dict[str, int]


@cache
def meshes() -> Meshes:
    vertices: list[list[float]] = []
    faces: list[list[int]] = []
    ranges = []
    numbers: dict[str, int] = {}
    for name, parts in _named_parts():
        first_vertex, first_face = len(vertices), len(faces)
        for part in parts:
            faces += _faces(part, len(vertices) - first_vertex)
            vertices += [
                [x.share - 0.5, y.share - 0.5, z.share - 0.5, x.metres, y.metres, z.metres]
                for ring in part.rings
                for x, y, z in ring
            ]
        numbers[name] = len(numbers)
        ranges.append((first_vertex, len(vertices), first_face, len(faces)))
    return Meshes(
        np.array(vertices, np.float32), np.array(faces, np.int32), np.array(ranges, np.int32), numbers
    )


def _named_parts() -> Iterator[tuple[str, Sequence[Part]]]:
    for name, shape in shapes().items():
        yield name, shape.parts
        if shape.above:
            yield name + ABOVE, shape.above
        if shape.shut:
            yield name + SHUT, shape.shut


def _faces(part: Part, first: int) -> list[list[int]]:
    sides = len(part.rings[0])
    rings = [list(range(first + ring * sides, first + (ring + 1) * sides)) for ring in range(len(part.rings))]
    polygons = [rings[0][::-1], rings[-1]]
    for low, high in pairwise(rings):
        polygons += [[low[side - 1], low[side], high[side], high[side - 1]] for side in range(sides)]
    order = 1 if _winds_outwards(part) != part.inward else -1
    faces = [[part.tone, len(each), *each[::order], *[0] * (MOST_CORNERS - len(each))] for each in polygons]
    if part.base is not None:
        faces[0][0] = part.base
    return faces


def _winds_outwards(part: Part) -> bool:
    """Whether the first ring's normal, by the right-hand rule, points towards the second ring."""
    ring = part.rings[0]
    origin, *others = (
        [length.share + length.metres for length in vertex] for vertex in (*ring[:3], part.rings[1][0])
    )
    a, b, c = ([value - base for value, base in zip(other, origin, strict=True)] for other in others)
    return sum((a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2]) * c[i] for i in range(3)) > 0
