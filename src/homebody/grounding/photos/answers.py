"""What `ground` answers."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from homebody.grounding.photos.boxes import ious
from homebody.grounding.photos.regions import SAME_THING

Box: TypeAlias = tuple[float, float, float, float]
"""X, y, width and height, in pixels of the photo as shown."""
Verdict: TypeAlias = Literal["sure", "close", "none"]

NONE_BELOW = 0.25
"""Of the candidates' probabilities together, and of a best one that has no rival."""
CLOSE_FROM = 0.5
"""Of the runner-up's probability over the best one's."""


class Candidate(NamedTuple):
    box: Box
    probability: float


class Answer(NamedTuple):
    candidates: list[Candidate]
    """In the order of the given boxes, or else best first."""
    words: list[tuple[str, float]]
    """Each word as it was read, with its share of the best candidate's attention to words."""
    regions: list[tuple[Box, float]]
    """The candidates, then the context, each with its share of that candidate's attention to regions."""

    @property
    def best(self) -> Candidate:
        return max(self.candidates, key=lambda candidate: candidate.probability)

    @property
    def rival(self) -> Candidate | None:
        """Another thing that fits nearly as well, if there is one."""
        best = self.best
        boxes = np.array([candidate.box for candidate in (best, *self.candidates)], np.float32)
        boxes[:, 2:] += boxes[:, :2]
        apart = ious(boxes[:1], boxes[1:])[0] <= SAME_THING
        others = [each for each, other in zip(self.candidates, apart, strict=True) if other]
        rival = max(others, key=lambda candidate: candidate.probability, default=None)
        return rival if rival and rival.probability >= CLOSE_FROM * best.probability else None

    @property
    def verdict(self) -> Verdict:
        if sum(candidate.probability for candidate in self.candidates) < NONE_BELOW:
            return "none"
        if self.rival:
            return "close"
        return "sure" if self.best.probability >= NONE_BELOW else "none"

    def summary(self) -> str:
        rival = self.rival
        if self.verdict == "none":
            return f"Nothing fits well. The least bad is {self._named(self.best)}."
        if rival:
            return f"It is close between {self._named(self.best)} and {self._named(rival)}. Say more."
        return f"It is {self._named(self.best)}."

    def as_json(self) -> dict[str, Any]:
        return {
            "candidates": [candidate._asdict() for candidate in self.candidates],
            "best": self.candidates.index(self.best),
            "verdict": self.verdict,
            "attention": {
                "words": [{"word": word, "share": share} for word, share in self.words],
                "regions": [{"box": box, "share": share} for box, share in self.regions],
            },
        }

    def _named(self, candidate: Candidate) -> str:
        return f"box {self.candidates.index(candidate) + 1} ({candidate.probability:.0%})"
