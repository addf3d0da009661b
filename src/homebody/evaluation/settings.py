"""Everything that decides the results of a run."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from homebody.core.errors import bad_setting

EXPERT = "expert"
MAX_EPISODES = 100_000


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    benchmark: Literal["alfred", "house"]
    agent: str
    split: str
    perception: str = "oracle"
    limit: Annotated[int, Meta(ge=1, le=MAX_EPISODES)] | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    goal_only: bool = False
    true_task: bool = False
    agent_settings: dict[str, str] = {}
    episodes: tuple[str, ...] = ()
    """Played in place of the whole split."""

    @classmethod
    def checked(cls, **values: Any) -> "Settings":
        try:
            return msgspec.convert(values, cls)
        except msgspec.ValidationError as error:
            raise bad_setting(error, values) from None

    @property
    def privileges(self) -> tuple[str, ...]:
        """What the agent is given beyond words and its perception mode. Every result states them."""
        if self.agent == EXPERT:
            return ("sees everything",)
        return ("given the true task",) if self.true_task else ()

    @property
    def title(self) -> str:
        notes = [f"{key}={value}" for key, value in self.agent_settings.items()]
        notes += ["goal only"] * self.goal_only + list(self.privileges)
        agent = f"{self.agent} ({', '.join(notes)})" if notes else self.agent
        return f"{agent} on {self.benchmark} {self.split}, {self.perception} perception, seed {self.seed}"

    def differences(self, other: "Settings") -> list[str]:
        ours, theirs = msgspec.structs.asdict(self), msgspec.structs.asdict(other)
        return [f"{name} {ours[name]}, not {theirs[name]}" for name in ours if ours[name] != theirs[name]]
