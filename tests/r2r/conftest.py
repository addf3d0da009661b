"""A made-up release of R2R in the upstream layout: three small buildings on two floors."""

import json
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from homebody.data.r2r.importer import import_r2r

BUILDINGS = {"madeUpHome1": 14, "madeUpHome2": 22, "madeUpHome3": 9}


def made_up_graph(name):
    """Viewpoint 0 is left out of the graph, and the last one has no neighbour."""
    size = BUILDINGS[name]
    positions = np.random.default_rng(size).uniform((0, 0, 0), (12, 12, 3), (size, 3))
    whole = nx.Graph()
    for a, b in combinations(range(1, size - 1), 2):
        whole.add_edge(a, b, weight=np.linalg.norm(positions[a] - positions[b]))
    graph = nx.minimum_spanning_tree(whole)
    graph.add_edges_from(edge for edge in whole.edges(data=True) if edge[2]["weight"] < 4)
    return positions.tolist(), graph


def connectivity(name):
    positions, graph = made_up_graph(name)
    return [
        {
            "image_id": f"v{a}",
            "pose": [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1],
            "included": a > 0,
            "unobstructed": [graph.has_edge(a, b) or {a, b} == {0, 1} for b in range(len(positions))],
        }
        for a, (x, y, z) in enumerate(positions)
    ]


def captions(name):
    levels = ("down", "middle", "top")
    return {
        f"v{a}": ["\n".join(f"{level}: {level} café {a}: {i}" for level in levels) for i in range(8)]
        for a in range(BUILDINGS[name])
    }


def walks(names, first_id, secret=False):
    listed = []
    for name in names:
        _, graph = made_up_graph(name)
        paths = [nx.dijkstra_path(graph, a, b) for a, b in combinations(sorted(graph), 2)]
        for path in sorted(paths, key=len, reverse=True)[:20:4]:
            listed.append(
                {
                    "scan": name,
                    "path_id": first_id + len(listed),
                    "path": [f"v{a}" for a in (path[:1] if secret else path)],
                    "heading": 0.7 * len(listed),
                    "instructions": [f"Wording {k}: [b]go[/b]" for k in range(3 if listed else 4)],
                }
            )
    return listed


@pytest.fixture(scope="session")
def _release_files():
    names = list(BUILDINGS)
    return {
        "data/R2R_train.json": walks(names, 100),
        "data/R2R_val_unseen.json": walks(names[:2], 200),
        "data/R2R_test.json": walks(names[2:], 300, secret=True),
        **{f"connectivity/{name}_connectivity.json": connectivity(name) for name in names},
        **{f"observations_list/{name}.json": captions(name) for name in names},
        "objects_list/madeUpHome1.json": {"v1": [{"chair": 1}]},
        "observations_list_summarized/madeUpHome1.json": {"v1": ["A room."] * 8},
    }


@pytest.fixture
def release(_release_files, tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEBODY_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    for name, content in _release_files.items():
        path = tmp_path / "release" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content), "utf-8")
    return tmp_path / "release"


@pytest.fixture
def store(release):
    return import_r2r([release])


@pytest.fixture
def plain(monkeypatch):
    """The reference, with `.buildings(store, names)` for its version of each."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    import plain_r2r

    def buildings(store, names):
        graphs = {name: store.graph(name) for name in names}
        return {
            name: plain_r2r.PlainBuilding(g.viewpoints, g.positions, g.edges) for name, g in graphs.items()
        }

    monkeypatch.setattr(plain_r2r, "buildings", buildings, raising=False)
    return plain_r2r
