"""Boxes and rotations as plain tuples, which are quicker than arrays at this size."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from homebody.core.ids import Point

Axes: TypeAlias = tuple[float, ...]
"""A rotation matrix, row by row. Its columns are an object's own x, y and z."""
UPRIGHT: Axes = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


def turned(yaw: float) -> Axes:
    sin, cos = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    return (cos, 0.0, sin, 0.0, 1.0, 0.0, -sin, 0.0, cos)


def rotation(degrees: Point) -> Axes:
    """Unity's Euler angles: about z, then x, then y."""
    x, y, z = map(math.radians, degrees)
    sx, cx, sy, cy, sz, cz = math.sin(x), math.cos(x), math.sin(y), math.cos(y), math.sin(z), math.cos(z)
    return (
        *(cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx),
        *(cx * sz, cx * cz, -sx),
        *(cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx),
    )


def euler(axes: Axes) -> Point:
    """The inverse of `rotation`."""
    if abs(axes[5]) > 1 - 1e-9:
        return math.copysign(90, -axes[5]), math.degrees(math.atan2(-axes[6], axes[0])), 0.0
    x, y, z = math.asin(-axes[5]), math.atan2(axes[2], axes[8]), math.atan2(axes[3], axes[4])
    return math.degrees(x), math.degrees(y), math.degrees(z)


def rotate(axes: Axes, point: Point) -> Point:
    a, b, c, d, e, f, g, h, i = axes
    x, y, z = point
    return a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z


def inverse(axes: Axes) -> Axes:
    return (*axes[0::3], *axes[1::3], *axes[2::3])


def compose(outer: Axes, inner: Axes) -> Axes:
    """`inner`, then `outer`."""
    x, y, z = (rotate(outer, (inner[k], inner[k + 3], inner[k + 6])) for k in range(3))
    return (x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2])


def add(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def subtract(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


class Bounds(NamedTuple):
    """A box along the axes."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float

    @property
    def box(self) -> "Box":
        x0, y0, z0, x1, y1, z1 = self
        return Box(((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2), UPRIGHT, (x1 - x0, y1 - y0, z1 - z0))

    def grown(self, x: float, y: float, z: float) -> "Bounds":
        return Bounds(self.x0 - x, self.y0 - y, self.z0 - z, self.x1 + x, self.y1 + y, self.z1 + z)

    def overlaps(self, other: "Bounds") -> bool:
        x0, y0, z0, x1, y1, z1 = other
        return (
            x0 < self.x1 and self.x0 < x1 and z0 < self.z1 and self.z0 < z1 and y0 < self.y1 and self.y0 < y1
        )

    def contains(self, point: Point) -> bool:
        x, y, z = point
        return self.x0 <= x <= self.x1 and self.z0 <= z <= self.z1 and self.y0 <= y <= self.y1

    def without(self, holes: Iterable["Bounds"], thinnest: float = 0.002) -> list["Bounds"]:
        """What is left when the holes are cut out, as boxes that do not overlap."""
        pieces = [self]
        for hole in holes:
            pieces = [rest for piece in pieces for rest in piece._cut(hole, thinnest)]
        return pieces

    def _cut(self, hole: "Bounds", thinnest: float) -> list["Bounds"]:
        if not self.overlaps(hole):
            return [self]
        pieces, rest = [], list(self)
        for low in (0, 2, 1):
            high = low + 3
            if hole[low] > rest[low] + thinnest:
                pieces.append(Bounds._make([*rest[:high], hole[low], *rest[high + 1 :]]))
                rest[low] = hole[low]
            if hole[high] < rest[high] - thinnest:
                pieces.append(Bounds._make([*rest[:low], hole[high], *rest[low + 1 :]]))
                rest[high] = hole[high]
        return pieces


class Box(NamedTuple):
    center: Point
    axes: Axes
    size: Point

    @property
    def bounds(self) -> Bounds:
        (x, y, z), (a, b, c, d, e, f, g, h, i), (width, height, depth) = self
        dx = (abs(a) * width + abs(b) * height + abs(c) * depth) / 2
        dy = (abs(d) * width + abs(e) * height + abs(f) * depth) / 2
        dz = (abs(g) * width + abs(h) * height + abs(i) * depth) / 2
        return Bounds(x - dx, y - dy, z - dz, x + dx, y + dy, z + dz)

    @property
    def bottom(self) -> float:
        """Of an upright box, like `top`."""
        return self.center[1] - self.size[1] / 2

    @property
    def top(self) -> float:
        return self.center[1] + self.size[1] / 2

    @property
    def own(self) -> Bounds:
        """In its own axes, from its centre."""
        x, y, z = self.size[0] / 2, self.size[1] / 2, self.size[2] / 2
        return Bounds(-x, -y, -z, x, y, z)

    def to_room(self, point: Point) -> Point:
        return add(self.center, rotate(self.axes, point))

    def to_own(self, point: Point) -> Point:
        return rotate(inverse(self.axes), subtract(point, self.center))

    def part(self, own: Bounds) -> "Box":
        """A box given in this one's axes, from its centre."""
        center, _, size = own.box
        return Box(self.to_room(center), self.axes, size)

    def between(self, bottom: float, top: float) -> "Box":
        """The same footprint at other heights."""
        (x, _, z), axes, (width, _, depth) = self
        return Box((x, (bottom + top) / 2, z), axes, (width, top - bottom, depth))

    def moved(self, by: Point) -> "Box":
        return Box(add(self.center, by), self.axes, self.size)

    def without(self, holes: Iterable["Box"]) -> list["Box"]:
        """What is left when the holes are cut out. A hole that stands askew takes its bounds."""
        bounds, back = self.bounds, inverse(self.axes)
        own = [
            Box(self.to_own(hole.center), compose(back, hole.axes), hole.size).bounds
            for hole in holes
            if bounds.overlaps(hole.bounds)
        ]
        return [self.part(piece) for piece in self.own.without(own)] if own else [self]

    def distance(self, x: float, z: float) -> float:
        """From the footprint of an upright box to a point on the floor."""
        dx, dz, cos, sin = x - self.center[0], z - self.center[2], self.axes[0], self.axes[2]
        across = abs(cos * dx - sin * dz) - self.size[0] / 2
        along = abs(sin * dx + cos * dz) - self.size[2] / 2
        return math.hypot(max(across, 0.0), max(along, 0.0))
