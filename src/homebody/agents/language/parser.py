"""The learned parser: from an instruction to the tasks that it may mean, with their probabilities."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from homebody.agents.language import slots
from homebody.agents.language.hints import Hint, Hints
from homebody.agents.language.network import slot_scores, softmax
from homebody.agents.language.pairs import PairModel, has_steps
from homebody.agents.language.slots import KINDS, PLACES, Slot
from homebody.agents.language.tokens import WORD, Vocabulary
from homebody.agents.language.usage import log_likelihoods
from homebody.core.arrays import Floats, Ints, Mask
from homebody.core.classes import CLASS_INDEX, CLASSES
from homebody.core.errors import HomebodyError
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.core.weights import WEIGHTS

VERSION = 1
SHIPPED = WEIGHTS / "parser.npz"
_GOAL_PREFIX = "goal."
_CHECKED = 100
"""Of a goal alone, at least so many readings are checked against word usage."""
_READING_WEIGHT, _USAGE_WEIGHT = 0.75, 0.27
"""Of the two log probabilities in that check. Both count the same words, so neither weighs 1."""
_IS_STACK = np.array([task_type is TaskType.STACK for task_type, _ in KINDS])


class Reading(NamedTuple):
    task: Task
    probability: float


class Parser:
    """Always answers, as a benchmark's agent must. `requests.understand` refuses what is no task."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        networks: Mapping[str, Floats],
        goal_networks: Mapping[str, Floats],
        pairs: PairModel,
        blend: Floats,
        usage: Floats,
    ) -> None:
        """`blend` weighs the networks and the pair model: by goal alone or with steps, model and slot."""
        self.vocabulary, self.networks, self.goal_networks = vocabulary, networks, goal_networks
        self.pairs, self.blend, self.usage = pairs, blend, usage
        self._mentions = vocabulary.mentions()
        both = {name: np.concatenate([each, goal_networks[name]]) for name, each in networks.items()}
        self._weights = both, networks  # By goal alone or with steps, like the tables.
        self._tables = [
            {name: table.mean(axis=0) for name, table in weights.items() if "_given_" in name}
            for weights in self._weights
        ]

    @staticmethod
    @cache
    def load(path: Path = SHIPPED) -> "Parser":
        """The shipped parser, or one that `homebody train parser` wrote."""
        remedy = "`homebody train parser` makes one"
        try:
            with np.load(path) as file:
                arrays = dict(file)
            if arrays.pop("version") != VERSION or tuple(arrays.pop("classes")) != CLASSES:
                raise HomebodyError(f"{path} is a parser for another version of Homebody: {remedy}.")
            vocabulary, blend = Vocabulary(arrays.pop("words").tolist()), arrays.pop("blend")
            pairs = PairModel(arrays.pop("pair_features"), arrays.pop("pair_weights"))
            usage, names = arrays.pop("usage"), [name for name in arrays if not name.startswith(_GOAL_PREFIX)]
            networks, goal_networks = (
                {name: arrays[prefix + name].astype(np.float32) for name in names}
                for prefix in ("", _GOAL_PREFIX)
            )
            return Parser(vocabulary, networks, goal_networks, pairs, blend, usage)
        except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError):
            raise HomebodyError(f"{path} is missing, damaged or no parser: {remedy}.") from None

    def save(self, path: Path) -> None:
        weights = {
            **self.networks,
            **{_GOAL_PREFIX + name: each for name, each in self.goal_networks.items()},
        }
        arrays = {name: array.astype(np.float16) for name, array in weights.items()}
        header: dict[str, Any] = {"version": VERSION, "classes": CLASSES, "words": self.vocabulary.words}
        header |= {"pair_features": self.pairs.features, "pair_weights": self.pairs.weights}
        np.savez_compressed(path, allow_pickle=False, blend=self.blend, usage=self.usage, **header, **arrays)

    def readings(self, instruction: Instruction, most: int = 100) -> list[Reading]:
        """The likeliest coherent tasks, best first. Over all tasks, the probabilities sum to 1."""
        tokens = self.vocabulary.encode(instruction)
        if has_steps(tokens):
            chances, answers = self._decode(tokens, most)
        else:
            chances, answers = self._decode(tokens, max(most, _CHECKED))
            fit = log_likelihoods(self.usage, tokens[:, WORD], answers)
            chances = chances.sum() * softmax(_READING_WEIGHT * np.log(chances) + _USAGE_WEIGHT * fit)
        order = np.argsort(-chances, kind="stable")[:most]
        return [Reading(slots.task_of(*answers[row]), float(chances[row])) for row in order]

    def hints(self, instruction: Instruction) -> Hints:
        scores, _ = self._scores(self.vocabulary.encode(instruction))
        chances = _chances(scores[Slot.OBJECT_SOURCE :], slots.class_mask(PLACES))
        return Hints(
            *(Hint({cls: float(row[CLASS_INDEX[cls]]) for cls in sorted(PLACES)}) for row in chances)
        )

    def _scores(self, tokens: Ints) -> tuple[Floats, Floats]:
        """By slot and answer; and the network's weight by slot, which its tables share."""
        way = int(has_steps(tokens))
        trust, pair_trust = self.blend[way, :, :, None]
        network = slot_scores(self._weights[way], self._mentions, tokens).mean(axis=0)
        return trust * network + pair_trust * self.pairs.scores(tokens), trust

    def _decode(self, tokens: Ints, most: int) -> tuple[Floats, Ints]:
        """Chances, and rows of `answers_of`, by a beam search that keeps a few times `most` partial tasks."""
        scores, trust = self._scores(tokens)
        tables, width = self._tables[has_steps(tokens)], max(20, 2 * most)

        def chances(slot: Slot, given: Floats, allowed: Mask) -> Floats:
            return _chances(scores[slot] + trust[slot] * given, allowed)

        kinds = softmax(scores[Slot.KIND, : len(KINDS)])
        objects = chances(Slot.OBJECT, tables["object_given_kind"], slots.allowed_objects())
        chance, kind, thing = _best(kinds[:, None] * objects, width)

        movables = chances(
            Slot.MOVABLE, tables["movable_given_object"][thing], slots.allowed_movables()[thing]
        )
        # What reaches the destination is the movable receptacle, or else the object itself.
        loads = np.where(_IS_STACK[kind, None], movables, np.eye(len(CLASSES), dtype=np.float32)[thing])
        chance, row, load = _best(chance[:, None] * loads, width)
        kind, thing = kind[row], thing[row]

        given = tables["destination_given_kind"][kind] + tables["destination_given_load"][load]
        places = chances(Slot.DESTINATION, given, slots.allowed_destinations()[kind])
        chance, row, place = _best(chance[:, None] * places, most)
        movable = np.where(_IS_STACK[kind], load, -1)
        return chance, np.column_stack([kind[row], thing[row], movable[row], place])


def _chances(scores: Floats, allowed: Mask) -> Floats:
    return softmax(np.where(allowed, scores, -np.inf))


def _best(chances: Floats, most: int) -> tuple[np.ndarray, ...]:
    """The largest entries above zero, in falling order, with their rows and columns."""
    rows, columns = np.nonzero(chances)
    order = np.argsort(-chances[rows, columns], kind="stable")[:most]
    return chances[rows[order], columns[order]], rows[order], columns[order]
