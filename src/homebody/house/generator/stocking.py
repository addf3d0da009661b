"""Putting portable things into a furnished room, so that no part of the tasks is done at the start."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from homebody.core.classes import CONTAINERS, PORTABLE, RECEPTACLES
from homebody.core.episodes import Item
from homebody.core.tasks import Task
from homebody.house.generator.chores import needed_things
from homebody.house.generator.habits import FLOOR, PLACES, TABLES, belongings
from homebody.house.generator.pieces import Spot
from homebody.house.goals import receptacles_matching
from homebody.house.things import Thing
from homebody.house.world import World

_COPIES = 1, 1, 1, 1, 2, 2, 3
_ONE_OF_A_KIND = "Boots Footstool Kettle Laptop Plunger ScrubBrush Towel"
_FAVOURITES = {"CounterTop": 6, "HandTowelHolder": 12, "ToiletPaperHanger": 8, "Bed": 3, "Sofa": 2, FLOOR: 4}
_FAVOURITES |= {
    "CoffeeTable": 3,
    "Desk": 3,
    "DiningTable": 4,
    "Dresser": 3,
    "Fridge": 2,
    "Shelf": 3,
    "SideTable": 2,
}
"""How many times likelier than another of its usual places a thing is found there."""
_TRIES = 4


class Stockist:
    """With `hidden`, all that could be a task's object is shut away; without, nothing that is needed is."""

    def __init__(
        self,
        rng: Random,
        world: World,
        nooks: list[Spot],
        tasks: Sequence[Task],
        hidden: bool,
        spare: Sequence[str],
    ) -> None:
        self._rng, self._world, self._nooks = rng, world, list(nooks)
        self._tasks, self._hidden = tasks, hidden
        self._spawning = np.random.default_rng(rng.getrandbits(64))
        self._needed = needed_things(tasks) + Counter(spare)
        self._receptacles = [thing for thing in world.things if thing.cls in RECEPTACLES - PORTABLE]

    def stock(self, arranged: Sequence[Item] = ()) -> tuple[Item, ...] | None:
        """None if the room has no place for something that the tasks need.

        `arranged` are in the world already, and get no more of their classes than the tasks need.
        """
        rng, items = self._rng, list(arranged)
        present = Counter(item.cls for item in arranged)
        for cls in (self._needed - present).elements():
            item = self._place(cls, PLACES[cls]) or self._place(cls, (*TABLES, *sorted(CONTAINERS), FLOOR))
            if item is None:
                return None
            items.append(item)
        for cls, tenths in belongings(self._world.scene.room.kind).items():
            # Beside knives that are told apart, a butter knife would be one more.
            if rng.randrange(10) < tenths and not any(cls.endswith(each) for each in present):
                copies = 1 if cls in _ONE_OF_A_KIND.split() else rng.choice(_COPIES)
                items += filter(
                    None, (self._place(cls, PLACES[cls]) for _ in range(copies - self._needed[cls]))
                )
        rng.shuffle(items)
        return tuple(items)

    def _place(self, cls: str, kinds: Sequence[str]) -> Item | None:
        rng = self._rng
        options = self._options(cls)
        kinds = [kind for kind in kinds if kind in options]
        for _ in range(_TRIES if kinds else 0):
            [kind] = rng.choices(kinds, [_FAVOURITES.get(kind, 1) for kind in kinds])
            if kind == FLOOR:
                nook = self._nooks.pop()
                return Item(cls, (nook.x, 0.0, nook.z), (0.0, rng.uniform(0, 360), 0.0))
            item = self._world.spawn(Item(cls, (0.0, 0.0, 0.0)), rng.choice(options[kind]), self._spawning)
            if item is not None:
                return item
        return None

    def _options(self, cls: str) -> dict[str, list[Thing]]:
        """The receptacles where one of this class may start, by their class."""
        # Goals match classes by substring, so a ButterKnife is a Knife.
        tasks = [task for task in self._tasks if task.object in cls or (task.movable and task.movable in cls)]
        goals = {
            each
            for task in tasks
            if task.receptacle
            for each in receptacles_matching(self._world, task.receptacle)
        }
        shut_away = self._hidden and any(task.object in cls for task in tasks)
        on_show = not shut_away and (tasks or self._needed[cls])
        options: dict[str, list[Thing]] = {FLOOR: []} if self._nooks and not shut_away else {}
        for receptacle in self._receptacles:
            if receptacle not in goals and not (on_show if receptacle.cls in CONTAINERS else shut_away):
                options.setdefault(receptacle.cls, []).append(receptacle)
        return options
