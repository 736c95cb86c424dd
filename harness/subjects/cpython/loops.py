"""Programs lifted into a loop, on the oracle's interpreter: its C API never reaches specialised bytecode.

Only a crash counts. The runtime is asked just whether the script meets a known defect.
"""

import ast
import signal
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.program import programs
from harness.program.lifted import Script, lowered
from harness.subjects.cpython import crashes
from harness.subjects.cpython.options import LOOP
from harness.subjects.interface import FuzzTarget, Profile, Sides, Subject
from harness.subjects.runtime import scripts
from harness.subjects.verdict import KNOWN_DEFECT, UNSUPPORTED, Cut, Reduction, Verdict
from harness.system import processes
from harness.system.errors import UserError
from harness.system.processes import Ended

if TYPE_CHECKING:
    from harness.subjects.runtime.subject import RuntimeSubject

_FORK_EACH = Path(__file__).with_name("fork_each.py")
_SECONDS_ON_RUNTIME = 10
_SECONDS_PLAIN, _SECONDS_SANITIZED = 0.25, 2  # Nothing else bounds a loop.


class LoopSubject(Subject):
    target = LOOP
    engines = ()
    compares = False

    def __init__(self, first: RuntimeSubject) -> None:
        """`first` is the subject whose second check this is."""
        self._first, self._oracle = first, first.oracle
        self.name = first.oracle.name
        self.flags = ["--target", LOOP, *first.flags]

    def ensure(self) -> None:
        self._first.ensure()

    def identity(self) -> str:
        return self._first.identity()

    def profile(self) -> Profile:
        return self._first.profile()

    def check(self, batch: Sequence[bytes]) -> list[Verdict]:
        return self._check_sources([self._looped_source(program) for program in batch])

    def check_script(self, path: Path) -> Verdict:
        return self.check([programs.load(path)])[0]

    def reduce(self, program: bytes, seconds: float | None) -> Reduction | None:
        """Deletes runs of top-level statements, halving the run."""
        if programs.names_any_module(program):
            return None
        script, started = Script.of(program), time.monotonic()
        run = len(script.body)
        while (run := run // 2) and (seconds is None or time.monotonic() - started < seconds):
            for end in range(len(script.body), 0, -run):
                smaller = script.with_body([*script.body[: max(0, end - run)], *script.body[end:]])
                if self._check_sources([self._looped(smaller)])[0].finding:
                    script = smaller
        try:
            reduced = lowered(script.source())
        except UserError:
            return None
        symptom = self.check([reduced])[0].finding
        return Reduction(reduced, symptom, is_complete=not run) if symptom else None

    def sides(self, reduction: Reduction) -> Sides:
        return self._first.sides(reduction)

    def repro_candidates(self, reduction: Reduction, sides: Sides) -> Iterator[bytes]:
        return self._first.repro_candidates(reduction, sides)

    def fuzz_target(self, engine: str, *, sanitized: bool) -> FuzzTarget:
        raise UserError(f"--target {LOOP} only replays; every campaign with an oracle also runs loops")

    def with_planted_faults(self) -> Mapping[str, Subject]:
        return {}

    def _looped_source(self, program: bytes) -> bytes:
        """Empty if it cannot or must not run."""
        try:
            return b"" if programs.names_any_module(program) else self._looped(Script.of(program))
        except SyntaxError, RecursionError:  # It is nested more deeply than Python allows.
            return b""

    def _looped(self, script: Script) -> bytes:
        public = script if self._oracle.is_pinned else script.rewritten(_WithoutImmortals())
        return public.quiet().looped().source()

    def _check_sources(self, sources: Sequence[bytes]) -> list[Verdict]:
        oracle = self._oracle
        seconds = _SECONDS_SANITIZED if oracle.binaries.has_sanitizer else _SECONDS_PLAIN
        settings = oracle.report_settings | {"PYTHONHASHSEED": "0", "PYTHONMALLOC": oracle.allocator}
        with programs.as_files(*sources) as paths:
            ended = processes.run([oracle.executable, "-BPS", _FORK_EACH, str(seconds), *paths], settings)
            statuses = [int(word) for word in ended.stdout.split()]
            if len(statuses) != len(paths):
                raise UserError(f"{oracle.name} could not run scripts in a loop: {ended.complaint}")
            logs = [path.with_suffix(".log").read_text(errors="backslashreplace") for path in paths]
        return [
            self._verdict(source, Ended(status, b"", log))
            for source, status, log in zip(sources, statuses, logs, strict=True)
        ]

    def _verdict(self, source: bytes, ended: Ended) -> Verdict:
        if not source:
            return Verdict(cut=Cut(UNSUPPORTED, "the program is one of --module, or is nested too deeply"))
        if -ended.status in (signal.SIGPROF, signal.SIGALRM, signal.SIGKILL):
            return Verdict(cut=Cut("limit", "the loop did not end in time"))
        if not (crash := crashes.crash_of(ended)):
            return Verdict()
        if defect := self._known_defect_in(source):
            return Verdict(cut=Cut(KNOWN_DEFECT, defect))
        symptom = crashes.symptom_of(crash)
        return Verdict(finding=replace(symptom, summary=f"{symptom.summary}, in a loop"))

    def _known_defect_in(self, source: bytes) -> str | None:
        try:
            run = scripts.run_on_runtime("loop.py", lowered(source), _SECONDS_ON_RUNTIME, beside=self._oracle)
        except UserError:
            return None
        return next((name for _, name in run.departures if name in self._first.checker.known), None)


class _WithoutImmortals(ast.NodeTransformer):
    """The helper calls a private function of CPython, so what it breaks is no bug of a user's build."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name("id") if node.id == "immortalize" else node
