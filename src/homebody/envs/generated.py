"""`homebody/House-v0`: a new generated room and task at every reset."""

from typing import Any

import numpy as np

from homebody.core.episodes import Episode
from homebody.core.errors import HomebodyError
from homebody.core.rooms import RoomKind
from homebody.core.tasks import TaskType
from homebody.envs.household import HouseholdEnv
from homebody.house.generator import generate_episode, named
from homebody.house.scene import Scene

TRAINING_SEEDS = 1 << 30
"""`reset` draws seeds below this one, and the evaluator uses those from it on."""


class GeneratedEnv(HouseholdEnv):
    """`reset` draws an episode, or takes `options={"episode": seed}`. See `generate_episode` for the rest."""

    def __init__(
        self,
        kind: str | None = None,
        task_type: str | None = None,
        hidden: bool | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(**settings)
        if hidden not in (None, True, False):
            raise HomebodyError(f"Bad value {hidden!r} for hidden: give True, False or None.")
        self.kind, self.task_type, self.hidden = named(RoomKind, kind), named(TaskType, task_type), hidden

    def _load(self, name: object) -> tuple[Scene, Episode]:
        seed = self.np_random.integers(TRAINING_SEEDS) if name is None else name
        if isinstance(seed, str) and (digits := seed.removeprefix("house-")).isdecimal():
            seed = int(digits)
        if not isinstance(seed, int | np.integer):
            raise HomebodyError(f"Unknown episode {seed!r}: give a seed such as 7, or an id such as house-7.")
        room, episode = generate_episode(int(seed), self.kind, self.task_type, self.hidden)
        return Scene(room), episode
