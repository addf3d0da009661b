"""ALFRED's pick-up steps, each with the frame that the expert had before it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from homebody.core.actions import Action
from homebody.core.arrays import Colour, Ints, Labels
from homebody.core.classes import PICKUPABLE
from homebody.core.episodes import Episode, SubgoalKind
from homebody.data.alfred.store import AlfredStore
from homebody.envs.alfred import alfred_scene
from homebody.house.scene import Scene
from homebody.house.things import Thing
from homebody.house.world import World
from homebody.perception.detections import renumber

MISALIGNED, OUT_OF_VIEW = "misaligned", "out_of_view"
"""Why a sentence is dropped: its annotation has not one for each subgoal, or no pixel shows its target."""


class Frame(NamedTuple):
    rgb: Colour
    labels: Labels
    """Region k covers the pixels of k + 1. They are numbered in raster order, which gives nothing away."""
    things: tuple[Thing, ...]
    """Of each region. For scoring and for labels: an agent never gets them."""
    room: str

    @property
    def candidates(self) -> Ints:
        return np.flatnonzero([thing.cls in PICKUPABLE for thing in self.things]).astype(np.int32)

    def alike(self, region: int) -> tuple[int, ...]:
        """The regions of its class, itself included."""
        return tuple([at for at, thing in enumerate(self.things) if thing.cls == self.things[region].cls])


class Request(NamedTuple):
    name: str
    sentence: str
    target: int
    """A region of the frame."""


def frame_of(world: World) -> Frame:
    frames: dict[str, Any] = world.render(("rgb", "instance"))
    labels, numbers, _, _ = renumber(frames["instance"], len(world.things))
    return Frame(
        frames["rgb"],
        labels,
        tuple([world.things[number] for number in numbers.tolist()]),
        world.scene.room.name,
    )


def by_trajectory(episodes: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for episode in episodes:
        groups.setdefault(episode.partition("/")[0], []).append(episode)
    return groups


def replayed(
    store: AlfredStore, episodes: Sequence[str], dropped: Counter[str]
) -> Iterator[tuple[Frame, list[Request]]]:
    wordings = [store.episode(episode) for episode in episodes]
    return pickups(alfred_scene(wordings[0].room, store), wordings, dropped)


def pickups(
    scene: Scene, wordings: Sequence[Episode], dropped: Counter[str]
) -> Iterator[tuple[Frame, list[Request]]]:
    """Replay a trajectory, whose episodes are `wordings`. A request is named EPISODE/SUBGOAL."""
    demonstration = wordings[0].demonstration
    if demonstration is None:
        return
    subgoals, world = demonstration.subgoals, World(scene, wordings[0])
    aligned = [episode for episode in wordings if len(episode.instruction.steps) == len(subgoals)]
    for step in demonstration.steps:
        action, subgoal, target = step.action, step.subgoal, world.find(step.target) if step.target else None
        if action is Action.PickupObject and subgoals[subgoal].kind is SubgoalKind.PICKUP:
            frame = frame_of(world)
            dropped[MISALIGNED] += len(wordings) - len(aligned)
            if target not in frame.things:
                dropped[OUT_OF_VIEW] += len(aligned)
            elif aligned:
                region = frame.things.index(target)
                yield (
                    frame,
                    [
                        Request(f"{each.id}/{subgoal}", each.instruction.steps[subgoal], region)
                        for each in aligned
                    ],
                )
        world.apply(action, target)
