"""Processes that map a function over tasks, survive the death of one of them, and end with their parent."""

from __future__ import annotations

import gc
import importlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, TypeVar

from occheck.collector import collect_rarely

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Task = TypeVar("Task")
Answer = TypeVar("Answer")

LARGEST_BATCH = 16


class Pool(Generic[Task, Answer]):
    """The processes start with the first task. `if_fatal` is the answer to a task that kills its process."""

    def __init__(self, size: int, work: Callable[[Task], Answer], if_fatal: Answer) -> None:
        self.size, self._work, self._if_fatal = size, work, if_fatal
        self._executor: ProcessPoolExecutor | None = None

    def begin(self, tasks: Sequence[Task]) -> Callable[[], list[Answer] | None]:
        """Hand over one batch. The result waits for its answers, and gives None if they were lost."""
        future: Future[list[Answer]] | None = None
        with suppress(BrokenExecutor):
            self._executor = self._executor or _start(self.size)
            future = self._executor.submit(_work_on_all, self._work, tasks)
        return lambda: (
            future.result() if future and not future.cancelled() and not future.exception() else None
        )

    def map(self, tasks: Sequence[Task], meanwhile: Callable[[], None]) -> Iterator[Answer]:
        """The answers in order. `meanwhile` is called once the tasks have been handed over."""
        done = 0
        while done < len(tasks):
            for answer in self._until_a_process_dies(tasks[done:], meanwhile):
                done += 1
                yield answer
            if done < len(tasks):
                # Any running task may have been the cause, so blame this one only if it dies alone.
                alone = list(self._until_a_process_dies([tasks[done]], lambda: None))
                done += 1
                yield alone[0] if alone else self._if_fatal

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(cancel_futures=True)
            self._executor = None

    def _until_a_process_dies(self, tasks: Sequence[Task], meanwhile: Callable[[], None]) -> Iterator[Answer]:
        self._executor = self._executor or _start(self.size)
        batches = list(_batches(tasks, self.size))
        try:
            futures = [self._executor.submit(_work_on_all, self._work, batch) for batch in batches]
            meanwhile()
            for batch, future in zip(batches, futures, strict=True):
                too_deep_to_send = isinstance(future.exception(), RecursionError)
                yield from map(self._work, batch) if too_deep_to_send else future.result()
        except BrokenExecutor:
            self.close()


def _batches(tasks: Sequence[Task], processes: int) -> Iterator[Sequence[Task]]:
    """Neighbouring steps share much of their work. The batches shrink, so that the processes end together."""
    start = 0
    while start < len(tasks):
        size = max(1, min(LARGEST_BATCH, (len(tasks) - start) // (2 * processes)))
        yield tasks[start : start + size]
        start += size


def _work_on_all(work: Callable[[Task], Answer], tasks: Sequence[Task]) -> list[Answer]:
    """Ctrl-C ends the process only here: half an answer would leave its parent waiting for the rest."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        return [work(task) for task in tasks]
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _start(size: int) -> ProcessPoolExecutor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    if can_fork:  # import once, for all the workers
        for module in ("occheck.prover", "occheck.adversary"):
            importlib.import_module(module)
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    executor = ProcessPoolExecutor(size, context, _prepare_process)
    if can_fork:  # a Ctrl-C between two forks would be lost, or leave a process waiting for ever
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            executor.submit(int)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)
    return executor


def _prepare_process() -> None:
    """Have it stop when the process that started it is killed."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what it inherits is no garbage, and would be copied if it were looked through
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    threading.Thread(target=watch, daemon=True).start()
