"""An instruction as the numbers that the parser's network reads."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from homebody.agents.language.names import names
from homebody.agents.language.text import phrases, slips, words_of
from homebody.core.arrays import Floats, Ints
from homebody.core.classes import CLASS_INDEX, CLASSES
from homebody.core.tasks import Instruction

WORD, MEANING, FROM_START, FROM_END = range(4)
"""The columns of an encoded instruction, which has a row for each token."""
POSITIONS = 14
"""Position 0 is the goal. Steps count from 1, from either end, and the furthest share the last position."""

UNKNOWN, BREAK, PLURAL = "<unknown>", "<break>", "<plural>"
MAX_WORDS, MAX_STEPS = 200, 100
"""Read of each sentence, and of each instruction. ALFRED's longest are far shorter."""
_CORRECTED_LENGTHS = range(4, 20)


class Vocabulary:
    """A name such as "coffee table" is one token, which also carries the classes that it can mean."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = tuple(words)
        self.index = {word: number for number, word in enumerate(words)}
        meanings = sorted({(), *(name.classes for name in names().values())})
        self.meanings = {classes: number for number, classes in enumerate(meanings)}
        self._spelt = {*words, *(word for name in names() for word in name)}

    @classmethod
    def of(cls, sentences: Iterable[str], least: int = 4) -> "Vocabulary":
        """The names, and the words that are used at least so often, the commonest first."""
        counts = Counter(word for sentence in sentences for word in words_of(sentence))
        common = [word for word, count in counts.most_common() if count >= least]
        singulars = [name.singular for name in names().values()]
        return cls(list(dict.fromkeys([UNKNOWN, BREAK, PLURAL, *common, *singulars])))

    def mentions(self) -> Floats:
        """A row for each meaning, spread evenly over its classes."""
        table = np.zeros((len(self.meanings), len(CLASSES)), np.float32)
        for classes, number in self.meanings.items():
            for cls in classes:
                table[number, CLASS_INDEX[cls]] = 1 / len(classes)
        return table

    def encode(self, instruction: Instruction) -> Ints:
        sentences = (instruction.goal, *instruction.steps[:MAX_STEPS])
        return joined([self.sentence(sentence) for sentence in sentences])

    def sentence(self, text: str) -> Ints:
        """The WORD and MEANING columns, ending in a break."""
        rows = []
        for phrase, name in phrases([self._corrected(word) for word in words_of(text)[:MAX_WORDS]], names()):
            if name is None:
                rows.append((self.index.get(phrase, 0), 0))
                continue
            rows.append((self.index.get(name.singular, 0), self.meanings[name.classes]))
            if name.plural:
                rows.append((self.index[PLURAL], 0))
        return np.array([*rows, (self.index[BREAK], 0)], np.int32)

    def _corrected(self, word: str) -> str:
        if word in self._spelt or len(word) not in _CORRECTED_LENGTHS:
            return word
        near = slips(word) & self._spelt
        return min(near, key=lambda other: (self.index.get(other, len(self.words)), other), default=word)


def joined(sentences: Sequence[Ints]) -> Ints:
    """The goal and the steps as one array, each token with the position of its sentence."""
    order = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    positions = np.column_stack([order, (len(sentences) - order) % len(sentences)])
    return np.hstack([np.concatenate(sentences), np.minimum(positions, POSITIONS - 1)]).astype(np.int32)
