"""The attention LSTM that reads an instruction and, at each viewpoint of a path, scores what to do next."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from homebody.agents.navigation.lexicon import PADDING, Lexicon
from homebody.agents.navigation.paths import MOVE_FEATURES, OVERLAPS, PLACE_FEATURES, SIDES

HEADS, WORD, SIGHT, SHARED, MOVE = 4, 96, 6, 24, 64
"""A sight reaches the LSTM as few numbers. With more, it learns the training buildings by heart."""
MATCHES = OVERLAPS + 1
"""The two fixed overlaps of words with captions, and a learned one of words with sights."""
OWN_VECTORS = 500
"""So many of the commonest words add a learned vector to their pretrained one."""
_CUES = 2 * MATCHES + 3
_READS = (HEADS + 2) * MATCHES
NEVER = -1e4


class Reading(NamedTuple):
    """An encoded instruction."""

    keys: Tensor
    values: Tensor
    padding: Tensor
    meanings: Tensor
    salience: Tensor
    """How much a match of each word tells."""
    state: Tensor
    """The decoder's, before the first viewpoint."""


class Judgement(NamedTuple):
    state: Tensor
    scores: Tensor
    """Of stopping, then of each move."""
    update: Tensor
    """What this panorama adds to the score of the move that led to it."""


class Blur(nn.Module):
    """Feature dropout with one mask for a whole episode, as in EnvDrop."""

    def forward(self, sights: Tensor) -> Tensor:
        mask = sights.new_ones(len(sights), 1, 1, sights.shape[3])
        return sights * nn.functional.dropout(mask, 0.2, self.training)


