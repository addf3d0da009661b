"""Playing one episode under a run's settings, whatever the benchmark."""

import pkgutil
import random
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np
from msgspec.structs import replace

from homebody.core.errors import HomebodyError
from homebody.evaluation.outcomes import Outcome
from homebody.evaluation.provenance import peak_memory_mb
from homebody.evaluation.settings import RunSettings

AgentFactory = Callable[..., Any]
Options = TypeVar("Options", bound=RunSettings)


class AgentError(Exception):
    """The agent raised, or gave an answer that the benchmark does not take. `__cause__` is the original."""


class Player(ABC, Generic[Options]):
    """Every episode gets a new agent and fresh seeds, so none depends on those that came before it.

    A worker makes its own player from the settings and the factory.
    """

    def __init__(self, settings: Options, factory: AgentFactory | None = None) -> None:
        self.settings, self._factory = settings, factory

    def __reduce__(self) -> tuple[type[Self], tuple[Options, AgentFactory | None]]:
        return type(self), (self.settings, self._factory)

    def __call__(self, episode_id: str) -> Outcome:
        with _seeded(zlib.crc32(episode_id.encode(), self.settings.seed)):
            return replace(self.play(episode_id), memory_mb=peak_memory_mb())

    @abstractmethod
    def places(self) -> dict[str, str]:
        """The episodes to play, each with the name of its room or building, by which they are grouped."""

    @abstractmethod
    def check(self) -> None:
        """Refuse a wrong agent or setting before any episode is played."""

    @abstractmethod
    def play(self, episode_id: str) -> Outcome: ...

    def digest(self) -> str:
        """Of the data behind the episodes, which may differ between imports."""
        return ""

    def weights(self) -> list[Path]:
        """The files or folders outside the package that the agent may load."""
        return []

    def own_agent(self, **keywords: object) -> Any:
        """The user's, where the agent's name is `module:Class`."""
        name = self.settings.agent
        try:
            return (self._factory or pkgutil.resolve_name(name))(**self.settings.agent_settings, **keywords)
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise HomebodyError(
                f"Cannot make the agent {name!r} ({error}): name a module:Class on PYTHONPATH, "
                "which takes each --set as a keyword."
            ) from error

    def check_methods(self, agent: object, *calls: str) -> None:
        """`calls` are written like `reset(instruction)`."""
        if not all(callable(getattr(agent, call.partition("(")[0], None)) for call in calls):
            raise HomebodyError(f"{self.settings.agent} is not an agent: give it {' and '.join(calls)}.")


def spread(episodes: Sequence[str], limit: int | None) -> list[str]:
    """The middle episode of each of `limit` equal stretches."""
    count = min(limit or len(episodes), len(episodes))
    return [episodes[(2 * index + 1) * len(episodes) // (2 * count)] for index in range(count)]


def chosen(places: Mapping[str, str], settings: RunSettings) -> dict[str, str]:
    """What `--episode` and `--limit` leave of a split."""
    if strangers := [episode for episode in settings.episodes if episode not in places]:
        raise HomebodyError(
            f"{settings.split} has no episode {strangers[0]!r}: give its --split, "
            f"and name it like {next(iter(places))}."
        )
    return {episode: places[episode] for episode in spread(settings.episodes or list(places), settings.limit)}


@contextmanager
def agent_errors(kinds: tuple[type[BaseException], ...] = (Exception, SystemExit)) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        raise AgentError(f"{type(error).__name__}: {error}") from error


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """The global generators, which the caller gets back as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
