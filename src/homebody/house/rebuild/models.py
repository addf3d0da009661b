"""The boxes of a room's portable objects, from their counterparts in the later iTHOR."""

import math
from collections import defaultdict

from homebody.core.classes import PORTABLE
from homebody.core.rooms import Model
from homebody.core.surveys import Survey, SurveyedObject
from homebody.house.catalogue import usual_size
from homebody.house.geometry import Axes, Box, inverse, rotate, rotation, subtract, turned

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
TURNS = {"ButterKnife": 90, "Fork": 90, "Knife": 270, "Ladle": 270, "Pen": 90, "Pencil": 270}
TURNS |= {"Spatula": 270, "Spoon": 90, "SprayBottle": 90}
"""Degrees between the axes of ALFRED's version and of the later one, fitted to train masks."""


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
    if cls == "ButterKnife":  # The later one stands on its edge.
        height, width, depth = sorted((width, height, depth))
        offset = (0, 0, offset[2])
    if cls in TURNS:
        return Model((width, height, depth), rotate(turned(TURNS[cls]), offset), (0, TURNS[cls], 0))
    usual_width, _, usual_depth = usual_size(cls)
    if math.log(width / depth) * math.log(usual_width / usual_depth) < -0.05:
        return Model((depth, height, width), offset, (0, 90, 0))
    return Model((width, height, depth), offset)


def _usual(cls: str) -> Model:
    size = usual_size(cls)
    return Model(size, (0, 0 if cls in CENTRED else size[1] / 2, 0), (0, TURNS.get(cls, 0), 0))
