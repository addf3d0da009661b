"""A made-up speaker, who picks a thing in a scene and says just enough to tell it from the rest."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from homebody.core.arrays import Floats
from homebody.grounding.photos.boxes import areas, centres, shared_areas, shared_sides
from homebody.training.photos.scenes import KINDS, Scene

PLACES = {
    "left": 12, "right": 12, "top": 3.5, "bottom": 3.5, "middle": 6, "front": 9, "back": 3.5, "far": 1,
    "top left": 2, "top right": 2, "bottom left": 2, "bottom right": 2,
    "front left": 1, "front right": 1, "back left": 0.7, "back right": 0.7,
    "top middle": 0.7, "bottom middle": 0.7, "front middle": 0.7, "back middle": 0.3,
    "middle left": 0.5, "middle right": 0.5, "left edge": 0.5, "right edge": 0.5, "edge": 0.7,
    "big": 3, "small": 2.5, "tall": 1.3, "short": 1, "partial": 2.5, "whole": 2, "first": 0.5, "last": 0.5,
    "second left": 2, "second right": 2, "third left": 0.8, "third right": 0.8, "fourth left": 0.3,
    "fourth right": 0.3, "second top": 0.4, "second bottom": 0.4, "second front": 0.6, "second": 0.5,
    "second big": 0.3, "third": 0.2, "first left": 0.4, "first right": 0.4,
    "last left": 0.2, "last right": 0.3,
}  # fmt: skip
"""How often each is said."""
RELATIONS = {
    "with": 7, "on": 3, "by": 7, "left of": 2, "right of": 2, "above": 1, "below": 1.5, "behind": 2.5,
    "before": 2, "between": 0.7, "without": 1.2, "away": 0.7,
}  # fmt: skip
_RANKS = {"second": 1, "third": 2, "fourth": 3}


class Meaning(NamedTuple):
    target: int
    """-1 if the scene has no such thing."""
    kind: int
    named: bool
    look: int
    """-1 if none is mentioned."""
    subtle: bool
    """Whether the look is one that the backbones hardly see, unlike a colour."""
    place: str
    relation: str = ""
    landmark: int = -1
    landmark_look: bool = False


def speak(scene: Scene, random: Random) -> Meaning:
    while True:
        if meaning := _attempt(scene, random):
            return meaning


def _attempt(scene: Scene, random: Random) -> Meaning | None:
    size = np.log(areas(scene.corners))
    prominence = np.minimum(size - size.max() + 1.5, 0) + 0.4 * size
    first = random.choices(range(len(size)), (np.exp(prominence) * (1 + 3 * (scene.kinds == 0))).tolist())[0]
    kind = int(scene.kinds[first])
    look = int(scene.looks[first]) if random.random() < 0.33 else -1
    plain = look < 0
    place = _draw(PLACES, random) if random.random() < (0.72 if plain else 0.25) else ""
    if place and " " not in place and random.random() < 0.06:
        place += " " + random.choice([each for each in ("big", "small", "partial", "front") if each != place])
    relation = (
        _draw(RELATIONS, random) if random.random() < (0.12 if place else 0.8 if plain else 0.2) else ""
    )
    named = kind != 0 or random.random() < 0.85 or not (place or relation or not plain)
    meaning = Meaning(first, kind, named, look, random.random() < 0.5, place)
    if random.random() < 0.015:
        return meaning._replace(target=-1, kind=KINDS, named=True)
    peers = np.flatnonzero((scene.kinds == kind) & (plain | (scene.looks == look)))
    peers = peers[size[peers] > size[peers].max() - random.uniform(2, 3)]  # Specks go unnoticed.
    if len(peers) == 1 and (place or relation) and random.random() < 0.6:
        return None
    corners = scene.corners[peers]
    noise = np.array([random.gauss(0, 0.035) for _ in peers])
    # With nothing else to go by, people mean the one that stands out.
    fit = noise + (size[peers] - size[peers].max()) * (0.035 if place or relation else 0.15)
    senses = place.split()
    rank = _RANKS.get(senses[0], 0) if senses else 0
    if len(senses) > 1 and senses[0] in (*_RANKS, "first", "last"):
        senses = senses[1:]
    for sense in senses:
        fit += _place_fit(sense, corners, random)
    if relation:
        others = [at for at in range(len(size)) if at != first and size[at] > size.max() - 4]
        if not others:
            return None
        landmark = random.choices(others, [0.15 if scene.kinds[at] == kind else 1 for at in others])[0]
        specific = scene.kinds[landmark] == kind or random.random() < 0.35
        alike = (scene.kinds == scene.kinds[landmark]) & (
            ~np.bool(specific) | (scene.looks == scene.looks[landmark])
        )
        holds = _relation_fit(relation, corners, scene.corners[alike])
        fit += np.where(alike[peers], -2, holds)
        if alike[peers[fit.argmax()]] or holds[fit.argmax()] < 0.35:
            return None
        meaning = meaning._replace(relation=relation, landmark=landmark, landmark_look=bool(specific))
    order = np.argsort(-fit)
    if len(peers) < rank + 1 + (rank > 0 and random.random() < 0.8) or not _is_clear(fit[order], rank):
        return None
    target = int(peers[order[rank]])
    if size[target] < size.max() - random.uniform(2, 4) or not _is_sensible(senses, rank, corners, order[0]):
        return None
    return meaning._replace(target=target)


def _draw(odds: dict[str, float], random: Random) -> str:
    return random.choices(list(odds), list(odds.values()))[0]


def _is_clear(fits: Floats, rank: int) -> bool:
    return bool((-np.diff(fits[max(rank - 1, 0) : rank + 2]) > (0.05 if rank else 0.1)).all())


def _is_sensible(senses: Sequence[str], rank: int, corners: Floats, best: int) -> bool:
    """Nobody says "left" of a lone thing on the right, or "middle" of one of two."""
    x, y = centres(corners)[best]
    if rank or len(corners) > 2:
        return True
    lone = len(corners) == 1
    leanings = {"left": 0.5 - x, "right": x - 0.5, "top": 0.5 - y, "bottom": y - 0.5}
    leanings["middle"] = 0.15 - abs(x - 0.5) if lone else 0.12 - abs(x - 0.5) - 0.25
    leanings["back"], leanings["front"] = leanings["top"], leanings["bottom"]
    return all(leanings.get(sense, 1) > (0 if lone else -0.25) for sense in senses)


def _place_fit(sense: str, corners: Floats, random: Random) -> Floats:
    (x, y), size = centres(corners).T, np.log(areas(corners))
    nearness = 0.8 * corners[:, 3] + 0.2 * y + 0.13 * size
    margins = np.hstack([corners[:, :2], 1 - corners[:, 2:]])
    cut = (margins < 0.005) @ np.array([1, 0.6, 1, 0.5])
    if sense in ("first", "last", *_RANKS):  # People count from the front, or else from the left.
        fit: Floats = nearness if random.random() < 0.55 else -x
        return -fit if sense == "last" else fit
    if sense == "middle":
        share = random.uniform(0.3, 1)  # Of the group's middle, against the picture's.
        across, down = (v - share * np.median(v) - (1 - share) * 0.5 for v in (x, y))
        return np.asarray(-1.3 * np.hypot(across, 0.7 * down))
    height = np.log(corners[:, 3] - corners[:, 1] + 1e-3)
    fits = {
        "left": -x,
        "right": x,
        "top": -y,
        "bottom": y,
        "front": nearness,
        "back": -nearness,
        "far": -nearness,
        "big": 0.3 * size,
        "small": -0.3 * size,
        "tall": 0.3 * height - 0.7 * corners[:, 1],
        "short": 0.7 * corners[:, 1] - 0.3 * height,
        "partial": 0.25 * cut.clip(max=1) - 0.15 * size + 0.2 * abs(x - 0.5),
        "whole": 0.2 * size - 0.2 * cut.clip(max=1) - 0.2 * abs(x - 0.5),
        "edge": 0.7 * np.hypot(x - 0.5, y - 0.5),
    }
    return np.asarray(fits[sense])


def _relation_fit(relation: str, corners: Floats, landmarks: Floats) -> Floats:
    """From 0 to 1, for the landmark that suits each thing best."""
    shared = shared_areas(corners, landmarks)
    covers, covered = shared / areas(landmarks), shared / areas(corners)[:, None]
    across, down = (centres(corners)[:, None] - centres(landmarks)).transpose(2, 0, 1)
    gap = np.linalg.norm(np.minimum(shared_sides(corners, landmarks), 0), axis=2)
    near = np.exp(-4 * gap - 1.5 * np.hypot(across, down))
    feet = corners[:, 3, None] - landmarks[:, 3]

    def beside(along: Floats, aside: Floats) -> Floats:
        return np.asarray((along > 0.04) * (along / (np.hypot(along, aside) + 1e-6)) * near**0.5)

    fits = {
        "with": np.maximum(covers, 0.8 * covered) * near**0.5,
        "on": np.maximum(covered, 0.7 * covers) ** 0.5 * np.where(down < 0.03, 1, 0.5) * near**0.5,
        "by": near * (1 - 0.3 * np.maximum(covers, covered)),
        "left of": beside(-across, down),
        "right of": beside(across, down),
        "above": beside(-down, across),
        "below": beside(down, across),
        "behind": near**0.7 * np.where(feet < 0, 1, 0.4),
        "before": near**0.7 * np.where(feet > 0, 1, 0.4),
    }
    best = {name: fit.max(axis=1) for name, fit in fits.items()}
    best["between"] = np.minimum(best["left of"], best["right of"])
    best["without"] = (best["with"].max() > 0.5) * (1 - best["with"])
    best["away"] = 1 - near.max(axis=1)
    return np.asarray(best[relation])
