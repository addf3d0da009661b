"""How often the parser reads ALFRED's instructions rightly, and how far its probabilities can be trusted.

python benchmarks/parser.py valid_seen valid_unseen
python benchmarks/parser.py train_held_out --weights runs/parser/parser.npz
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from homebody.agents.language.parser import SHIPPED, Parser, Reading
from homebody.cli.console import print_table
from homebody.core.episodes import Episode
from homebody.core.tasks import Instruction, Task
from homebody.data.alfred.store import AlfredStore
from homebody.training.parser.examples import sources

BINS = 10


def needed(task: Task) -> Task:
    """As in FILM, the lamp's class is no needed argument: an agent switches on whichever lamp it finds."""
    return replace(task, lamp="")


def merged(readings: Sequence[Reading]) -> dict[Task, float]:
    """The probability of each set of needed arguments, in the order of the readings."""
    chances: dict[Task, float] = {}
    for task, probability in readings:
        chances[needed(task)] = chances.get(needed(task), 0) + probability
    return chances


def calibration_error(claimed: np.ndarray, right: np.ndarray) -> float:
    bins = np.minimum(claimed * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, claimed - right)).sum() / len(claimed))


def measure(parser: Parser, episodes: Sequence[Episode], with_steps: bool) -> dict[str, str]:
    rows, claimed, hinted, seconds = [], [], [], 0.0
    for episode in episodes:
        assert episode.task
        instruction = episode.instruction if with_steps else Instruction(episode.instruction.goal)
        start = time.process_time()
        readings = parser.readings(instruction)
        seconds += time.process_time() - start
        chances, truth, best = merged(readings), episode.task, readings[0].task
        claimed.append(chances[needed(best)])
        rows.append(
            {
                "every needed argument": needed(best) == needed(truth),
                "and the lamp's class": best == truth,
                "among the best 3": needed(truth) in list(chances)[:3],
                "type": best.type == truth.type,
                "object": best.object == truth.object,
                "receptacle": best.receptacle == truth.receptacle,
            }
        )
        if source := sources(episode)[0]:
            places = parser.hints(instruction).object.places
            hinted.append(max(places, key=places.__getitem__) == source)
    shares = {name: np.mean([row[name] for row in rows]) for name in rows[0]}
    right = np.array([row["every needed argument"] for row in rows])
    shares["where the object is"] = np.mean(hinted)
    shares["calibration error"] = calibration_error(np.array(claimed), right)
    return {name: f"{share:.1%}" for name, share in shares.items()} | {
        "episodes": str(len(episodes)),
        "ms of CPU an instruction": f"{1000 * seconds / len(episodes):.1f}",
    }


def main() -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    arguments.add_argument("splits", nargs="+")
    arguments.add_argument("--weights", type=Path, default=SHIPPED)
    options = arguments.parse_args()
    parser, store = Parser.load(options.weights), AlfredStore.open()
    for split in options.splits:
        episodes = list(store.episodes(split))
        steps, goal = (measure(parser, episodes, with_steps) for with_steps in (True, False))
        print_table((split, "with steps", "goal alone"), ((name, steps[name], goal[name]) for name in steps))


if __name__ == "__main__":
    main()
