"""Running jobs on every core. What a job finds depends on the job alone, never on where it runs."""

from __future__ import annotations

import importlib
import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from occheck.checker.cache import Cache
from occheck.checker.failure import Failure
from occheck.collector import rare_collections

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Found = TypeVar("Found", covariant=True)
Progress = Callable[[str, int, int], None]  # the activity, the jobs done, the jobs in all
LARGEST_BATCH = 16


class Job(Protocol[Found]):
    def key(self) -> str:
        """Equal for two jobs only if they find the same."""

    def work(self) -> Any:
        """Search, perhaps in another process, and return JSON data."""

    def accept(self, finding: Any) -> Found:
        """Check what `work` returned, now or in an earlier run. Raises if it does not hold."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Close it after use. With a count of 1, everything runs in this process."""

    def __init__(self, count: int = 1, progress: Progress | None = None) -> None:
        self._count = count
        self._progress = progress or (lambda activity, done, total: None)
        self._pool: ProcessPoolExecutor | None = None

    def run(self, activity: str, jobs: Sequence[Job[Found]], cache: Cache) -> list[Found | Failure]:
        keys = [job.key() for job in jobs]
        outcomes: dict[int, Found | Failure] = {}
        waiting: dict[str, list[int]] = {}

        def accept(index: int, finding: str | Failure) -> bool:
            outcome = finding if isinstance(finding, Failure) else _accept(jobs[index], finding)
            outcomes[index] = outcome
            self._progress(activity, len(outcomes), len(jobs))
            if isinstance(finding, Failure) or isinstance(outcome, Failure):
                return False
            cache.keep(keys[index], finding)
            return True

        for index, key in enumerate(keys):
            stored = cache.get(key)
            if stored is None or not accept(index, stored):
                waiting.setdefault(key, []).append(index)
        if waiting:
            self._progress(activity, len(jobs) - sum(map(len, waiting.values())), len(jobs))
        findings = self._findings([jobs[alike[0]] for alike in waiting.values()])
        for alike, finding in zip(waiting.values(), findings, strict=True):
            for index in alike:
                accept(index, finding)
        return [outcomes[index] for index in range(len(jobs))]

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _findings(self, jobs: Sequence[Job[object]]) -> Iterator[str | Failure]:
        if self._count == 1:
            yield from map(_work, jobs)
            return
        done = 0
        while done < len(jobs):
            for finding in self._until_a_worker_dies(jobs[done:]):
                done += 1
                yield finding
            if done < len(jobs):  # any running job may have been the cause, so blame it only if it dies alone
                alone = list(self._until_a_worker_dies([jobs[done]]))
                done += 1
                yield alone[0] if alone else Failure("internal error: the process that checked it died")

    def _until_a_worker_dies(self, jobs: Sequence[Job[object]]) -> Iterator[str | Failure]:
        from concurrent.futures import BrokenExecutor

        self._pool = self._pool or _start_pool(self._count)
        # Neighbouring steps share hypotheses, and so much of their work.
        size = max(1, min(LARGEST_BATCH, len(jobs) // (4 * self._count)))
        batches = [jobs[start : start + size] for start in range(0, len(jobs), size)]
        try:
            futures = [self._pool.submit(_work_on_all, batch) for batch in batches]
            for batch, future in zip(batches, futures, strict=True):
                too_deep_to_send = isinstance(future.exception(), RecursionError)
                yield from _work_on_all(batch) if too_deep_to_send else future.result()
        except BrokenExecutor:
            self.close()


def _work(job: Job[object]) -> str | Failure:
    try:
        return json.dumps(job.work())
    except Exception as error:
        return Failure.of(error)


@rare_collections()
def _work_on_all(jobs: Sequence[Job[object]]) -> list[str | Failure]:
    return [_work(job) for job in jobs]


def _accept(job: Job[Found], finding: str) -> Found | Failure:
    try:
        return job.accept(json.loads(finding))
    except Exception as error:
        return Failure.of(error)


def _start_pool(count: int) -> ProcessPoolExecutor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    if can_fork:  # import once, for all the workers
        for module in ("occheck.prover", "occheck.adversary"):
            importlib.import_module(module)
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    return ProcessPoolExecutor(count, context, _end_with_parent)


def _end_with_parent() -> None:
    """Have a worker stop silently at Ctrl-C, and when the process that started it is killed."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
