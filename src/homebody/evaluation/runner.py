"""Running an agent over a split."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from rich.progress import Progress

from homebody.core.errors import HomebodyError
from homebody.evaluation import provenance
from homebody.evaluation.folders import FORMAT, default_folder, ordered_run, writing_run
from homebody.evaluation.player import AgentFactory, Player
from homebody.evaluation.records import Record
from homebody.evaluation.runs import Manifest, Run
from homebody.evaluation.settings import Settings
from homebody.evaluation.workers import play_in_workers

MAX_WORKERS = 1024


def evaluate(
    agent: str | AgentFactory = "steward",
    benchmark: str = "alfred",
    *,
    split: str | None = None,
    perception: str = "oracle",
    limit: int | None = None,
    seed: int = 0,
    goal_only: bool = False,
    true_task: bool = False,
    agent_settings: Mapping[str, str] | None = None,
    episodes: Sequence[str] = (),
    workers: int = 0,
    out: Path | str | None = None,
    under: Path | str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Score an agent on `alfred` (by default valid_unseen) or on `house`, the generated tasks.

    `agent` is a shipped agent's name, `module:Class`, or a class or function that makes an agent. With no
    `workers`, the episodes are played in this process. The run is kept in `out`, or in a folder of its own
    `under` another, and an unfinished one there is resumed; with neither, nothing is written.
    """
    if not 0 <= workers <= MAX_WORKERS:
        raise HomebodyError(f"Cannot run {workers} workers: give 1 to {MAX_WORKERS}, or 0 for this process.")
    settings = Settings.checked(
        benchmark=benchmark,
        agent=agent if isinstance(agent, str) else _name_of(agent),
        split=("test" if benchmark == "house" else "valid_unseen") if split is None else split,
        perception=perception,
        limit=limit,
        seed=seed,
        goal_only=goal_only,
        true_task=true_task,
        agent_settings=dict(agent_settings or {}),
        episodes=episodes,
    )
    if workers and any(mark in settings.agent for mark in ("<locals>", "<lambda>")):
        raise HomebodyError(f"Workers cannot import {settings.agent}: define it at the top of a module.")
    player = Player(settings, None if isinstance(agent, str) else agent)
    rooms = player.suite.rooms()
    player.check()
    code, data = provenance.code_digest(), player.suite.digest()
    manifest = Manifest(
        FORMAT, settings, code, provenance.versions(), provenance.hardware(), tuple(rooms), data
    )
    folder = Path(out) if out else default_folder(Path(under), manifest) if under else None
    progress = progress or Progress(disable=True)
    with ExitStack() as stack:
        writer = stack.enter_context(writing_run(folder, manifest)) if folder else None
        records = list(writer.earlier if writer else ())
        played = {record.episode for record in records}
        # Room by room, so that a worker builds each room once.
        pending = sorted((episode for episode in rooms if episode not in played), key=rooms.__getitem__)
        bar = progress.add_task(_status(settings, records), total=len(rooms), completed=len(records))
        for record in stack.enter_context(closing(_play(player, pending, workers))):
            records.append(record)
            if writer:
                writer.add(record)
            progress.update(bar, advance=1, description=_status(settings, records))
        run = ordered_run(manifest, records, folder)
        if writer:
            writer.finish(run)
    return run


def _name_of(factory: AgentFactory) -> str:
    if isinstance(factory, partial):
        return f"{_name_of(factory.func)} with {factory.args} and {factory.keywords}"
    if not hasattr(factory, "__qualname__"):
        raise HomebodyError(
            f"Got an instance of {type(factory).__name__}: give its class, or a function that makes one."
        )
    return f"{factory.__module__}:{factory.__qualname__}"


def _play(player: Player, episodes: list[str], workers: int) -> Generator[Record, None, None]:
    if workers and episodes:
        yield from play_in_workers(player, episodes, min(workers, len(episodes)))
    else:
        yield from map(player, episodes)


def _status(settings: Settings, records: list[Record]) -> str:
    solved = sum(record.success for record in records)
    return f"{settings.agent} on {settings.split}: {solved} of {len(records)} solved"
