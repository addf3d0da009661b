"""Where an instruction suggests that things are kept."""

from typing import NamedTuple

from homebody.core.classes import CONTAINERS


class Hint(NamedTuple):
    places: dict[str, float]
    """For each class of fixed receptacle, the probability that the thing is first found there."""

    @property
    def enclosed(self) -> float:
        """The probability that it is inside something that has to be opened."""
        return sum(self.places[cls] for cls in sorted(CONTAINERS))


class Hints(NamedTuple):
    """A hint about something that the task does not need means nothing."""

    object: Hint
    second: Hint
    knife: Hint
    movable: Hint
