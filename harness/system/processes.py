"""Child processes. Each runs in a group of its own, so that it can be ended with all that it forked."""

import contextlib
import functools
import os
import resource
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from harness.system.watch import Limits, Reading, watch

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

# Settings that would change what a child finds.
_UNINHERITED = ("PYTHON", "OBJFUZZ_", "AFL_")
_SANITIZER_OPTIONS = ("ASAN_OPTIONS", "LSAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS")
# It is told of each group that starts or ends, and ends those that are left when its input does.
_REAPER = """
declare -A groups
while read -r group; do
    if [[ ${groups[$group]-} ]]; then unset "groups[$group]"; else groups[$group]=-$group; fi
done
((${#groups[@]})) || exit
kill -TERM -- "${groups[@]}"
sleep 1
kill -KILL -- "${groups[@]}"
"""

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
    """The user's options for a sanitizer come after ours, so they win. Only its report must reach us."""
    merged = {name: value for name, value in os.environ.items() if not name.startswith(_UNINHERITED)}
    merged |= extra
    for name in filter(os.environ.get, _SANITIZER_OPTIONS):
        merged[name] = f"{extra.get(name, '')}:{os.environ[name]}:log_path=stderr"
    return merged


def run(
    command: Sequence[str | Path],
    env: Mapping[str, str] = {},
    timeout: float | None = None,
    *,
    memory: int | None = None,
    output: int | None = None,
    cwd: Path | None = None,
) -> Ended:
    """Past a limit it is killed. The timeout is in CPU seconds, and the other limits are in bytes."""
    with started(command, env, cwd=cwd) as process:
        return finish(process, watch(process, Limits(timeout, memory, output)))


def finish(process: subprocess.Popen[bytes], reading: Reading) -> Ended:
    kill(process)
    status = process.wait()
    _raise_if_cancelled()
    return Ended(status, reading.output, reading.errors.decode(errors="backslashreplace"), reading.limit)


@contextlib.contextmanager
def started(
    command: Sequence[str | Path],
    env: Mapping[str, str] = {},
    stdin: int = subprocess.DEVNULL,
    *,
    output: int | IO[bytes] = subprocess.PIPE,
    cwd: Path | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """A child that outlives neither the block nor this process, however that ends."""
    # It inherits this. Setting its own limit after the start would race with ASan, which does the same.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with _lock:
        _raise_if_cancelled()
        process = subprocess.Popen(
            command,
            bufsize=0,
            env=environment(env),
            stdin=stdin,
            stdout=output,
            stderr=output,
            cwd=cwd,
            process_group=0,
        )
        _running.add(process)
        _tell_reaper(process)
    with process:
        try:
            yield process
        finally:
            kill(process)
            with _lock:
                _running.discard(process)
                _tell_reaper(process)


@functools.cache
def _reaper() -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        ["/bin/bash", "-c", _REAPER], 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
    )


def _tell_reaper(process: subprocess.Popen[bytes]) -> None:
    pipe = _reaper().stdin
    assert pipe
    with contextlib.suppress(BrokenPipeError):  # Slurm signals every process of a job.
        pipe.write(b"%d\n" % process.pid)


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
