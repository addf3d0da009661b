"""How many requests `homebody do` reads rightly, refuses needlessly, or misreads.

python benchmarks/understanding.py benchmarks/requests.txt
python benchmarks/understanding.py valid_unseen
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from homebody.agents.language.requests import NotUnderstoodError, understand
from homebody.agents.language.wording import describe
from homebody.core.tasks import Task
from homebody.data.alfred.store import AlfredStore


def code_of(task: Task) -> str:
    """As the files of requests write a task: "heat sliced Tomato DiningTable"."""
    words = (
        task.type.name.lower(),
        "sliced" * task.sliced,
        task.object,
        task.movable,
        task.receptacle,
        task.lamp,
    )
    return " ".join(filter(None, words))


def listed(path: Path) -> Iterator[tuple[str, str]]:
    """Each line is `request => tasks`, with `;` between tasks. One without tasks is to be refused."""
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            sentence, _, expected = line.partition(" => ")
            yield sentence, expected


def reading(sentence: str) -> tuple[str, str]:
    """The tasks, or else the refusal."""
    try:
        return "; ".join(code_of(tasks[0]) for tasks in understand(sentence).chores), ""
    except NotUnderstoodError as refusal:
        return "", str(refusal).partition(". Homebody can, for example")[0]


def on_file(path: Path) -> Iterator[tuple[str, str]]:
    for sentence, expected in listed(path):
        found, refusal = reading(sentence)
        if found == expected:
            yield "chores read rightly" if found else "non-chores refused", ""
        else:
            verdict = "chores refused" if refusal else "chores misread" if expected else "non-chores acted on"
            yield verdict, f"{sentence} => {found or refusal}"


def on_alfred(split: str) -> Iterator[tuple[str, str]]:
    """ALFRED's goals often leave out or misname part of their task, so another reading need not be wrong."""
    for episode in AlfredStore.open().episodes(split):
        goal = episode.instruction.goal
        try:
            chores = understand(goal).chores
        except NotUnderstoodError:
            yield "refused", ""
            continue
        if len(chores) == 1 and episode.task in chores[0]:
            yield "read as the episode's task", ""
        else:
            yield "read otherwise", f"{goal} => {'; '.join(describe(tasks[0]) for tasks in chores)}"


def main() -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    arguments.add_argument("source", help="a .txt file of requests, or a split of ALFRED for its goals")
    arguments.add_argument("--show", action="store_true", help="print each one that went wrong")
    options = arguments.parse_args()
    source = options.source
    verdicts = list(on_file(Path(source)) if source.endswith(".txt") else on_alfred(source))
    for verdict, detail in verdicts:
        if detail and options.show:
            print(f"{verdict}: {detail}")
    for verdict, count in Counter(verdict for verdict, _ in verdicts).most_common():
        print(f"{count:5} of {len(verdicts)}  {verdict}")


if __name__ == "__main__":
    main()
