"""The network that decides whether to explore before a decision, and where."""

import torch
from torch import Tensor, nn

from homebody.agents.navigation.navigator import NEVER
from homebody.agents.navigation.situations import OPTION_FEATURES, STATE_FEATURES

WIDTH = 48


class Explorer(nn.Module):
    """It reads beliefs and distances, and no words or views, so it has no building to learn by heart."""

    def __init__(self) -> None:
        super().__init__()
        self.option = nn.Sequential(
            nn.Linear(OPTION_FEATURES + STATE_FEATURES, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU()
        )
        self.where = nn.Linear(WIDTH, 1)
        self.gate = nn.Sequential(nn.Linear(WIDTH + STATE_FEATURES, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 1))

    def forward(self, options: Tensor, state: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """The gate's logit, and each option's log-probability."""
        hidden = self.option(torch.cat([options, state[:, None].expand(-1, options.shape[1], -1)], dim=2))
        where = (4 * self.where(hidden)[..., 0]).masked_fill(~present, NEVER).log_softmax(1)
        favoured = (where.exp()[..., None] * hidden).sum(1)
        return 4 * self.gate(torch.cat([favoured, state], dim=1))[:, 0], where
