"""Boxes that say too little or too much, once their fronts are known."""

import math
from collections.abc import Sequence

from homebody.core.ids import Point
from homebody.core.rooms import RoomKind
from homebody.house.geometry import Box
from homebody.house.rebuild.matching import Draft

BATHROOM_BIN = (0.33, 0.37, 0.26)
"""The later version put larger ones in their place."""
DOOR_ONLY, CABINET_DEPTH = 0.1, 0.42
ROUND_TABLES = frozenset({"CoffeeTable", "DiningTable", "SideTable"})


def correct_sizes(drafts: Sequence[Draft], kind: RoomKind) -> None:
    units = [draft.box for draft in drafts if draft.cls == "ShelvingUnit"]
    tubs = [draft.box for draft in drafts if draft.cls == "Bathtub"]
    for draft in drafts:
        box = draft.box
        if draft.cls == "GarbageCan" and kind is RoomKind.BATHROOM:
            draft.box = box._replace(size=BATHROOM_BIN).between(box.bottom, box.bottom + BATHROOM_BIN[1])
        elif draft.cls == "Cabinet" and box.size[2] < DOOR_ONLY:
            draft.box = box.part(box.own._replace(z0=box.own.z1 - CABINET_DEPTH))
        elif draft.cls == "BathtubBasin":
            for tub in tubs:
                if _is_lost_in(box, tub):
                    draft.box = tub.part(tub.own.grown(-0.15, -0.06, -0.15))
        elif draft.cls == "Shelf":
            for unit in units:
                if _is_lost_in(box, unit):
                    draft.box = unit.part(unit.own.grown(-0.04, 0, -0.04)).between(box.bottom, box.top)


def _is_lost_in(inner: Box, outer: Box) -> bool:
    return (
        outer.bounds.contains(inner.center)
        and inner.size[0] * inner.size[2] < 0.35 * outer.size[0] * outer.size[2]
    )


def is_round_table(draft: Draft, resting: Sequence[Point]) -> bool:
    """As wide as it is deep, and nothing has ever lain on its corners."""
    width, _, depth = draft.box.size
    if draft.cls not in ROUND_TABLES or abs(width - depth) > 0.02 * width:
        return False
    top = draft.box.between(draft.box.top - 0.1, draft.box.top + 0.05).bounds
    x, _, z = draft.box.center
    return all(math.hypot(at[0] - x, at[2] - z) < 0.47 * width for at in resting if top.contains(at))
