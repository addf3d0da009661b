"""Target-dependent UNITER (Ishikawa and Sugiura, 2021), in torch.

For each candidate, one transformer reads the sequence: candidate, words, context regions. The candidate's
output gives the logit that it is the thing meant.
"""

from typing import NamedTuple

import torch
from msgspec import Struct
from torch import Tensor, nn
from torch.nn import functional

from homebody.grounding.wordpiece import MAX_TOKENS

_HIDDEN = -1e4
"""Added to the attention score of padding."""
_OFFSETS, _LIKENESSES, _LIKENESS_WIDTH = 15, 4, 8


class TduConfig(Struct, frozen=True, kw_only=True):
    feature_width: int
    """Of a region's features. It may be 0 if there are extras."""
    extra_width: int = 0
    width: int = 96
    heads: int = 4
    text_layers: int = 1
    """Blocks of the text embedder, which run once for a sentence and not for each candidate."""
    layers: int = 3
    """Blocks of the joint transformer."""
    late_fusion: bool = False
    """The paper's ablation: the transformer is not told the candidate, which joins its output."""


class Attention(NamedTuple):
    """What each candidate attends to, averaged over the heads and the joint blocks."""

    words: Tensor
    """By candidate and token."""
    regions: Tensor
    """By candidate and column of `context`."""


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.before_attention, self.before_mixing = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.key, self.value = (nn.Linear(width, width, bias=False) for _ in range(3))
        self.gather = nn.Linear(width, width, bias=False)
        self.widen, self.narrow = nn.Linear(width, 2 * width), nn.Linear(2 * width, width, bias=False)

    def forward(self, state: Tensor, padding: Tensor, first_only: bool = False) -> tuple[Tensor, Tensor]:
        """The new state, and the attention of the first position by head."""
        normed = self.before_attention(state)
        keys, values = self._by_head(self.key(normed)), self._by_head(self.value(normed))
        if first_only:
            state, normed = state[:, :1], normed[:, :1]
        queries = self._by_head(self.query(normed)) * keys.shape[3] ** -0.5
        weights = (queries @ keys.mT + padding[:, None, None].to(keys.dtype)).softmax(dim=3)
        state = state + self.gather((weights @ values).transpose(1, 2).flatten(2))
        return state + self.narrow(self.widen(self.before_mixing(state)).relu()), weights[:, :, 0]

    def _by_head(self, state: Tensor) -> Tensor:
        return torch.unflatten(state, 2, (self.heads, -1)).transpose(1, 2)


class TextEmbedder(nn.Module):
    vectors: Tensor

    def __init__(self, config: TduConfig, vectors: Tensor) -> None:
        super().__init__()
        # The vectors stay fixed, so a piece that training never met keeps its place among the rest.
        self.register_buffer("vectors", vectors.clone())
        self.projection = nn.Linear(vectors.shape[1], config.width, bias=False)
        self.positions = nn.Parameter(0.1 * torch.randn(MAX_TOKENS * config.width))
        self.norm = nn.LayerNorm(config.width)
        # The words to either side, so that "red mug" and "left of" are there from the first step.
        self.neighbours = nn.Linear(2 * config.width, config.width, bias=False)
        self.blocks = nn.ModuleList(Block(config.width, config.heads) for _ in range(config.text_layers))

    def forward(self, tokens: Tensor, padding: Tensor) -> Tensor:
        positions = self.positions.view(MAX_TOKENS, -1)[torch.arange(tokens.shape[1], device=tokens.device)]
        words = self.norm(self.projection(self.vectors[tokens].float()) + positions)
        around = functional.pad(words * (tokens > 0)[..., None], (0, 0, 1, 1))
        state: Tensor = words + self.neighbours(torch.cat([around[:, :-2], around[:, 2:]], dim=2))
        for block in self.blocks:
            state = block(state, padding)[0]
        return state


class RegionEmbedder(nn.Module):
    def __init__(self, config: TduConfig) -> None:
        super().__init__()
        width = config.width
        self.look = nn.Sequential(
            nn.Linear(config.feature_width + config.extra_width, width), nn.LayerNorm(width)
        )
        self.place = nn.Sequential(nn.Linear(11, width), nn.ReLU(), nn.Linear(width, width))
        self.norm = nn.LayerNorm(width)

    def forward(self, looks: Tensor, locations: Tensor) -> Tensor:
        # Most things are small, so the sides also go in as logarithms.
        centres = locations[:, :2] + locations[:, 2:4] - 1
        scaled = torch.cat([4 * locations - 2, 4 * centres, (locations[:, 4:6] + 1e-3).log() + 2], dim=1)
        embedded: Tensor = self.norm(self.look(looks) + self.place(scaled))
        return embedded


