"""Child processes. Each runs in a group of its own, so that it can be ended with all that it forked."""

import contextlib
import os
import resource
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from harness.system.watch import Limits, Reading, watch

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

# Settings that would change what a child finds.
_UNINHERITED = ("PYTHON", "OBJFUZZ_", "AFL_", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS")

_lock = threading.Lock()
_running: set[subprocess.Popen[bytes]] = set()
_cancelling = threading.Event()


class Cancelled(Exception):
    """The pool that a task ran in was closed under it."""


@dataclass(frozen=True)
class Ended:
    status: int  # negative for a signal
    stdout: bytes
    stderr: str
    limit: str | None = None  # "time", "memory" or "output", for which it was killed

    @property
    def timed_out(self) -> bool:
        return self.limit == "time"

    @property
    def complaint(self) -> str:
        return last_line(self.stderr).removeprefix("objfuzz: ") or describe_status(self.status)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def describe_status(status: int) -> str:
    return f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(_UNINHERITED)} | {
        **extra
    }


def run(
    command: Sequence[str | Path],
    env: Mapping[str, str] = {},
    timeout: float | None = None,
    *,
    memory: int | None = None,
    output: int | None = None,
) -> Ended:
    """Past a limit it is killed. Those on resident memory and on each stream are in bytes."""
    with started(command, env) as process:
        return finish(process, watch(process, Limits(timeout, memory, output)))


def finish(process: subprocess.Popen[bytes], reading: Reading) -> Ended:
    kill(process)
    status = process.wait()
    _raise_if_cancelled()
    return Ended(status, reading.output, reading.errors.decode(errors="backslashreplace"), reading.limit)


@contextlib.contextmanager
def started(
    command: Sequence[str | Path], env: Mapping[str, str] = {}, stdin: int = subprocess.DEVNULL
) -> Iterator[subprocess.Popen[bytes]]:
    """A child with piped output, which does not outlive the block."""
    # It inherits this. Setting its own limit after the start would race with ASan, which does the same.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with _lock:
        _raise_if_cancelled()
        process = subprocess.Popen(
            command,
            bufsize=0,
            env=environment(env),
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            process_group=0,
        )
        _running.add(process)
    with process:
        try:
            yield process
        finally:
            kill(process)
            with _lock:
                _running.discard(process)


def _raise_if_cancelled() -> None:
    """A child that a closing pool has killed says nothing about its input."""
    if _cancelling.is_set():
        raise Cancelled


def kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def pool(jobs: int) -> Iterator[ThreadPoolExecutor]:
    """Threads for tasks that call `run`. Leaving the block cancels the tasks that have not finished."""
    from concurrent.futures import ThreadPoolExecutor

    executor = ThreadPoolExecutor(jobs)
    try:
        yield executor
    finally:
        with _lock:
            _cancelling.set()
            for process in _running:
                kill(process)
        executor.shutdown(cancel_futures=True)
        _cancelling.clear()
