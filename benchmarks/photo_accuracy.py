"""Top-1 of `homebody ground`, and of each backbone alone, on photos with human expressions.

FOLDER holds the photos and annotations.jsonl, with a line for each photo:
{"image": PATH, "objects": [{"bbox_xywh": [X, Y, W, H], "expressions": [{"text": ..., "source": ...}]}]}
Photos with one object are left out. Its own region must overlap the target by an IoU of 0.5.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

from homebody.data.home import home
from homebody.grounding.photos.boxes import ious
from homebody.grounding.photos.grounder import PhotoGrounder
from homebody.grounding.photos.reader import Photo

RESAMPLES = 5000


class Trial(NamedTuple):
    photo: Photo
    sentence: str
    boxes: list
    target: int


class Outcome(NamedTuple):
    tdu: bool
    backbone: bool
    verdict: str


def given_boxes(grounder, trial):
    """SigLIP alone takes the crop that is most like the whole sentence."""
    answer = grounder(trial.photo, trial.sentence, trial.boxes)
    corners = trial.photo.corners(trial.boxes)
    alone = (grounder.sight(trial.photo).crops(corners) @ grounder.matcher_text(trial.sentence)).argmax()
    right = ious(corners, corners[[trial.target]])[:, 0] >= 0.95  # A thing may have been boxed twice.
    return Outcome(right[answer.candidates.index(answer.best)], right[alone], answer.verdict)


def own_regions(grounder, trial):
    """OWL-ViT alone takes the box that scores best for the whole sentence."""
    answer, detections = grounder(trial.photo, trial.sentence), grounder.sight(trial.photo).detections
    text = grounder.cache.get(
        ("texts", grounder.owl.identity, [trial.sentence]), lambda: grounder.owl.embed_texts([trial.sentence])
    )
    best, target = trial.photo.corners([answer.best.box, trial.boxes[trial.target]])
    chosen = np.stack([best, detections.corners[detections.logits(text).argmax()]])
    return Outcome(*(ious(chosen, target[None])[:, 0] >= 0.5), answer.verdict)


def figures(trials, outcomes):
    """Each top-1 and their paired difference, with 95% intervals from resampling whole photos."""
    sums = defaultdict(lambda: np.zeros(4))
    for trial, outcome in zip(trials, outcomes, strict=True):
        sums[trial.photo.digest] += (
            1,
            outcome.tdu,
            outcome.backbone,
            int(outcome.tdu) - int(outcome.backbone),
        )
    table = np.array(list(sums.values()))
    drawn = table[np.random.default_rng(0).integers(len(table), size=(RESAMPLES, len(table)))].sum(axis=1)
    low, high = np.percentile(100 * drawn[:, 1:] / drawn[:, :1], [2.5, 97.5], axis=0)
    means = 100 * table[:, 1:].sum(axis=0) / len(trials)
    return [f"{mean:.1f} ({a:.1f} to {b:.1f})" for mean, a, b in zip(means, low, high, strict=True)]


def report(grounder, sets):
    """A table with a row for each mode and set. The first set holds all the trials."""
    everything, rows, verdicts = next(iter(sets.values())), [], []
    for mode, ask in (("Given boxes", given_boxes), ("Own regions", own_regions)):
        asked = track(everything, mode, console=Console(stderr=True))
        outcomes = {id(trial): ask(grounder, trial) for trial in asked}
        for name, trials in sets.items():
            rows.append([mode, name, str(len(trials)), *figures(trials, [outcomes[id(t)] for t in trials])])
        for verdict in ("sure", "close", "none"):
            hits = [outcome.tdu for outcome in outcomes.values() if outcome.verdict == verdict]
            verdicts.append(f"{mode}, {verdict}: {len(hits)} answers, {sum(hits)} right")
    print("| Mode | Expressions | Count | tdu | Backbone alone | Difference |\n|---|---|--:|--:|--:|--:|")
    print(*(f"| {' | '.join(row)} |" for row in rows), "", *verdicts, sep="\n")
    print(f"Chance among given boxes: {np.mean([1 / len(trial.boxes) for trial in everything]):.1%}")


def annotated(folder):
    """All the trials; one for each object, taking its expressions in turn; and those of each source."""
    everything, one_each, by_source = [], [], defaultdict(list)
    for line in (folder / "annotations.jsonl").read_text("utf-8").splitlines():
        record = json.loads(line)
        photo, boxes = Photo(folder / record["image"]), [each["bbox_xywh"] for each in record["objects"]]
        for target, thing in enumerate(record["objects"] if len(boxes) > 1 else ()):
            trials = [Trial(photo, each["text"], boxes, target) for each in thing["expressions"]]
            everything += trials
            one_each.append(trials[len(one_each) % len(trials)])
            for trial, expression in zip(trials, thing["expressions"], strict=True):
                by_source[expression["source"].partition("_")[0]].append(trial)
    return {"all": everything, "one for each object": one_each, **dict(sorted(by_source.items()))}


def add_model_options(parser):
    parser.add_argument("--weights", type=Path, help="a run of `homebody train tdu-photos`")


def grounder_of(options):
    return PhotoGrounder(options.weights, cache=home() / "photo-cache")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    add_model_options(parser)
    options = parser.parse_args()
    report(grounder_of(options), annotated(options.folder))


if __name__ == "__main__":
    main()
