from functools import reduce

import pytest

from homebody.core.camera import Pose
from homebody.house.paths import floor_of, shortest_path

HORSESHOE = frozenset({(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (5, 5)})


@pytest.mark.parametrize(
    ("goal", "steps"),
    [(Pose(0, 0, 0), 0), (Pose(0, 0, 2), 2), (Pose(0, 0, 0, -30), 4), (Pose(2, 0, 2, 45), 9)],
)
def test_paths_are_shortest_and_arrive(goal, steps):
    path = shortest_path(floor_of(HORSESHOE), Pose(0, 0, 0), goal)
    assert len(path) == steps
    assert reduce(Pose.after, path, Pose(0, 0, 0)) == goal


@pytest.mark.parametrize("goal", [Pose(5, 5, 0), Pose(1, 1, 0), Pose(40, -40, 0)])
def test_no_way(goal):
    assert shortest_path(floor_of(HORSESHOE), Pose(0, 0, 0), goal) is None
