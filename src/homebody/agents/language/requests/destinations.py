"""Where a chore's thing goes, when one clause names several places."""

from collections.abc import Sequence

from homebody.agents.language.names import name_of
from homebody.agents.language.requests.chores import Chore
from homebody.agents.language.requests.clauses import NotUnderstoodError, Phrase
from homebody.agents.language.requests.lexicon import Part
from homebody.core.classes import CONTAINERS, MOVABLE_RECEPTACLES, PORTABLE

_FITTINGS = CONTAINERS - {"Fridge"} | {"CoffeeMachine", "Shelf", "SinkBasin", "Toaster"}
_CLOSED_FURNITURE = frozenset({"Desk", "Dresser", "SideTable", "TVStand", "Toilet"})
_FURNITURE = _CLOSED_FURNITURE | {"Cabinet", "CoffeeTable", "CounterTop", "DiningTable"}


def send(chore: Chore, named: Sequence[Phrase]) -> list[str]:
    """Give the chore its place and its vessel. Returns the phrases that name neither."""
    ignored = []
    stops = [(phrase, phrase.mention) for phrase in named if phrase.mention]
    for index, (phrase, mention) in enumerate(stops):
        if mention.states or mention.count == 2:
            raise NotUnderstoodError(f'Cannot see to "{mention.text}" as well: name just the place')
        if index == 0:
            _check_side(phrase.word, mention.classes[0])
            chore.places = mention.classes
        elif chore.places[0] in PORTABLE and not chore.vessels:
            chore.vessels, chore.places = chore.places, mention.classes
        elif stops[index - 1][0].preposition is Part.TO and phrase.preposition is Part.AT:
            if mention.classes[0] in MOVABLE_RECEPTACLES and not chore.vessels:
                chore.vessels = mention.classes  # "Carry it to the counter in a pot".
                continue
            ignored.append(phrase.text)
        elif phrase.preposition is Part.AT and (
            not mention.is_fixed or (chore.places[0] in _FITTINGS and mention.classes[0] in _FURNITURE)
        ):
            raise NotUnderstoodError(
                f'Cannot tell whether it goes "{stops[index - 1][0].text}" or "{phrase.text}": '
                'say "from" for where it is now'
            )
        else:
            ignored.append(stops[index - 1][0].text)
            chore.places = mention.classes
    return ignored


def _check_side(preposition: str, place: str) -> None:
    """A thing on top of the fridge is not in it."""
    if place in CONTAINERS and preposition.startswith(("on", "upon", "atop")):
        raise NotUnderstoodError(f'Homebody puts things in the {name_of(place)}, not on it: say "in"')
    if place in _CLOSED_FURNITURE and preposition.startswith("in"):
        raise NotUnderstoodError(f'Homebody puts things on the {name_of(place)}, not in it: say "on"')
