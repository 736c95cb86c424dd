"""`fork_each.py SECONDS SCRIPT...` runs each script in a fork of an oracle, and prints its status.

A script's standard error goes to SCRIPT.log. One that runs or sleeps for too long dies of SIGPROF or SIGALRM.
"""

import contextlib
import ctypes  # noqa: F401  (helpers use it, and each fork would import it again)
import gc
import os
import resource
import signal
import sys
import warnings
import weakref  # noqa: F401
from pathlib import Path

WALL_SECONDS_PER_SECOND = 40
EXTRA_BYTES = 256 << 20


def set_limits(script: str, seconds: float) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    os.dup2(os.open(f"{script}.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), sys.stderr.fileno())
    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    with contextlib.suppress(ValueError):  # The limit is lower already.
        resource.setrlimit(resource.RLIMIT_AS, (in_use + EXTRA_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * WALL_SECONDS_PER_SECOND)


def run(script: str) -> None:
    namespace: dict[str, object] = {"__name__": "__main__"}
    with contextlib.suppress(BaseException):
        exec(compile(Path(script).read_bytes(), "<loop>", "exec"), namespace)
    namespace.clear()
    gc.collect()


def status_of(script: str, seconds: float) -> int:
    if (child := os.fork()) == 0:
        set_limits(script, seconds)
        run(script)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda report: None
    gc.freeze()
    for script in sys.argv[2:]:
        print(status_of(script, float(sys.argv[1])), flush=True)
