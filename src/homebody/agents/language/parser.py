"""The learned parser: from an instruction to the tasks that it may mean, with their probabilities."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from homebody.agents.language import slots
from homebody.agents.language.hints import Hint, Hints
from homebody.agents.language.network import slot_scores, softmax
from homebody.agents.language.slots import KINDS, PLACES, Slot
from homebody.agents.language.tokens import Vocabulary
from homebody.core.arrays import Floats, Mask
from homebody.core.classes import CLASS_INDEX, CLASSES
from homebody.core.errors import HomebodyError
from homebody.core.tasks import Instruction, Task, TaskType

VERSION = 1
SHIPPED = Path(__file__).parents[2] / "weights" / "parser.npz"
_IS_STACK = np.array([task_type is TaskType.STACK for task_type, _ in KINDS])


class Reading(NamedTuple):
    task: Task
    probability: float


class Parser:
    """Always answers, as a benchmark's agent must. `requests.understand` refuses what is no task."""

    def __init__(self, vocabulary: Vocabulary, weights: Mapping[str, Floats], temperatures: Floats) -> None:
        self.vocabulary, self.weights, self.temperatures = vocabulary, weights, temperatures
        self._mentions = vocabulary.mentions()
        self._tables = {name: table.mean(axis=0) for name, table in weights.items() if "_given_" in name}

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
            vocabulary, temperatures = Vocabulary(arrays.pop("words").tolist()), arrays.pop("temperatures")
        except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError):
            raise HomebodyError(f"{path} is missing, damaged or no parser: {remedy}.") from None
        weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        return Parser(vocabulary, weights, temperatures)

    def save(self, path: Path) -> None:
        arrays = {name: array.astype(np.float16) for name, array in self.weights.items()}
        header = {"version": VERSION, "classes": CLASSES, "words": self.vocabulary.words}
        np.savez_compressed(path, allow_pickle=False, temperatures=self.temperatures, **header, **arrays)

    def readings(self, instruction: Instruction, most: int = 100) -> list[Reading]:
        """The likeliest coherent tasks, best first. Over all tasks, the probabilities sum to 1."""
        return self.decode(self.scores(instruction), most)

    def hints(self, instruction: Instruction) -> Hints:
        scores = self.scores(instruction)[Slot.OBJECT_SOURCE :]
        chances = self._chances(scores, slots.class_mask(PLACES), slice(Slot.OBJECT_SOURCE, None))
        return Hints(
            *(Hint({cls: float(row[CLASS_INDEX[cls]]) for cls in sorted(PLACES)}) for row in chances)
        )

    def scores(self, instruction: Instruction) -> Floats:
        """The network's scores, by slot and answer."""
        members = slot_scores(self.weights, self._mentions, self.vocabulary.encode(instruction))
        mean: Floats = members.mean(axis=0)
        return mean

    def decode(self, scores: Floats, most: int) -> list[Reading]:
        """A beam search over the slots, which keeps a few times `most` partial tasks."""
        tables, width = self._tables, max(20, 2 * most)
        kinds = self._chances(scores[Slot.KIND, : len(KINDS)], np.ones(len(KINDS), bool), Slot.KIND)
        objects = scores[Slot.OBJECT] + tables["object_given_kind"]
        objects = self._chances(objects, slots.allowed_objects(), Slot.OBJECT)
        chance, kind, thing = _best(kinds[:, None] * objects, width)

        movables = scores[Slot.MOVABLE] + tables["movable_given_object"][thing]
        movables = self._chances(movables, slots.allowed_movables()[thing], Slot.MOVABLE)
        # What reaches the destination is the movable receptacle, or else the object itself.
        loads = np.where(_IS_STACK[kind, None], movables, np.eye(len(CLASSES), dtype=np.float32)[thing])
        chance, row, load = _best(chance[:, None] * loads, width)
        kind, thing = kind[row], thing[row]

        places = tables["destination_given_kind"][kind] + tables["destination_given_load"][load]
        places += scores[Slot.DESTINATION]
        places = self._chances(places, slots.allowed_destinations()[kind], Slot.DESTINATION)
        chance, row, place = _best(chance[:, None] * places, most)
        tasks = map(slots.task_of, kind[row], thing[row], load[row], place)
        return list(map(Reading, tasks, chance.tolist()))

    def _chances(self, scores: Floats, allowed: Mask, slot: Slot | slice) -> Floats:
        return softmax(np.where(allowed, scores / self.temperatures[slot, None], -np.inf))


def _best(chances: Floats, most: int) -> tuple[np.ndarray, ...]:
    """The largest entries above zero, in falling order, with their rows and columns."""
    rows, columns = np.nonzero(chances)
    order = np.argsort(-chances[rows, columns], kind="stable")[:most]
    return chances[rows[order], columns[order]], rows[order], columns[order]
