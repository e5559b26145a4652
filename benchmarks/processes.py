"""Measures a command: its time, and the CPU and memory of all its processes together."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    """The peak of the processes' resident memory added up, so shared pages count twice."""


def measure(command: Sequence[object], variables: Mapping[str, str] | None = None) -> Cost:
    """Run it, with these variables added to its environment."""
    environment = {**os.environ, **(variables or {})}
    cpu: dict[int, float] = {}
    peak = 0
    with tempfile.TemporaryFile("w+") as output:
        began = time.monotonic()
        process = subprocess.Popen(
            list(map(str, command)), env=environment, stdout=output, stderr=output
        )
        root = psutil.Process(process.pid)
        while process.poll() is None:
            resident = 0
            with suppress(psutil.Error):
                for member in (root, *root.children(recursive=True)):
                    cpu[member.pid] = sum(member.cpu_times()[:2])
                    resident += member.memory_info().rss
            peak = max(peak, resident)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
        seconds = time.monotonic() - began
        if process.returncode:
            output.seek(0)
            raise SystemExit(output.read()[-2000:])
    return Cost(seconds, sum(cpu.values()), peak / 1e6)
