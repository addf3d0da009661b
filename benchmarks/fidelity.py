"""How closely the rebuilt rooms follow AI2-THOR, from the masks in ALFRED's demonstrations.

    python benchmarks/fidelity.py RELEASE --split train --by-class

RELEASE is an unpacked copy of ALFRED that has been imported with `homebody data add alfred`.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
from rich.progress import track

from homebody.core.actions import Action
from homebody.core.camera import FRAME_SIZE
from homebody.core.ids import class_of
from homebody.envs.alfred import AlfredEnv


def thor_masks(low_actions: list[dict]) -> Iterator[np.ndarray]:
    for low in low_actions:
        pixels = np.zeros(FRAME_SIZE**2, bool)
        for first, count in low["discrete_action"]["args"].get("mask", ()):
            pixels[first : first + count] = True
        yield pixels.reshape(FRAME_SIZE, FRAME_SIZE)


def replay(env: AlfredEnv, trajectory: dict, compared: dict[str, list[tuple[float, bool]]]) -> bool:
    """Aim with our masks. Compare them with THOR's for things that still lie where they started."""
    _, info = env.reset(options={"episode": f"{trajectory['task_id']}/0"})
    lifted = set()
    steps = zip(env.episode.demonstration.steps, thor_masks(trajectory["plan"]["low_actions"]), strict=True)
    for step, theirs in steps:
        ours = env.mask_of(step.target) if step.target else None
        if step.target and step.target not in lifted and not class_of(step.target).endswith("Sliced"):
            iou = np.count_nonzero(ours & theirs) / max(np.count_nonzero(ours | theirs), 1)
            selected = env.world.select(theirs)
            right = selected is not None and selected is env.world.find(step.target)
            compared[class_of(step.target)].append((iou, right))
        if step.action is Action.PickupObject:
            lifted.add(step.target)
        *_, terminated, truncated, info = env.act(step.action, ours)
        if terminated or truncated:
            break
    return info["success"]


def describe(masks: list[tuple[float, bool]]) -> str:
    ious, selections = zip(*masks, strict=True)
    return f"{len(masks):,} masks, right object {fmean(selections):.1%}, mean IoU {fmean(ious):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release", type=Path)
    parser.add_argument("--split", default="valid_unseen")
    parser.add_argument("--by-class", action="store_true")
    options = parser.parse_args()
    files = sorted(options.release.glob(f"**/{options.split}/*/*/traj_data.json"))
    if not files:
        parser.error(f"{options.release} has no trajectory of {options.split}")
    env, compared = AlfredEnv(options.split, channels=("instance",)), defaultdict(list)
    finished = [replay(env, json.loads(file.read_bytes()), compared) for file in track(files, transient=True)]
    for cls in sorted(compared) if options.by_class else ():
        print(f"{cls}: {describe(compared[cls])}")
    everything = [mask for masks in compared.values() for mask in masks]
    print(f"{options.split}: {len(files):,} replays, {fmean(finished):.1%} succeed; {describe(everything)}")


if __name__ == "__main__":
    main()
