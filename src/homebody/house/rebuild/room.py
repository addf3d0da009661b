"""From a survey to a room."""

import numpy as np

from homebody.core.arrays import Doubles
from homebody.core.camera import CELL, EYE_HEIGHT
from homebody.core.ids import Point
from homebody.core.rooms import Fixture, Model, Room, RoomKind
from homebody.core.surveys import Survey
from homebody.house.geometry import Box, add, compose, euler, rotate, rotation
from homebody.house.rebuild.counters import carve_counters, carve_furniture, counter_bases, stove_bodies
from homebody.house.rebuild.facing import turn_to_face
from homebody.house.rebuild.levels import set_levels
from homebody.house.rebuild.matching import Draft, drafts_of
from homebody.house.rebuild.models import room_models
from homebody.house.rebuild.sizes import correct_sizes, is_round_table
from homebody.house.rebuild.walls import floor_rectangles

KINDS = {0: RoomKind.KITCHEN, 2: RoomKind.LIVING_ROOM, 3: RoomKind.BEDROOM, 4: RoomKind.BATHROOM}
"""By the hundreds of iTHOR's room numbers."""
LOOSE = frozenset(
    {"ArmChair", "Chair", "FloorLamp", "GarbageCan", "HousePlant", "LaundryHamper", "SideTable"}
)


def rebuild(survey: Survey) -> Room:
    floor_level = survey.eye_level - EYE_HEIGHT if survey.eye_level else 0.0
    cells = sorted({*survey.layout, *survey.walked, *(pose.cell for pose in survey.standing.values())})
    floor: Doubles = np.array(cells) * CELL
    models = room_models(survey)
    resting = _undersides(survey, models, floor_level)
    drafts = [draft for draft in drafts_of(survey, floor_level) if not _came_later(draft, floor, floor_level)]
    kind = KINDS[int(survey.name.removeprefix("FloorPlan")) // 100]
    turn_to_face(drafts, floor)
    correct_sizes(drafts, kind)
    drafts += stove_bodies(drafts, floor_level)
    carve_counters(drafts, floor, resting)
    carve_furniture(drafts, floor)
    set_levels(drafts, resting)
    drafts += counter_bases(drafts, floor_level)
    return Room(
        survey.name,
        kind,
        floor_rectangles(drafts, floor, resting),
        tuple(_fixture(draft, resting) for draft in drafts),
        floor_level,
        models,
        tuple(cells),
    )


def _undersides(survey: Survey, models: dict[str, Model], floor_level: float) -> list[Point]:
    points = []
    for item in survey.resting:
        if (model := models.get(item.model) or models.get(item.cls)) is None:
            continue
        axes = rotation(item.rotation)
        box = Box(
            add(item.position, rotate(axes, model.offset)), compose(axes, rotation(model.posture)), model.size
        )
        if (bottom := box.bounds.y0) > floor_level - 0.2:
            points.append((box.center[0], bottom, box.center[2]))
    return points


def _came_later(draft: Draft, floor: Doubles, floor_level: float) -> bool:
    """Whether it stands where ALFRED's robots walk, and so was added or moved since."""
    if draft.attested or (draft.id and draft.cls not in LOOSE) or draft.box.bottom > floor_level + 0.3:
        return False
    x, _, z = draft.box.center
    nearest = floor[np.hypot(floor[:, 0] - x, floor[:, 1] - z).argmin()]
    return draft.box.distance(*nearest) < 0.05


def _fixture(draft: Draft, resting: list[Point]) -> Fixture:
    center, axes, size = draft.box
    used_from = tuple(sorted({pose.cell for pose in draft.poses}))
    return Fixture(
        draft.id,
        draft.cls,
        center,
        size,
        euler(axes)[1],
        draft.hinge,
        draft.footprint,
        draft.levels,
        used_from,
        "RoundTable" if is_round_table(draft, resting) else "",
    )
