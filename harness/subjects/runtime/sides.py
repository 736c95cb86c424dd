"""The places where a repro can run, and which of them has the fault."""

from dataclasses import dataclass, replace

from harness.program import programs
from harness.program.lifted import lowered
from harness.subjects.cpython import defects
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.interface import Sides
from harness.subjects.runtime import scripts
from harness.subjects.runtime.checker import Checker
from harness.subjects.runtime.threads import FREE
from harness.subjects.verdict import KNOWN_DEFECT, Reduction
from harness.system.console import command_line
from harness.system.errors import UserError
from harness.system.processes import Ended

UNSOUND_KINDS = ("crash", "invariant", "leak", "race")  # which the runtime shows with no oracle
_SECONDS_TO_RUN, _SECONDS_TO_LOSE_A_RACE = 3, 8


@dataclass(frozen=True)
class OnCPython:
    oracle: Oracle
    plain: bool = False  # without the settings that replay gives it
    seconds: float = _SECONDS_TO_RUN

    @property
    def name(self) -> str:
        return self.oracle.name

    @property
    def command(self) -> str:
        return (
            "" if self.plain else f"PYTHONHASHSEED=0 PYTHONMALLOC={self.oracle.allocator} "
        ) + "python repro.py"

    def run(self, source: bytes) -> Ended:
        with programs.as_files(source) as (path,):
            return scripts.run_on_cpython(path, self.oracle, self.seconds, plain=self.plain)


@dataclass(frozen=True)
class OnRuntime:
    beside: Oracle  # the CPython that the runtime's build follows
    verb: str = "run"  # or `replay`, which is sanitized
    name = "the runtime"

    @property
    def command(self) -> str:
        if self.beside.is_free_threaded:
            return command_line("replay", "--oracle", self.beside.executable, "repro.py")
        return command_line(self.verb, "repro.py")

    def run(self, source: bytes) -> Ended | None:
        try:
            ended = scripts.run_on_runtime(
                "repro.py", lowered(source), _SECONDS_TO_RUN, beside=self.beside
            ).ended
        except UserError:
            return None
        return None if ended.status == scripts.STATUS_REFUSED else ended


@dataclass(frozen=True)
class OnThreads:
    """Only the checker follows a schedule, or repeats a free run. It looks for one kind of finding."""

    checker: Checker
    kind: str
    name = "the free-threaded runtime"

    @property
    def command(self) -> str:
        return command_line("replay", "repro.py")

    def run(self, source: bytes) -> Ended | None:
        try:
            (verdict,) = self.checker.check_in(self.checker.mode, [lowered(source)])
        except UserError:
            return None
        if verdict.finding and verdict.finding.kind == self.kind:
            return Ended(scripts.STATUS_UNSOUND, b"", verdict.finding.log or "")
        return Ended(0, b"", "")


def of(reduction: Reduction, checker: Checker) -> Sides:
    kind, mode = reduction.symptom.kind, programs.schedule(reduction.program)
    oracle = checker.oracle_for(reduction.program)
    if kind == "oracle-crash" and mode == FREE:
        return Sides([OnCPython(oracle, plain, _SECONDS_TO_LOSE_A_RACE) for plain in (True, False)])
    if kind in ("oracle-crash", "version-difference") or _meets_listed_defect(reduction, checker):
        return Sides([OnCPython(oracle, plain=True), OnCPython(oracle)], OnRuntime(oracle))
    right = oracle if oracle.is_free_threaded else PINNED
    if kind == "mismatch":
        return Sides([OnRuntime(right)], OnCPython(right))
    if mode:
        return Sides([OnThreads(replace(checker, mode=mode), kind)])
    return Sides([OnRuntime(right, "replay")], OnCPython(right))


def _meets_listed_defect(reduction: Reduction, checker: Checker) -> bool:
    """In a mismatch the runtime is presumed wrong, unless a defect of some CPython explains it."""
    if reduction.symptom.kind != "mismatch":
        return False
    every_defect = replace(checker, known=[defect.name for defect in defects.listed()])
    (verdict,) = every_defect.check([reduction.program])
    return not verdict.finding and verdict.cut is not None and verdict.cut.reason == KNOWN_DEFECT
