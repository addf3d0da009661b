"""Made-up questions for `tdu`, which reach it through the same code as real ones."""

from random import Random

import numpy as np

from homebody.core.arrays import Floats
from homebody.grounding.photos.boxes import areas, ious
from homebody.grounding.photos.evidence import query_of
from homebody.grounding.photos.phrases import read
from homebody.grounding.photos.regions import SAME_THING, regions_of
from homebody.grounding.queries import Query
from homebody.training.photos.backbones import detect, owl_logits, siglip_logits
from homebody.training.photos.scenes import Scene, make_scene
from homebody.training.photos.speaker import speak
from homebody.training.photos.wording import wording

SENTENCES_A_SCENE = 4


def scene_queries(seed: int, number: int, held_out: bool) -> list[Query]:
    """Half with given boxes, and half with the detector's own."""
    rng = np.random.default_rng([seed, number, held_out])
    random = Random(int(rng.integers(2**63)))
    scene = make_scene(random)
    seen, queries = detect(scene, rng), []
    for turn in range(SENTENCES_A_SCENE):
        meaning = speak(scene, random)
        reading = read(wording(meaning, scene, random).split())
        given = boxed(scene, meaning.target, rng) if turn % 2 else None
        regions = regions_of(seen.corners, owl_logits(scene, seen, meaning, rng), given)
        candidates = regions.corners[: regions.candidates]
        query = query_of(reading, regions, siglip_logits(scene, candidates, meaning, regions.given, rng))
        overlaps = ious(candidates, scene.corners[[meaning.target]])[:, 0]
        found = meaning.target >= 0 and overlaps.max() >= SAME_THING
        queries.append(query._replace(target=int(overlaps.argmax()) if found else -1))
    return queries


def boxed(scene: Scene, target: int, rng: np.random.Generator) -> Floats:
    """The boxes that someone gives: the target's, and those of some other things, mostly of its kind."""
    size = np.log(areas(scene.corners))
    alike = scene.kinds == scene.kinds[target]
    odds = np.where(alike, rng.uniform(0.5, 1.3), rng.choice([0.05, 0.3, 1.0]))
    ease = odds * (size - size.max() + 3.2).clip(0.1, 1) - rng.random(len(size))
    if target >= 0:
        ease[target] = np.inf
    count = np.clip((ease > 0).sum(), 1 if rng.random() < 0.1 else 2, 7)
    return np.asarray(scene.corners[rng.permutation(np.argsort(-ease)[:count])])
