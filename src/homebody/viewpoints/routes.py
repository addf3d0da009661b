"""A split of a navigation benchmark, as trainers, environments and the evaluator take it."""

from collections.abc import Sequence
from typing import Protocol

from homebody.core.panoramas import Route
from homebody.viewpoints.building import Building
from homebody.viewpoints.views import Views

MAX_MOVES = 500
"""An episode ends here. Routes have about 5, and an agent that explores everything may take 150."""
SCORED_WORDINGS = 3


class RouteSet(Protocol):
    @property
    def routes(self) -> Sequence[Route]:
        """Ordered by building, so that evenly spaced ones are a fair sample.

        An id is `<path>_<index>`: routes that differ only in their wording share the first part.
        """

    @property
    def views(self) -> Views: ...

    def building(self, name: str) -> Building:
        """The one that a route names. Asking again is cheap."""


def path_of(route_id: str) -> str:
    return route_id.rpartition("_")[0] or route_id


def is_secret(route: Route) -> bool:
    """Whether its goal is withheld, as in R2R's test split."""
    return len(route.path) == 1


def is_scored(route_id: str) -> bool:
    """A few of R2R's paths have a fourth wording, which its evaluator leaves out."""
    index = route_id.rpartition("_")[2]
    return not index.isdecimal() or int(index) < SCORED_WORDINGS
