"""The trainable twin of `agents.language.network`, which explains the design."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from homebody.agents.language import slots
from homebody.agents.language.network import DILATIONS
from homebody.agents.language.slots import KINDS, PLACES, Slot
from homebody.agents.language.tokens import FROM_END, FROM_START, MEANING, POSITIONS, WORD, Vocabulary
from homebody.core.arrays import Floats, Ints
from homebody.core.classes import CLASSES

GAP = sum(DILATIONS)
"""Empty rows between the instructions of a batch, which lie end to end so that none is padded."""
SLOT_WEIGHTS = tuple(1.0 if slot < Slot.OBJECT_SOURCE else 0.3 for slot in Slot)
"""In the loss: the task counts for more than the hints."""
_NEVER = -1e4


class Member(nn.Module):
    def __init__(self, words: int, width: int, dropout: float) -> None:
        super().__init__()
        classes = len(CLASSES)
        self.word = nn.Embedding(words, width)
        self.from_start, self.from_end = nn.Embedding(POSITIONS, width), nn.Embedding(POSITIONS, width)
        self.meaning = nn.Parameter(0.3 * torch.randn(classes, width))
        for embedding in (self.word, self.from_start, self.from_end):
            nn.init.normal_(embedding.weight, std=0.1)
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, width) for _ in DILATIONS)
        self.attention, self.gate = nn.Linear(width, len(Slot)), nn.Linear(width, len(Slot))
        self.context = nn.Linear((len(Slot) + 1) * width, width)
        self.answer = nn.Parameter(0.02 * torch.randn(len(Slot), width, classes))
        self.answer_bias = nn.Parameter(torch.zeros(len(Slot), classes))
        self.confusion = nn.Parameter(torch.eye(classes))
        self.trust = nn.Parameter(torch.tensor([[0.0 if slot is Slot.KIND else 3.0] for slot in Slot]))
        self.object_given_kind = nn.Parameter(torch.zeros(len(KINDS), classes))
        self.movable_given_object = nn.Parameter(torch.zeros(classes, classes))
        self.destination_given_kind = nn.Parameter(torch.zeros(len(KINDS), classes))
        self.destination_given_load = nn.Parameter(torch.zeros(classes, classes))
        self.dropout = nn.Dropout(dropout)

    def forward(self, mentions: Tensor, tokens: Tensor, owner: Tensor, answers: Tensor) -> Tensor:
        """Scores by instruction, slot and answer, given the true answers to the earlier slots.

        `owner` numbers the instruction of each token; the gaps have the number after the last.
        """
        count, real = len(answers), (owner < len(answers))[:, None]
        state = self.word(tokens[:, WORD]) + functional.embedding(tokens[:, MEANING], mentions @ self.meaning)
        state = (state + self.from_start(tokens[:, FROM_START]) + self.from_end(tokens[:, FROM_END])) * real
        for convolution, dilation in zip(self.convolutions, DILATIONS, strict=True):
            window = torch.cat([state.roll(dilation, 0), state, state.roll(-dilation, 0)], dim=1)
            state = (state + convolution(window).relu()) * real
        lengths = torch.bincount(owner)[:count].tolist()
        rows = real[:, 0].nonzero()[:, 0]
        state, named = state.index_select(0, rows), mentions[tokens[rows, MEANING]]
        columns = state, self.attention(state), functional.softplus(self.gate(state)), named
        parts = [
            (attention.softmax(0).T @ part, part.max(0).values, gate.T @ names)
            for part, attention, gate, names in zip(*(each.split(lengths) for each in columns), strict=True)
        ]
        attended, strongest, tally = map(torch.stack, zip(*parts, strict=True))
        context = self.context(self.dropout(torch.cat([attended.flatten(1), strongest], dim=1))).relu()
        scores = torch.einsum("bsd,sda->bsa", self.dropout(attended + context[:, None]), self.answer)
        scores = scores + self.answer_bias + tally.log1p() @ self.confusion * self.trust
        return scores + self._given(answers)

    def _given(self, answers: Tensor) -> Tensor:
        kind, thing, movable = answers[:, Slot.KIND], answers[:, Slot.OBJECT], answers[:, Slot.MOVABLE]
        load = torch.where(movable < 0, thing, movable)
        given = self.answer_bias.new_zeros(len(answers), *self.answer_bias.shape)
        given[:, Slot.OBJECT] = self.object_given_kind[kind]
        given[:, Slot.MOVABLE] = self.movable_given_object[thing]
        given[:, Slot.DESTINATION] = self.destination_given_kind[kind] + self.destination_given_load[load]
        return given


class Ensemble(nn.Module):
    """Small networks from different starting weights. Their mean is better than one large network."""

    mentions: Tensor

    def __init__(self, vocabulary: Vocabulary, members: int, width: int, dropout: float) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member(len(vocabulary.words), width, dropout) for _ in range(members))
        self.register_buffer("mentions", torch.from_numpy(vocabulary.mentions()))

    def forward(self, tokens: Tensor, owner: Tensor, answers: Tensor) -> Tensor:
        """Scores by member, instruction, slot and answer. Incoherent answers score lowest."""
        scores = torch.stack([member(self.mentions, tokens, owner, answers) for member in self.members])
        return scores.masked_fill(~_allowed(answers.cpu()).to(scores.device), _NEVER)

    def stacked_weights(self) -> dict[str, Floats]:
        states = [member.state_dict() for member in self.members]
        return {name: torch.stack([state[name] for state in states]).cpu().numpy() for name in states[0]}

    def load_stacked_weights(self, weights: Mapping[str, Floats]) -> None:
        for number, member in enumerate(self.members):
            member.load_state_dict({name: torch.from_numpy(each[number]) for name, each in weights.items()})


def packed(encoded: Sequence[Ints], answers: Sequence[Sequence[int]]) -> dict[str, Tensor]:
    """Instructions and their answers as the ensemble's arguments."""
    gap = np.zeros((GAP, encoded[0].shape[1]), np.int32)
    owners = [[number] * len(tokens) + [len(encoded)] * GAP for number, tokens in enumerate(encoded)]
    return {
        "tokens": torch.from_numpy(np.concatenate([part for each in encoded for part in (each, gap)])).long(),
        "owner": torch.from_numpy(np.concatenate(owners)),
        "answers": torch.tensor(answers),
    }


def slot_losses(scores: Tensor, answers: Tensor) -> Tensor:
    """By instruction and slot."""
    flat = functional.cross_entropy(
        scores.flatten(0, 1), answers.flatten(), ignore_index=-1, reduction="none"
    )
    return flat.view_as(answers)


def _allowed(answers: Tensor) -> Tensor:
    kind, thing = answers[:, Slot.KIND], answers[:, Slot.OBJECT]
    allowed = torch.from_numpy(slots.class_mask(PLACES)).repeat(len(answers), len(Slot), 1)
    allowed[:, Slot.KIND] = torch.arange(len(CLASSES)) < len(KINDS)
    allowed[:, Slot.OBJECT] = torch.from_numpy(slots.allowed_objects())[kind]
    allowed[:, Slot.MOVABLE] = torch.from_numpy(slots.allowed_movables())[thing]
    allowed[:, Slot.DESTINATION] = torch.from_numpy(slots.allowed_destinations())[kind]
    return allowed
