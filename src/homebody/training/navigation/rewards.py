"""What a decision is worth, and the actor-critic loss that the navigator and the explorer share."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from homebody.core.arrays import Floats, Mask
from homebody.core.panoramas import SUCCESS_METRES


class Reward(NamedTuple):
    """`metres` is the reward of the first author's talk, and `signs` that of the published code."""

    kind: str

    def for_gain(self, metres: Floats) -> Floats:
        return metres if self.kind == "metres" else np.sign(metres)

    def for_stop(self, error: Floats) -> Floats:
        prize = 3 if self.kind == "metres" else 2
        return np.where(error < SUCCESS_METRES, prize, -prize).astype(np.float32)


def actor_critic_loss(
    log_chances: Tensor, values: Tensor, rewards: Floats, live: Mask, discount: float, trace: float
) -> Tensor:
    """By step, then episode. Advantages are generalised ones, with `trace` as their lambda."""
    estimates = values.detach().cpu().numpy() * live
    surprises = (rewards + discount * np.pad(estimates[1:], ((0, 1), (0, 0))) - estimates) * live
    for step in range(len(surprises) - 2, -1, -1):
        surprises[step] += discount * trace * surprises[step + 1]
    advantages = torch.from_numpy(surprises).to(values)
    errors = (values.detach() + advantages - values) ** 2
    return (errors / 2 - log_chances * advantages)[torch.from_numpy(live)].mean()
