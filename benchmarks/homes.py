"""What generated homes are like, and the CPU time that they take. The figures of docs/homes.md."""

import time
from collections.abc import Callable

import numpy as np
import typer

from homebody.envs.homes import HomeRoutes
from homebody.house.homes.home import Opening


def timed(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def main(split: str = "test") -> None:
    warm = HomeRoutes("dev:1x1")
    warm.views.at(warm.building("dev-0"), 0)
    routes = HomeRoutes(split)
    making = timed(lambda: [routes.building(name) for name in routes.names])
    homes = [routes.home(name) for name in routes.names]
    writing = timed(lambda: routes.routes)
    spots = [(routes.building(home.name), number) for home in homes for number in range(len(home.places))]
    captioning = timed(lambda: [routes.views.at(*spot) for spot in spots])
    framed = HomeRoutes(split, "frames").views
    framed.at(*spots[0])
    framing = timed(lambda: [framed.at(*spot) for spot in spots[:30]])
    print(f"ms to make a home: {1000 * making / len(homes):.0f}")
    print(f"ms to write a route: {1000 * writing / len(routes.routes):.2f}")
    print(f"ms to caption a panorama: {1000 * captioning / len(spots):.2f}")
    print(f"ms to render its 36 frames: {1000 * framing / 30:.1f}")

    details = [(routes.home(route.building), routes.details[route.id]) for route in routes.routes]
    means = {
        "rooms a home": [len(home.rooms) for home in homes],
        "closed doors a home": [sum(d.opening is Opening.SHUT for d in home.doorways) for home in homes],
        "viewpoints a home": [len(home.places) for home in homes],
        "neighbours a viewpoint": [len(each) for home in homes for each in home.neighbours],
        "metres an edge": [home.distances[edge] for home in homes for edge in home.edges],
        "edges a route": [len(route.path) - 1 for _, route in details],
        "metres a route": [home.distances[route.path[0], route.path[-1]] for home, route in details],
        "words an instruction": [len(route.instruction.split()) for _, route in details],
        "goal-only": [route.goal_only for _, route in details],
        "look-alike doors": [route.look_alike for _, route in details],
        "named contents in the captions just inside the door": [
            str(step.room.holding) in " ".join(routes.views.at(routes.building(home.name), step.at).captions)
            for home, route in details
            for step in route.steps
            if step.room and step.room.holding
        ],
    }
    print(f"{split}: {len(homes)} homes, {len(details)} routes. Means:")
    for name, values in means.items():
        print(f"  {name}: {np.mean(values):.3f}")


if __name__ == "__main__":
    typer.run(main)
