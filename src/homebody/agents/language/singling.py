"""Whether an instruction singles out one object among others of its class."""

from collections.abc import Sequence

from homebody.agents.language.parser import Reading
from homebody.agents.language.requests import NotUnderstoodError, understand
from homebody.core.descriptions import Description
from homebody.core.tasks import Instruction

_NEXT_MEANING = 0.2
"""How likely each meaning of a vague name is, beside the one before it."""
_MISNAMED = 0.02
"""The weight of the parser's readings. It knows how people misname things, but may mistake a neighbour."""


def singled_out(instruction: Instruction, parsed: Sequence[Reading]) -> tuple[Description, Sequence[Reading]]:
    """The description, which may be empty, and the readings to go with it.

    It counts in a request for "the" thing that comes without steps. Steps lead to the thing by themselves.
    """
    try:
        request = None if instruction.steps else understand(instruction.goal)
    except NotUnderstoodError:
        request = None
    if request is None or len(request.chores) > 1 or not (request.descriptions[0] and request.definite[0]):
        return Description(), parsed
    [tasks], [description] = request.chores, request.descriptions
    readings = [Reading(task, _NEXT_MEANING**rank) for rank, task in enumerate(tasks)]
    readings += [Reading(task, _MISNAMED * chance) for task, chance in parsed if task not in tasks]
    return description, sorted(readings, key=lambda reading: -reading.probability)
