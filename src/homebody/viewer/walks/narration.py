"""A walk in plain words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from homebody.core.panoramas import SUCCESS_METRES
from homebody.house.generator.names import indefinite, plural
from homebody.house.homes.home import Home, Kind, Landmark, Opening
from homebody.house.homes.names import PROMINENT, UNREMARKABLE
from homebody.house.homes.phrases import BESIDE
from homebody.viewer.walks.reading import Mention
from homebody.viewer.walks.trails import Trail, metres_along

_MOST_NEARBY = 3


def listed(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def rooms_of(home: Home) -> str:
    counts = Counter(room.kind for room in home.rooms).most_common()
    return listed([f"{count} {plural(kind)}" if count > 1 else indefinite(kind) for kind, count in counts])


def room_name(home: Home, room: int) -> str:
    """Where the home has several of its kind, with something that only this one holds."""
    kind = home.rooms[room].kind
    alike = [number for number, each in enumerate(home.rooms) if each.kind is kind]
    if len(alike) == 1:
        return f"the {kind}"
    if kind is Kind.HALLWAY:
        return f"the {('main', 'side')[alike.index(room)]} hallway"
    taken = {str(each) for each in home.landmarks if each.room in alike and each.room != room}
    own = [each for each in home.landmarks if each.room == room and str(each) not in taken]
    best = max(
        own, key=lambda e: (e.name in PROMINENT, bool(e.colour), e.name not in UNREMARKABLE), default=None
    )
    return f"the {kind} with the {best}" if best else f"one of the {plural(kind)}"


def nearby(home: Home, viewpoint: int, metres: float = BESIDE) -> list[Landmark]:
    """In its room: what stands out first, and otherwise the nearest."""
    gaps = home.gaps[viewpoint]
    near = [home.landmarks[number] for number in gaps.argsort() if gaps[number] <= metres]
    return sorted(near, key=lambda landmark: (landmark.name not in PROMINENT, landmark.name in UNREMARKABLE))


def place_name(home: Home, viewpoint: int) -> str:
    things = list(dict.fromkeys(f"the {landmark}" for landmark in nearby(home, viewpoint)))[:_MOST_NEARBY]
    return room_name(home, home.room_of[viewpoint]) + f", by {listed(things)}" * bool(things)


def story(home: Home, trail: Trail) -> Iterator[str]:
    """A line for each stay in a room, after the metres walked by its beginning."""
    route = {home.room_of[viewpoint] for viewpoint in trail.committed}
    entered: set[int] = set()
    for room, (*stay,) in groupby(range(len(trail.walk)), lambda index: home.room_of[trail.walk[index]]):
        name, first = room_name(home, room), stay[0]
        pair = set(trail.walk[max(first - 1, 0) : first + 1])
        shut = any(
            d.opening is Opening.SHUT and set(f) == pair
            for d, f in zip(home.doorways, home.flanks, strict=True)
        )
        if first == 0:
            text = f"start in {place_name(home, trail.walk[0])}"
        elif room in entered:
            text = f"go back to {name}"
        else:
            text = "open a door and " * shut + f"{'walk' if room in route else 'look'} into {name}"
        fresh = {trail.walk[index] for index in stay}.difference(trail.walk[:first], trail.committed)
        aside = room in route and bool(fresh)
        yield f"{metres_along(home, trail.walk[: first + 1]):7.1f} m  {text}{', and look around' * aside}"
        entered.add(room)


def ending(home: Home, trail: Trail) -> str:
    metres = metres_along(home, trail.walk)
    extra = metres - metres_along(home, trail.committed)
    verb = "Stopped" if trail.stopped else "Ran out of moves"
    exploring = f", {extra:.1f} m of it to explore" * (extra > 0.05)
    return f"{verb} in {place_name(home, trail.walk[-1])}, after {metres:.1f} m{exploring}."


def verdict(home: Home, stop: int, goal: int | None, last_named: Mention | None) -> str:
    """Only the goal of a suggested sentence is known. Of any other, it gives what can be measured."""
    if goal is not None:
        metres = home.distances[stop, goal]
        if metres < SUCCESS_METRES:
            return f"Arrived: the place that was meant is {metres:.1f} m away."
        return f"Missed: the place that was meant is {metres:.1f} m away, in {place_name(home, goal)}."
    doubt = "Homebody cannot know the place that you meant"
    if last_named is None:
        return f"{doubt}."
    if home.room_of[stop] not in last_named.rooms(home):
        metres = home.distances[stop, last_named.viewpoints(home)].min()
        return (
            f"{doubt}, but the nearest {last_named.words} is not here: it is a walk of {metres:.1f} m away."
        )
    if not last_named.beside:
        return f'{doubt}, but this room fits "the {last_named.words}".'
    metres = home.gaps[stop, last_named.landmarks(home)].min()
    return f"{doubt}, but the nearest {last_named.words} is {metres:.1f} m away, in this room."
