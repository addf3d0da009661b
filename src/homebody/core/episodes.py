"""An episode: a room's starting state, an instruction, and what only the evaluator may know."""

from enum import StrEnum

from msgspec import Struct

from homebody.core.actions import Action
from homebody.core.camera import Pose
from homebody.core.ids import Point
from homebody.core.tasks import Instruction, Task


class Item(Struct, frozen=True, array_like=True):
    """A portable object at its starting place."""

    cls: str
    position: Point
    rotation: Point = (0.0, 0.0, 0.0)
    """Degrees about x, y and z, applied in the order z, x, y."""
    model: str = ""
    """Items of one room with the same class and model look alike."""


class SubgoalKind(StrEnum):
    GOTO = "GotoLocation"
    PICKUP = "PickupObject"
    PUT = "PutObject"
    SLICE = "SliceObject"
    TOGGLE = "ToggleObject"
    CLEAN = "CleanObject"
    HEAT = "HeatObject"
    COOL = "CoolObject"


class Subgoal(Struct, frozen=True, array_like=True):
    kind: SubgoalKind
    location: Pose | None = None
    object: str = ""
    """The id of the object that is taken, put, sliced, switched on, cleaned, heated or cooled."""
    receptacle: str = ""
    """The id of where it is put. For a pickup, the class of where it lies."""


class ExpertStep(Struct, frozen=True, array_like=True):
    action: Action
    target: str = ""
    """The id that the mask pointed at: for PutObject, the receptacle."""
    subgoal: int = 0


class Demonstration(Struct, frozen=True):
    steps: tuple[ExpertStep, ...]
    """Without Stop. Their number is the L of the path-weighted scores."""
    subgoals: tuple[Subgoal, ...]


class Episode(Struct, frozen=True):
    id: str
    room: str
    instruction: Instruction
    start: Pose
    items: tuple[Item, ...]
    task: Task | None = None
    """None in ALFRED's test splits, like the demonstration."""
    demonstration: Demonstration | None = None
    eye_level: float | None = None
    """The camera's y, where it is not EYE_HEIGHT above the room's floor."""
