"""The speaker. It writes instructions to train on, and judges how well a path explains an instruction."""

from typing import NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from homebody.agents.navigation.atlas import Atlas
from homebody.agents.navigation.beliefs import Errands
from homebody.agents.navigation.lexicon import PADDING, UNKNOWN, Lexicon
from homebody.agents.navigation.navigator import NEVER, Blur
from homebody.agents.navigation.paths import (
    MOVE_FEATURES,
    PLACE_FEATURES,
    SIDES,
    SLOTS,
    Paths,
    extend,
    observe,
)
from homebody.core.arrays import Ints

WORDS, WIDTH, SIGHT, LONGEST = 768, 128, 12, 70
"""It says only the commonest words."""
END = PADDING

States: TypeAlias = tuple[tuple[Tensor, Tensor] | None, ...]


class Walk(NamedTuple):
    """Indexed by route, then viewpoint."""

    geometry: Tensor
    sights: Tensor
    """In front, right, behind, left, and in the direction of the next move."""
    named: Tensor
    """How often the captions name each word: all around, and in the direction of the next move."""
    absent: Tensor


def walk_of(atlas: Atlas, lexicon: Lexicon, errands: Errands, ways: Ints, device: torch.device) -> Walk:
    """`ways` are rows of the atlas, then -1."""
    count, steps = ways.shape
    routes, silence = np.arange(count), np.zeros((count, 1), np.int32)
    paths = Paths.starting(errands.starts, errands.headings, steps, 1)
    places, sights, looks = [], [], []
    for node, ahead in enumerate(np.pad(ways[:, 1:], ((0, 0), (0, 1)), constant_values=-1).T):
        scene = observe(paths, atlas, node, node + 1, errands.handedness, silence, lexicon.likeness)
        slots = np.argmax(paths.target[:, node] == ahead[:, None], axis=1) * (ahead >= 0)
        aim = np.where(slots[:, None] > 0, scene.aims[routes, 0, slots - 1], scene.sides[:, 0, 0])
        places.append(np.column_stack([scene.place[:, 0], paths.moves[routes, node, slots], slots == 0]))
        sights.append(np.concatenate([scene.sides[:, 0], aim[:, None]], axis=1) @ scene.sights[:, 0])
        looks.append(np.stack([np.full_like(aim, 1 / aim.shape[1]), aim], axis=1))
        extend(paths, node + 1, np.where(slots > 0, SLOTS * node + slots, -1)[:, None].astype(np.int32))
    words = torch.from_numpy(atlas.words[ways]).long()
    shares = (
        torch.from_numpy(np.stack(looks, 1))[..., None]
        * (words < WORDS)[:, :, None]
        * (words > 0)[:, :, None]
    )
    columns = words.clamp(max=WORDS - 1).flatten(2)[:, :, None].expand(-1, -1, 2, -1)
    named = torch.zeros(count, steps, 2, WORDS).scatter_add_(3, columns, shares.flatten(3))
    geometry, views = (torch.from_numpy(np.stack(each, 1)).float() for each in (places, sights))
    return Walk(
        *(each.to(device) for each in (geometry, views, (4 * named).tanh(), torch.from_numpy(ways < 0)))
    )


class Speaker(nn.Module):
    def __init__(self, sight_width: int) -> None:
        super().__init__()
        self.dropout, self.blur = nn.Dropout(0.25), Blur()
        self.project_sight = nn.Linear(sight_width, SIGHT)
        self.take_in = nn.Linear(PLACE_FEATURES + 2 * MOVE_FEATURES + 1 + (SIDES + 1) * SIGHT, WIDTH)
        self.relate = nn.TransformerEncoderLayer(WIDTH, 4, WIDTH, 0.1, batch_first=True, norm_first=True)
        self.embed = nn.Embedding(WORDS, WIDTH)
        self.below, self.above = (nn.LSTM(WIDTH, WIDTH, batch_first=True) for _ in range(2))
        self.query, self.blend = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.say, self.copy = nn.Linear(WIDTH, WORDS), nn.Linear(WIDTH, 2)
        self.copied = nn.Parameter(torch.ones(WORDS))

    def forward(self, walk: Walk, words: Tensor) -> Tensor:
        """The log-probability of each route's instruction."""
        words = nn.functional.pad(torch.where(words < WORDS, words, UNKNOWN)[:, :LONGEST], (1, 1), value=END)
        logits, _ = self._next(walk, self._steps(walk), words[:, :-1], (None, None))
        said = words[:, :-1] != END
        said[:, 0] = True
        return (logits.log_softmax(2).gather(2, words[:, 1:, None])[..., 0].float() * said).sum(1)

    def describe(self, walk: Walk, known: int, temperature: float) -> list[list[int]]:
        """Sample an instruction for each route, from the first `known` words."""
        steps = self._steps(walk)
        words = torch.full((len(steps), 1 + LONGEST), END, device=steps.device)
        talking = torch.arange(len(steps), device=steps.device)
        states: States = (None, None)
        for position in range(LONGEST):
            logits, states = self._next(walk, steps, words[talking, position, None], states)
            logits[:, 0, UNKNOWN] = NEVER
            shares = (logits[:, 0, :known].float() / temperature).softmax(1).cumsum(1)
            word = torch.searchsorted(shares, torch.rand_like(shares[:, :1]) * shares[:, -1:])[:, 0]
            words[talking, position + 1] = word * ((words[talking, position] != END) | (position == 0))
            going = words[talking, position + 1] != END
            if not going.any():
                break
            if going.float().mean() < 0.7:  # Those that have ended are dropped now and then.
                talking, steps, walk = talking[going], steps[going], Walk(*(each[going] for each in walk))
                states = tuple(state and (state[0][:, going], state[1][:, going]) for state in states)
        return [[word for word in row if word != END] or [UNKNOWN] for row in words.tolist()]

    def _steps(self, walk: Walk) -> Tensor:
        sights = self.project_sight(self.blur(walk.sights)).flatten(2)
        steps = self.take_in(torch.cat([walk.geometry, sights], dim=2))
        related: Tensor = self.relate(steps, src_key_padding_mask=walk.absent)
        return related

    def _next(self, walk: Walk, steps: Tensor, words: Tensor, states: States) -> tuple[Tensor, States]:
        below, below_state = self.below(self.embed(words), states[0])
        logits = self.query(below).view(len(words), -1, WIDTH) @ steps.mT / WIDTH**0.5
        attention = logits.masked_fill(walk.absent[:, None], NEVER).softmax(2)
        context = self.blend((attention @ steps).view(*words.shape, -1)) + below
        above, above_state = self.above(self.dropout(context), states[1])
        hidden = self.dropout(above + context)
        copying = attention[:, ::2, :, None] * self.copy(hidden)[:, :, None]
        copied = copying.flatten(2) @ walk.named.flatten(1, 2) * self.copied
        return self.say(hidden) + 2 * copied, (below_state, above_state)
