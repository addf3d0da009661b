"""`homebody train active-vln`."""

from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from homebody.agents.navigation.beliefs import Beliefs
from homebody.agents.navigation.config import PRESETS
from homebody.agents.navigation.deliberation import NODES
from homebody.training.cards import Card, Trained
from homebody.training.loop import fit
from homebody.training.navigation.exploration import COSTS, ExplorationCritic, Trip, varied_habits
from homebody.training.navigation.finishing import Finishing
from homebody.training.navigation.imitation import search_loss
from homebody.training.navigation.settings import ActiveSettings

IMITATING, LATER_IMITATION = 0.3, 0.2
"""The share of the steps in which the explorer only imitates, and that loss's weight from then on."""
EXPLORATION_WEIGHT = 4
HIDDEN_ON_TRIPS = 0.25
"""The navigator knows its training routes too well to need exploring, unless it misses many words."""
_HALVINGS, _USUAL_COST = 5, 0.07


def train(settings: ActiveSettings) -> Trained:
    """The agent that explores, from the weights of `homebody train route-warm-up`."""
    return fit(ActiveFinishing(settings), settings)


class ActiveFinishing(Finishing):
    summary = "`active-vln`: the navigator, with a gate and an explorer that look before it commits."
    chosen_by = "net"
    explores = True

    def __init__(self, settings: ActiveSettings) -> None:
        super().__init__(settings)
        self._budget, self._trip_critic, self._calibration = settings.budget, ExplorationCritic(), ""

    def parts(self) -> dict[str, torch.nn.Module]:
        assert self.model.explorer
        return super().parts() | {"explorer": self.model.explorer, "trip_critic": self._trip_critic}

    def practise(self, count: int, rng: np.random.Generator) -> torch.Tensor:
        model, course, loss = self.model, self.school.train, super().practise(count, rng)
        assert model.explorer
        exercise = self.school.exercise(course.lessons, -(-count // 2), rng)
        loss = loss + search_loss(model, course.atlas, *exercise)
        errands, answers = self.school.exercise(course.lessons, count, rng, HIDDEN_ON_TRIPS)
        with torch.autocast(loss.device.type, enabled=False):
            with torch.no_grad():
                beliefs = Beliefs(model.navigator, model.lexicon, course.atlas, errands, NODES, updates=True)
            trip = Trip(model.explorer, beliefs, varied_habits(count, rng), answers, self.reward)
            weights = (1.0, 0.0) if self.progress < IMITATING else (LATER_IMITATION, 1.0)
            exploring = self._trip_critic.loss(model.explorer, trip, *weights)
        return loss + EXPLORATION_WEIGHT * exploring

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        """`net` is the success rate less the price of the walk, on the reward's scale."""
        figures = self._trial(_USUAL_COST, device)
        return figures | {"net": figures["sr"] - _USUAL_COST * figures["tl"] / 6}

    @torch.no_grad()
    def export(self, model: torch.nn.Module, path: Path) -> None:
        """With the lowest cost of a metre that keeps the held-out walks within the budget."""
        low, high = COSTS
        for _ in range(_HALVINGS):
            middle = (low * high) ** 0.5
            figures = self._trial(middle, torch.device("cpu"))
            if figures["tl"] > self._budget:
                low = middle
            else:
                high = middle
                self._calibration = (
                    f" At its own cost of {high:.3f}: sr {figures['sr']:.4g}, tl {figures['tl']:.4g}."
                )
        self.model.cost.fill_(high)
        super().export(model, path)

    def card(self) -> Card:
        card = super().card()
        return card._replace(
            data=f"{card.data} Held-out figures are at a cost of {_USUAL_COST}.{self._calibration}"
        )

    def _trial(self, cost: float, device: torch.device) -> dict[str, float]:
        return self.school.trial(self.model.to(device), replace(PRESETS["active-vln"], cost=cost))
