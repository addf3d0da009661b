"""The settings that `--set` changes, and the two agents' defaults."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    gate: Literal["closed", "open", "learned"] = "learned"
    """`open` explores every neighbour before every decision. `closed` also leaves candidates as they are."""
    depth: Annotated[int, Meta(ge=1, le=8)] = 4
    """How many moves an exploration may reach beyond the decision."""
    backtrack: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """A decision gives way to a remembered one once it has less than this share of that one's belief.

    The gate may then go back to any remembered turning, and the agent stops wherever the most possible goals
    are near. At 0, every decision is final.
    """
    cost: Annotated[float, Meta(ge=0, le=1)] = 0
    """What the gate charges for a metre, where success earns 3. At 0, the cost that the weights carry."""


PRESETS = {"active-vln": Config(), "navigator": Config(gate="closed", backtrack=0)}
