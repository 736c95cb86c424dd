"""Runs many programs in one process of an interpreter. A death costs the program that was running."""

import contextlib
import functools
import subprocess
from dataclasses import replace
from typing import Self

from harness import ROOT, processes
from harness.against.interpreter import LIMITS, SECONDS, SETTINGS, Interpreter, Outcome, as_script
from harness.against.trace import END, Trace, read_trace
from harness.watch import watch

_DRIVER = (ROOT / "oracle/prelude/portable.py").read_text()
_SECONDS_TO_START = 2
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
        limits = replace(LIMITS, seconds=seconds if self._process else seconds + _SECONDS_TO_START)
        process = self._process or self._start("serve()" if self._serves else f"run({literal})")
        request = f"{len(literal)}\n{literal}".encode() if self._serves else b""
        reading = watch(process, limits, request, END.encode())
        if reading.answered:
            trace = read_trace(reading.output.decode(errors="replace"))
        else:
            outcome = Outcome.of(processes.finish(process, reading))
            trace = Trace([], outcome.death or processes.describe_status(outcome.status), outcome.errors)
        self._served += 1
        if trace.death or not self._serves or self._served >= _PROGRAMS_PER_PROCESS:
            self.restart()
        return trace

    def _start(self, call: str) -> subprocess.Popen[bytes]:
        script = self._cleanup.enter_context(as_script(f"{_DRIVER}{call}\n"))
        stdin = subprocess.PIPE if self._serves else subprocess.DEVNULL
        arguments = self.interpreter.arguments(script)
        self._process = self._cleanup.enter_context(processes.started(arguments, SETTINGS, stdin))
        return self._process


@functools.cache
def _reads_requests(interpreter: Interpreter) -> bool:
    """If its input leads nowhere, or its output comes only at the end, a process runs one program."""
    with Session(interpreter, serves=True) as session:
        return all(session.run("pass").is_whole for _ in range(2))
