"""Runs programs lifted, in a loop, on the oracle's interpreter: its C API never reaches specialised bytecode.

Only a crash counts. The runtime is asked just whether the script meets a known defect.
"""

import re
import time
from collections.abc import Sequence
from pathlib import Path

from harness import ROOT
from harness.program import programs
from harness.program.lifted import Script, lowered
from harness.subjects.cpython.oracle import Oracle
from harness.subjects.runtime import scripts
from harness.subjects.verdict import KNOWN_DEFECT, Cut, Reduction, Symptom, Verdict
from harness.system import processes
from harness.system.errors import UserError

_SECONDS_ON_RUNTIME = 10
_PARTICULARS = re.compile(r"""\b[rKf]\d+\b|\b\d\w*|'[^']*'|"[^"]*\"""")


def check(batch: Sequence[bytes], oracle: Oracle, known: Sequence[str]) -> list[Verdict]:
    return _check_sources([_looped_source(program) for program in batch], oracle, known)


def reduce(program: bytes, oracle: Oracle, known: Sequence[str], timeout: float | None) -> Reduction | None:
    """Deletes runs of top-level statements, halving the run."""
    script, started = Script.of(program), time.monotonic()
    run = len(script.body)
    while (run := run // 2) and (timeout is None or time.monotonic() - started < timeout):
        for end in range(len(script.body), 0, -run):
            smaller = script.with_body([*script.body[: max(0, end - run)], *script.body[end:]])
            if _check_sources([smaller.quiet().looped().source()], oracle, known)[0].finding:
                script = smaller
    try:
        reduced = lowered(script.source())
    except UserError:
        return None
    symptom = check([reduced], oracle, known)[0].finding
    return Reduction(reduced, symptom, is_complete=not run) if symptom else None


def _looped_source(program: bytes) -> bytes:
    try:
        return Script.of(program).quiet().looped().source()
    except SyntaxError, RecursionError:  # It is nested more deeply than Python allows.
        return b""


def _check_sources(sources: Sequence[bytes], oracle: Oracle, known: Sequence[str]) -> list[Verdict]:
    with programs.as_files(*sources) as paths:
        command: list[str | Path] = [
            oracle.executable,
            "-BPS",
            ROOT / "harness/subjects/cpython/fork_each.py",
            *paths,
        ]
        ended = processes.run(command, scripts.CPYTHON_SETTINGS)
        signals = [int(word) for word in ended.stdout.split()]
        if len(signals) != len(paths):
            raise UserError(f"{oracle.name} could not run scripts in a loop: {ended.complaint}")
        return [
            _crash(path, number, known) if number else Verdict()
            for path, number in zip(paths, signals, strict=True)
        ]


def _crash(script: Path, signal: int, known: Sequence[str]) -> Verdict:
    source = script.read_bytes()
    if defect := _known_defect_in(source, known):
        return Verdict(cut=Cut(KNOWN_DEFECT, defect))
    log = script.with_suffix(".log").read_text(errors="backslashreplace")
    frame = re.search(r'File "<loop>", line (\d+)', log)
    line = source.decode().split("\n")[int(frame[1]) - 1].strip().removeprefix("try: ") if frame else None
    place = f"`{_PARTICULARS.sub('_', line)}`" if line else "its teardown"
    signature = f"{processes.describe_status(-signal)} in a loop, at {place}"
    return Verdict(finding=Symptom("oracle-crash", signature, signature, log=log))


def _known_defect_in(source: bytes, known: Sequence[str]) -> str | None:
    try:
        run = scripts.run_on_runtime("loop.py", lowered(source), _SECONDS_ON_RUNTIME)
    except UserError:
        return None
    return next((name for _, name in run.departures if name in known), None)
