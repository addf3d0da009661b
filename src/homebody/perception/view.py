"""What a perceiver is given, and what it does with it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from homebody.core.arrays import Colour, Floats, Labels
from homebody.core.camera import Pose
from homebody.core.errors import HomebodyError
from homebody.core.observations import Observation

ALL_CHANNELS = ("rgb", "depth", "instance")


class View(NamedTuple):
    """One rendered frame with the simulator's knowledge of it. Agents never get this."""

    rgb: Colour
    depth: Floats | None
    instance: Labels | None
    """None, like `depth`, when the perceiver did not ask for the channel."""
    ids: Sequence[str]
    classes: Sequence[str]
    """Indexed by the values of `instance`, like `ids`."""
    pose: Pose

    def truth(self) -> tuple[Floats, Labels]:
        if self.depth is None or self.instance is None:
            raise HomebodyError(f"The view lacks depth or instances: render the channels {ALL_CHANNELS}.")
        return self.depth, self.instance


class Perceiver(Protocol):
    @property
    def channels(self) -> tuple[str, ...]:
        """What the environment has to render."""

    def perceive(self, view: View) -> Observation: ...
