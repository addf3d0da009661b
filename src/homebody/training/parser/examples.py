"""Episodes as training examples, and the changes that make more of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from homebody.agents.language.names import names
from homebody.agents.language.slots import KINDS, PLACES, SLICEABLE, Slot, answers_of
from homebody.agents.language.tokens import MEANING, WORD, Vocabulary
from homebody.core.arrays import Ints
from homebody.core.classes import CLASS_INDEX, CLASSES, KNIVES, MOVABLE_RECEPTACLES, PORTABLE, WHOLE_OF
from homebody.core.episodes import Episode, SubgoalKind
from homebody.core.ids import class_of
from homebody.core.tasks import TaskType

RENAME, DROP_STEP, DROP_WORD = 0.15, 0.1, 0.08
"""The chance of each change: the first two for an instruction, the last for a word."""


class Example(NamedTuple):
    sentences: list[Ints]
    """The goal, then the steps."""
    answers: list[int]
    """By slot; -1 where the episode has none."""


class Corpus:
    """All the examples of a run, in the vocabulary of those that it trains on."""

    def __init__(
        self, written: Sequence[Episode], generated: Sequence[Episode], held_out: Sequence[Episode]
    ) -> None:
        instructions = [episode.instruction for episode in (*written, *generated)]
        self.vocabulary = Vocabulary.of(text for each in instructions for text in (each.goal, *each.steps))
        self.written, self.generated, self.held_out = (
            [example_of(episode, self.vocabulary) for episode in episodes]
            for episodes in (written, generated, held_out)
        )
        self.examples = self.written + self.generated
        self.rooms = [episode.room for episode in written]

    def description(self) -> str:
        return (
            f"{len(self.written):,} instructions from ALFRED's train split, and {len(self.generated):,} "
            f"generated ones. Chosen on the {len(self.held_out):,} of train_held_out."
        )


def example_of(episode: Episode, vocabulary: Vocabulary) -> Example:
    assert episode.task is not None
    sentences = [vocabulary.sentence(text) for text in (episode.instruction.goal, *episode.instruction.steps)]
    return Example(
        sentences, [*answers_of(episode.task), *(CLASS_INDEX.get(c, -1) for c in sources(episode))]
    )


def sources(episode: Episode) -> list[str]:
    """Where the expert first takes the object, the second one, the knife and the movable receptacle from."""
    task, demonstration = episode.task, episode.demonstration
    assert task is not None
    pickups = [
        (WHOLE_OF.get(cls := class_of(subgoal.object), cls), class_of(subgoal.receptacle))
        for subgoal in (demonstration.subgoals if demonstration else ())
        if subgoal.kind is SubgoalKind.PICKUP
    ]

    def source(classes: frozenset[str] | set[str], turn: int = 0) -> str:
        places = [place for cls, place in pickups if cls in classes]
        return places[turn] if turn < len(places) and places[turn] in PLACES else ""

    second = source({task.object}, 1) if task.type is TaskType.PLACE_TWO else ""
    return [source({task.object}), second, source(KNIVES) if task.sliced else "", source({task.movable})]


class Augmenter:
    """Renaming a class throughout an instruction teaches the combinations and synonyms that ALFRED lacks."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._tokens: dict[str, list[tuple[int, int]]] = {}
        self._meaning_of: dict[int, set[int]] = {}
        for name in names().values():
            meaning = vocabulary.meanings[name.classes]
            for cls in name.classes:
                self._meaning_of.setdefault(CLASS_INDEX[cls], set()).add(meaning)
            if not name.plural:
                self._tokens.setdefault(name.classes[0], []).append(
                    (vocabulary.index[name.singular], meaning)
                )

    def changed(self, example: Example, rng: np.random.Generator) -> Example:
        if rng.random() < RENAME:
            example = self._renamed(example, rng)
        sentences = [sentence.copy() for sentence in example.sentences]
        if len(sentences) > 2 and rng.random() < DROP_STEP:
            step = int(rng.integers(1, len(sentences)))
            sentences[step : step + 1] = [] if rng.random() < 0.5 else [sentences[step]] * 2
        for sentence in sentences:
            sentence[rng.random(len(sentence)) < DROP_WORD, WORD] = 0
        return Example(sentences, example.answers)

    def _renamed(self, example: Example, rng: np.random.Generator) -> Example:
        slot = Slot(rng.choice([Slot.OBJECT, Slot.DESTINATION, Slot.OBJECT_SOURCE]))
        old, (_, sliced) = example.answers[slot], KINDS[example.answers[Slot.KIND]]
        if old < 0 or CLASSES[old] not in PORTABLE | PLACES:
            return example
        pool = PLACES if slot is not Slot.OBJECT else SLICEABLE if sliced else PORTABLE
        if CLASSES[old] in MOVABLE_RECEPTACLES and example.answers[Slot.MOVABLE] == old:
            return example
        new = str(rng.choice(sorted(cls for cls in pool if CLASS_INDEX[cls] not in example.answers)))
        hits = [np.isin(sentence[:, MEANING], list(self._meaning_of[old])) for sentence in example.sentences]
        # A goal that calls the thing something else would keep its old words under the new answer.
        if not hits[0].any() and (old in example.answers[: Slot.OBJECT_SOURCE] or not any(map(np.any, hits))):
            return example
        token = self._tokens[new][rng.integers(len(self._tokens[new]))]
        sentences = [np.where(hit[:, None], token, s) for hit, s in zip(hits, example.sentences, strict=True)]
        kind, *classes = example.answers
        return Example(sentences, [kind, *(CLASS_INDEX[new] if each == old else each for each in classes)])
