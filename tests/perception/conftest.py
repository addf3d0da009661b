from random import Random

import numpy as np
import pytest

from homebody.core.camera import Pose
from homebody.house.generator import generate_episode
from homebody.house.scene import Scene
from homebody.perception.view import View
from homebody.training.perception.tours import tour


@pytest.fixture
def view_of():
    """Make a view from (class, left, top, right, bottom) boxes, painted in order."""

    def make(*boxes, pose=(0, 0, 0), size=100):
        instance = np.zeros((size, size), np.uint16)
        for number, (_, left, top, right, bottom) in enumerate(boxes, 1):
            instance[top:bottom, left:right] = number
        classes = ["", *(box[0] for box in boxes)]
        ids = [f"{name}|{number}" for number, name in enumerate(classes)]
        rgb = np.zeros((size, size, 3), np.uint8)
        return View(rgb, np.full((size, size), 2, np.float32), instance, ids, classes, Pose(*pose))

    return make


@pytest.fixture(scope="session")
def house_views():
    """Of generated rooms whose seeds training never draws."""
    views = []
    for seed in range(8):
        room, episode = generate_episode(seed)
        views += tour(Scene(room), episode, Random(seed))
    return views
