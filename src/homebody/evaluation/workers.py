"""Playing episodes in worker processes, which never outlive the run."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait

from homebody.core.errors import HomebodyError
from homebody.evaluation.outcomes import Outcome

Play = Callable[[str], Outcome]

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_play: Play


def play_in_workers(
    play: Play, episodes: Sequence[str], workers: int, together: int = 1
) -> Iterator[Outcome]:
    """Records as they are finished. Each worker unpickles `play` once; closing the iterator ends them all."""
    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, initializer=_begin, initargs=(play, lifeline))
    with pool, lifeline, our_end:
        try:
            with _one_thread_each():
                futures = [
                    pool.submit(_work, episodes[start : start + together])
                    for start in range(0, len(episodes), together)
                ]
            for future in as_completed(futures):
                yield from future.result()
        except BrokenProcessPool:
            raise HomebodyError(
                "A worker died, by a crash or for lack of memory: repeat the command to resume, with fewer "
                "--workers if memory is short. A script needs `if __name__ == '__main__'` around evaluate."
            ) from None
        pool.shutdown()


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Numerical libraries read these as they load, so a worker has to be born with them."""
    saved = {name: os.environ[name] for name in _THREAD_LIMITS if name in os.environ}
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    try:
        yield
    finally:
        for name in _THREAD_LIMITS:
            del os.environ[name]
        os.environ.update(saved)


def _begin(play: Play, lifeline: Connection) -> None:
    global _play
    _play = play
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    os.dup2(2, 1)  # What an agent prints must not end up in --json.
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(1)


def _work(episodes: Sequence[str]) -> list[Outcome]:
    return [_play(episode) for episode in episodes]
