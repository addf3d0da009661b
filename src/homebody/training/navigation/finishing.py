"""The second stage of both agents: imitation goes on, and actor-critic joins it."""

from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from homebody.agents.navigation.beliefs import Beliefs
from homebody.agents.navigation.config import PRESETS
from homebody.agents.navigation.model import Model
from homebody.core.errors import HomebodyError
from homebody.training.navigation.imitation import imitation_loss
from homebody.training.navigation.practice import SPARE_MOVES, NavigationCritic
from homebody.training.navigation.rewards import Reward
from homebody.training.navigation.school import Pupil, RouteRecipe, School
from homebody.training.navigation.settings import NavigatorSettings, WarmUpSettings
from homebody.training.settings import LoopSettings

NAVIGATOR_SHARE = 0.015
"""Of the learning rate. The navigator has learned most of what it will, and the rest begin from nothing."""
PRACTICE_WEIGHT = 0.5


class Finishing(RouteRecipe):
    summary = "`navigator`: an attention LSTM that follows a route without exploring."
    chosen_by = "sr"
    explores = False

    def __init__(self, settings: NavigatorSettings) -> None:
        model = _warmed_up(Path(settings.start).expanduser(), self.explores, settings.seed)
        super().__init__(model, School.of(model), settings.bfloat16)
        self.reward, self._critic = Reward(settings.reward), NavigationCritic(model.design.width)

    def parts(self) -> dict[str, torch.nn.Module]:
        return {"navigator": self.model.navigator, "critic": self._critic}

    def build(self) -> torch.nn.Module:
        return Pupil(self, self.parts())

    def optimiser(self, model: torch.nn.Module, settings: LoopSettings) -> torch.optim.Optimizer:
        groups = [
            {"params": part.parameters(), "share": NAVIGATOR_SHARE if name == "navigator" else 1}
            for name, part in self.parts().items()
        ]
        return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)

    def practise(self, count: int, rng: np.random.Generator) -> torch.Tensor:
        model, course, half = self.model, self.school.train, -(-count // 2)
        taught = imitation_loss(
            model, course.atlas, *self.school.exercise(course.lessons, half, rng), updates=False
        )
        errands, answers = self.school.exercise(course.lessons, half, rng)
        nodes = answers.way.shape[1] + SPARE_MOVES
        beliefs = Beliefs(model.navigator, model.lexicon, course.atlas, errands, nodes, updates=False)
        return taught + PRACTICE_WEIGHT * self._critic.loss(beliefs, answers, self.reward)

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        self.model.to(device)
        return self.school.trial(self.model, PRESETS["navigator"])


def _warmed_up(start: Path, explores: bool, seed: int) -> Model:
    path = start if start.is_file() else start / f"{WarmUpSettings.model}.safetensors"
    if not path.is_file():
        raise HomebodyError(
            f"{path} does not exist: run `homebody train route-warm-up` first, or give --start."
        )
    warm = Model.load(path)
    torch.manual_seed(seed)
    model = Model(replace(warm.design, explores=explores), warm.lexicon)
    model.load_state_dict(warm.state_dict(), strict=False)
    return model.eval()
