"""For an oracle's interpreter: runs each script in a fork, and prints the signal that it died of, or 0.

A script's standard error goes to SCRIPT.log. Nothing else bounds a script, so its time and memory are capped.
"""

import contextlib
import ctypes  # noqa: F401  (helpers use it, and each fork would import it again)
import faulthandler
import gc
import os
import resource
import signal
import sys
import warnings
import weakref  # noqa: F401
from pathlib import Path

CPU_SECONDS = 0.25
EXTRA_BYTES = 256 << 20


def confine(script: str) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    os.dup2(os.open(f"{script}.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), sys.stderr.fileno())
    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    with contextlib.suppress(ValueError):  # The limit is lower already.
        resource.setrlimit(resource.RLIMIT_AS, (in_use + EXTRA_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)


def run(script: str) -> None:
    namespace: dict[str, object] = {"__name__": "__main__"}
    with contextlib.suppress(BaseException):
        exec(compile(Path(script).read_bytes(), "<loop>", "exec"), namespace)
    namespace.clear()
    gc.collect()


def fatal_signal(script: str) -> int:
    if (child := os.fork()) == 0:
        confine(script)
        run(script)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return -status if status < 0 and -status not in (signal.SIGPROF, signal.SIGKILL) else 0


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda report: None
    faulthandler.enable(all_threads=False)
    gc.freeze()
    for script in sys.argv[1:]:
        print(fatal_signal(script), flush=True)
