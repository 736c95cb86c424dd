"""repro.py: the shortest script that was seen to fail on the side that has the fault."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.campaign.engine import NO_SYMBOLS
from harness.program import programs
from harness.program.lifted import Script, guarded, lowered
from harness.subjects.cpython import defects, versions
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.runtime import scripts
from harness.subjects.runtime.checker import Checker
from harness.subjects.runtime.probes import Probe, probes
from harness.subjects.runtime.threads import FREE
from harness.subjects.runtime.threads import repro as threaded
from harness.subjects.verdict import KNOWN_DEFECT, Symptom
from harness.system.console import printable
from harness.system.errors import UserError
from harness.system.processes import Ended

_SECONDS_TO_RUN = 3
_COMMENT_WIDTH = 200
_SETTINGS = "PYTHONHASHSEED=0 PYTHONMALLOC=debug"
_UNVERIFIED = "This script alone does not show it: run `objfuzz replay` on the finding or its program."


@dataclass(frozen=True)
class Side:
    oracle: Oracle | None  # or else the runtime
    plain: bool = False  # CPython without the settings that replay gives it
    beside: Oracle = PINNED  # the CPython that the runtime's build follows

    def run(self, script: Script) -> Ended | None:
        """None if the runtime refuses the script."""
        source = script.source()
        if self.oracle:
            with programs.as_files(source) as (path,):
                return scripts.run_on_cpython(path, self.oracle, _SECONDS_TO_RUN, plain=self.plain)
        try:
            ended = scripts.run_on_runtime(
                "repro.py", lowered(source), _SECONDS_TO_RUN, beside=self.beside, env=NO_SYMBOLS
            ).ended
        except UserError:
            return None
        return None if ended.status == scripts.STATUS_REFUSED else ended

    def passes(self, script: Script) -> bool:
        ended = self.run(script)
        return ended is not None and ended.status == 0

    def fails(self, script: Script) -> bool:
        ended = self.run(script)
        return ended is not None and ended.status != 0 and not ended.timed_out

    def dies(self, script: Script, *, by_hanging: bool) -> bool:
        ended = self.run(script)
        if ended is None or ended.timed_out != by_hanging:
            return False
        return ended.status < 0 or (not self.oracle and ended.status == scripts.STATUS_UNSOUND)


def _runtime_beside(oracle: Oracle) -> Side:
    return Side(None, beside=oracle)


def _replay_command(script: Script, oracle: Oracle, command: str = "replay") -> str:
    """A script with no threads goes to the free-threaded runtime only beside such a CPython."""
    if oracle.is_free_threaded and not programs.schedule(lowered(script.source())):
        return "objfuzz replay --oracle FREE_THREADED_PYTHON repro.py"
    return f"objfuzz {command} repro.py"


def repro_script(program: bytes, symptom: Symptom, checker: Checker) -> bytes:
    try:
        script = Script.of(program)
        if symptom.kind in ("mismatch", versions.KIND):
            found = _checked(script, symptom, *_right_and_wrong(program, symptom, checker))
        elif not (mode := programs.schedule(program)) or (mode != FREE and symptom.kind == "oracle-crash"):
            found = _deadly(script, symptom, checker.oracle_for(program))
        elif symptom.kind == "oracle-crash":
            found = threaded.on_oracle(script, checker.oracle)
        else:
            found = threaded.on_runtime(script, symptom, checker, mode)
    except SyntaxError, RecursionError:  # A program can be nested more deeply than Python.
        found = None
    source, advice = (found[0].source(), found[1]) if found else (programs.lift(program), _UNVERIFIED)
    comments = [f"{symptom.label}: {symptom.summary}", advice]
    if not found and (symptom.runtime or symptom.oracle):
        comments.append(
            f"The runtime gives `{symptom.runtime or ''}`; CPython gives `{symptom.oracle or ''}`."
        )
    return "".join(map(_comment, comments)).encode() + source


def _comment(text: str) -> str:
    """Python would read `coding:` in a first or second line as the file's encoding."""
    return f"# {re.sub(r'coding(?=[:=])', 'coding ', printable(text))[:_COMMENT_WIDTH]}\n"


