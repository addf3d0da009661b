"""What the record of an episode holds, whatever the benchmark."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple, TypeAlias

from msgspec import Struct

Terms: TypeAlias = dict[str, tuple[float, float]]


class Score(NamedTuple):
    label: str
    rate: bool = True
    """It runs from 0 to 1, and is printed in percent."""


class Outcome(Struct, frozen=True, kw_only=True, omit_defaults=True):
    SCORES: ClassVar[Mapping[str, Score]]
    """By their keys in the summary."""

    episode: str
    success: bool
    error: str = ""
    """The traceback of an agent that raised."""
    cpu_seconds: float = 0.0
    memory_mb: int = 0
    """The peak of the process that played the episode, up to its end."""

    @property
    def trajectory(self) -> str:
        """Episodes that tend to succeed or fail together share this, and are resampled together."""
        return self.episode

    @property
    def scored(self) -> bool:
        """False where the goal is secret, so that `success` says nothing."""
        return True

    def terms(self) -> Terms:
        """What the episode adds to the numerator and to the denominator of each score that it counts in."""
        raise NotImplementedError

    def headline(self) -> str:
        """Its line in a list of failures."""
        raise NotImplementedError

    def story(self) -> Iterator[str]:
        """The lines that tell what happened."""
        yield self.headline()
        yield from self.error.splitlines()
