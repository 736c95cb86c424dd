"""Checks a script that has threads."""

from pathlib import Path

from harness.program import programs
from harness.subjects.runtime import scripts
from harness.subjects.runtime.checker import Checker
from harness.subjects.runtime.threads import CROSS_CHECKED, FREE, SCHEDULED
from harness.subjects.verdict import Verdict


def check(script: Path, program: bytes, checker: Checker) -> Verdict:
    """Threads that take turns must print what CPython prints.

    Those that run at once may print in any order, so they are checked for safety alone: scheduled, then free.
    """
    takes_turns = programs.schedule(program) == CROSS_CHECKED
    for mode in (CROSS_CHECKED,) if takes_turns else (SCHEDULED, FREE):
        (verdict,) = checker.check_in(mode, [program])
        if verdict.finding:
            return verdict
    if not takes_turns:
        return verdict
    return scripts.check(script, program, checker.known, checker.oracle_for(program))