class RelationEmbedder(nn.Module):
    """Where a context region lies as seen from the candidate, and how alike the two look."""

    def __init__(self, config: TduConfig) -> None:
        super().__init__()
        self.traits = nn.Linear(config.feature_width + config.extra_width, _LIKENESSES * _LIKENESS_WIDTH)
        self.embed = nn.Sequential(
            nn.Linear(_OFFSETS + _LIKENESSES + config.extra_width, config.width),
            nn.ReLU(),
            nn.Linear(config.width, config.width, bias=False),
        )

    def forward(
        self, looks: Tensor, locations: Tensor, extras: Tensor, candidates: Tensor, context: Tensor
    ) -> Tensor:
        own = candidates[:, None]
        traits = functional.normalize(self.traits(looks).float().unflatten(1, (_LIKENESSES, -1)), dim=2)
        likeness = 3 * (_rows(traits, own) * _rows(traits, context)).sum(dim=3)
        parts = [_offsets(locations[own], locations[context]), likeness]
        if extras.shape[1]:
            parts.append(extras[context] - extras[own])
        embedded: Tensor = self.embed(torch.cat(parts, dim=2))
        return embedded


class Tdu(nn.Module):
    def __init__(self, config: TduConfig, vectors: Tensor) -> None:
        """`vectors` has a row of any width for each piece of the vocabulary, with entries of about 1."""
        super().__init__()
        self.config, width = config, config.width
        self.text = TextEmbedder(config, vectors)
        self.regions = RegionEmbedder(config)
        self.candidate_type = nn.Parameter(0.5 * torch.randn(width))
        if not config.late_fusion:
            self.relations = RelationEmbedder(config)
        self.blocks = nn.ModuleList(Block(width, config.heads) for _ in range(config.layers))
        self.norm = nn.LayerNorm(width)
        self.verdict = nn.Sequential(
            nn.Linear(width * (1 + config.late_fusion), width), nn.ReLU(), nn.Linear(width, 1)
        )

    def forward(
        self,
        tokens: Tensor,
        features: Tensor,
        locations: Tensor,
        sentences: Tensor,
        candidates: Tensor,
        context: Tensor,
        extras: Tensor | None = None,
    ) -> Tensor:
        """A logit for each candidate. `queries.packed` makes the inputs."""
        return self.attend(tokens, features, locations, sentences, candidates, context, extras)[0]

    def attend(
        self,
        tokens: Tensor,
        features: Tensor,
        locations: Tensor,
        sentences: Tensor,
        candidates: Tensor,
        context: Tensor,
        extras: Tensor | None = None,
    ) -> tuple[Tensor, Attention]:
        """The logits, and the attention behind them."""
        extras = locations[:, :0] if extras is None else extras
        looks = torch.cat([features, extras], dim=1) if extras.shape[1] else features
        text_padding, region_padding = _HIDDEN * (tokens == 0), _HIDDEN * (context < 0)
        context = context.clamp(min=0)
        words = _rows(self.text(tokens, text_padding), sentences)
        regions = self.regions(looks, locations)
        candidate, beside = _rows(regions, candidates), _rows(regions, context)
        if self.config.late_fusion:
            first = self.candidate_type.expand_as(candidate)
        else:
            first = candidate + self.candidate_type
            beside = beside + self.relations(looks, locations, extras, candidates, context)
        state = torch.cat([first[:, None], words, beside], dim=1)
        if torch.is_autocast_enabled(state.device.type):  # Or every block would convert it back and forth.
            state = state.to(torch.get_autocast_dtype(state.device.type))
        padding = functional.pad(torch.cat([text_padding[sentences], region_padding], dim=1), (1, 0))
        heeded = []
        for depth, block in enumerate(self.blocks, 1):
            state, weights = block(state, padding, first_only=depth == len(self.blocks))
            heeded.append(weights.detach())
        summary = self.norm(state[:, 0])
        if self.config.late_fusion:
            summary = torch.cat([summary, candidate], dim=1)
        attention = torch.cat(heeded, dim=1).float().mean(dim=1)[:, 1:]
        length = tokens.shape[1]
        return self.verdict(summary)[:, 0].float(), Attention(attention[:, :length], attention[:, length:])


def _rows(table: Tensor, numbers: Tensor) -> Tensor:
    """`table[numbers]`, with a backward pass that is several times faster on a CPU."""
    return table.index_select(0, numbers.flatten()).view(*numbers.shape, *table.shape[1:])


def _offsets(own: Tensor, other: Tensor) -> Tensor:
    """Between two locations: direction, distance, gap, ratio of sizes, and how much each covers the other."""
    shift = (other[..., :2] + other[..., 2:4] - own[..., :2] - own[..., 2:4]) / 2
    shared = torch.minimum(own[..., 2:4], other[..., 2:4]) - torch.maximum(own[..., :2], other[..., :2])
    overlap = shared.clamp(min=0)
    area = overlap[..., :1] * overlap[..., 1:]
    ratio = ((other[..., 4:6] + 1e-3) / (own[..., 4:6] + 1e-3)).log()
    distance = shift.square().sum(dim=2, keepdim=True).sqrt()
    gap = (overlap - shared).square().sum(dim=2, keepdim=True).sqrt()
    return torch.cat(
        [
            4 * shift,
            (30 * shift).tanh(),
            (10 * shared).tanh(),
            ratio,
            (4 * ratio.sum(dim=2, keepdim=True)).tanh(),
            (distance + 0.02).log() + 1.5,
            (gap + 0.02).log() + 2,
            2 * area / (own[..., 6:] + 1e-6),
            2 * area / (other[..., 6:] + 1e-6),
            4 * (other[..., 3:4] - own[..., 3:4]),
            4 * (other[..., 1:2] - own[..., 1:2]),
        ],
        dim=2,
    )
