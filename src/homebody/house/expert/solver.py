"""Each task type as a search over which things to use, on top of the expert's skills."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

from homebody.core.classes import KNIVES, MOVABLE_RECEPTACLES
from homebody.core.tasks import Task, TaskType
from homebody.house.expert.rehearsal import Standards
from homebody.house.expert.skills import Skills
from homebody.house.goals import conditions, objects_for, pickupables_matching, receptacles_matching
from homebody.house.things import Thing
from homebody.house.world import World

_APPLIANCES = {TaskType.CLEAN: "SinkBasin", TaskType.HEAT: "Microwave", TaskType.COOL: "Fridge"}


def is_done(task: Task, world: World) -> bool:
    met, total = conditions(task, world)
    return met == total


class Solver(Skills):
    def __init__(self, world: World, task: Task, standards: Standards) -> None:
        super().__init__(world, standards)
        self._task = task

    def solve(self) -> bool:
        """Do the task. If it cannot be done as things lie, clear them away one by one until it can."""
        if is_done(self._task, self.world) or self.attempt(self.chore):
            return True
        return any(
            self.attempt(partial(self._clear_away, thing)) and self.attempt(self.chore)
            for thing in self._clutter()
        )

    def chore(self) -> bool:
        """Do the task without moving anything that it does not need."""
        task = self._task
        if task.sliced and not self._slice_enough():
            return False
        if is_done(task, self.world):
            return True
        if task.type is TaskType.EXAMINE:
            lamps = sorted(self.of_class(task.lamp), key=self.effort)
            return self._first(partial(self._examine, *pair) for pair in product(self._objects(), lamps))
        if task.type is TaskType.PLACE_TWO:
            places = sorted(self._places(), key=lambda place: -len(self._objects_in(place)))
            return self._first(partial(self._place_two, place) for place in places)
        if task.type is TaskType.STACK:
            pairs = list(product(self._objects(), self._carriers()))
            pairs.sort(key=lambda pair: pair[0] not in self.world.contents(pair[1]))
            return self._first(partial(self._stack, *pair) for pair in pairs if pair[0] is not pair[1])
        objects = sorted(self._objects(), key=lambda thing: not self._is_treated(thing))
        return self._first(partial(self._treat_and_place, thing) for thing in objects)

    def _first(self, plans: Iterable[Callable[[], bool]]) -> bool:
        """Keep the first of the plans that finishes the task."""

        def finishes(plan: Callable[[], bool]) -> bool:
            return plan() and is_done(self._task, self.world)

        return any(self.attempt(partial(finishes, plan)) for plan in plans)

    def _slice_enough(self) -> bool:
        wanted = 2 if self._task.type is TaskType.PLACE_TWO else 1
        while len(self._objects()) < wanted:
            foods = sorted(self._wholes(), key=self.effort)
            knives = sorted(self.of_class(*KNIVES), key=self.effort)
            if not any(self.attempt(partial(self.slice, *pair)) for pair in product(foods, knives)):
                return False
        return True

    def _examine(self, thing: Thing, lamp: Thing) -> bool:
        return self.fetch(thing) and self.light(lamp)

    def _place_two(self, place: Thing) -> bool:
        while len(placed := self._objects_in(place)) < 2:
            others = [thing for thing in self._objects() if thing not in placed and thing is not place]
            if not any(self.attempt(partial(self.deliver, thing, place)) for thing in others):
                return False
            if len(self._objects_in(place)) <= len(placed):
                return False
        return True

    def _stack(self, thing: Thing, carrier: Thing) -> bool:
        return self.deliver(thing, carrier) and self._place(carrier)

    def _treat_and_place(self, thing: Thing) -> bool:
        if not self._is_treated(thing):
            treat = {TaskType.CLEAN: self.clean, TaskType.HEAT: self.heat, TaskType.COOL: self.cool}
            # Only the first microwave heats, and only the first fridge cools.
            appliances = self._appliances()[: None if self._task.type is TaskType.CLEAN else 1]
            appliances.sort(key=self.effort)
            if not any(self.attempt(partial(treat[self._task.type], thing, each)) for each in appliances):
                return False
        return self._place(thing)

    def _place(self, thing: Thing) -> bool:
        if is_done(self._task, self.world):
            return True
        if not self.fetch(thing):
            return False
        return self._first(
            partial(self.deliver, thing, place) for place in self._places() if place is not thing
        )

    def _clutter(self) -> list[Thing]:
        """What may take up the room that the task needs, or hide its object."""
        objects = self._objects() or self._wholes()
        carriers = self._carriers()
        holders = [thing.parent for thing in objects + carriers if thing.parent]
        places = self._places()[:1] if self._task.receptacle else []
        crowded = [*carriers, *self._appliances(), *places, *holders]
        vessels = [each for each in holders if each.pickupable]
        things = vessels + [thing for each in crowded for thing in self.world.contents(each)]
        return [thing for thing in dict.fromkeys(things) if thing not in objects[:1]]

    def _clear_away(self, thing: Thing) -> bool:
        source = thing.parent
        return self.fetch(thing) and self.free_hand(away_from=source)

    def _is_treated(self, thing: Thing) -> bool:
        world = self.world
        treated = {TaskType.CLEAN: world.cleaned, TaskType.HEAT: world.heated, TaskType.COOL: world.cooled}
        return self._task.type not in treated or thing.id in treated[self._task.type]

    def _appliances(self) -> list[Thing]:
        return self.of_class(_APPLIANCES.get(self._task.type, ""))

    def _objects(self) -> list[Thing]:
        task = self._task
        return self._ranked(task.object + "Sliced" * task.sliced, objects_for(task, self.world))

    def _wholes(self) -> list[Thing]:
        return [
            thing for thing in self.of_class(self._task.object) if thing.id.startswith(self._task.instance)
        ]

    def _carriers(self) -> list[Thing]:
        name = self._task.movable
        things = pickupables_matching(self.world, name) if name else []
        return self._ranked(name, [thing for thing in things if thing.cls in MOVABLE_RECEPTACLES])

    def _objects_in(self, place: Thing) -> list[Thing]:
        contents = self.world.contents(place)
        return [thing for thing in self._objects() if thing in contents]

    def _places(self) -> list[Thing]:
        return self._ranked(self._task.receptacle, receptacles_matching(self.world, self._task.receptacle))

    def _ranked(self, name: str, things: list[Thing]) -> list[Thing]:
        """The nearest first, but a Knife before any ButterKnife that the goal would accept for one."""
        return sorted(things, key=lambda thing: (thing.cls != name, self.effort(thing)))
