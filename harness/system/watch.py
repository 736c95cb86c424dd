"""Reads from a child that cannot be trusted to end, or to be sparing with memory or output.

Memory is what its processes have resident. A cap on address space would stop ASan, a JVM or V8 from starting.
"""

import contextlib
import os
import resource
import select
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory: int | None = None
    output: int | None = None  # bytes on either stream


@dataclass(frozen=True)
class Reading:
    output: bytes
    errors: bytes
    limit: str | None = None  # "time", "memory" or "output"
    answered: bool = False  # it printed what was waited for


def watch(
    process: subprocess.Popen[bytes], limits: Limits, request: bytes = b"", until: bytes | None = None
) -> Reading:
    """Sends the request, and reads until the child ends, passes a limit or prints `until`."""
    pipes = _Pipes(process, request)
    start = looked = time.monotonic()
    limit, answered = None, False
    while not (limit or answered) and pipes.move():
        now = time.monotonic()
        if limits.output and max(len(pipes.output), len(pipes.errors)) > limits.output:
            limit = "output"
        elif until and until in pipes.output:
            answered = True
        elif limits.seconds is not None and now - start > limits.seconds:
            limit = "time"
        elif limits.memory and now - looked >= _SECONDS_BETWEEN_LOOKS:
            looked = now
            limit = "memory" if _resident_bytes(process.pid) > limits.memory else None
    return Reading(
        bytes(pipes.output[: limits.output]), bytes(pipes.errors[: limits.output]), limit, answered
    )


class _Pipes:
    def __init__(self, process: subprocess.Popen[bytes], request: bytes) -> None:
        assert process.stdout and process.stderr
        self.output, self.errors = bytearray(), bytearray()
        self._pid, self._unsent = process.pid, request
        self._open = {process.stdout.fileno(): self.output, process.stderr.fileno(): self.errors}
        self._poll = select.poll()
        for pipe in self._open:
            self._poll.register(pipe, select.POLLIN)
        if process.stdin and request:
            os.set_blocking(process.stdin.fileno(), False)
            self._poll.register(process.stdin, select.POLLOUT)

    def move(self) -> bool:
        """Waits a moment for bytes to move. False once the child has ended and left nothing to read."""
        ended = os.waitid(os.P_PID, self._pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        ready = self._poll.poll(0 if ended else 1000 * _SECONDS_BETWEEN_LOOKS if self._open else 1)
        for pipe, _ in ready:
            if pipe in self._open:
                self._read(pipe)
            else:
                self._write(pipe)
        return bool(ready) or not ended

    def _read(self, pipe: int) -> None:
        if data := os.read(pipe, 1 << 16):
            self._open[pipe] += data
        else:
            self._poll.unregister(pipe)
            del self._open[pipe]

    def _write(self, pipe: int) -> None:
        try:
            self._unsent = self._unsent[os.write(pipe, self._unsent) :]
        except BrokenPipeError:
            self._unsent = b""
        if not self._unsent:
            self._poll.unregister(pipe)


def _resident_bytes(pid: int) -> int:
    """Of a process and its descendants, any of which may end meanwhile."""
    total = 0
    with contextlib.suppress(OSError):
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_resident_bytes(int(child)) for child in children.read_text().split())
    return total
