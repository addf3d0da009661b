"""A split of a navigation benchmark, as trainers, environments and the evaluator take it."""

from collections.abc import Sequence
from typing import Protocol

from homebody.core.panoramas import Route
from homebody.viewpoints.building import Building
from homebody.viewpoints.views import Views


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
