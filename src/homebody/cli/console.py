"""Tables for standard output and progress bars for standard error. Neither reads markup in users' text."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

LOG_SECONDS = 30


class _Bars(Progress):
    """Silent until there is a task. Where nothing can be redrawn, as in a file, it logs now and then."""

    _logged = 0.0

    def __enter__(self) -> Self:
        self._logged = self.get_time()
        return self

    def __exit__(self, *_: object) -> None:
        if self.live.is_started:
            self.stop()

    def add_task(self, *args: Any, **kwargs: Any) -> TaskID:
        self.start()
        return super().add_task(*args, **kwargs)

    def update(self, task_id: TaskID, **changes: Any) -> None:
        super().update(task_id, **changes)
        if not self.console.is_terminal and self.get_time() > self._logged + LOG_SECONDS:
            self._logged = self.get_time()
            self.console.print(self.make_tasks_table(task for task in self.tasks if task.id == task_id))


def progress_bars() -> Progress:
    return _Bars(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is a label, and the rest are aligned as numbers."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False, emoji=False).print(table)
