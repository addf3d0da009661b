"""What the policy asks of a way to search."""

from typing import Protocol

from homebody.agents.modular.approach.aims import Want
from homebody.agents.modular.robot import Steps


class Searcher(Protocol):
    def restart(self) -> None:
        """The target has changed."""

    def advance(self, want: Want, hint: str) -> Steps[int]:
        """Take a step, and answer -1; or answer with a remembered container that is worth searching.

        `hint` names the field of the instruction's `Hints` that is about the target.
        """
