"""R2R one episode at a time on networkx, written straight from its rules.

The tests hold Homebody to its answers, and benchmarks/r2r.py to a multiple of its speed.
"""

import math
from itertools import groupby, pairwise

import networkx as nx

STEP = math.radians(30)
HALF_FIELD = math.radians(40)


class PlainBuilding:
    def __init__(self, viewpoints, positions, edges):
        self.positions = dict(zip(viewpoints, positions, strict=True))
        self.graph = nx.Graph()
        self.graph.add_nodes_from(viewpoints)
        for a, b in edges:
            self.graph.add_edge(viewpoints[a], viewpoints[b], weight=math.dist(positions[a], positions[b]))
        self.distances = dict(nx.all_pairs_dijkstra_path_length(self.graph))
        self.swept = {}

    def direction(self, here, there):
        (x, y, z), (to_x, to_y, to_z) = self.positions[here], self.positions[there]
        dx, dy = to_x - x, to_y - y
        return math.atan2(dx, dy) % math.tau, math.atan2(to_z - z, math.hypot(dx, dy))

    def navigable(self, here, view):
        """The neighbours in the camera's field, as (angular distance, name), the most central first."""
        seen = []
        for there in self.graph[here]:
            heading, elevation = self.direction(here, there)
            sideways = math.remainder(heading - view % 12 * STEP, math.tau)
            if abs(sideways) <= HALF_FIELD:
                seen.append((math.hypot(sideways, elevation - (view // 12 - 1) * STEP), there))
        return sorted(seen)

    def sweep(self, here):
        """EnvDrop's look through all 36 views, which it makes once for each viewpoint."""
        if here not in self.swept:
            best = {}
            for view in range(36):
                for offset, there in self.navigable(here, view):
                    if there not in best or offset < best[there][0]:
                        best[there] = offset, view
            self.swept[here] = [
                (there, view, *self.direction(here, there), self.graph[here][there]["weight"])
                for there, (_, view) in best.items()
            ]
        return self.swept[here]

    def score(self, path, walk):
        assert walk[0] == path[0]
        walk = [viewpoint for viewpoint, _ in groupby(walk)]
        length = sum(self.graph[here][there]["weight"] for here, there in pairwise(walk))
        to_goal = self.distances[path[-1]]
        success = float(to_goal[walk[-1]] < 3)
        warped = [0] + [math.inf] * len(path)
        for viewpoint in walk:
            above, warped = warped, [math.inf]
            for j, reference in enumerate(path):
                warped.append(self.distances[viewpoint][reference] + min(above[j], above[j + 1], warped[j]))
        ndtw = math.exp(-warped[-1] / (3 * len(path)))
        return {
            "sr": success,
            "spl": success * to_goal[path[0]] / max(length, to_goal[path[0]]),
            "oracle_sr": float(min(to_goal[viewpoint] for viewpoint in walk) < 3),
            "ndtw": ndtw,
            "sdtw": success * ndtw,
            "ne": to_goal[walk[-1]],
            "tl": length,
        }


class PlainEpisode:
    def __init__(self, building, viewpoint, heading):
        self.building, self.viewpoint = building, viewpoint
        self.view = 12 + int(heading % math.tau / STEP + 0.5) % 12

    def candidates(self):
        facing = self.view % 12 * STEP
        return [
            {
                "viewpoint": there,
                "view": view,
                "heading": math.remainder(heading - facing, math.tau),
                "elevation": elevation,
                "distance": distance,
            }
            for there, view, heading, elevation, distance in self.building.sweep(self.viewpoint)
        ]

    def candidates_afresh(self):
        """The same, in no order, worked out from the positions without a sweep or anything kept."""
        facing, candidates = self.view % 12 * STEP, []
        for there, edge in self.building.graph[self.viewpoint].items():
            heading, elevation = self.building.direction(self.viewpoint, there)
            level = 0 if elevation < -STEP / 2 else 2 if elevation > STEP / 2 else 1
            candidates.append(
                {
                    "viewpoint": there,
                    "view": 12 * level + int(heading / STEP + 0.5) % 12,
                    "heading": math.remainder(heading - facing, math.tau),
                    "elevation": elevation,
                    "distance": edge["weight"],
                }
            )
        return candidates

    def move(self, candidate):
        self.viewpoint, self.view = candidate["viewpoint"], candidate["view"]

    def navigable(self):
        return [self.viewpoint] + [there for _, there in self.building.navigable(self.viewpoint, self.view)]

    def make_action(self, index, turn, tilt):
        self.viewpoint = self.navigable()[index]
        level, step = divmod(self.view, 12)
        level = min(2, max(0, level + (tilt > 0) - (tilt < 0)))
        self.view = 12 * level + (step + (turn > 0) - (turn < 0)) % 12
