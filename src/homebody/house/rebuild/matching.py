"""Pairing ALFRED's fixtures, known by id alone, with the boxes of the later iTHOR."""

import math
from dataclasses import dataclass

from homebody.core.camera import CELL, Pose
from homebody.core.classes import FIXED, PORTABLE
from homebody.core.ids import Point, class_of, position_of
from homebody.core.surveys import Survey, SurveyedObject
from homebody.house.catalogue import usual_size
from homebody.house.geometry import UPRIGHT, Box, subtract, turned
from homebody.house.rebuild.models import oriented_box

TABLES = frozenset({"Cart", "CoffeeTable", "Desk", "DiningTable", "Dresser", "SideTable", "TVStand"})
"""Classes that the later version renamed into one another."""
STACKED = frozenset({"Cabinet", "Drawer", "Shelf"})
"""Several of these share a spot on the floor plan, so height tells them apart."""
BUILT_IN = frozenset({"Bathtub", "BathtubBasin", "Cabinet", "CounterTop", "Drawer", "Sink", "SinkBasin"})
"""Where the id of one of these differs a little, its pivot has moved and it has not."""
UNDER_COUNTERS = 0.87
ON_THE_FLOOR = TABLES | {"ArmChair", "Bed", "FloorLamp", "Fridge", "GarbageCan", "Ottoman", "Sofa", "Toilet"}


@dataclass(eq=False)
class Draft:
    """A fixture in the making."""

    id: str
    cls: str
    box: Box
    pivot: Point
    poses: tuple[Pose, ...] = ()
    """From which ALFRED uses it."""
    attested: bool = False
    """Whether ALFRED names this very object."""
    hinge: int = 1
    footprint: tuple[tuple[float, float, float, float], ...] = ()
    levels: tuple[float, ...] = ()


def drafts_of(survey: Survey, floor_level: float) -> list[Draft]:
    poses: dict[str, tuple[Pose, ...]] = {name: (pose,) for name, pose in survey.standing.items()}
    for name, used in survey.used_from.items():
        poses[name] = poses.get(name, ()) + used
    names = sorted(name for name in poses if class_of(name) not in PORTABLE)
    later = [each for each in survey.objects if not each.pickupable and each.cls != "Floor"]
    later = [each for each in later if each.center[1] > floor_level - 0.5]
    pairs = _pair(names, later)
    drafts = []
    for surveyed in later:
        name = pairs.get(surveyed.id, "")
        draft = Draft(name or surveyed.id, class_of(name or surveyed.id), _box(surveyed), surveyed.position)
        if name:
            draft.poses, draft.attested = poses[name], True
            _move_to_alfred(draft, surveyed, floor_level)
        elif surveyed.cls not in FIXED or surveyed.cls not in survey.classes:
            draft.id, draft.cls = "", surveyed.cls
        drafts.append(draft)
    unpaired = [name for name in names if name not in pairs.values()]
    return drafts + [_invented(name, poses[name], floor_level) for name in unpaired]


def _pair(names: list[str], later: list[SurveyedObject]) -> dict[str, str]:
    """ALFRED's id for each later one that has a counterpart, closest pairs first."""
    options = sorted(
        (_cost(name, each), name, each.id) for name in names for each in later if _are_kin(name, each)
    )
    pairs: dict[str, str] = {}
    for cost, name, later_id in options:
        if cost < math.inf and later_id not in pairs and name not in pairs.values():
            pairs[later_id] = name
    return pairs


def _are_kin(name: str, surveyed: SurveyedObject) -> bool:
    cls = class_of(name)
    return cls == surveyed.cls or {cls, surveyed.cls} <= TABLES | {"Shelf"}


def _cost(name: str, surveyed: SurveyedObject) -> float:
    dx, dy, dz = subtract(position_of(name), position_of(surveyed.id))
    distance = math.hypot(dx, dz, dy * (1 if surveyed.cls in STACKED else 0.05))
    if class_of(name) != surveyed.cls:
        return distance + 0.2 if distance < 0.25 else math.inf
    return distance if distance < 0.8 or surveyed.cls not in STACKED else math.inf


def _box(surveyed: SurveyedObject) -> Box:
    tilt_x, yaw, tilt_z = surveyed.rotation
    if max(_off_multiple(tilt_x, 360), _off_multiple(tilt_z, 360)) > 8:
        return Box(surveyed.center, UPRIGHT, surveyed.size)
    if _off_multiple(yaw, 90) < 1.5:
        yaw = 90 * round(yaw / 90)
    if surveyed.corners:
        return oriented_box(surveyed, turned(yaw))
    across, height, along = surveyed.size
    cos, sin = abs(math.cos(math.radians(yaw))), abs(math.sin(math.radians(yaw)))
    if abs(cos - sin) > 0.3:
        width, depth = (
            (a * cos - b * sin) / (cos**2 - sin**2) for a, b in ((across, along), (along, across))
        )
    else:  # Near 45 degrees the bounds say nothing of the proportions.
        width, _, depth = usual_size(surveyed.cls)
        scale = (across + along) / (width + depth) / (cos + sin)
        width, depth = width * scale, depth * scale
    return Box(surveyed.center, turned(yaw), (max(width, 0.02), height, max(depth, 0.02)))


def _off_multiple(angle: float, of: float) -> float:
    return abs((angle + of / 2) % of - of / 2)


def _move_to_alfred(draft: Draft, surveyed: SurveyedObject, floor_level: float) -> None:
    dx, dy, dz = subtract(position_of(draft.id), position_of(surveyed.id))
    if draft.cls in BUILT_IN or (draft.cls == "Faucet" and math.hypot(dx, dz) < 0.2):
        return
    if draft.cls in ON_THE_FLOOR and draft.box.bottom < floor_level + 0.1:
        dy = 0
    draft.box, draft.pivot = draft.box.moved((dx, dy, dz)), position_of(draft.id)


def _invented(name: str, poses: tuple[Pose, ...], floor_level: float) -> Draft:
    """For a fixture that the later version dropped: the usual size, facing its user."""
    cls, (x, y, z) = class_of(name), position_of(name)
    size = usual_size(cls)
    bottom = floor_level if cls in ON_THE_FLOOR else y - size[1] / 2 * (cls in BUILT_IN)
    yaw = 90 * round(math.atan2(poses[0].i * CELL - x, poses[0].j * CELL - z) / (math.pi / 2))
    box = Box((x, bottom + size[1] / 2, z), turned(yaw), size)
    if cls in ("Cabinet", "Drawer"):  # Their position is on their front.
        box = box._replace(center=box.to_room((0, 0, -size[2] / 2)))
        if y < UNDER_COUNTERS:
            box = box.between(box.bottom, min(box.top, UNDER_COUNTERS))
    return Draft(name, cls, box, (x, y, z), poses, attested=True)
