"""The Gymnasium environments of a navigation benchmark: one agent, or many on the batched simulator."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from homebody.core.errors import HomebodyError
from homebody.core.panoramas import HEADINGS, Route
from homebody.envs.course import Course, Fields
from homebody.viewpoints.angles import nearest_view
from homebody.viewpoints.building import Indices
from homebody.viewpoints.routes import MAX_MOVES
from homebody.viewpoints.simulator import STAY

STOP = 0
MAX_ENVS = 1 << 20


class RouteEnv(gymnasium.Env[Fields, Any]):
    """Action 0 stops, and action i walks to candidate i - 1. One that is masked out stays in place."""

    def __init__(
        self,
        benchmark: str = "r2r",
        split: str = "train",
        views: str | None = None,
        reward: str = "dense",
        max_moves: int = MAX_MOVES,
    ) -> None:
        self._course = Course(benchmark, split, views, reward, max_moves)
        observations: spaces.Space[Any] = self._course.observation_space
        self.observation_space, self.action_space = observations, self._course.action_space
        self._playing = False

    def reset(self, *, seed: int | None = None, options: Fields | None = None) -> tuple[Fields, Fields]:
        super().reset(seed=seed)
        course = self._course
        number = course.draw(options, self.np_random, None).item()
        self.route: Route = course.routes[number]
        self._place, self._view = course.starts.item(number), nearest_view(self.route.heading)
        building, self._goal = course.atlas.spots[course.goals[number]]
        self._to_goal = building.distances[self._goal]
        self._moves, self._length, self._playing = 0, 0.0, True
        return self._observe(), self._info(ok=True)

    def step(self, action: Any) -> tuple[Fields, float, bool, bool, Fields]:
        if not self._playing:
            raise HomebodyError("No episode is under way: call reset().")
        course, atlas, before = self._course, self._course.atlas, self._distance()
        chosen = action[()] if isinstance(action, np.ndarray) else action
        if not (isinstance(chosen, int | np.integer) and 0 <= chosen <= atlas.width):
            raise HomebodyError(f"Unknown action {action!r}: give 0 to {atlas.width}.")
        column = int(chosen) - 1
        stopped, ok = column == STAY, column < atlas.degrees.item(self._place)
        if ok and not stopped:
            cell = self._place, column
            self._length += atlas.lengths.item(cell)
            self._place, self._view = atlas.neighbours.item(cell), atlas.pointing_views.item(cell)
        self._moves += not stopped
        truncated = self._moves == course.max_moves
        self._playing = not (stopped or truncated)
        reward = course.reward(before, self._distance(), stopped)
        return self._observe(), reward, stopped, truncated, self._info(ok)

    def teacher(self) -> int:
        """The action that begins a shortest way to the goal. It sees everything."""
        self._course.check_goals()
        building, number = self._course.atlas.spots[self._place]
        if number == self._goal:
            return STOP
        return 1 + int((building.neighbours[number] == building.towards(number, self._goal)).argmax())

    def _distance(self) -> float:
        return float(self._to_goal[self._course.atlas.spots[self._place][1]])

    def _observe(self) -> Fields:
        course, atlas, place = self._course, self._course.atlas, self._place
        observation = {
            "view": np.int64(self._view),
            "candidates": atlas.geometry[place, self._view % HEADINGS].copy(),
            "candidate_views": atlas.pointing_views[place].copy(),
            "action_mask": course.masks[place].copy(),
        }
        if course.captioned:
            observation["captions"] = course.captions_at(place)
        if course.arrays:
            sights = course.views.at(*atlas.spots[place])
            observation |= {name: np.array(getattr(sights, name)) for name in course.arrays}
        return observation

    def _info(self, ok: bool) -> Fields:
        return {
            "episode": self.route.id,
            "instruction": self.route.instruction,
            "viewpoint": self._course.atlas.viewpoints[self._place],
            "ok": ok,
            "length": self._length,
            **self._course.judgement(self._distance()),
        }


class RouteVectorEnv(VectorEnv[Fields, Any, NDArray[Any]]):
    """`RouteEnv` for many agents in one process. One whose episode has ended is reset by the next step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        benchmark: str = "r2r",
        split: str = "train",
        views: str | None = None,
        reward: str = "dense",
        max_moves: int = MAX_MOVES,
    ) -> None:
        if not 1 <= num_envs <= MAX_ENVS:
            raise HomebodyError(f"Cannot make {num_envs} environments: give 1 to {MAX_ENVS:,}.")
        course = self._course = Course(benchmark, split, views, reward, max_moves)
        self.num_envs, self._simulator = num_envs, course.simulator
        self.single_observation_space = course.observation_space
        self.single_action_space = course.action_space
        self.observation_space = batch_space(course.observation_space, num_envs)
        self.action_space = batch_space(course.action_space, num_envs)
        self._ids = np.array([route.id for route in course.routes], object)
        self._instructions = np.array([route.instruction for route in course.routes], object)
        self._numbers, self._moves = np.zeros((2, num_envs), np.intp)
        self._simulator.reset(course.routes[:1] * num_envs)
        self._lengths = np.zeros(num_envs)
        self._ended: NDArray[np.bool_] | None = None

    def reset(self, *, seed: int | None = None, options: Fields | None = None) -> tuple[Fields, Fields]:
        super().reset(seed=seed)
        self._begin(np.arange(self.num_envs), self._course.draw(options, self.np_random, self.num_envs))
        self._ended = np.zeros(self.num_envs, np.bool_)
        self._distances = self._measure()
        return self._observe(), self._info(~self._ended)

    def step(self, actions: Any) -> tuple[Fields, NDArray[Any], NDArray[Any], NDArray[Any], Fields]:
        if self._ended is None:
            raise HomebodyError("No episode is under way: call reset().")
        course, ended, chosen = self._course, self._ended, np.asarray(actions)
        whole = chosen.shape == ended.shape and chosen.dtype.kind in "iu"
        if not whole or chosen.min() < 0 or chosen.max() > course.atlas.width:
            raise HomebodyError(f"Give {self.num_envs} actions, each from 0 to {course.atlas.width}.")
        ok = chosen <= course.atlas.degrees.take(self._simulator.places)
        self._lengths += self._simulator.move(chosen.astype(np.intp, copy=False) * ok - 1)
        self._moves += chosen != STOP
        if len(rows := ended.nonzero()[0]):
            self._begin(rows, course.draw(None, self.np_random, len(rows)))
        before, self._distances = self._distances, self._measure()
        stopped, truncated = (chosen == STOP) & ~ended, self._moves == course.max_moves
        rewards = course.reward(before, self._distances, stopped)
        rewards[rows] = 0
        self._ended = stopped | truncated
        return self._observe(), rewards, stopped, truncated, self._info(ok | ended)

    def teacher(self) -> Indices:
        """The actions that begin a shortest way to each goal. It sees everything."""
        self._course.check_goals()
        return self._simulator.teacher(self._course.goals.take(self._numbers)) + 1

    def _begin(self, rows: Indices, numbers: Indices) -> None:
        self._numbers[rows] = numbers
        self._simulator.put(rows, self._course.starts.take(numbers), self._course.start_views.take(numbers))
        self._moves[rows] = self._lengths[rows] = 0

    def _measure(self) -> NDArray[np.float64]:
        return self._course.atlas.distances(self._simulator.places, self._course.goals.take(self._numbers))

    def _observe(self) -> Fields:
        course, simulator = self._course, self._simulator
        candidates = simulator.candidates()
        observation: Fields = {
            "view": simulator.views.astype(np.int64, copy=False),
            "candidates": candidates.geometry,
            "candidate_views": candidates.views,
            "action_mask": course.masks.take(simulator.places, axis=0),
        }
        if course.captioned:
            observation["captions"] = tuple(map(course.captions_at, simulator.places.tolist()))
        if course.arrays:
            sights = simulator.sights(course.views)
            observation |= {
                name: np.stack([getattr(each, name) for each in sights]) for name in course.arrays
            }
        return observation

    def _info(self, ok: NDArray[np.bool_]) -> Fields:
        info = {
            "episode": self._ids.take(self._numbers),
            "instruction": self._instructions.take(self._numbers),
            "viewpoint": self._course.atlas.viewpoints.take(self._simulator.places),
            "ok": ok,
            "length": self._lengths.copy(),
            **self._course.judgement(self._distances.copy()),
        }
        present = np.ones((len(info), self.num_envs), np.bool_)
        return info | {f"_{name}": row for name, row in zip(info, present, strict=True)}
