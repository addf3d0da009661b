"""What `homebody eval fetch` does not tell.

python benchmarks/grounding.py lookalikes            tdu on generated rooms that it never saw, by cue
python benchmarks/grounding.py steps valid_unseen    the steps dropped, and what true classes would score
python benchmarks/grounding.py speed                 the time for a new frame and for another sentence
"""

import argparse
import time
from collections import Counter, defaultdict
from itertools import islice
from statistics import fmean, median

import numpy as np

from homebody.cli.console import print_table
from homebody.core.classes import PICKUPABLE, WHOLE_OF
from homebody.data.alfred.store import AlfredStore
from homebody.evaluation.fetch.pickups import by_trajectory, replayed
from homebody.evaluation.fetch.scores import answer_terms
from homebody.grounding.grounder import Grounder
from homebody.training.lookalikes import lookalike_frames

FIRST_ROOM = 1000
"""Beyond the held-out rooms on which training chooses its epoch."""


def questions(frames: int):
    for frame in islice(lookalike_frames("held_out", FIRST_ROOM), frames):
        found = frame.observation.detections
        portable = [at for at, cls in enumerate(found.classes) if cls in PICKUPABLE]
        yield frame.observation.rgb, found.labels, portable, frame.questions


def lookalikes(grounder: Grounder, frames: int) -> None:
    top1, with_none = defaultdict(list), defaultdict(list)
    for rgb, labels, portable, asked in questions(frames):
        for sentence, target, alike, description in asked:
            chances = grounder.probabilities(rgb, labels, sentence, portable)
            best = portable[chances.argmax()]
            for cue in (description.cues[0] if len(description.cues) == 1 else "two cues", "whole"):
                with_none[cue].append((best if chances.sum() > 0.5 else -1) == target)
                if target >= 0 and len(alike) > 1:
                    top1[cue].append(best == target)
    print_table(
        ["Cue", "With look-alikes", "Top-1", "All sentences", 'Right, with "none"'],
        [
            (cue, len(right), f"{fmean(right):.1%}", len(with_none[cue]), f"{fmean(with_none[cue]):.1%}")
            for cue, right in sorted(top1.items())
        ],
    )


def steps(split: str) -> None:
    store, dropped, kinds = AlfredStore.open(), Counter(), Counter()
    binary, top1 = [], []
    for episodes in by_trajectory(store.episode_ids(split)).values():
        for frame, requests in replayed(store, episodes, dropped):
            target, candidates = requests[0].target, frame.candidates.tolist()
            alike, is_slice = frame.alike(target), frame.things[target].cls in WHOLE_OF
            kinds["alone" if len(alike) == 1 else "slices" if is_slice else "other alike"] += len(requests)
            terms = answer_terms([each in alike for each in candidates], candidates.index(target), 0.5)
            binary += [terms["binary_accuracy"][0] / 2] * len(requests) if len(candidates) > 1 else []
            top1 += [1 / len(alike)] * len(requests)
    print(f"{split}: {kinds.total():,} sentences {dict(kinds)}, dropped {dict(dropped)}")
    print(f"Told every true class and the target's: binary {fmean(binary):.1%}, top-1 {fmean(top1):.1%}")


def speed(grounder: Grounder) -> None:
    times, regions = ([], []), []
    for rgb, labels, portable, asked in questions(300):
        regions.append((labels.max(), len(portable)))
        for taken in times:
            began = time.process_time()
            grounder.probabilities(rgb, labels, asked[0].sentence, portable)
            taken.append(1000 * (time.process_time() - began))
    print("Median of {:.0f} regions and {:.0f} candidates:".format(*np.median(regions, axis=0)), end=" ")
    print(f"a new frame {median(times[0]):.2f} ms, another sentence {median(times[1]):.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["lookalikes", "steps", "speed"])
    parser.add_argument("split", nargs="?", default="valid_unseen")
    parser.add_argument("--frames", type=int, default=1500)
    parser.add_argument("--weights")
    options = parser.parse_args()
    if options.what == "steps":
        steps(options.split)
    elif options.what == "speed":
        speed(Grounder(options.weights))
    else:
        lookalikes(Grounder(options.weights), options.frames)


if __name__ == "__main__":
    main()
