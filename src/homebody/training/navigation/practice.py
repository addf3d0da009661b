"""The navigator's actor-critic: it samples its own moves, and earns the navigation reward."""

import numpy as np
import torch
from torch import Tensor, nn

from homebody.agents.navigation.beliefs import Beliefs
from homebody.agents.navigation.paths import SLOTS, STOP
from homebody.training.navigation.lessons import Answers
from homebody.training.navigation.rewards import Reward, actor_critic_loss

DISCOUNT, ENTROPY_BONUS = 0.9, 0.01
SPARE_MOVES = 3
"""Beyond the longest route of the batch, after which a rollout counts as stopping."""


class NavigationCritic(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.value = nn.Sequential(nn.Linear(width + 1, 64), nn.ReLU(), nn.Linear(64, 1))

    def loss(self, beliefs: Beliefs, answers: Answers, reward: Reward) -> Tensor:
        """Of one sampled rollout, whose node at each step is the step's number."""
        steps, episodes = answers.way.shape[1] + SPARE_MOVES, np.arange(len(answers.way))
        moving, slots = np.ones(len(episodes), np.bool_), []
        for node in range(steps):
            slots.append(beliefs.policies[:, node].detach().exp().multinomial(1)[:, 0].cpu().numpy())
            moving = moving & (slots[-1] != STOP) & (node < steps - 1)
            if not moving.any():
                break
            beliefs.grow(np.where(moving, SLOTS * node + slots[-1], -1)[:, None].astype(np.int32))
        viewpoints = beliefs.paths.viewpoint[:, : beliefs.nodes]
        left, live = answers.distances(viewpoints).T, viewpoints.T >= 0
        goes_on = np.pad(live[1:], ((0, 1), (0, 0)))
        rewards = np.where(goes_on, reward.for_gain(left - np.roll(left, -1, axis=0)), reward.for_stop(left))
        policies = beliefs.policies.transpose(0, 1)
        log_chances = policies.gather(2, beliefs.tensor(np.stack(slots))[..., None])[..., 0]
        states = beliefs.states[..., : self.width].detach().float().transpose(0, 1)
        values = self.value(torch.cat([states, beliefs.tensor(left)[..., None] / 5], dim=2))[..., 0].float()
        entropy = -(policies.exp() * policies).sum(2)[beliefs.tensor(live)].mean()
        return (
            actor_critic_loss(log_chances, 3 * values, rewards, live, DISCOUNT, 1) - ENTROPY_BONUS * entropy
        )