class Navigator(nn.Module):
    pretrained: Tensor

    def __init__(self, lexicon: Lexicon, sight_width: int, width: int) -> None:
        super().__init__()
        self.width, self.dropout, self.blur = width, nn.Dropout(0.15), Blur()
        vectors = torch.from_numpy(lexicon.vectors) * lexicon.vectors.shape[1] ** 0.5
        pretrained = torch.cat([vectors, 4 * torch.from_numpy(lexicon.rarity)[:, None] - 2], dim=1)
        self.register_buffer("pretrained", pretrained, persistent=False)
        self.project_word = nn.Linear(pretrained.shape[1], WORD + SHARED)
        self.own_vectors = nn.Parameter(0.1 * torch.randn(OWN_VECTORS, WORD))
        self.forwards = nn.LSTM(WORD, width // 2, batch_first=True)
        self.backwards = nn.LSTM(WORD, width // 2, batch_first=True)
        self.spread_word = nn.Linear(width + WORD + 3, 2 * width + MATCHES)
        self.begin = nn.Linear(width + 1, 2 * width)

        self.project_sight = nn.Linear(sight_width, SIGHT + SHARED)
        self.take_in = nn.Linear(PLACE_FEATURES + MOVE_FEATURES + SIDES * SIGHT + MOVE, width)
        self.outline = nn.Linear(MOVE_FEATURES, MOVE)
        self.cell = nn.LSTMCell(width, width)
        self.query = nn.Linear(width, width + HEADS * _CUES)
        self.blend = nn.Linear(3 * width + (SIDES + 1) * _READS, width)
        self.move = nn.Linear(MOVE_FEATURES + SIGHT + _READS, MOVE)
        self.intent = nn.Linear(width, 3 * MOVE)
        self.verdict = nn.Linear(MOVE + (SIDES + 1) * _READS + PLACE_FEATURES, 2)

    def read(self, words: Tensor) -> Reading:
        present = words != PADDING
        lengths, positions = present.sum(1, keepdim=True), torch.arange(words.shape[1], device=words.device)
        vectors, meanings = self.project_word(nn.functional.embedding(words, self.pretrained)).split(
            [WORD, SHARED], dim=2
        )
        own = nn.functional.embedding(words * (words < OWN_VECTORS), self.own_vectors)
        vectors = self.dropout(vectors + own.to(vectors.dtype))
        # Each sentence is reversed within its own length, so that padding changes nothing.
        reverse = torch.where(present, lengths - 1 - positions, positions)
        backwards = picked(self.backwards(picked(vectors, reverse))[0], reverse)
        states = torch.cat([self.forwards(vectors)[0], backwards], dim=2)
        where = torch.stack(
            [2 * positions / lengths - 1, (positions - lengths) / 20, positions / 20 + 0 * lengths], 2
        )
        spread = self.spread_word(torch.cat([self.dropout(states), vectors, where.to(states.dtype)], dim=2))
        keys, values, salience = spread.split([self.width, self.width, MATCHES], dim=2)
        padding = (~present * NEVER).to(keys.dtype)
        gist = torch.cat([(states + padding[..., None]).max(dim=1).values, lengths.log() - 3], dim=1)
        focus = (positions == 0).to(keys.dtype).expand(len(words), -1)
        return Reading(
            keys.unflatten(2, (HEADS, -1)).permute(0, 2, 3, 1).contiguous(),
            values.unflatten(2, (HEADS, -1)).transpose(1, 2).contiguous(),
            padding[:, None, None],
            meanings.transpose(1, 2).contiguous() / SHARED,
            (salience.sigmoid() * present[..., None]).transpose(1, 2)[:, None].contiguous(),
            torch.cat([self.begin(gist).tanh(), focus], dim=1),
        )

    def step(
        self,
        reading: Reading,
        state: Tensor,
        place: Tensor,
        sights: Tensor,
        sides: Tensor,
        aims: Tensor,
        moves: Tensor,
        overlap: Tensor,
        covered: Tensor,
    ) -> Judgement:
        """Several nodes of each episode at once. After `state` come the fields of a `paths.Scene`."""
        rows, width = state.shape[:2], self.width
        place, sides, aims, moves, overlap, covered = (
            each.to(state.dtype) for each in (place, sides, aims, moves, overlap, covered)
        )
        hidden, memory, focus = state.tensor_split([width, 2 * width], dim=2)
        sights, shown = self.project_sight(self.blur(sights)).split([SIGHT, SHARED], dim=3)
        learned = (shown.flatten(1, 2) @ reading.meanings).unflatten(1, shown.shape[1:3])
        matches = torch.cat([overlap, learned[:, :, :, None]], dim=3)

        ways = (self.outline(moves).relu() * aims.sum(3, keepdim=True)).sum(2) / 3
        seen = self.take_in(torch.cat([place, (sides @ sights).flatten(2), ways], dim=2)).relu()
        hidden, memory = self.cell(seen.flatten(0, 1), (hidden.flatten(0, 1), memory.flatten(0, 1)))
        hidden, memory = hidden.unflatten(0, rows), memory.unflatten(0, rows)

        # Attention also heeds which words match the surroundings, and where it was a step ago.
        query, heed = self.query(hidden).split([width, HEADS * _CUES], dim=2)
        regions = torch.stack([sides[:, :, 0], sides.mean(2)], dim=2)
        nearby = (regions @ matches.flatten(3)).view(*rows, 2 * MATCHES, -1)
        cues = torch.cat([nearby, torch.stack([covered, focus, focus.cumsum(2)], dim=2)], dim=2)
        logits = query.unflatten(2, (HEADS, -1)).transpose(1, 2) @ reading.keys / (width / HEADS) ** 0.5
        logits = logits + 3 * (heed.unflatten(2, (HEADS, -1)) @ cues).transpose(1, 2)
        attention = (logits + reading.padding).softmax(3)
        context = (attention @ reading.values).transpose(1, 2).flatten(2)

        # Each head reads its words' matches in every sector. Two more read all words, and those still unseen.
        weights = torch.cat([3 * attention.transpose(1, 2), torch.stack([covered, 1 - covered], 2) / 2], 2)
        reads = ((matches * reading.salience[:, :, None]).flatten(2, 3) @ weights.mT).view(
            *sights.shape[:3], -1
        )
        around = torch.cat([(sides @ reads).flatten(2), reads.amax(2)], dim=2)
        hidden = self.blend(
            torch.cat([self.dropout(torch.cat([hidden, context], 2)), seen, around], 2)
        ).tanh()

        bias, gain, summary = self.intent(self.dropout(hidden)).split(MOVE, dim=2)
        candidates = self.move(torch.cat([moves, aims @ torch.cat([sights, reads], dim=3)], dim=3))
        scores = ((candidates + bias[:, :, None]).relu() * gain[:, :, None]).sum(3) / 2
        stop, update = self.verdict(
            torch.cat([summary.relu(), around, place[..., :PLACE_FEATURES]], 2)
        ).unbind(2)
        state = torch.cat([hidden, memory, attention[:, 0]], dim=2)
        return Judgement(state, torch.cat([2 * stop[..., None], scores], dim=2).float(), update.float())


def picked(table: Tensor, columns: Tensor) -> Tensor:
    """`table[row, columns[row]]` for each row, several times as fast as `take_along_dim`."""
    flat = columns + table.shape[1] * torch.arange(len(table), device=table.device)[:, None]
    return table.flatten(0, 1).index_select(0, flat.flatten()).view(*columns.shape, -1)
