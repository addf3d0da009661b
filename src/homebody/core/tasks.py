"""What the robot is asked to do: the words, and the task that they stand for."""

from enum import StrEnum

from msgspec import Struct


class TaskType(StrEnum):
    PLACE = "pick_and_place_simple"
    PLACE_TWO = "pick_two_obj_and_place"
    EXAMINE = "look_at_obj_in_light"
    CLEAN = "pick_clean_then_place_in_recep"
    HEAT = "pick_heat_then_place_in_recep"
    COOL = "pick_cool_then_place_in_recep"
    STACK = "pick_and_place_with_movable_recep"


class Task(Struct, frozen=True):
    """ALFRED's goal parameters, as class names. Those that the type does not use are empty."""

    type: TaskType
    object: str
    """The whole food, also when `sliced`."""
    receptacle: str = ""
    movable: str = ""
    lamp: str = ""
    sliced: bool = False
    instance: str = ""
    """The id of the only object that will do, if there is one. It is for judges: agents never get it."""


class Instruction(Struct, frozen=True):
    goal: str
    steps: tuple[str, ...] = ()
    """Normally one sentence for each subgoal, but annotators have dropped some."""