def _right_and_wrong(program: bytes, symptom: Symptom, checker: Checker) -> tuple[Side, Side]:
    """The runtime is presumed wrong, unless the pinned CPython sides with it or a listed defect is met."""
    oracle = checker.oracle_for(program)
    if symptom.kind != versions.KIND:
        every_defect = Checker([defect.name for defect in defects.listed()], checker.oracle)
        (verdict,) = every_defect.check([program])
        if verdict.finding or not verdict.cut or verdict.cut.reason != KNOWN_DEFECT:
            right = oracle if oracle.is_free_threaded else PINNED
            return Side(right), _runtime_beside(right)
    return _runtime_beside(oracle), Side(oracle)


def _settled(script: Script, *sides: Side) -> Script:
    """A reduced program often ends by raising, which would hide any check after it."""
    if script.body and any(side.fails(script) for side in sides):
        return script.with_body([*script.body[:-1], guarded(script.body[-1])])
    return script


def _forms(script: Script, faulty: Side) -> list[Script]:
    return [script.quiet(), script, *([] if faulty.oracle else [script.quiet().indirect()])]


def _deadly(script: Script, symptom: Symptom, oracle: Oracle) -> tuple[Script, str] | None:
    """A fault may need a teardown or a few more turns to show. Needing no settings beats being short."""
    runtime = _runtime_beside(oracle)
    if symptom.kind == "oracle-crash":
        sound, victims = runtime, [Side(oracle, plain=True), Side(oracle)]
    else:
        sound, victims = Side(PINNED), [runtime]
    if hangs := symptom.is_hang:
        candidates = [script.quiet()]
    else:
        forms = [_settled(form, sound) for form in _forms(script, victims[0])]
        candidates = [*forms, *(form.then(form.teardown()).then("gc.collect()") for form in forms)]
        candidates = sorted([*candidates, script.quiet().looped()], key=_size)
    for victim, candidate in itertools.product(victims, candidates):
        # A crash without the settings may depend on luck, so it must also come with them.
        is_deadly = all(side.dies(candidate, by_hanging=hangs) for side in [victim, victims[-1]])
        if is_deadly and runtime.run(candidate):
            if victim.oracle:
                return candidate, f"Crashes {oracle.name}: {_SETTINGS} python repro.py"
            return candidate, f"Fails on the sanitized runtime: {_replay_command(candidate, oracle)}"
    return None


def _checked(script: Script, symptom: Symptom, right: Side, wrong: Side) -> tuple[Script, str] | None:
    for form in _forms(script, wrong):
        for candidate in _candidates(form, symptom, right, wrong):
            if wrong.fails(candidate) and right.passes(candidate):
                return candidate, _advice(candidate, right, wrong)
    return None


def _candidates(script: Script, symptom: Symptom, right: Side, wrong: Side) -> Iterator[Script]:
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


def _differs_anyway(probe: Probe, script: Script, right: Side, wrong: Side) -> bool:
    """A reduced program needs its last statement, so what differs without it has another cause."""
    control = probe.without(script.body[-1].lineno) if script.body else probe
    if len(control.script.body) == len(probe.script.body):
        return False
    return _observed(control, right) != _observed(control, wrong)


def _observed(probe: Probe, side: Side) -> str | None:
    ended = side.run(probe.printing())
    if ended is None or ended.status != 0 or not ended.stdout:
        return None
    literal = ended.stdout.splitlines()[-1].decode(errors="replace")
    try:
        ast.literal_eval(literal)
    except ValueError, SyntaxError, TypeError:
        return None
    return None if " at 0x" in literal else literal


def _advice(script: Script, right: Side, wrong: Side) -> str:
    if wrong.oracle:
        settings = "" if Side(wrong.oracle, plain=True).fails(script) else f"{_SETTINGS} "
        return f"Fails on {wrong.oracle.name}, and passes on the runtime: {settings}python repro.py"
    settings = "" if Side(right.oracle, plain=True).passes(script) else f" with {_SETTINGS}"
    command = _replay_command(script, wrong.beside, "run")
    return f"Fails on the runtime, and passes on {wrong.beside.name}{settings}: {command}"


def _size(script: Script) -> tuple[int, int]:
    source = script.source()
    return source.count(b"\n"), len(source)
