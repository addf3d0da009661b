"""The navigation benchmarks by name."""

from pkgutil import resolve_name

from homebody.core.errors import HomebodyError
from homebody.viewpoints.routes import RouteSet

ROUTE_SETS = {
    "r2r": "homebody.envs.r2r:R2RRoutes",
    "homes": "homebody.envs.homes:HomeRoutes",
}
"""Each is called with a split and the name of a source of views, or None for its default."""


def open_routes(benchmark: str, split: str, views: str | None = None) -> RouteSet:
    if benchmark not in ROUTE_SETS:
        raise HomebodyError(f"Unknown benchmark {benchmark!r}: use one of {', '.join(ROUTE_SETS)}.")
    routes: RouteSet = resolve_name(ROUTE_SETS[benchmark])(split, views)
    return routes
