"""What the environments of a navigation benchmark share: routes as arrays, spaces and rewards."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from homebody.core.errors import HomebodyError
from homebody.core.panoramas import SUCCESS_METRES, VIEWS
from homebody.envs.routes import open_routes
from homebody.viewpoints.building import Indices
from homebody.viewpoints.routes import is_secret
from homebody.viewpoints.simulator import Simulator

Fields: TypeAlias = dict[str, Any]
STOP_REWARD = 2.0


class Captions(spaces.Space[tuple[str, ...]]):
    """A string for each view. Gymnasium's `Text` needs an alphabet and a length, which captions lack."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> tuple[str, ...]:
        return ("",) * VIEWS

    def contains(self, x: Any) -> bool:
        return isinstance(x, tuple) and len(x) == VIEWS and all(isinstance(each, str) for each in x)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Captions)

    def __repr__(self) -> str:
        return "Captions()"


class Course:
    def __init__(self, benchmark: str, split: str, views: str | None, reward: str, max_moves: int) -> None:
        if reward not in ("dense", "sparse"):
            raise HomebodyError(f"Unknown reward {reward!r}: use dense or sparse.")
        if not isinstance(max_moves, int) or max_moves < 1:
            raise HomebodyError(f"Bad max_moves {max_moves!r}: give a whole number, 1 or more.")
        route_set = open_routes(benchmark, split, views)
        self.split, self.dense, self.max_moves = split, reward == "dense", max_moves
        self.routes, self.views = list(route_set.routes), route_set.views
        self.numbers = {route.id: number for number, route in enumerate(self.routes)}
        self.secret = any(map(is_secret, self.routes))
        self.simulator = Simulator(map(route_set.building, dict.fromkeys(r.building for r in self.routes)))
        self.goals = self.simulator.reset(self.routes)
        self.starts, self.start_views = self.simulator.places, self.simulator.views
        atlas = self.atlas = self.simulator.atlas
        self.masks = (np.arange(atlas.width + 1) <= atlas.degrees[:, None]).astype(np.int8)
        self.captions_at = cache(lambda place: self.views.at(*atlas.spots[place]).captions)
        sights = self.views.at(*atlas.spots[self.starts[0]])._asdict()
        seen = {name: _sight_space(value) for name, value in sights.items() if value is not None}
        self.arrays = [name for name in seen if name != "captions"]
        self.captioned = "captions" in seen
        bounds = np.tile(np.array([np.pi, np.pi / 2, np.finfo(np.float32).max], np.float32), (atlas.width, 1))
        self.action_space = spaces.Discrete(atlas.width + 1)
        fields: dict[str, spaces.Space[Any]] = {
            "view": spaces.Discrete(VIEWS),
            "candidates": spaces.Box(-bounds * np.array([1, 1, 0], np.float32), bounds),
            "candidate_views": spaces.Box(0, VIEWS - 1, (atlas.width,), np.int8),
            "action_mask": spaces.MultiBinary(atlas.width + 1),
        }
        self.observation_space = spaces.Dict(fields | seen)

    def draw(self, options: object, rng: np.random.Generator, count: int | None) -> Indices:
        """The routes that `reset` starts: one id, or with a `count` a list of them, or else random ones."""
        if not isinstance(options, Mapping | None) or set(options or ()) - {"episode"}:
            raise HomebodyError(f"Bad reset options {options!r}: give {{'episode': ...}} or none.")
        named = (options or {}).get("episode")
        if named is None:
            return rng.integers(len(self.routes), size=count or 1, dtype=np.intp)
        ids = [named] if count is None else named
        if isinstance(ids, str) or not isinstance(ids, Sequence | np.ndarray) or len(ids) != (count or 1):
            raise HomebodyError(f"Give a list of {count} episodes, one for each environment.")
        if strangers := [name for name in ids if not (isinstance(name, str) and name in self.numbers)]:
            raise HomebodyError(
                f"{self.split} has no episode {strangers[0]!r}: name it like {self.routes[0].id!r}."
            )
        return np.array([self.numbers[name] for name in ids], np.intp)

    def reward(self, before: Any, after: Any, stopped: Any) -> Any:
        """Of one agent or of many, from their distances to the goal."""
        arrived = after < SUCCESS_METRES
        earned = stopped & arrived
        if self.dense:
            earned = before - after + stopped * (2 * arrived - 1) * STOP_REWARD
        return earned * (0.0 if self.secret else 1.0)

    def judgement(self, distance: Any) -> Fields:
        return {} if self.secret else {"distance": distance, "success": distance < SUCCESS_METRES}

    def check_goals(self) -> None:
        if self.secret:
            raise HomebodyError(f"The goals of {self.split} are secret: use another split to teach.")


def _sight_space(example: tuple[str, ...] | NDArray[Any]) -> spaces.Space[Any]:
    if isinstance(example, tuple):
        return Captions()
    if example.dtype == np.uint8:
        return spaces.Box(0, 255, example.shape, np.uint8)
    largest = float(np.finfo(np.float32).max)
    return spaces.Box(-largest, largest, example.shape)
