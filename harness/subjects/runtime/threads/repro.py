"""Repros that only threads call for: those that need a schedule, a race detector, or luck."""

import ast
import copy

from harness.program.lifted import Script, guarded, statements

_PREEMPTIONS_MOVED, _FURTHEST_MOVE = 3, 12
_LAPS, _REPEATS = 2000, 200


def retimed(script: Script) -> list[Script]:
    """With one pre-emption a little earlier or later, since a script's op may have other switch points."""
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
