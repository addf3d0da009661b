from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from homebody.agents.registry import make_agent
from homebody.envs.generated import GeneratedEnv
from homebody.evaluation.rollout import rollout
from homebody.house.generator import generate_episode
from homebody.house.scene import Scene
from homebody.perception.detections import detections_from_labels
from homebody.perception.modes import make_perceiver


@pytest.fixture(scope="session")
def stage():
    @cache
    def stage(seed, task_type=None, hidden=False, kind=None):
        room, episode = generate_episode(seed, kind, task_type, hidden)
        return Scene(room), episode

    return stage


@pytest.fixture(scope="session")
def play():
    """Play with the true task, unless `assign` is false. `watch(agent, env, moment)` sees each step."""

    def play(agent, scene, episode, perceiver="oracle", assign=True, watch=None, most=1000, **settings):
        if isinstance(agent, str):
            agent = make_agent(agent, {key: str(value).lower() for key, value in settings.items()})
        perceiver = make_perceiver(perceiver) if isinstance(perceiver, str) else perceiver
        env = GeneratedEnv(channels=perceiver.channels, reward="sparse")
        env.start(scene, episode)
        agent.reset(episode.instruction)
        if assign:
            agent.assign(episode.task)
        steps, subtasks = [], set()
        for moment in rollout(env, agent, perceiver):
            steps.append(moment.step)
            subtasks.update(agent.plan().subtasks)
            if watch:
                watch(agent, env, moment)
            if len(steps) >= most:
                break
        return SimpleNamespace(
            agent=agent, env=env, steps=steps, subtasks=subtasks, success=moment.info["success"]
        )

    return play


class Tampered:
    """Oracle perception in which `rename(cls, pixels, distance, id)` gives each class, or None for a miss."""

    def __init__(self, rename):
        self._oracle, self._rename = make_perceiver("oracle"), rename
        self.channels = self._oracle.channels

    def perceive(self, view):
        image, classes = view.instance.copy(), list(view.classes)
        for value in np.unique(image[image > 0]):
            mask = image == value
            classes[value] = self._rename(classes[value], mask.sum(), view.depth[mask].min(), view.ids[value])
            if classes[value] is None:
                image[mask] = 0
        found = detections_from_labels(image, classes, np.full(len(classes), 0.99, np.float32))
        return replace(self._oracle.perceive(view), detections=found)


@pytest.fixture(scope="session")
def tampered():
    return Tampered
