"""Reads from a child that cannot be trusted to end, or to be sparing with memory or output.

Time is the CPU time of its processes, so a busy or suspended machine changes no verdict. Memory is what they
have resident, since a cap on address space would stop ASan, a JVM or V8 from starting.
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
_SECONDS_ASLEEP_PER_SECOND = 5  # of the limit on CPU time
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None  # of CPU time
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
    meter = Meter(process.pid, limits)
    limit, answered = None, False
    while not (limit or answered) and pipes.move():
        if limits.output and max(len(pipes.output), len(pipes.errors)) > limits.output:
            limit = "output"
        elif until and until in pipes.output:
            answered = True
        else:
            limit = meter.passed_limit()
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


class Meter:
    """What a process and its descendants use from the first look on."""

    def __init__(self, pid: int, limits: Limits) -> None:
        self._pid, self._limits = pid, limits
        self._looked = time.monotonic()
        self._cpu_before: float | None = None
        self._looks_asleep = 0

    def passed_limit(self) -> str | None:
        """Sleep is counted in looks, so the time for which this process is itself stopped does not count."""
        seconds, memory = self._limits.seconds, self._limits.memory
        if (seconds is None and not memory) or time.monotonic() - self._looked < _SECONDS_BETWEEN_LOOKS:
            return None
        self._looked, usage = time.monotonic(), _Usage()
        usage.add(self._pid)
        if self._cpu_before is None:
            self._cpu_before = usage.cpu_seconds
        self._looks_asleep += not usage.is_awake
        asleep = self._looks_asleep * _SECONDS_BETWEEN_LOOKS / _SECONDS_ASLEEP_PER_SECOND
        if seconds is not None and max(usage.cpu_seconds - self._cpu_before, asleep) > seconds:
            return "time"
        return "memory" if memory and usage.resident_bytes > memory else None


def cpu_seconds(pid: int) -> float:
    """What a process that is not reaped yet has used, with its descendants."""
    usage = _Usage()
    usage.add(pid)
    return usage.cpu_seconds


@dataclass
class _Usage:
    cpu_seconds: float = 0
    resident_bytes: int = 0
    is_awake: bool = False  # a thread runs, or waits for a core or a disk

    def add(self, pid: int) -> None:
        """That of a process and its descendants, any of which may end meanwhile."""
        with contextlib.suppress(OSError):
            fields = _stat_fields(Path(f"/proc/{pid}"))
            self.cpu_seconds += sum(map(int, fields[11:15])) / _TICKS_PER_SECOND
            self.resident_bytes += int(fields[21]) * resource.getpagesize()
            for thread in Path(f"/proc/{pid}/task").iterdir():
                self.is_awake = self.is_awake or _stat_fields(thread)[0] in (b"R", b"D")
                for child in (thread / "children").read_bytes().split():
                    self.add(int(child))


def _stat_fields(folder: Path) -> list[bytes]:
    """As in proc(5), from the state on. The four CPU times are at 11, and the resident pages at 21."""
    return (folder / "stat").read_bytes().rpartition(b")")[2].split()
