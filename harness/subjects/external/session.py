"""Runs many programs in one process of an interpreter. A death costs the program that was running."""

import contextlib
import functools
import subprocess
from dataclasses import replace
from typing import Self

from harness import ROOT
from harness.subjects.external.interpreter import (
    HANG,
    LIMITS,
    SECONDS,
    SETTINGS,
    Interpreter,
    Outcome,
    as_script,
)
from harness.subjects.external.trace import END, Trace, read_trace
from harness.system import processes
from harness.system.watch import watch

_DRIVER = (ROOT / "oracle/prelude/portable.py").read_text()
_PROGRAMS_PER_PROCESS = 2000  # Interned names and immortal classes pile up.


class Session:
    def __init__(self, interpreter: Interpreter, *, serves: bool | None = None) -> None:
        self.interpreter = interpreter
        self._serves = _reads_requests(interpreter) if serves is None else serves
        self._cleanup = contextlib.ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._served = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.restart()

    def restart(self) -> None:
        """The next program gets a fresh process."""
        self._cleanup.close()
        self._process, self._served = None, 0

    def run(self, source: str, seconds: float = SECONDS) -> Trace:
        literal = ascii(source)
        if self._serves and not self._process and seconds < SECONDS:
            self.run("pass")  # Starting may take longer than a program is given.
        limits = replace(LIMITS, seconds=seconds if self._serves else SECONDS)
        process = self._process or self._start(f"{_DRIVER}serve()\n" if self._serves else standalone(source))
        request = f"{len(literal)}\n{literal}".encode() if self._serves else b""
        reading = watch(process, limits, request, END.encode())
        if reading.answered:
            trace = read_trace(reading.output.decode(errors="replace"))
        else:
            outcome = Outcome.of(processes.finish(process, reading))
            # Which limit an endless loop meets first is chance.
            death = HANG if outcome.limit else outcome.death or processes.describe_status(outcome.status)
            trace = Trace([], death, outcome.errors)
        self._served += 1
        if trace.death or not self._serves or self._served >= _PROGRAMS_PER_PROCESS:
            self.restart()
        return trace

    def _start(self, driver: str) -> subprocess.Popen[bytes]:
        script = self._cleanup.enter_context(as_script(driver))
        stdin = subprocess.PIPE if self._serves else subprocess.DEVNULL
        arguments = self.interpreter.arguments(script)
        self._process = self._cleanup.enter_context(processes.started(arguments, SETTINGS, stdin))
        return self._process


def standalone(source: str) -> str:
    """A script that runs one program and prints its trace."""
    return f"{_DRIVER}run({source!a})\n"


@functools.cache
def _reads_requests(interpreter: Interpreter) -> bool:
    """If its input leads nowhere, or its output comes only at the end, a process runs one program."""
    with Session(interpreter, serves=True) as session:
        return all(session.run("pass").is_whole for _ in range(2))
