"""From measurements in pixels to the networks' inputs. It is exported with them, to run without torch."""

import torch
from torch import Tensor

from homebody.core.camera import EYE_HEIGHT, FRAME_SIZE
from homebody.core.measures import (
    AREA,
    BOTTOM,
    COLOUR,
    CONTRAST,
    LEFT,
    RIGHT,
    TOP,
    TOP_WIDTH,
    XX,
    XY,
    YY,
    X,
    Y,
)
from homebody.perception.learned.graph import ABOVE, FLAT, FOOT_X, FOOT_Y, TINT
from homebody.perception.learned.lines import FOCAL, MIDDLE
from homebody.perception.learned.regions import SAME_TINT

SHAPE_FEATURES, MEMBER_FEATURES, BORDER_FEATURES, SIGHT_FEATURES = 27, 6, 36, 14
SHALLOWEST = 0.12
"""Rays that fall by less than this for each metre of depth are treated as falling by this much."""


def columns(table: Tensor, first: int, count: int = 1) -> Tensor:
    return table[:, first : first + count]


def ray(pixels: Tensor) -> Tensor:
    return (pixels - MIDDLE) / FOCAL


def softened(values: Tensor) -> Tensor:
    """Linear near 0, and logarithmic far from it."""
    return values.sign() * (values.abs() + 1).log()


def brightness(shapes: Tensor) -> Tensor:
    return (columns(shapes, COLOUR, 3).sum(1, keepdim=True) + 3).log()


def extent(shapes: Tensor) -> Tensor:
    return columns(shapes, RIGHT, 2) - columns(shapes, LEFT, 2)


def ellipse(shapes: Tensor) -> Tensor:
    """The logarithms of the long and the short axis, and the cosine and sine of twice the direction."""
    xx, xy, yy = columns(shapes, XX), columns(shapes, XY), columns(shapes, YY)
    turn = torch.cat([(xx - yy) / 2, xy], 1)
    mean, spread = (xx + yy) / 2, (turn * turn).sum(1, keepdim=True).sqrt()
    axes = torch.cat([mean + spread, mean - spread], 1).clamp(min=0.05).log() / 2
    return torch.cat([axes, turn / mean], 1)


def shape_features(shapes: Tensor) -> Tensor:
    area, size, box = columns(shapes, AREA), extent(shapes), columns(shapes, LEFT, 4)
    colour, axes = columns(shapes, COLOUR, 3), ellipse(shapes)
    strongest = colour.amax(1, keepdim=True) + 1
    features = [
        area.log(),
        area / FRAME_SIZE**2,
        size.log(),
        area / size.prod(1, keepdim=True),
        ray(columns(shapes, X, 2)),
        ray(box),
        ((box - MIDDLE).abs() >= MIDDLE).float(),
        (columns(shapes, X, 2) - columns(shapes, LEFT, 2)) / size,
        axes,
        area.log() - columns(axes, 0, 2).sum(1, keepdim=True),
        columns(shapes, TOP_WIDTH, 2) / columns(size, 0),
        columns(shapes, CONTRAST).sqrt(),
        strongest / 256,
        (colour.amin(1, keepdim=True) + 1) / strongest,
    ]
    return torch.cat(features, 1)


def member_features(regions: Tensor, patches: Tensor) -> Tensor:
    """Where each region lies in its patch."""
    size = extent(patches)
    margins = (columns(regions, LEFT, 4) - columns(patches, LEFT, 4)) / torch.cat([size, size], 1)
    share = (columns(regions, AREA) / columns(patches, AREA)).log()
    return torch.cat([margins, share, brightness(regions) - brightness(patches)], 1)


def fall(y: Tensor, horizon: Tensor) -> Tensor:
    """How far the ray through a row of pixels falls for each metre of depth."""
    return ray(y) * horizon.cos() + horizon.sin()


def floor_nearness(y: Tensor, horizon: Tensor) -> Tensor:
    return (fall(y, horizon).clamp(min=SHALLOWEST) / EYE_HEIGHT).log()


def sight_features(shapes: Tensor, horizon: Tensor) -> Tensor:
    """The top, the centroid and the bottom, against gravity."""
    rows = torch.cat([columns(shapes, TOP), columns(shapes, Y), columns(shapes, BOTTOM)], 1)
    ahead = horizon.cos() - ray(rows) * horizon.sin()
    box_sides = ray(torch.cat([columns(shapes, LEFT), columns(shapes, X), columns(shapes, RIGHT)], 1))
    sides = softened(2 * box_sides / columns(ahead, 1))
    features = [fall(rows, horizon), floor_nearness(rows, horizon), (ahead + 0.2).log(), sides]
    return torch.cat([*features, horizon, (horizon * 4).cos()], 1)


def border_features(borders: Tensor, own: Tensor, other: Tensor, horizon: Tensor) -> Tensor:
    """A border as the region `own` sees it. Its four sides must be in that region's order."""
    length, tint, axes = columns(borders, AREA), columns(borders, TINT), ellipse(borders)
    middle, foot = columns(borders, X, 2), columns(borders, FOOT_Y)
    lighter = brightness(other) - brightness(own)
    features = [
        (length + 0.25).log(),
        (length == 0).float(),
        columns(borders, ABOVE, 4) / (length + 0.01),
        columns(borders, FLAT) / (length + 1),
        axes,
        _aim(borders, axes, horizon.cos(), horizon.sin()),
        _aim(borders, axes, -horizon.sin(), horizon.cos()),
        (tint + 0.5).log(),
        (tint < SAME_TINT).float(),
        softened(10 * lighter),
        lighter.abs().clamp(max=0.1),
        softened(columns(other, X, 2) - columns(own, X, 2)),
        softened(columns(other, LEFT, 4) - columns(own, LEFT, 4)),
        (columns(other, AREA) / columns(own, AREA)).log(),
        ray(foot),
    ]
    for region in (own, other):
        size = extent(region)
        features += [
            length / size.sum(1, keepdim=True),
            ((middle - columns(region, LEFT, 2)) / size).clamp(-1, 2),
            softened(columns(region, BOTTOM) - foot),
        ]
    features += [
        floor_nearness(foot, horizon),
        softened(columns(borders, FOOT_X) - columns(borders, X)),
        horizon,
    ]
    return torch.cat(features, 1)


def _aim(borders: Tensor, axes: Tensor, down: Tensor, ahead: Tensor) -> Tensor:
    """1 for a straight border that points at a direction's vanishing point, falling off fast."""
    x, y = ray(columns(borders, X)) * ahead, ray(columns(borders, Y)) * ahead - down
    agreement = ((x * x - y * y) * columns(axes, 2) + 2 * x * y * columns(axes, 3)) / (x * x + y * y + 1e-6)
    return 1 / (1 + 30 * (1 - agreement).clamp(min=0))
