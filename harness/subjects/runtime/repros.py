"""Scripts that may show a reduced program's fault by themselves, with the most readable first."""

import ast
import contextlib
from collections.abc import Iterator

from harness.program import programs
from harness.program.lifted import Script, guarded
from harness.subjects.interface import Side, Sides
from harness.subjects.runtime.probes import Probe, probes
from harness.subjects.runtime.sides import OnRuntime, OnThreads
from harness.subjects.runtime.threads import FREE, SCHEDULED
from harness.subjects.runtime.threads import repro as threaded
from harness.subjects.verdict import DIFFERENCES, Reduction, Symptom


def candidates(reduction: Reduction, sides: Sides) -> Iterator[bytes]:
    if programs.names_any_module(reduction.program):
        return
    with contextlib.suppress(SyntaxError, RecursionError):  # A program can be nested more deeply than Python.
        yield from (script.source() for script in _scripts(reduction, sides))


def _scripts(reduction: Reduction, sides: Sides) -> Iterator[Script]:
    script, symptom, faulty = Script.of(reduction.program), reduction.symptom, sides.faulty[-1]
    mode = programs.schedule(reduction.program)
    if isinstance(faulty, OnThreads):
        yield from (script.quiet(), script)
        yield from threaded.retimed(script.quiet()) if mode == SCHEDULED else []
    elif mode == FREE:
        yield threaded.repeated(script)
    elif sides.sound:
        forms = [
            script.quiet(),
            script,
            *([script.quiet().indirect()] if isinstance(faulty, OnRuntime) else []),
        ]
        if symptom.kind in DIFFERENCES:
            for form in forms:
                yield from _asserting(form, symptom, sides.sound, faulty)
        else:
            yield from _crashing([_settled(form, sides.sound) for form in forms], symptom)


def _crashing(forms: list[Script], symptom: Symptom) -> list[Script]:
    """A fault may need a teardown or a few more turns to show."""
    if symptom.is_hang:
        return forms[:1]
    torn_down = [form.then(form.teardown()).then("gc.collect()") for form in forms]
    return sorted([*forms, *torn_down, forms[0].looped()], key=_size)


def _asserting(script: Script, symptom: Symptom, right: Side, wrong: Side) -> Iterator[Script]:
    """Shortest first. What a check expects is what the right side gives."""
    yield script
    guesses = probes(script, _settled(script, right, wrong), symptom)
    for probe in sorted(guesses, key=lambda probe: _size(probe.printing())):
        literal = _observed(probe, right)
        if (
            literal
            and _observed(probe, wrong) != literal
            and not _differs_anyway(probe, script, right, wrong)
        ):
            yield probe.asserting(literal)


def _settled(script: Script, *sides: Side) -> Script:
    """A reduced program often ends by raising, which would hide any check after it."""
    runs = (side.run(script.source()) for side in sides)
    if script.body and any(ended and ended.status != 0 and not ended.timed_out for ended in runs):
        return script.with_body([*script.body[:-1], guarded(script.body[-1])])
    return script


def _differs_anyway(probe: Probe, script: Script, right: Side, wrong: Side) -> bool:
    """A reduced program needs its last statement, so what differs without it has another cause."""
    control = probe.without(script.body[-1].lineno) if script.body else probe
    if len(control.script.body) == len(probe.script.body):
        return False
    return _observed(control, right) != _observed(control, wrong)


def _observed(probe: Probe, side: Side) -> str | None:
    ended = side.run(probe.printing().source())
    if ended is None or ended.status != 0 or not ended.stdout:
        return None
    literal = ended.stdout.splitlines()[-1].decode(errors="replace")
    try:
        ast.literal_eval(literal)
    except ValueError, SyntaxError, TypeError:
        return None
    return None if " at 0x" in literal else literal


def _size(script: Script) -> tuple[int, int]:
    source = script.source()
    return source.count(b"\n"), len(source)
