"""Sentences about rendered frames, from ALFRED's pick-up steps and from rooms with look-alikes."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, islice
from random import Random
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.classes import PICKUPABLE
from homebody.core.descriptions import COMPARING, Cue, Description, with_parts
from homebody.core.weights import Network
from homebody.data.alfred.splits import is_held_out
from homebody.data.alfred.store import AlfredStore
from homebody.evaluation.fetch.pickups import by_trajectory, replayed
from homebody.grounding.sights import Sight, sight_of
from homebody.training.lookalikes import room_frames

FRAMES_A_ROOM, QUESTIONS_A_FRAME = 12, 10


class Example(NamedTuple):
    sentence: str
    features: Floats
    locations: Floats
    """Shared by the examples of one image, like the features."""
    candidates: Ints
    target: int
    """-1 if the thing meant is not in the image."""
    alike: Sequence[int] = ()
    """The regions of the class that is asked for. They choose hard negatives, and are no input."""
    description: Description | None = None
    """Of a generated sentence."""
    needed: Sequence[int] = ()
    """The regions of all the classes that a generated sentence names."""
    sight: Sight | None = None
    """Kept only to tune the region encoder."""

    @property
    def generated(self) -> bool:
        return self.description is not None

    def among(self, kept: Mask) -> "Example":
        """Without the other regions, which must not be `needed`."""
        numbers = (kept.cumsum() - 1).astype(np.int32)
        return self._replace(
            features=self.features[kept],
            locations=self.locations[kept],
            candidates=numbers[self.candidates[kept[self.candidates]]],
            target=int(numbers[self.target]) if self.target >= 0 else -1,
            alike=numbers[list(self.alike)].tolist(),
            needed=numbers[list(self.needed)].tolist(),
            sight=self.sight and Sight._make(column[kept] for column in self.sight),
        )


class Encoding(NamedTuple):
    network: Network
    keep_sights: bool

    def __call__(self, sight: Sight) -> Example:
        """What the examples of one frame share."""
        [features] = self.network({"crops": sight.crops, "traits": sight.traits})
        kept = sight if self.keep_sights else None
        return Example("", features, sight.locations, np.zeros(0, np.int32), -1, sight=kept)


def alfred_examples(split: str, encoding: Encoding) -> list[Example]:
    """`train` leaves out the held-out rooms."""
    store, examples = AlfredStore.open(), []
    rooms = store.episode_rooms(split)
    names = [name for name in rooms if split != "train" or not is_held_out(rooms[name])]
    for episodes in track(by_trajectory(names).values(), split, console=Console(stderr=True)):
        for frame, requests in replayed(store, episodes, Counter()):
            shared = encoding(sight_of(frame.rgb, frame.labels))._replace(candidates=frame.candidates)
            examples += [
                shared._replace(sentence=sentence, target=target, alike=frame.alike(target))
                for _, sentence, target in requests
            ]
    return examples


def generated_examples(first_seed: int, frames: int, encoding: Encoding, weighted: bool) -> list[Example]:
    rng, examples = Random(first_seed), []
    endless = (
        frame for seed in count(first_seed) for frame in room_frames(seed, FRAMES_A_ROOM, QUESTIONS_A_FRAME)
    )
    for frame in track(islice(endless, frames), "look-alikes", frames, console=Console(stderr=True)):
        found = frame.observation.detections
        portable = np.flatnonzero([cls in PICKUPABLE for cls in found.classes]).astype(np.int32)
        shared = encoding(sight_of(frame.observation.rgb, found.labels))
        for sentence, target, alike, description in frame.questions:
            named = with_parts((found.classes[alike[0]], *description.beside, *description.on))
            needed = [at for at, cls in enumerate(found.classes) if cls in named]
            example = Example(
                sentence,
                shared.features,
                shared.locations,
                portable,
                target,
                alike,
                description,
                needed,
                shared.sight,
            )
            examples += [example] * (int(_weight(example, description) + rng.random()) if weighted else 1)
    return examples


def _weight(example: Example, description: Description) -> float:
    """How often to show it. Most questions are about a colour or what is not there, and soon learned."""
    if COMPARING.intersection(description.cues):
        return 1.0 if example.target < 0 else 2.0
    weight = 0.5 if description.cues == (Cue.COLOUR,) else 1.0
    return weight * (0.7 if example.target < 0 else 1.0) * (1.0 if len(example.alike) > 1 else 0.6)
