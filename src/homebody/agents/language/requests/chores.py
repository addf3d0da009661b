"""What is to become of one thing, and the tasks of ALFRED that this amounts to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from homebody.agents.language.names import name_of, plural_of
from homebody.agents.language.requests.clauses import Mention, NotUnderstoodError
from homebody.agents.language.requests.lexicon import Part
from homebody.core.classes import MOVABLE_RECEPTACLES, PIECES_OF, RECEPTACLES
from homebody.core.descriptions import Description
from homebody.core.tasks import Task, TaskType

APPLIANCES = {Part.WASH: "SinkBasin", Part.HEAT: "Microwave", Part.CHILL: "Fridge"}
TREATMENTS = frozenset({*APPLIANCES, Part.SLICE, Part.TOAST})
MOVES = frozenset({Part.PUT, Part.THROW, Part.DISCARD})
_SLICEABLE = [cls for cls, piece in PIECES_OF.items() if piece == f"{cls}Sliced"]
"""Not the egg, which cracks: ALFRED's goals know only slices."""


@dataclass(eq=False)
class Chore:
    """Each role holds the classes that its name can mean, the likeliest first."""

    things: tuple[str, ...]
    count: int | None = 1
    states: set[Part] = field(default_factory=set)
    vessels: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    lamps: tuple[str, ...] = ()
    again: bool = False
    """It is about the same thing as an earlier chore."""
    mention: Mention = field(default_factory=Mention)
    """The words that first named the thing."""
    description: Description = field(default_factory=Description)

    @property
    def name(self) -> str:
        return name_of(self.things[0])

    @property
    def appliances(self) -> tuple[str, ...]:
        return tuple(cls for verb, cls in APPLIANCES.items() if verb in self.states)

    def tasks(self) -> tuple[Task, ...]:
        """One for each way to read its names."""
        task_type, sliced = self._type(), Part.SLICE in self.states
        if sliced and self.things[0] not in _SLICEABLE:
            foods = ", ".join(map(name_of, _SLICEABLE))
            raise NotUnderstoodError(f"The {self.name} cannot be sliced: Homebody slices {foods}")
        for classes, allowed in ((self.places, RECEPTACLES), (self.vessels, MOVABLE_RECEPTACLES)):
            if classes and classes[0] not in allowed:
                raise NotUnderstoodError(f"The {name_of(classes[0])} cannot hold things: name another place")
        if self.things[0] in (*self.places[:1], *self.vessels[:1]):
            raise NotUnderstoodError(f"One {self.name} cannot go in another: name another place")
        roles = (classes or ("",) for classes in (self.things, self.places, self.vessels, self.lamps))
        return tuple(
            Task(task_type, thing, place, vessel, lamp, sliced)
            for thing, place, vessel, lamp in product(*roles)
        )

    def _type(self) -> TaskType:
        plural = plural_of(f"{self.name} slice" if Part.SLICE in self.states else self.name)
        if self.count is None:
            raise NotUnderstoodError(f"Cannot tell how many {plural}: ask for one or for two")
        if not (self.places or self.lamps):
            raise NotUnderstoodError(f"Cannot tell where the {self.name} should go: name a place to put it")
        asked = {
            "two at once": self.count == 2 and TaskType.PLACE_TWO,
            "washing": Part.WASH in self.states and TaskType.CLEAN,
            "heating": Part.HEAT in self.states and TaskType.HEAT,
            "chilling": Part.CHILL in self.states and TaskType.COOL,
            "carrying in a vessel": bool(self.vessels) and TaskType.STACK,
            "looking under a lamp": bool(self.lamps) and TaskType.EXAMINE,
        }
        types = {label: task_type for label, task_type in asked.items() if task_type}
        if len(types) > 1:
            raise NotUnderstoodError(f"No one chore combines {' and '.join(types)}: ask for one of them")
        return next(iter(types.values()), TaskType.PLACE)


def paired(chores: Sequence[Chore]) -> list[Chore]:
    """A fork and then another fork for one place are two forks: as chores of their own, one fork would do."""
    joined: list[Chore] = []
    for chore in chores:
        last = joined[-1] if joined else None
        if last is None or not _are_alike(last, chore):
            joined.append(chore)
        elif chore.again:
            continue
        elif last.count == chore.count == 1:
            joined[-1] = replace(last, count=2)
        else:
            raise NotUnderstoodError(
                f"Homebody moves one or two of a thing: ask for fewer {plural_of(last.name)}"
            )
    return joined


def _are_alike(first: Chore, second: Chore) -> bool:
    if not second.again and (first.description or second.description):
        return False
    own = {name: getattr(second, name) for name in ("count", "again", "mention", "description")}
    return vars(first) | own == vars(second)


def wanting_another(chores: Sequence[Chore]) -> tuple[bool, ...]:
    return tuple(
        not chore.again and any(set(chore.things) & set(earlier.things) for earlier in chores[:index])
        for index, chore in enumerate(chores)
    )
