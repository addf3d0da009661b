"""Home robots that follow written instructions."""

from typing import TYPE_CHECKING

from gymnasium import register

register("homebody/Alfred-v0", entry_point="homebody.envs.alfred:AlfredEnv")
register("homebody/House-v0", entry_point="homebody.envs.generated:GeneratedEnv")

__all__ = ["evaluate"]

if TYPE_CHECKING:
    from homebody.evaluation.runner import evaluate
else:

    def __getattr__(name):
        """The evaluator loads numba and the agents, so it is imported on first use."""
        if name != "evaluate":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from homebody.evaluation.runner import evaluate

        return evaluate
