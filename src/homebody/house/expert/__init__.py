"""An expert that sees everything, and finishes a task from whatever state the world is in."""

from collections import deque

from homebody.core.actions import Action
from homebody.core.episodes import Demonstration, ExpertStep
from homebody.core.tasks import Task
from homebody.house.expert.rehearsal import Standards
from homebody.house.expert.solver import Solver
from homebody.house.things import Thing
from homebody.house.world import State, World

DOGGED = Standards(patience=30_000, least_pixels=1)
FAIR = Standards(patience=400, least_pixels=30)


class Expert:
    """It rehearses the whole task in the world, puts the world back, and replays what worked.

    Whenever the world is not as its last advice would have left it, it plans again.
    """

    def __init__(self, world: World, task: Task) -> None:
        self._world, self._task = world, task
        self._plan: deque[tuple[State, Action, int]] = deque()
        """Each action with the state before it and its target's number."""

    def next(self) -> tuple[Action, Thing | None]:
        """The action to take now, and its target. Stop means that the task is done, or cannot be."""
        state = self._world.save()
        if len(self._plan) > 1 and self._plan[1][0] == state:
            self._plan.popleft()
        elif not self._plan or self._plan[0][0] != state:
            self._replan()
        _, action, number = self._plan[0]
        return action, self._world.things[number] if number else None

    def _replan(self) -> None:
        world, start = self._world, self._world.save()
        solver = Solver(world, self._task, DOGGED)
        steps = solver.steps if solver.solve() else []
        world.restore(start)
        self._plan.clear()
        for action, target, _ in steps:
            number = target.number if target else 0
            self._plan.append((world.save(), action, number))
            world.apply(action, world.things[number])
        self._plan.append((world.save(), Action.Stop, 0))
        world.restore(start)


def demonstrate(world: World, task: Task) -> Demonstration | None:
    """Carry a task out and say how, if it is a fair one: each target in plain view, and nothing in the way.

    Otherwise None, with the world as it was.
    """
    solver = Solver(world, task, FAIR)
    if not solver.attempt(solver.chore):
        return None
    steps = [
        ExpertStep(action, target.id if target else "", subgoal) for action, target, subgoal in solver.steps
    ]
    return Demonstration(tuple(steps), tuple(solver.subgoals))
