"""Room-to-Room, from the store."""

from homebody.core.errors import HomebodyError
from homebody.data.r2r.features import Features
from homebody.data.r2r.store import R2RStore
from homebody.viewpoints.building import Building
from homebody.viewpoints.views import CaptionViews, FeatureViews, NoViews, Views


class R2RRoutes:
    def __init__(self, split: str, views: str | None = None) -> None:
        self._store = R2RStore.open()
        self._buildings: dict[str, Building] = {}
        self.routes = self._store.routes(split)
        self.views = self._open_views(views or CaptionViews.name)

    def building(self, name: str) -> Building:
        if name not in self._buildings:
            graph = self._store.graph(name)
            self._buildings[name] = Building(name, graph.viewpoints, graph.positions, graph.edges)
        return self._buildings[name]

    def _open_views(self, name: str) -> Views:
        if name == NoViews.name:
            return NoViews()
        if name == CaptionViews.name:
            return CaptionViews(self._store.captions)
        kind, _, choice = name.partition(":")
        if kind != "features":
            raise HomebodyError(f"Unknown views {name!r}: use captions, none or features:NAME.")
        features = Features.open(choice)
        return FeatureViews(features.name, features.read, f"{features.width} wide, {features.checksum:08x}")
