"""The robot's own account of where it is and of what worked."""

from homebody.agents.modular.mapping.grid import HOME
from homebody.core.actions import INTERACTIONS, MAX_FAILURES, Action

_SURE = frozenset({Action.RotateLeft, Action.RotateRight, Action.LookUp, Action.LookDown, Action.Stop})


class Odometry:
    """Dead reckoning from `HOME`."""

    def __init__(self) -> None:
        self.pose = HOME
        self.steps = 0
        self.failures = self.bumps = 0
        self.changes = 0
        """Interactions that worked: views from one pose differ only when this does."""
        self.worked = True
        self.trail = [HOME.cell]

    @property
    def spare_failures(self) -> int:
        return MAX_FAILURES - 1 - self.failures

    def update(self, action: Action, had_effect: bool) -> None:
        self.steps += 1
        self.worked = action in _SURE or had_effect
        if not self.worked:
            self.failures += 1
            self.bumps += action is Action.MoveAhead
            return
        self.pose = self.pose.after(action)
        self.changes += action in INTERACTIONS
        if action is Action.MoveAhead:
            self.trail.append(self.pose.cell)
