"""Putting look-alikes into a furnished room: one that a description fits, and others that just fail to."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from random import Random

import numpy as np
from msgspec.structs import replace

from homebody.core.arrays import Doubles, Mask
from homebody.core.camera import AHEAD
from homebody.core.classes import PORTABLE
from homebody.core.descriptions import APART, COLOURS, COMPARING, NEAR, SURFACES, Cue, Description
from homebody.core.episodes import Item
from homebody.core.rooms import Model
from homebody.core.tasks import Task
from homebody.house.catalogue import shape_of
from homebody.house.cues import CONFUSED, fronts, holds, landmarks, singled_out
from homebody.house.generator.habits import PLACES, TABLES
from homebody.house.palette import draw_colour, name_of_colour
from homebody.house.things import Thing, portable
from homebody.house.world import World

Where = Callable[[Doubles], Mask]

_COUNTS = 2, 2, 3, 3, 4
_SCALES = {"small": ((0.66, 0.8), (1.15, 1.3)), "large": ((1.2, 1.38), (0.72, 0.86))}
"""Of the one that is meant, then of those that are not."""
_ELBOW_ROOM = 0.04, 0.22
"""Metres between the look-alikes that are to be compared."""
_RIPE = "red", "green", "yellow"


def colours_for(cls: str) -> Sequence[str]:
    """Those that such a thing may well have."""
    return {"produce": _RIPE, "crust": ("brown", "white")}.get(shape_of(cls).materials.split()[0], COLOURS)


def arrange(
    rng: Random, world: World, tasks: Sequence[Task], descriptions: Sequence[Description]
) -> list[Item] | None:
    """Add the look-alikes to the world, and their models to its room. None if one finds no place."""
    arranger = _Arranger(rng, world, tasks)
    pairs = zip(tasks, descriptions, strict=True)
    return (
        arranger.items if all(arranger.arrange(task.object, each) for task, each in pairs if each) else None
    )


def by_instance(world: World, tasks: Sequence[Task], descriptions: Sequence[Description]) -> list[Task]:
    """The tasks with the very things that are meant. Empty if a description leaves any doubt."""
    meant = []
    for task, description in zip(tasks, descriptions, strict=True):
        thing = singled_out(world, task.object, description) if description else None
        if description and thing is None:
            return []
        meant.append(replace(task, instance=thing.id) if thing else task)
    return meant


class _Arranger:
    def __init__(self, rng: Random, world: World, tasks: Sequence[Task]) -> None:
        self._rng, self._world, self._tasks = rng, world, tasks
        self._spawning = np.random.default_rng(rng.getrandbits(64))
        self.items: list[Item] = []

    def arrange(self, cls: str, description: Description) -> bool:
        """Whether they all found a place. Each wrong one fails one cue, and each cue is needed."""
        rng, world, cues = self._rng, self._world, list(description.cues)
        if description.beside and not (landmarks(world, description) or self._add_landmark(cls, description)):
            return False
        usual = portable(world.scene.room, Item(cls, (0.0, 0.0, 0.0)), 0).colours
        model = replace(world.scene.room.models[cls], colour=(usual[0], usual[1], usual[2]))
        if description.colour:
            model = replace(model, colour=draw_colour(rng, description.colour))
        scales = [rng.uniform(*span) for span in _SCALES.get(description.size, ((1, 1), (1, 1)))]
        arranged = cls in world.classes
        target = self._put(cls, _scaled(model, scales[0]), description, None)
        if target is None or arranged:
            return target is not None
        rng.shuffle(cues)
        flaws = cues + [Cue.SIDE] * (description.side == "middle")
        if description.side != "middle":
            flaws = list(islice(cycle(cues), max(len(cues), rng.choice(_COUNTS) - 1)))
        turns = fronts(world, *target.center[::2]) if description.side else [rng.randrange(4)]
        if not turns:
            return False
        rightward = (rng.choice(turns) + 1) % 4
        ends = {rightward: target, (rightward + 2) % 4: target}
        # The row comes first, so that nothing else takes its places.
        for number, flaw in enumerate(sorted(flaws, key=lambda flaw: flaw is not Cue.SIDE)):
            own = _scaled(model, scales[flaw is Cue.SIZE])
            if flaw is Cue.COLOUR:
                own = replace(own, colour=draw_colour(rng, self._other_colour(cls, description.colour)))
            if flaw not in COMPARING:
                if not self._put(cls, own, description, flaw):
                    return False
                continue
            leftward = {"left": False, "right": True}.get(description.side, number % 2 == 1)
            if (
                flaw is Cue.SIZE and description.side
            ):  # Beyond the one that is meant, or size would not matter.
                leftward = not leftward
            way = (rightward + 2 * leftward) % 4
            if not (thing := self._put_next_to(ends[way], own, description, way)):
                return False
            ends[way] = thing
        return True

    def _other_colour(self, cls: str, colour: str) -> str:
        taken = {name_of_colour(thing.colours) for thing in self._world.portables if thing.cls == cls}
        usable = [each for each in COLOURS if each != colour and {each, colour} not in CONFUSED]
        likely = [each for each in usable if each in colours_for(cls)] or usable
        return self._rng.choice([each for each in likely if each not in taken] or likely)

    def _add_landmark(self, cls: str, description: Description) -> bool:
        landmark = description.beside[0]
        if landmark not in PORTABLE:
            return False
        shared = [place for place in description.on or PLACES[cls] if place in PLACES[landmark]]
        surfaces = self._surfaces(cls, shared, description.on or PLACES[cls], TABLES)
        return any(self._spawn(Item(landmark, (0.0, 0.0, 0.0)), surface, None) for surface in surfaces)

    def _put(self, cls: str, model: Model, description: Description, flaw: Cue | None) -> Thing | None:
        """Where `on` and `beside` hold, but for the one that is its flaw."""
        marks = np.array([each.box.bounds for each in landmarks(self._world, description)]).reshape(-1, 1, 6)
        radius = max(model.size[::2]) / 2

        def where(centres: Doubles) -> Mask:
            outside = np.maximum(marks[..., :3] - centres, centres - marks[..., 3:]).clip(0)
            gaps = np.linalg.norm(outside, axis=2).min(axis=0) - radius
            suitable: Mask = gaps > APART + 0.15 if flaw is Cue.BESIDE else gaps < 0.7 * NEAR
            return suitable

        if description.on and flaw is not Cue.ON:
            surfaces = self._surfaces(cls, description.on)
        else:
            kinds = [[each for each in some if each not in description.on] for some in (PLACES[cls], TABLES)]
            surfaces = self._surfaces(
                cls, *([each for each in some if each != "SinkBasin"] for some in kinds)
            )
        item = self._item(cls, model)
        things = (self._spawn(item, each, where if len(marks) else None) for each in surfaces)
        return next(filter(None, things), None)

    def _put_next_to(self, last: Thing, model: Model, description: Description, way: int) -> Thing | None:
        bounds, length = last.box.bounds, max(model.size[::2])
        least = (abs(np.dot(bounds.box.size[::2], AHEAD[way])) + length) / 2

        def where(centres: Doubles) -> Mask:
            along, across = ((centres - last.center)[:, ::2] @ AHEAD[way - turn] for turn in (0, 1))
            close = (along > least + _ELBOW_ROOM[0]) & (along < least + _ELBOW_ROOM[1])
            level = np.abs(centres[:, 1] - model.size[1] / 2 - bounds.y0) < 0.03
            suitable: Mask = close & level & (np.abs(across) < (0.06 if description.side else 0.25))
            return suitable

        assert last.parent
        thing = self._spawn(self._item(last.cls, model), last.parent, where)
        strays = thing and description.beside and not holds(self._world, thing, description, Cue.BESIDE)
        return None if strays else thing

    def _surfaces(self, cls: str, *choices: Sequence[str]) -> list[Thing]:
        """Those of the first choice in a random order, then those of the next. No task is done there."""
        goals = {task.receptacle for task in self._tasks if task.object == cls and not task.sliced}
        found: list[Thing] = []
        for kinds in choices:
            allowed = SURFACES.intersection(kinds) - goals
            more = [thing for thing in self._world.things if thing.cls in allowed and thing not in found]
            found += self._rng.sample(more, len(more))
        return found

    def _item(self, cls: str, model: Model) -> Item:
        models = self._world.scene.room.models
        name = f"look-alike {len(models)}"
        models[name] = model
        return Item(cls, (0.0, 0.0, 0.0), model=name)

    def _spawn(self, item: Item, surface: Thing, where: Where | None) -> Thing | None:
        if placed := self._world.spawn(item, surface, self._spawning, where):
            self.items.append(placed)
        return self._world.things[-1] if placed else None


def _scaled(model: Model, scale: float) -> Model:
    width, height, depth = (scale * side for side in model.size)
    return replace(model, size=(width, height, depth), offset=(0.0, height / 2, 0.0))
