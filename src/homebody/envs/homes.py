"""Generated homes as a navigation benchmark. Nothing is stored: a split is made when it is opened."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from homebody.core.arrays import Colour
from homebody.core.camera import EYE_HEIGHT
from homebody.core.errors import HomebodyError
from homebody.core.panoramas import Route
from homebody.house.homes import Home, generate_home
from homebody.house.homes.camera import HomeCamera, view_axes
from homebody.house.homes.captions import Captioner
from homebody.house.homes.interior import Interior
from homebody.house.homes.routes import HomeRoute, draw_routes
from homebody.viewpoints.building import Building
from homebody.viewpoints.views import NoViews, Sights, Views

SPLITS = {"train": (300, 100), "dev": (50, 20), "test": (50, 20)}
"""The number of homes, and of routes in each."""
MOST_HOMES, MOST_ROUTES = 10_000, 1_000_000
FRAME_PIXELS, FRAME_RANGE = 224, (16, 1024)
_INTERIORS_KEPT = 512


def building_of(home: Home) -> Building:
    return Building(home.name, home.viewpoints, [(x, z, EYE_HEIGHT) for x, z in home.places], home.edges)


class RenderedViews:
    """Captions, and with a `size` the 36 frames too. Only captions are kept for the next visit."""

    def __init__(self, home_named: Callable[[str], Home], size: int | None = None) -> None:
        self._size = size
        self.name = "captions" if size is None else f"frames:{size}"
        self.description = "rendered frames, and " * (size is not None) + (
            "captions of what the camera shows, from oracle perception"
        )
        self.interior = lru_cache(_INTERIORS_KEPT)(lambda name: Interior(home_named(name)))
        self._captions: dict[tuple[str, int], tuple[str, ...]] = {}
        self._captioner = lru_cache(1)(lambda name: Captioner(self.interior(name)))

    def at(self, building: Building, viewpoint: int) -> Sights:
        key = building.name, viewpoint
        if key not in self._captions:
            place = self.interior(building.name).home.places[viewpoint]
            self._captions[key] = self._captioner(building.name).captions(place)
        return Sights(self._captions[key], frames=self._frames(*key, self._size) if self._size else None)

    def _frames(self, name: str, viewpoint: int, size: int) -> Colour:
        interior = self.interior(name)
        camera, frames = HomeCamera(interior, size), []
        for axes in view_axes():
            camera.look(interior.home.places[viewpoint], axes)
            frames.append(camera.frames(("rgb",))["rgb"])
        return np.array(frames, np.uint8)


class HomeRoutes:
    """`split` is train, dev or test. `train:500` has 500 homes, and `train:500x40` 40 routes in each."""

    def __init__(self, split: str, views: str | None = None) -> None:
        self._series, homes, self._routes_each = _read_split(split)
        self._seeds = {f"{self._series}-{seed}": seed for seed in range(homes)}
        self.names = list(self._seeds)
        self._homes: dict[str, Home] = {}
        self._buildings: dict[str, Building] = {}
        self.views = self._open_views(views or "captions")

    @cached_property
    def details(self) -> dict[str, HomeRoute]:
        """By id, such as `test-3.17.goal.doors_0`: the home, a number, and what kind of route it is."""
        return {
            f"{name}.{number}.{'goal' if route.goal_only else 'steps'}{'.doors' * route.look_alike}_0": route
            for name in self.names
            for number, route in enumerate(islice(draw_routes(self.home(name)), self._routes_each))
        }

    @cached_property
    def routes(self) -> list[Route]:
        routes = []
        for identifier, route in self.details.items():
            home = self.home(identifier.partition(".")[0])
            path = tuple([home.viewpoints[viewpoint] for viewpoint in route.path])
            routes.append(Route(identifier, home.name, path, route.heading, route.instruction))
        return routes

    def home(self, name: str) -> Home:
        if name not in self._seeds:
            raise HomebodyError(f"This split has no home {name!r}: name one like {self._series}-0.")
        if name not in self._homes:
            self._homes[name] = generate_home(self._seeds[name], self._series)
        return self._homes[name]

    def building(self, name: str) -> Building:
        if name not in self._buildings:
            self._buildings[name] = building_of(self.home(name))
        return self._buildings[name]

    def _open_views(self, name: str) -> Views:
        if name in ("captions", NoViews.name):
            return RenderedViews(self.home) if name == "captions" else NoViews()
        frames, (least, most) = re.fullmatch(r"frames(?::([0-9]{1,4}))?", name), FRAME_RANGE
        if frames and least <= (size := int(frames[1] or FRAME_PIXELS)) <= most:
            return RenderedViews(self.home, size)
        raise HomebodyError(
            f"Unknown views {name!r:.60}: use captions, none, frames, "
            f"or frames:N for {least} to {most} pixels."
        )


def _read_split(split: str) -> tuple[str, int, int]:
    parts = re.fullmatch(rf"({'|'.join(SPLITS)})(?::([0-9]{{1,9}})(?:x([0-9]{{1,9}}))?)?", split)
    if not parts:
        raise HomebodyError(
            f"Unknown split {split!r:.60}: use {', '.join(SPLITS)}, or one like train:500x40 "
            "for 500 homes with 40 routes each."
        )
    homes, routes = (int(parts[k + 2] or usual) for k, usual in enumerate(SPLITS[parts[1]]))
    if not (0 < homes <= MOST_HOMES and 0 < homes * routes <= MOST_ROUTES):
        raise HomebodyError(
            f"Cannot make {split}: ask for 1 to {MOST_HOMES:,} homes, and 1 to {MOST_ROUTES:,} routes in all."
        )
    return parts[1], homes, routes
