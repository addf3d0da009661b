"""The questions that the parser's network answers, and the answers that make a coherent task.

A task is decided one slot after another: kind, object, movable receptacle, destination. Each slot's scores
are added to a row of a learned table, which the earlier slots select.
"""

from enum import IntEnum
from functools import cache

import numpy as np

from homebody.core.arrays import Mask
from homebody.core.classes import (
    CLASS_INDEX,
    CLASSES,
    FIXED,
    LAMPS,
    MOVABLE_RECEPTACLES,
    PIECES_OF,
    PORTABLE,
    RECEPTACLES,
)
from homebody.core.tasks import Task, TaskType


class Slot(IntEnum):
    KIND = 0
    OBJECT = 1
    MOVABLE = 2
    DESTINATION = 3
    OBJECT_SOURCE = 4
    SECOND_SOURCE = 5
    KNIFE_SOURCE = 6
    MOVABLE_SOURCE = 7


KINDS = tuple((task_type, sliced) for task_type in TaskType for sliced in (False, True))
"""The answers of the KIND slot. Those of every other slot are classes."""
SLICEABLE = frozenset(PIECES_OF)
PLACES = RECEPTACLES & FIXED


def class_mask(classes: frozenset[str]) -> Mask:
    return np.array([cls in classes for cls in CLASSES])


@cache
def allowed_objects() -> Mask:
    """By kind."""
    return np.array([class_mask(SLICEABLE if sliced else PORTABLE) for _, sliced in KINDS])


@cache
def allowed_movables() -> Mask:
    """By object."""
    return np.array([class_mask(MOVABLE_RECEPTACLES - {cls}) for cls in CLASSES])


@cache
def allowed_destinations() -> Mask:
    """By kind."""
    return np.array([class_mask(LAMPS if each is TaskType.EXAMINE else PLACES) for each, _ in KINDS])


def answers_of(task: Task) -> list[int]:
    """The first four slots. MOVABLE is -1 where the task has none."""
    classes = task.object, task.movable, task.receptacle or task.lamp
    return [KINDS.index((task.type, task.sliced)), *(CLASS_INDEX.get(cls, -1) for cls in classes)]


def task_of(kind: int, thing: int, movable: int, destination: int) -> Task:
    task_type, sliced = KINDS[kind]
    if task_type is TaskType.EXAMINE:
        return Task(task_type, CLASSES[thing], lamp=CLASSES[destination], sliced=sliced)
    carrier = CLASSES[movable] if task_type is TaskType.STACK else ""
    return Task(task_type, CLASSES[thing], CLASSES[destination], carrier, sliced=sliced)
