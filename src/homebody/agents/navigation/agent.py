"""One episode of `navigator` or `active-vln`: a deliberation whose atlas fills as the body walks."""

from collections.abc import Iterator

import numpy as np
import torch

from homebody.agents.navigation.beliefs import Errands
from homebody.agents.navigation.config import Config
from homebody.agents.navigation.deliberation import Deliberation
from homebody.agents.navigation.lexicon import padded
from homebody.agents.navigation.model import Model
from homebody.agents.navigation.paths import SLOTS, STOP
from homebody.core.arrays import Ints
from homebody.core.panoramas import Account, Panorama


class Wayfinder:
    def __init__(self, model: Model, config: Config) -> None:
        self.model, self.config = model, config
        self.reset("")

    def reset(self, instruction: str) -> None:
        self._words = padded([self.model.lexicon.instruction(instruction)])
        self._atlas = self.model.new_atlas()
        self._deliberation: Deliberation | None = None
        self._steps: Iterator[Ints] = iter(())
        self._walked: list[int] = []
        self._stopped = False

    @torch.inference_mode()
    def act(self, panorama: Panorama) -> str | None:
        here = self._atlas.add(panorama)
        if self._deliberation is None:
            heading, unmirrored = np.array([[panorama.heading], [1]], np.float32)
            errands = Errands(self._words, np.array([here], np.int32), heading, unmirrored)
            self._deliberation, choose = self.model.deliberation(self._atlas, errands, self.config)
            self._steps = self._deliberation.walk(choose)
        self._walked.append(here)
        whereabouts = next(self._steps, None)
        self._stopped = whereabouts is None
        return None if whereabouts is None else self._atlas.names[whereabouts[0]]

    def account(self) -> Account:
        if (found := self._deliberation) is None:
            return Account((), 0, 0)
        paths, (node, slot) = found.beliefs.paths, divmod(int(found.actions[0]), SLOTS)
        way = paths.way(0, node) + [int(paths.target[0, node, slot])] * (slot != STOP)
        rows = _to_the_end(way, self._walked) if self._stopped else way
        names = tuple(self._atlas.names[row] for row in rows)
        return Account(names, int(found.decisions[0]), int(found.explored[0]))


def _to_the_end(way: list[int], walked: list[int]) -> list[int]:
    """The way as far as the walk last met it, then the walk without its loops: it may end beside the way."""
    kept: list[int] = []
    for row in walked:
        known = way if row in way else kept
        kept = known[: known.index(row) + 1] if row in known else [*kept, row]
    return kept
