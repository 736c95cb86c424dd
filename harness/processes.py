"""Child processes. Each runs in a group of its own, so that it can be ended with all that it forked."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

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
    timed_out: bool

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


def run(command: Sequence[str | Path], env: Mapping[str, str] = {}, timeout: float | None = None) -> Ended:
    with _lock:
        if _cancelling.is_set():
            raise Cancelled
        process = subprocess.Popen(
            command,
            env=environment(env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            process_group=0,
        )
        _running.add(process)
    timed_out = False
    try:
        stdout, stderr = process.communicate(timeout=timeout)
    except subprocess.TimeoutExpired:
        timed_out = True
        kill(process)
        stdout, stderr = process.communicate()
    finally:
        kill(process)
        with _lock:
            _running.discard(process)
    if _cancelling.is_set():
        raise Cancelled
    return Ended(process.returncode, stdout, stderr.decode(errors="backslashreplace"), timed_out)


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
