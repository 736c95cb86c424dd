"""One process that runs script after script, for an interpreter that takes seconds to start.

The scripts go through `exec`, so whoever uses this must show that it tests the same thing. They share
whatever state the interpreter has, and none of them sees it shut down.
"""

import atexit
import contextlib
import os
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.system import processes
from harness.system.processes import Ended
from harness.system.watch import Limits, cpu_seconds, watch

_ENDED, _DONE, _CHANGED = b"\n#objfuzz ended ", b"\n#objfuzz done", b"\n#objfuzz changed"
_TRACEBACK = b'\nTraceback (most recent call last):\n  File "<script>"\n'
# It reads a path from each line. A finalizer that runs after its script has ended prints nothing.
_DRIVER = f"""\
import builtins, gc, sys
KINDS = [value for value in vars(builtins).values() if type(value) is type]
def ignore(*values, **options):
    pass
def state():
    return list(vars(builtins).values()), [len(vars(kind)) for kind in KINDS], sys.stdout, sys.stderr
def run(path):
    namespace, ending, limit = dict(__name__="__main__", __file__=path), "", sys.getrecursionlimit()
    hook = getattr(sys, "unraisablehook", None)
    with open(path, "rb") as file:
        source = file.read()
    try:
        exec(compile(source, path, "exec"), namespace)
    except SystemExit:
        raise
    except BaseException as error:
        ending = type(error).__name__ + ": " + str(error)
    namespace["print"] = ignore
    namespace.update(dict.fromkeys(namespace, ignore))
    sys.setrecursionlimit(limit)
    sys.unraisablehook = hook
    gc.enable()
    changed = {_CHANGED.decode()!r} * (state() != FIRST)
    FIRST[-1].flush()
    sys.stdout.write({_ENDED.decode()!r} + ending + changed + {_DONE.decode()!r})
    sys.stdout.flush()
FIRST = state()
for line in iter(sys.stdin.readline, ""):
    run(line[:-1])
"""


class Resident:
    """A script that changes a built-in or ends the process is followed by a new process."""

    def __init__(self, command: Sequence[str], settings: Mapping[str, str]) -> None:
        self._command, self._settings = command, {**settings, "PYTHONUNBUFFERED": "1"}
        self._lock, self._stack = threading.Lock(), contextlib.ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    @property
    def seconds(self) -> float:
        """The CPU time of its process, until the count of ended children shows that."""
        process = self._process
        return cpu_seconds(process.pid) if process and process.returncode is None else 0

    def retire(self) -> None:
        with self._lock:
            self._stop()

    def run(self, script: Path, limits: Limits) -> Ended:
        """Earlier scripts may be to blame for whatever goes wrong. See `Interpreter.confirmed`."""
        with self._lock:
            process = self._process if self._process and self._process.poll() is None else self._start()
            return self._ask(process, script, limits)

    def _start(self) -> subprocess.Popen[bytes]:
        self._stop()
        driver = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="objfuzz-")), "driver.py")
        driver.write_text(_DRIVER)
        starting = processes.started([*self._command, driver], self._settings, subprocess.PIPE)
        self._process = self._stack.enter_context(starting)
        return self._process

    def _stop(self) -> None:
        self._process = None
        self._stack.close()

    def _ask(self, process: subprocess.Popen[bytes], script: Path, limits: Limits) -> Ended:
        reading = watch(process, limits, os.fsencode(script.absolute()) + b"\n", _DONE)
        if not reading.answered:
            ended = processes.finish(process, reading)
            self._stop()
            return ended
        output, _, rest = reading.output.partition(_DONE)[0].rpartition(_ENDED)
        ending, is_changed, _ = rest.partition(_CHANGED)
        if is_changed:
            self._stop()
        errors = reading.errors + (_TRACEBACK + ending if ending else b"")
        return Ended(int(bool(ending)), output, errors.decode(errors="backslashreplace"))
