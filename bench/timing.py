"""Times a command, and prints a figure with its spread."""

import contextlib
import ctypes
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT

OBJFUZZ = ROOT / "objfuzz"
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Timed:
    cpu: float  # seconds, of the command and all its children
    wall: float
    output: bytes


def timed(*command: str | Path, folder: Path | None = None) -> Timed:
    """Status 1, which means findings, is no failure."""
    # AFL++ leaves its target an orphan, whose time would otherwise go uncounted.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    environment = os.environ | {"PYTHONHASHSEED": "0", "CCACHE_DISABLE": "1"}
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    ended = subprocess.run(command, capture_output=True, cwd=folder, env=environment)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic() - started
    if ended.returncode not in (0, 1):
        sys.exit(f"{command[0]} ended with status {ended.returncode}: {ended.stderr[-2000:].decode()}")
    return Timed(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall, ended.stdout)


def show(name: str, values: Sequence[float], unit: str = "x") -> float:
    """Returns the median."""
    median = statistics.median(values)
    print(f"{name:<44} {median:6.2f}{unit:<2} ({min(values):.2f} to {max(values):.2f})", flush=True)
    return median
