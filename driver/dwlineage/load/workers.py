"""Run a function over many tasks on all cores. A task that dies or overruns costs only itself."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

from dwlineage.load.caps import STOP, Caps, Lost

Task = TypeVar("Task")
Result = TypeVar("Result")

RECURSION_LIMIT = 20_000  # a sum of thousands of terms is a tree that deep
_BATCHES_PER_WORKER, _LONGEST_BATCH = 32, 16
_DIED = Lost("the process died, perhaps for lack of memory or time")

# Workers are forked, so they find their work here and nothing large is pickled on the way in.
_work: tuple[Callable[[Any], Any], Sequence[Any], Sequence[int]] = (id, (), ())
_caps = cache(Caps)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batches(sizes: Sequence[int], workers: int) -> Iterator[list[int]]:
    """The positions of tasks that go to a worker together.

    The largest go first and alone, so that no worker is left with much to do at the end.
    """
    wanted = workers * _BATCHES_PER_WORKER
    most_tasks, most_bytes = min(_LONGEST_BATCH, len(sizes) // wanted), sum(sizes) // wanted
    batch: list[int] = []
    for position in sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True):
        batch.append(position)
        if len(batch) >= most_tasks or sum(sizes[each] for each in batch) > most_bytes:
            yield batch
            batch = []
    if batch:
        yield batch


def _start(parent: int, connection: int | None) -> None:
    """A worker must not outlive its load, or hold its connection and so its lock."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if connection is not None:
        os.close(connection)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _caps()
    gc.freeze()
    threading.Thread(target=watch, daemon=True).start()


def _run(positions: list[int]) -> list[Any]:
    function, tasks, sizes = _work
    return [_caps().run(partial(function, tasks[each]), sizes[each]) for each in positions]


def _stop(workers: set[multiprocessing.process.BaseProcess]) -> None:
    """Else the interpreter would wait for their tasks before it exits, also after Ctrl-C."""
    for worker in workers:
        with suppress(ProcessLookupError):
            if worker.pid:
                os.kill(worker.pid, STOP)


class Workers:
    def __init__(
        self,
        connection: int | None = None,
        on_progress: Callable[[str, int, int], None] = lambda *_: None,
    ) -> None:
        self._connection = connection
        self._on_progress = on_progress
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))

    def map(
        self,
        what: str,
        function: Callable[[Task], Result],
        tasks: Sequence[Task],
        size_of: Callable[[Task], int] = lambda _: 0,
    ) -> Iterator[tuple[Task, Result | Lost]]:
        """Each task with its result, as they finish. A task's caps grow with its size in bytes."""
        global _work
        sizes = [size_of(task) for task in tasks]
        _work = function, tasks, sizes
        waiting = list(batches(sizes, cores()))[::-1]
        done = 0
        try:
            while waiting:
                suspects: list[list[int]] = []
                for position, result in self._until_one_dies(waiting, suspects):
                    done += 1
                    self._on_progress(what, done, len(tasks))
                    yield tasks[position], result
                for position in (each for batch in suspects for each in batch):
                    alone = dict(self._until_one_dies([[position]], []))
                    yield tasks[position], alone.get(position, _DIED)
        finally:
            _work = id, (), ()

    def _until_one_dies(
        self, waiting: list[list[int]], suspects: list[list[int]]
    ) -> Iterator[tuple[int, Any]]:
        count = min(cores(), len(waiting))
        others = set(multiprocessing.active_children())
        pool = ProcessPoolExecutor(
            count, multiprocessing.get_context("fork"), _start, (os.getpid(), self._connection)
        )
        running: dict[Future[list[Any]], list[int]] = {}
        try:
            while waiting or running:
                # Few at a time, so that results do not pile up while the store takes them.
                while waiting and len(running) < 4 * count:
                    running[pool.submit(_run, waiting[-1])] = waiting[-1]
                    waiting.pop()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    results = future.result()
                    yield from zip(running.pop(future), results, strict=True)
        except BrokenProcessPool:
            suspects += running.values()
        finally:
            if waiting or running:  # Ctrl-C may come before a task is noted as running.
                _stop(set(multiprocessing.active_children()) - others)
            # Waiting matters: at exit Python would wake a pool that is closing its pipe.
            pool.shutdown(cancel_futures=True)
