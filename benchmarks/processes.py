"""Timing a whole process."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

OCCHECK = (sys.executable, "-c", "from occheck.cli import main; main()")


class Measurement(NamedTuple):
    seconds: float
    cpu: float  # seconds, with those of the processes that it started
    megabytes: float  # the peak of the largest of those processes
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.cpu:7.2f} s of CPU {self.megabytes:5.0f} MB"


def compile_package() -> None:
    """An installed package has its bytecode, as the peers do. A checkout may not."""
    run(sys.executable, "-m", "compileall", "-q", Path(__file__).parents[1] / "occheck")


def run(*command: object, accept: tuple[int, ...] = (0,)) -> Measurement:
    """Stops the benchmark unless the exit status is in `accept`: the time of a failure means nothing."""
    start = time.perf_counter()
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode not in accept:
        sys.exit(f"{command} ended with status {process.returncode}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measurement(seconds, usage.ru_utime + usage.ru_stime, megabytes, output)
