"""The explorer's losses: imitation of a rule of thumb, and actor-critic on sampled explorations.

A round of exploration earns what it adds to the worth of the provisional decision, less what it costs. So
does a committed move, which makes the rewards of an episode sum to the worth of its ending, less its walk.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from homebody.agents.navigation.beliefs import Beliefs
from homebody.agents.navigation.deliberation import COMMIT, Deliberation
from homebody.agents.navigation.explorer import Explorer
from homebody.agents.navigation.paths import SLOTS, STOP
from homebody.agents.navigation.situations import OPTION_FEATURES, STATE_FEATURES, Habits, Situations
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.panoramas import SUCCESS_METRES
from homebody.training.navigation.advice import advice
from homebody.training.navigation.imitation import merits
from homebody.training.navigation.lessons import Answers
from homebody.training.navigation.rewards import Reward, actor_critic_loss

COSTS = (0.02, 0.3)
"""The gate is trained for any cost of a metre in this range."""
ROUND_COST, METRE_WORTH = 0.005, 0.15
TRACE = 0.7
_SECRETS = 7


class Turn(NamedTuple):
    """The choices that some episodes made at once, and what only the teacher knows of them."""

    episodes: Ints
    option_features: Floats
    state_features: Floats
    present: Mask
    choice: Ints
    walked: Floats
    worth: Floats
    secrets: Floats


def varied_habits(count: int, rng: np.random.Generator) -> Habits:
    """One explorer serves every setting, and mostly practises the full method."""
    return Habits(
        rng.choice([1, 4], count, p=[0.15, 0.85]).astype(np.int32),
        rng.choice([0, 0.5], count, p=[0.3, 0.7]).astype(np.float32),
        np.exp(rng.uniform(np.log(COSTS[0]), np.log(COSTS[1]), count)).astype(np.float32),
    )


class ExplorationCritic(nn.Module):
    """It may see the teacher's secrets, as it only steadies the explorer's gradient."""

    def __init__(self) -> None:
        super().__init__()
        inputs = STATE_FEATURES + OPTION_FEATURES + _SECRETS
        self.value = nn.Sequential(
            nn.Linear(inputs, 96), nn.SiLU(), nn.Linear(96, 64), nn.SiLU(), nn.Linear(64, 1)
        )

    def loss(self, explorer: Explorer, trip: "Trip", imitation: float, reinforcement: float) -> Tensor:
        """The two weights are of the explorer's losses. The critic always learns."""
        turns, tensor = trip.turns, trip.beliefs.tensor
        present, state = tensor(turns.present), tensor(turns.state_features)
        gate, where = explorer(tensor(turns.option_features), state, present)
        explores, asked = tensor(turns.choice != COMMIT), present[:, 0]
        going = logsigmoid(gate) + where.gather(1, tensor(turns.choice).long().clamp(min=0)[:, None])[:, 0]
        log_chances = torch.where(explores, going, logsigmoid(-gate)) * asked * reinforcement
        seen = torch.cat([state, tensor(turns.option_features[:, 0]), tensor(turns.secrets)], dim=1)
        values = 3 * self.value(seen)[:, 0] - tensor(turns.worth)

        steps, live, rewards = trip.rewards()
        places = tensor(steps).long(), tensor(turns.episodes).long()
        tables = (each.new_zeros(live.shape).index_put(places, each) for each in (log_chances, values))
        loss = actor_critic_loss(next(tables), next(tables), rewards, live, 1, TRACE)
        taught_gate, taught_where = map(
            tensor, advice(turns.option_features, turns.state_features, turns.present)
        )
        taught = binary_cross_entropy_with_logits(gate, taught_gate, reduction="none")
        taught = taught - (taught_where * where).sum(1)
        total: Tensor = loss + imitation * (taught * asked).mean()
        return total


class Trip:
    """A batch of episodes, played with the explorer's choices sampled."""

    @torch.no_grad()
    def __init__(
        self, explorer: Explorer, beliefs: Beliefs, habits: Habits, answers: Answers, reward: Reward
    ) -> None:
        self.beliefs, self._turns = beliefs, list[Turn]()
        self._explorer, self._habits, self._answers, self._reward = explorer, habits, answers, reward
        self._deliberation, self._judged = Deliberation(beliefs, habits), 0
        for _ in self._deliberation.walk(self._choose):
            pass
        self.turns = Turn(*map(np.concatenate, zip(*self._turns, strict=True)))

    def rewards(self) -> tuple[Ints, Mask, Floats]:
        """The step of each turn in its episode; then, by step and episode, which exist and what they earn."""
        memory, turns = self._deliberation.memory, self.turns
        order, counts = np.argsort(turns.episodes, kind="stable"), np.bincount(turns.episodes)
        steps = np.empty(len(order), np.int32)
        steps[order] = np.arange(len(order)) - np.repeat(counts.cumsum() - counts, counts)
        final = self._worth(self._answers.distances(memory.whereabouts), np.bool_(True))
        balance = np.tile(final - self._habits.cost * memory.graphs.walked, (counts.max() + 1, 1))
        balance[steps, turns.episodes] = turns.worth - self._habits.cost[turns.episodes] * turns.walked
        rewards = np.diff(balance, axis=0)
        rewards[steps, turns.episodes] -= ROUND_COST * (turns.choice != COMMIT)
        return steps, np.arange(counts.max())[:, None] < counts, rewards

    def _worth(self, left: Floats, stops: Mask | np.bool_) -> Floats:
        worth: Floats = METRE_WORTH * self._reward.for_gain(-left) + stops * self._reward.for_stop(left)
        return worth

    def _choose(self, episodes: Ints, found: Situations) -> Ints:
        present, graphs = found.options >= 0, self._deliberation.memory.graphs
        inputs = (found.option_features, found.state_features, present)
        gate, where = self._explorer(*map(self.beliefs.tensor, inputs))
        explores = gate.sigmoid().bernoulli().bool().cpu().numpy() & present[:, 0]
        choice = np.where(explores, where.exp().multinomial(1)[:, 0].cpu().numpy(), COMMIT)

        if self._judged != self.beliefs.nodes:
            self._judge()
        left = self._answers.distances(graphs.viewpoint[episodes, found.destination], episodes)
        stops = found.action % SLOTS == STOP
        right, mistaken = (
            self._right[episodes[:, None], found.options] & present,
            ~self._right[episodes, found.action],
        )
        arrived = left < SUCCESS_METRES
        secrets = [
            *self._shares[episodes].T,
            np.log1p(left),
            arrived,
            arrived & stops,
            mistaken,
            right.any(1),
        ]
        self._turns.append(
            Turn(
                *(episodes, *inputs, choice, graphs.walked[episodes], self._worth(left, stops)),
                np.column_stack(secrets).astype(np.float32),
            )
        )
        return choice

    def _judge(self) -> None:
        """Which slots are right, and how much of the belief is in right leaves and in successful stops."""
        beliefs = self.beliefs
        self._judged, belief = beliefs.nodes, beliefs.leaf_scores().softmax(1).cpu().numpy()
        merit = merits(beliefs, self._answers).reshape(belief.shape)
        near = self._answers.distances(beliefs.paths.viewpoint[:, : beliefs.nodes]) < SUCCESS_METRES
        self._right = merit > -1
        right_share = np.log((belief * np.exp(merit)).sum(1) + 1e-4) / 3
        self._shares = np.column_stack([right_share, 2 * (belief[:, STOP::SLOTS] * near).sum(1)])
