"""Our frames beside real AI2-THOR frames of the same moments.

    python benchmarks/frames.py FOLDER --picture beside.png

FOLDER has `classes.json`, which names the values of the class masks, and for each trajectory
`SPLIT/TASK/TRIAL/` with `traj_data.json`, `images/` and `class_masks/`. Frame k is the view before action k.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from homebody.core.actions import Action
from homebody.core.episodes import ExpertStep
from homebody.envs.alfred import AlfredEnv

TILE, COLUMNS = 200, 10


class Moment(NamedTuple):
    photo: Path
    ours: np.ndarray
    thor_classes: np.ndarray
    our_classes: np.ndarray


def moments(trial: Path, names: list[str]) -> Iterator[Moment]:
    masks, photos = (sorted((trial / folder).iterdir()) for folder in ("class_masks", "images"))
    env = AlfredEnv(trial.parents[1].name, channels=("rgb", "instance"), size=Image.open(masks[0]).width)
    frames, _ = env.reset(options={"episode": f"{trial.name}/0"})
    steps = (*env.episode.demonstration.steps, ExpertStep(Action.Stop))
    for mask, photo, step in zip(masks, photos, steps, strict=False):
        whole = (cls.removesuffix("Sliced") for cls in env.instance_classes)
        values = np.array([names.index(cls) if cls in names else 0 for cls in whole])
        yield Moment(photo, frames["rgb"], np.asarray(Image.open(mask)), values[frames["instance"]])
        frames, *_ = env.act(step.action, env.mask_of(step.target) if step.target else None)


def describe(seen: list[Moment]) -> str:
    theirs, ours = (
        np.array([each.thor_classes for each in seen]),
        np.array([each.our_classes for each in seen]),
    )
    same, labelled = theirs == ours, theirs > 0
    return (
        f"{len(seen)} frames, {same.mean():.1%} of all pixels, {same[labelled].mean():.1%} of THOR's objects"
    )


def draw(trials: list[list[Moment]], path: Path) -> None:
    """For each trajectory, a row of THOR's frames over a row of ours."""
    sheet = Image.new("RGB", (COLUMNS * TILE, 2 * TILE * len(trials)))
    for row, seen in enumerate(trials):
        for column in range(COLUMNS):
            moment = seen[column * len(seen) // COLUMNS]
            for below, image in enumerate((Image.open(moment.photo), Image.fromarray(moment.ours))):
                sheet.paste(image.resize((TILE, TILE)), (column * TILE, (2 * row + below) * TILE))
    sheet.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()
    names = json.loads((options.folder / "classes.json").read_bytes())
    trials = {trial: list(moments(trial, names)) for trial in sorted(options.folder.glob("*/*/trial_*"))}
    for trial, seen in trials.items():
        print(f"{trial.parent.relative_to(options.folder)}: {describe(seen)}")
    print(f"Same class in all: {describe([moment for seen in trials.values() for moment in seen])}")
    if options.picture:
        draw(list(trials.values()), options.picture)


if __name__ == "__main__":
    main()
