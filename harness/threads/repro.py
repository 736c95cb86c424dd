"""Repros that only threads call for: those that need a schedule, a race detector, or luck."""

import ast
import copy

from harness import programs, scripts
from harness.checker import Checker
from harness.errors import UserError
from harness.lifted import Script, guarded, lowered, statements
from harness.oracle import Oracle
from harness.verdict import Symptom

_LAPS = 20_000
_SECONDS_TO_LOSE_A_RACE = 8


def on_runtime(script: Script, symptom: Symptom, checker: Checker, mode: str) -> tuple[Script, str] | None:
    """Leaving the output out can move the switch points, so the script as lifted is the second choice."""
    for candidate in (script.quiet(), script):
        try:
            again = checker.check_in(mode, lowered(candidate.source())).finding
        except UserError:
            continue
        if again and again.kind == symptom.kind:
            return candidate, "Fails on the free-threaded runtime: objfuzz replay repro.py"
    return None


def on_oracle(script: Script, oracle: Oracle) -> tuple[Script, str] | None:
    """The program again and again, until the plain interpreter dies of it, or else a watchful one."""
    quiet = script.quiet()
    (loop,) = statements(f"for lap in range({_LAPS}): pass")
    candidate = quiet.with_body([copy.replace(loop, body=[*map(guarded, quiet.body)] or [ast.Pass()])])
    with programs.as_files(candidate.source()) as (path,):
        for plain in (True, False):
            ended = scripts.run_on_cpython(path, oracle, _SECONDS_TO_LOSE_A_RACE, plain=plain)
            if ended.status < 0 and not ended.timed_out and not ended.limit:
                settings = "" if plain else "PYTHONHASHSEED=0 PYTHONMALLOC=debug "
                return candidate, f"Crashes {oracle.name}, given two cores: {settings}python repro.py"
    return None
