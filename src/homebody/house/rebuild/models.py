"""The boxes of a room's portable objects, from their counterparts in the later iTHOR."""

import math
from collections import defaultdict

from homebody.core.classes import PORTABLE
from homebody.core.ids import Point
from homebody.core.rooms import Model
from homebody.core.surveys import Survey, SurveyedObject
from homebody.house.catalogue import usual_size
from homebody.house.geometry import Axes, Box, inverse, rotate, rotation, subtract

LATER_NAMES = {"Bottle": "Glassbottle"}
CENTRED = frozenset(
    {
        "Apple",
        "BasketBall",
        "Bread",
        "Egg",
        "Lettuce",
        "PaperTowelRoll",
        "Pen",
        "Pencil",
        "Pillow",
        "Potato",
        "Tomato",
    }
)
"""Their position is their middle. Other things stand on theirs."""
ALFRED_POSTURES: dict[str, Point] = {"Knife": (0, 90, 0), "ButterKnife": (0, 90, 0)}
"""Where ALFRED's version has other axes than the later one."""


def room_models(survey: Survey) -> dict[str, Model]:
    """For each class, and for each of ALFRED's model names where a room has several of a class."""
    counterparts: defaultdict[str, list[SurveyedObject]] = defaultdict(list)
    for surveyed in survey.objects:
        if surveyed.corners:
            counterparts[LATER_NAMES.get(surveyed.cls, surveyed.cls)].append(surveyed)
    models = {
        cls: _model(cls, counterparts[cls][0]) if counterparts[cls] else _usual(cls) for cls in PORTABLE
    }
    nearest: dict[str, float] = {}
    for item in survey.resting:
        for surveyed in counterparts[item.cls] if len(counterparts[item.cls]) > 1 else ():
            distance = math.dist(item.position, surveyed.position)
            if distance < nearest.get(item.model, 0.3):
                nearest[item.model], models[item.model] = distance, _model(item.cls, surveyed)
    return models


def oriented_box(surveyed: SurveyedObject, axes: Axes) -> Box:
    """The box round its corners, along these axes."""
    x, y, z = zip(*(rotate(inverse(axes), corner) for corner in surveyed.corners), strict=True)
    middle = (min(x) + max(x)) / 2, (min(y) + max(y)) / 2, (min(z) + max(z)) / 2
    return Box(rotate(axes, middle), axes, (max(x) - min(x), max(y) - min(y), max(z) - min(z)))


def _model(cls: str, surveyed: SurveyedObject) -> Model:
    center, axes, (width, height, depth) = oriented_box(surveyed, rotation(surveyed.rotation))
    offset = rotate(inverse(axes), subtract(center, surveyed.position))
    if cls in ALFRED_POSTURES:
        thickness, breadth, length = sorted((width, height, depth))
        posture = ALFRED_POSTURES[cls]
        return Model(
            (breadth, thickness, length), rotate(rotation(posture), (0, thickness / 2, offset[2])), posture
        )
    usual_width, _, usual_depth = usual_size(cls)
    if math.log(width / depth) * math.log(usual_width / usual_depth) < -0.05:
        return Model((depth, height, width), offset, (0, 90, 0))
    return Model((width, height, depth), offset)


def _usual(cls: str) -> Model:
    size = usual_size(cls)
    return Model(size, (0, 0 if cls in CENTRED else size[1] / 2, 0), ALFRED_POSTURES.get(cls, (0, 0, 0)))
