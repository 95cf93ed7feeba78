"""Running jobs on every core. What a job finds depends on the job alone, never on where it runs."""

from __future__ import annotations

import gc
import importlib
import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from occheck.checker.cache import Cache
from occheck.checker.failure import Failure
from occheck.collector import collect_rarely

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Found = TypeVar("Found", covariant=True)
Progress = Callable[[str, int, int], None]  # the activity, the jobs done, the jobs in all
LARGEST_BATCH = 16
EARLY_BATCH = 40
SHORT_FINDING = 200  # characters: too few for a proof or an instance, so not worth sending to a worker
_DIED = Failure("internal error: the process that checked it died")


class Job(Protocol[Found]):
    def key(self) -> str:
        """Equal for two jobs only if they find the same."""

    def work(self) -> Any:
        """Search, and return JSON data."""

    def accept(self, finding: Any) -> Found:
        """Check what `work` returned, now or in an earlier run. Raises if it does not hold."""


class _Task(NamedTuple):
    job: Job[Any]
    stored: str | None  # what the cache has for it


class _Answer(NamedTuple):
    outcome: Any  # or a Failure
    finding: str | None = None  # unless it is the stored one


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Close it after use. With a count of 1, everything runs in this process."""

    def __init__(self, count: int = 1, progress: Progress | None = None) -> None:
        self._count = count
        self._progress = progress or (lambda activity, done, total: None)
        self._pool: ProcessPoolExecutor | None = None
        self._queued: dict[Job[Any], _Task] = {}
        self._begun: dict[Job[Any], tuple[Future[list[_Answer]], int]] = {}  # its batch, and its place there

    def limit(self, count: int) -> None:
        """Start no more processes than this."""
        self._count = max(1, min(self._count, count))

    def anticipate(self, job: Job[Any], cache: Cache) -> None:
        """Begin a likely job early: once there are enough such, or behind the next jobs that are run."""
        if self._count > 1:
            self._queued[job] = _Task(job, cache.get(job.key()))
        if len(self._queued) == EARLY_BATCH:
            self._begin_queued(EARLY_BATCH)

    def run(self, activity: str, jobs: Sequence[Job[Found]], cache: Cache) -> list[Found | Failure]:
        keys = [job.key() for job in jobs]
        outcomes: dict[int, Found | Failure] = {}
        failures: dict[str, Failure] = {}
        if jobs:
            self._progress(activity, 0, len(jobs))
        # Of the jobs that share a key, the first searches and the others then check what it found.
        firsts = {key: index for index, key in reversed(list(enumerate(keys)))}
        for indices in (sorted(firsts.values()), [k for k, key in enumerate(keys) if firsts[key] != k]):
            outcomes |= {index: failures[keys[index]] for index in indices if keys[index] in failures}
            tasks = {k: _Task(jobs[k], cache.get(keys[k])) for k in indices if k not in outcomes}
            for index, (outcome, finding) in self._answers(tasks):
                outcomes[index] = outcome
                self._progress(activity, len(outcomes), len(jobs))
                if isinstance(outcome, Failure):
                    failures[keys[index]] = outcome
                else:
                    cache.keep(keys[index], finding or tasks[index].stored or "")
        return [outcomes[index] for index in range(len(jobs))]

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _started(self) -> ProcessPoolExecutor:
        self._pool = self._pool or _start_pool(self._count)
        return self._pool

    def _begin_queued(self, size: int) -> None:
        tasks, self._queued = list(self._queued.values()), {}
        with suppress(BrokenExecutor):  # they are then run when their time comes
            for batch in (tasks[start : start + size] for start in range(0, len(tasks), size)):
                future = self._started().submit(_answer_all, batch)
                self._begun.update({task.job: (future, place) for place, task in enumerate(batch)})

    def _answers(self, tasks: Mapping[int, _Task]) -> Iterator[tuple[int, _Answer]]:
        sent = {}
        for index, task in tasks.items():
            self._queued.pop(task.job, None)
            future, place = self._begun.pop(task.job, (None, 0))
            if future and not future.cancelled() and not future.exception():
                yield index, future.result()[place]
            elif self._count == 1 or (task.stored and len(task.stored) < SHORT_FINDING):
                yield index, _answer(task)
            else:
                sent[index] = task
        yield from zip(sent, self._from_workers(list(sent.values())), strict=True)

    def _from_workers(self, tasks: Sequence[_Task]) -> Iterator[_Answer]:
        done = 0
        while done < len(tasks):
            for answer in self._until_a_worker_dies(tasks[done:]):
                done += 1
                yield answer
            if done < len(
                tasks
            ):  # any running job may have been the cause, so blame it only if it dies alone
                alone = list(self._until_a_worker_dies([tasks[done]]))
                done += 1
                yield alone[0] if alone else _Answer(_DIED)

    def _until_a_worker_dies(self, tasks: Sequence[_Task]) -> Iterator[_Answer]:
        pool, batches = self._started(), list(_batches(tasks, self._count))
        try:
            futures = [pool.submit(_answer_all, batch) for batch in batches]
            self._begin_queued(1)
            for batch, future in zip(batches, futures, strict=True):
                too_deep_to_send = isinstance(future.exception(), RecursionError)
                yield from _answer_all(batch) if too_deep_to_send else future.result()
        except BrokenExecutor:
            self.close()


def _batches(tasks: Sequence[_Task], workers: int) -> Iterator[Sequence[_Task]]:
    """Neighbouring steps share much of their work. The batches shrink, so that the workers end together."""
    start = 0
    while start < len(tasks):
        size = max(1, min(LARGEST_BATCH, (len(tasks) - start) // (2 * workers)))
        yield tasks[start : start + size]
        start += size


def _answer_all(tasks: Sequence[_Task]) -> list[_Answer]:
    return [_answer(task) for task in tasks]


def _answer(task: _Task) -> _Answer:
    job, stored = task
    if stored is not None:
        with suppress(Exception):  # a damaged or planted finding is searched for again
            return _Answer(job.accept(json.loads(stored)))
    try:
        finding = json.dumps(job.work())
        return _Answer(job.accept(json.loads(finding)), finding)
    except Exception as error:
        return _Answer(Failure.of(error))


def _start_pool(count: int) -> ProcessPoolExecutor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    if can_fork:  # import once, for all the workers
        for module in ("occheck.prover", "occheck.adversary"):
            importlib.import_module(module)
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    return ProcessPoolExecutor(count, context, _start_worker)


def _start_worker() -> None:
    """Have it stop silently at Ctrl-C, and when the process that started it is killed."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what it inherits is no garbage, and would be copied if it were looked through
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
