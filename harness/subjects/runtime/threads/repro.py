"""Repros that only threads call for: those that need a schedule, a race detector, or luck."""

import ast
import copy

from harness.program import programs
from harness.program.lifted import Script, guarded, lowered, statements
from harness.subjects.cpython.oracle import Oracle
from harness.subjects.runtime import scripts
from harness.subjects.runtime.checker import Checker
from harness.subjects.runtime.threads import SCHEDULED
from harness.subjects.verdict import Symptom
from harness.system.errors import UserError

_PREEMPTIONS_MOVED, _FURTHEST_MOVE = 3, 12
_LAPS, _REPEATS = 2000, 200
_SECONDS_TO_LOSE_A_RACE = 8


def on_runtime(script: Script, symptom: Symptom, checker: Checker, mode: str) -> tuple[Script, str] | None:
    """A script may spell an op as another with other switch points, so its pre-emptions may have to move."""
    quiet = script.quiet()
    for candidates in ([quiet], [script], _retimed(quiet) if mode == SCHEDULED else []):
        try:
            verdicts = checker.check_in(mode, [lowered(one.source()) for one in candidates])
        except UserError:
            continue
        for candidate, verdict in zip(candidates, verdicts, strict=True):
            if verdict.finding and verdict.finding.kind == symptom.kind:
                return candidate, "Fails on the free-threaded runtime: objfuzz replay repro.py"
    return None


def _retimed(script: Script) -> list[Script]:
    """With one pre-emption a little earlier or later."""
    variants = []
    for delay in _delays(script)[:_PREEMPTIONS_MOVED]:
        original = delay.value
        assert isinstance(original, int)
        for delay.value in range(max(0, original - _FURTHEST_MOVE), original + _FURTHEST_MOVE):
            variants.append(script.with_body(copy.deepcopy(script.body)))
        delay.value = original
    return variants


def _delays(script: Script) -> list[ast.Constant]:
    delays = []
    for node in script.nodes():
        match node:
            case ast.Call(ast.Attribute(attr="preempt"), [ast.Constant(int()) as delay]):
                delays.append(delay)
    return delays


def _insistent(script: Script) -> Script:
    """A round takes far longer to start than its parts do to run, so they repeat too."""
    parts = set()
    for node in script.nodes():
        match node:
            case ast.Call(ast.Attribute(attr="at_once"), arguments):
                parts |= {argument.id for argument in arguments if isinstance(argument, ast.Name)}
    (loop,) = statements(f"for _ in range({_REPEATS}): pass")
    return script.with_body(
        [
            copy.replace(one, body=[copy.replace(loop, body=one.body)])
            if isinstance(one, ast.FunctionDef) and one.name in parts
            else one
            for one in script.body
        ]
    )


def repeated(script: Script) -> Script:
    """The program again and again, so that the interpreter loses its race."""
    quiet = _insistent(script.quiet())
    (loop,) = statements(f"for lap in range({_LAPS}): pass")
    return quiet.with_body([copy.replace(loop, body=[*map(guarded, quiet.body)] or [ast.Pass()])])


def on_oracle(script: Script, oracle: Oracle) -> tuple[Script, str] | None:
    candidate = repeated(script)
    with programs.as_files(candidate.source()) as (path,):
        for plain in (True, False):
            ended = scripts.run_on_cpython(path, oracle, _SECONDS_TO_LOSE_A_RACE, plain=plain)
            if ended.status < 0 and not ended.timed_out and not ended.limit:
                settings = "" if plain else "PYTHONHASHSEED=0 PYTHONMALLOC=debug "
                return candidate, f"Crashes {oracle.name}, given two cores: {settings}python repro.py"
    return None
