"""Mask and depth quality of a perception mode, and its time for a frame. docs/perception.md has the figures.

python benchmarks/perception.py alfred --split valid_unseen
python benchmarks/perception.py house
python benchmarks/perception.py frames FOLDER
python benchmarks/perception.py thor FOLDER
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from homebody.core.camera import Pose
from homebody.core.classes import INTERACTIVE
from homebody.core.errors import HomebodyError
from homebody.core.observations import Observation
from homebody.data.alfred.store import AlfredStore
from homebody.envs.alfred import alfred_scene
from homebody.house.generator import generate_episode
from homebody.house.scene import Scene
from homebody.perception.detector import DetectorPerceiver
from homebody.perception.frames import read_frames
from homebody.perception.learned.detector import LearnedDetector
from homebody.perception.modes import make_perceiver
from homebody.perception.quality import LEAST_PIXELS, quality
from homebody.perception.view import Perceiver, View
from homebody.training.perception.tours import tour


class Timed:
    def __init__(self, perceiver: Perceiver) -> None:
        self.perceiver, self.channels = perceiver, perceiver.channels
        self.seconds: list[float] = []

    def perceive(self, view: View) -> Observation:
        start = time.process_time()
        observation = self.perceiver.perceive(view)
        self.seconds.append(time.process_time() - start)
        return observation


def alfred(split: str, count: int) -> Iterator[View]:
    store = AlfredStore.open()
    ids = store.episode_ids(split)
    for index in range(count):
        episode = store.episode(ids[index * len(ids) // count])
        yield from tour(alfred_scene(episode.room), episode, Random(index))


def house(count: int) -> Iterator[View]:
    for seed in range(count):
        room, episode = generate_episode(seed)
        yield from tour(Scene(room), episode, Random(seed))


def thor(perceiver: Perceiver, folder: Path) -> dict[str, float]:
    """These frames have class masks and no depth, so a detection is right if most of it has its class."""
    names = np.array(json.loads((folder / "classes.json").read_text()))
    right, sure, found = [], [], []
    for path in sorted(folder.glob("*/*/*/images/*")):
        rgb = np.array(Image.open(path).convert("RGB"))
        truth = np.array(Image.open(next((path.parents[1] / "class_masks").glob(f"{path.stem}.*"))))
        seen = perceiver.perceive(View(rgb, None, None, [], [], Pose(0, 0, 0))).detections
        named = set()
        for index in np.flatnonzero(seen.pixels >= LEAST_PIXELS):
            right.append(np.mean(names[truth[seen.mask(index)]] == seen.classes[index]) > 0.5)
            sure += right[-1:] * bool(seen.scores[index] >= 0.9)
            named |= {seen.classes[index]} if right[-1] else set()
        present = names[np.flatnonzero(np.bincount(truth.ravel()) >= LEAST_PIXELS)]
        found += [name in named for name in present if name in INTERACTIVE]
    samples = {"precision": right, "precision_at_score_0.9": sure, "class_recall": found}
    return {name: float(np.mean(values)) for name, values in samples.items() if values}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", choices=["alfred", "house", "frames", "thor"])
    parser.add_argument("folder", nargs="?", type=Path, default=Path())
    parser.add_argument("--split", default="valid_unseen")
    parser.add_argument("--episodes", type=int, default=200)
    parser.add_argument("--perception", default="learned")
    options = parser.parse_args()
    mode = options.perception  # The shipped detector is timed without its memory of frames.
    perceiver = Timed(
        DetectorPerceiver(LearnedDetector(memory=0)) if mode == "learned" else make_perceiver(mode)
    )
    if options.source == "thor":
        figures = thor(perceiver, options.folder)
    elif options.source == "frames":
        figures = quality(perceiver, read_frames(options.folder))
    elif options.source == "house":
        figures = quality(perceiver, house(options.episodes))
    else:
        figures = quality(perceiver, alfred(options.split, options.episodes))
    for name, value in figures.items():
        print(f"{name:<32}{value:.3f}")
    seconds = perceiver.seconds[1:] or perceiver.seconds  # The first frame loads the compiled code.
    print(f"{len(perceiver.seconds)} frames, {1000 * np.mean(seconds):.2f} ms of CPU time each")


if __name__ == "__main__":
    try:
        main()
    except (HomebodyError, OSError) as error:
        raise SystemExit(str(error)) from None
