"""One episode of `navigator` or `active-vln`: a deliberation whose atlas fills as the body walks."""

from collections.abc import Iterator

import numpy as np
import torch

from homebody.agents.navigation.beliefs import Errands
from homebody.agents.navigation.config import Config
from homebody.agents.navigation.deliberation import Deliberation
from homebody.agents.navigation.lexicon import padded
from homebody.agents.navigation.model import Model
from homebody.core.arrays import Ints
from homebody.core.panoramas import Account, Panorama


class Wayfinder:
    def __init__(self, model: Model, config: Config) -> None:
        self._model, self._config = model, config
        self.reset("")

    def reset(self, instruction: str) -> None:
        self._words = padded([self._model.lexicon.instruction(instruction)])
        self._atlas = self._model.new_atlas()
        self._deliberation: Deliberation | None = None
        self._steps: Iterator[Ints] = iter(())

    @torch.inference_mode()
    def act(self, panorama: Panorama) -> str | None:
        here = self._atlas.add(panorama)
        if self._deliberation is None:
            heading, unmirrored = np.array([[panorama.heading], [1]], np.float32)
            errands = Errands(self._words, np.array([here], np.int32), heading, unmirrored)
            self._deliberation, choose = self._model.deliberation(self._atlas, errands, self._config)
            self._steps = self._deliberation.walk(choose)
        whereabouts = next(self._steps, None)
        return None if whereabouts is None else self._atlas.names[whereabouts[0]]

    def account(self) -> Account:
        if (found := self._deliberation) is None:
            return Account((), 0, 0)
        way = found.beliefs.paths.way(0, min(found.heads[0], found.beliefs.nodes - 1))
        names = tuple(self._atlas.names[row] for row in way)
        return Account(names, int(found.decisions[0]), int(found.explored[0]))
