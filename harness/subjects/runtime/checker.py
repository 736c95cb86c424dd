"""Drives objfuzz-check, which runs each side of a program in a fresh, sanitized process.

A threaded program names its own mode, and goes to that mode's build whichever checker it is given to.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.cpython import defects, loops, versions
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.runtime.threads import FREE, SCHEDULED, Rig
from harness.subjects.verdict import Reduction, Verdict
from harness.system import build, processes
from harness.system.errors import UserError
from harness.system.files import from_json

# How a program is checked: as by one of the fuzz targets, or lifted into a loop.
DIFF, INVARIANTS, LOOP = "diff", "invariants", "loop"

_built: set[Path] = set()


def runs_alone(target: str) -> bool:
    """Then there is no oracle, and a program's faults act."""
    return target == INVARIANTS


@dataclass(frozen=True)
class Checker:
    known: Sequence[str] = ()  # CPython's defects, at which comparison stops
    oracle: Oracle = PINNED
    mode: str = ""  # of the threads target
    planted: str = ""  # the kind of fault that the self-test puts into the runtime

    @classmethod
    def against(cls, oracle: Oracle, *, no_known: bool = False, mode: str = "") -> Checker:
        """One that knows the defects listed for the oracle's version."""
        known = [] if no_known else [defect.name for defect in defects.of_oracle(oracle)]
        return cls(known, oracle, mode)

    @property
    def rig(self) -> Rig | None:
        return Rig.of(self.mode, self.oracle) if self.mode else None

    @property
    def program(self) -> Path:
        return rig.program(build.CHECKER.name) if (rig := self.rig) else self.oracle.program(build.CHECKER)

    def oracle_for(self, program: bytes) -> Oracle:
        rig = replace(self, mode=programs.schedule(program)).rig
        return rig.oracle if rig and rig.oracle else self.oracle

    def ensure(self) -> None:
        if rig := self.rig:
            build.ensure(build.LIFTER)
            rig.ensure(self.program)
            return
        build.ensure(build.CHECKER, build.LIFTER, build.SANITIZED_RUNNER)
        if not self.oracle.is_pinned:
            self.oracle.ensure(build.CHECKER)

    @property
    def environment(self) -> dict[str, str]:
        rig = self.rig
        oracle = rig.oracle if rig else self.oracle
        other = {"OBJFUZZ_OTHER_VERSION": "1"} if oracle and not oracle.is_pinned else {}
        known = self.known
        if known and oracle and oracle != self.oracle:
            known = [defect.name for defect in defects.of_oracle(oracle)]
        planted = {"OBJFUZZ_PLANT": self.planted} if self.planted else {}
        return {"OBJFUZZ_KNOWN": ",".join(known), **other, **planted, **(rig.environment if rig else {})}

    def check(self, batch: Sequence[bytes], target: str = DIFF) -> list[Verdict]:
        modes = [programs.schedule(program) for program in batch]
        verdicts = {}
        for mode in set(modes):
            alike = [program for program, its_mode in zip(batch, modes, strict=True) if its_mode == mode]
            verdicts[mode] = iter(self._in_mode(mode)._check(alike, target))
        return [next(verdicts[mode]) for mode in modes]

    def check_in(self, mode: str, batch: Sequence[bytes]) -> list[Verdict]:
        """In that mode of the threads target, whichever the programs name."""
        return self._in_mode(mode)._check(batch, DIFF) if batch else []

    def reduce(
        self, program: bytes, target: str, timeout: float | None = None, *, to_any: bool = False
    ) -> Reduction | None:
        """The smallest program that there is time for with the same symptom, or with any that is as grave."""
        if (mode := programs.schedule(program)) != self.mode:
            return self._in_mode(mode).reduce(program, target, timeout, to_any=to_any)
        if target == LOOP and not mode:
            return loops.reduce(program, self.oracle, self.known, timeout)
        with programs.as_files(program) as (path,):
            reduced = path.with_name("reduced")
            action = "reduce --any" if to_any else "reduce"
            ended = self._run(action, runs_alone(target), path, reduced, timeout=timeout)
            if not reduced.exists():
                return None
            smallest = reduced.read_bytes()
        if ended.timed_out or self.mode == FREE:
            symptom = self._check([smallest], target)[0].finding
        else:
            symptom = self._with_version_differences([smallest], _verdicts(ended, 1))[0].finding
        return Reduction(smallest, symptom, not ended.timed_out) if symptom else None

    def group(self, batch: Sequence[bytes], sound: Sequence[bytes], target: str) -> list[int]:
        """For each reduced program, the index of the first that likely has the same cause."""
        with programs.as_files(*batch) as paths, programs.as_files(*sound) as others:
            ended = self._run("group", runs_alone(target), *paths, "--sound", *others)
        if ended.status != 0:
            raise UserError(f"objfuzz-check failed: {ended.complaint}")
        return [int(line) for line in ended.stdout.split()]

    def trace(self, program: bytes) -> processes.Ended:
        """Its standard error says why the trace is not whole, if it is not."""
        with programs.as_files(program) as (path,):
            mode = programs.schedule(program) and SCHEDULED  # whose traces repeat
            ended = self._in_mode(mode)._run("trace", False, path)
        return replace(ended, stderr=ended.stderr.replace(f"{path}: ", "objfuzz: "))

    def program_for_planted_fault(self) -> bytes:
        ended = self._run("planted-program", False)
        if ended.status != 0:
            raise UserError(f"objfuzz-check failed: {ended.complaint}")
        return ended.stdout

    def self_test(self) -> list[str]:
        """Names the faults that it planted and saw."""
        ended = self._run("self-test", False)
        if ended.status != 0:
            seen = processes.last_line(ended.stdout.decode(errors="backslashreplace"))
            raise UserError(f"the self-test failed, so a finding could go unseen: {seen or ended.complaint}")
        return ["deadlock" if kind == "invariant" else kind for kind in json.loads(ended.stdout)]

    def _in_mode(self, mode: str) -> Checker:
        """Ready to run."""
        other = replace(self, mode=mode)
        if mode != self.mode and other.program not in _built:
            other.ensure()
            _built.add(other.program)
        return other

    def _check(self, batch: Sequence[bytes], target: str) -> list[Verdict]:
        if target == LOOP and not self.mode:
            return loops.check(batch, self.oracle, self.known)
        with programs.as_files(*batch) as paths:
            verdicts = _verdicts(self._run("check", runs_alone(target), *paths), len(batch))
        return self._with_version_differences(batch, verdicts)

    def _with_version_differences(self, batch: Sequence[bytes], verdicts: list[Verdict]) -> list[Verdict]:
        """Asks the pinned CPython about each mismatch with another."""
        if "OBJFUZZ_OTHER_VERSION" not in self.environment:
            return verdicts
        mismatches = {
            index: verdict.finding
            for index, verdict in enumerate(verdicts)
            if verdict.finding and verdict.finding.kind == "mismatch"
        }
        beside_pinned = replace(Checker.against(PINNED, no_known=not self.known), planted=self.planted)
        opinions = beside_pinned.check([batch[index] for index in mismatches])
        for (index, mismatch), pinned in zip(mismatches.items(), opinions, strict=True):
            if not pinned.finding:
                verdicts[index] = replace(verdicts[index], finding=versions.difference(mismatch, self.oracle))
        return verdicts

    def _run(
        self, action: str, alone: bool, *paths: Path | str, timeout: float | None = None
    ) -> processes.Ended:
        flags = ["--alone"] if alone or ((rig := self.rig) and not rig.oracle) else []
        # ThreadSanitizer looks its symbols up before anything can cut a report short.
        quiet = {"TSAN_OPTIONS": "symbolize=0"} if action.startswith(("reduce", "self-test")) else {}
        return processes.run(
            [self.program, *action.split(), *flags, *paths], self.environment | quiet, timeout
        )


def _verdicts(ended: processes.Ended, expected: int) -> list[Verdict]:
    lines = ended.stdout.splitlines()
    if len(lines) != expected:
        raise UserError(f"objfuzz-check failed: {ended.complaint}")
    try:
        return [_without_repeated_kind(from_json(Verdict, json.loads(line))) for line in lines]
    except ValueError as error:
        raise UserError(f"objfuzz-check gave a malformed answer: {error}") from error


def _without_repeated_kind(verdict: Verdict) -> Verdict:
    """A summary is always shown after its kind."""
    if not (symptom := verdict.finding):
        return verdict
    return replace(
        verdict, finding=replace(symptom, summary=symptom.summary.removeprefix(f"{symptom.kind} "))
    )
