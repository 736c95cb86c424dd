"""Runs a folder of scripts in one process, for an interpreter that takes seconds to start.

They go through `exec`, so that must be shown to test the same thing. The first scripts run alone and must do
the same in company, and each script must do the same both ways on CPython. Any other script runs alone.
"""

import re
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from harness.subjects.external.interpreter import ORACLE, SECONDS, Interpreter, Outcome

_FIRST_ALONE = 2
_SECONDS_PER_SCRIPT = 0.1
_MOST_PER_PROCESS = 400
_DRIVER = """\
import gc, sys
def run(source):
    namespace, ending, limit = {"__name__": "__main__"}, "", sys.getrecursionlimit()
    print("\\n#objfuzz script")
    try:
        exec(compile(source, "script.py", "exec"), namespace)
    except BaseException as error:
        ending = type(error).__name__ + ": " + str(error)
    print("#objfuzz ended " + ending)
    sys.stdout.flush()
    namespace.clear()
    namespace["print"] = lambda *values, **options: None
    sys.setrecursionlimit(limit)
    gc.enable()
    if hasattr(sys, "getrefcount"):
        gc.collect()
"""
_RESULT = re.compile(r"^#objfuzz script\n(.*?)#objfuzz ended ([^\n]*)", re.MULTILINE | re.DOTALL)


class SharedRuns:
    """Each outcome is given once, so a script that is asked for again runs again, in another process."""

    def __init__(
        self, interpreter: Interpreter, sources: Mapping[Path, str], expected: Callable[[Path], Outcome]
    ) -> None:
        self._interpreter, self.sources, self._expected = interpreter, sources, expected
        self._lock = threading.Lock()
        self._alone: dict[Path, Outcome] = {}
        self._rounds: list[dict[Path, Outcome]] = []
        self._asked: Counter[Path] = Counter()

    def outcome(self, script: Path, run_alone: Callable[[], Outcome]) -> Outcome:
        with self._lock:
            if len(self._alone) < _FIRST_ALONE:
                self._alone[script] = run_alone()
                return self._alone[script]
            number = self._asked[script]
            self._asked[script] += 1
            if number == len(self._rounds):
                self._rounds.append(self._next_round() if self._rounds else self._first_round())
            shared = self._rounds[number].get(script)
        return shared or run_alone()

    def _first_round(self) -> dict[Path, Outcome]:
        on_cpython = _run_together(ORACLE, self.sources)
        fit = [path for path, outcome in on_cpython.items() if outcome.shown == self._expected(path).shown]
        outcomes = _run_together(self._interpreter, {path: self.sources[path] for path in fit})
        is_same = all(outcomes.get(path, alone).output == alone.output for path, alone in self._alone.items())
        return outcomes if is_same else {}

    def _next_round(self) -> dict[Path, Outcome]:
        """Only those that differed will be asked for again. In another order, none has the same history."""
        last = reversed(self._rounds[-1].items())
        differing = [path for path, outcome in last if outcome.shown != self._expected(path).shown]
        return _run_together(self._interpreter, {path: self.sources[path] for path in differing})


def _run_together(interpreter: Interpreter, sources: Mapping[Path, str]) -> dict[Path, Outcome]:
    """A script that ends the process is left out."""
    outcomes: dict[Path, Outcome] = {}
    waiting = list(sources)
    while batch := waiting[:_MOST_PER_PROCESS]:
        driver = _DRIVER + "".join(f"run({sources[path]!a})\n" for path in batch)
        seconds = SECONDS + 2 * interpreter.start_seconds + _SECONDS_PER_SCRIPT * len(batch)
        whole = Outcome.of(interpreter.run_source(driver, seconds))
        if "#objfuzz script" not in whole.output:
            break
        results = _RESULT.findall(whole.output)[: len(batch)]
        for path, (shown, ending) in zip(batch, results, strict=False):
            outcomes[path] = Outcome(shown, ending, 1 if ending else 0)
        is_blameless = len(results) == len(batch) or (results and whole.limit == "time")
        waiting = waiting[len(results) + (not is_blameless) :]
    return outcomes
