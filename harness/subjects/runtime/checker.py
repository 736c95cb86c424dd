"""Drives objfuzz-check, which runs each side of a program in a fresh, sanitized process.

A threaded program names its own mode, and goes to that mode's build whichever checker it is given to.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.cpython import defects
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.crash import REPORT_SETTINGS
from harness.subjects.runtime.crashes import with_report_read
from harness.subjects.runtime.threads import FREE, SCHEDULED, ThreadedBuild
from harness.subjects.stacks import symbolized
from harness.subjects.verdict import Reduction, Verdict
from harness.system import build, processes
from harness.system.errors import UserError
from harness.system.files import from_json

# The second runs a program with no oracle, and lets its faults act.
DIFF, INVARIANTS = "diff", "invariants"

_built: set[Path] = set()


@dataclass(frozen=True)
class Checker:
    known: Sequence[str] = ()  # CPython's defects, at which comparison stops
    oracle: Oracle = PINNED
    mode: str = ""  # of the threads target
    planted: str = ""  # the kind of fault that the self-test puts into the runtime

    @property
    def threaded(self) -> ThreadedBuild | None:
        return ThreadedBuild.of(self.mode, self.oracle) if self.mode else None

    @property
    def program(self) -> Path:
        threaded = self.threaded
        return threaded.program(build.CHECKER.name) if threaded else self.oracle.program(build.CHECKER)

    def oracle_for(self, program: bytes) -> Oracle:
        threaded = replace(self, mode=programs.schedule(program)).threaded
        return threaded.oracle if threaded and threaded.oracle else self.oracle

    def ensure(self) -> None:
        if threaded := self.threaded:
            build.ensure(build.LIFTER)
            threaded.ensure(self.program)
            return
        build.ensure(build.CHECKER, build.LIFTER, build.SANITIZED_RUNNER)
        if not self.oracle.is_pinned:
            self.oracle.ensure(build.CHECKER)

    @property
    def environment(self) -> dict[str, str]:
        threaded = self.threaded
        oracle = threaded.oracle if threaded else self.oracle
        known = self.known
        if known and oracle and oracle != self.oracle:
            known = [defect.name for defect in defects.of_oracle(oracle)]
        return {
            "OBJFUZZ_KNOWN": ",".join(known),
            **({"OBJFUZZ_OTHER_VERSION": "1"} if oracle and not oracle.is_pinned else {}),
            **({"OBJFUZZ_PLANT": self.planted} if self.planted else {}),
            **(threaded.environment if threaded else {}),
        }

    def check(self, batch: Sequence[bytes], target: str = DIFF) -> list[Verdict]:
        modes = [programs.schedule(program) for program in batch]
        verdicts = {}
        for mode in set(modes):
            alike = [program for program, its_mode in zip(batch, modes, strict=True) if its_mode == mode]
            verdicts[mode] = iter(self.check_in(mode, alike, target))
        return [next(verdicts[mode]) for mode in modes]

    def check_in(self, mode: str, batch: Sequence[bytes], target: str = DIFF) -> list[Verdict]:
        """In that mode of the threads target, whichever the programs name."""
        with programs.as_files(*batch) as paths:
            return (
                read_verdicts(self._in_mode(mode)._run(["check", *paths], target), len(batch))
                if batch
                else []
            )

    def footprint(self, program: bytes, target: str) -> dict[int, float]:
        """The runtime's edges that it reaches, with the share of its slightly smaller variants that do."""
        return self._edges("footprint", [program], target)

    def edge_shares(self, batch: Sequence[bytes]) -> dict[int, float]:
        """The runtime's edges that any of the programs reaches, with the share of them that do."""
        return self._edges("edge-shares", batch, DIFF)

    def _edges(self, verb: str, batch: Sequence[bytes], target: str) -> dict[int, float]:
        with programs.as_files(*batch) as paths:
            ended = self._run([verb, *paths], target)
        if ended.status != 0:
            raise UserError(f"objfuzz-check failed: {ended.complaint}")
        return dict(json.loads(ended.stdout))

    def reduce(self, program: bytes, target: str, seconds: float | None = None) -> Reduction | None:
        """The smallest failure in the program that there is time to find."""
        checker = self._in_mode(programs.schedule(program))
        with programs.as_files(program) as (path,):
            reduced = path.with_name("reduced")
            ended = checker._run(["reduce", "--any", path, reduced], target, seconds)
            if not reduced.exists():
                return None
            smallest = reduced.read_bytes()
        needs_report = ended.timed_out or checker.mode == FREE
        (verdict,) = (
            self.check_in(checker.mode, [smallest], target) if needs_report else read_verdicts(ended, 1)
        )
        return Reduction(smallest, verdict.finding, not ended.timed_out) if verdict.finding else None

    def trace(self, program: bytes) -> processes.Ended:
        """Its standard error says why the trace is not whole, if it is not."""
        with programs.as_files(program) as (path,):
            mode = programs.schedule(program) and SCHEDULED  # whose traces repeat
            ended = self._in_mode(mode)._run(["trace", path], DIFF)
        return replace(ended, stderr=symbolized(ended.stderr).replace(f"{path}: ", "objfuzz: "))

    def program_for_planted_fault(self) -> bytes:
        ended = self._run(["planted-program"], DIFF)
        if ended.status != 0:
            raise UserError(f"objfuzz-check failed: {ended.complaint}")
        return ended.stdout

    def _in_mode(self, mode: str) -> Checker:
        """Ready to run."""
        other = replace(self, mode=mode)
        if mode != self.mode and other.program not in _built:
            other.ensure()
            _built.add(other.program)
        return other

    def _run(
        self, arguments: Sequence[Path | str], target: str, seconds: float | None = None
    ) -> processes.Ended:
        is_alone = target == INVARIANTS or (self.threaded and not self.threaded.oracle)
        # ThreadSanitizer looks its symbols up before anything can cut a report short.
        quiet = {"TSAN_OPTIONS": "symbolize=0"} if arguments[0] == "reduce" else {}
        command = [self.program, *(["--alone"] if is_alone else []), *arguments]
        return processes.run(command, self.environment | REPORT_SETTINGS | quiet, seconds)


def read_verdicts(ended: processes.Ended, expected: int) -> list[Verdict]:
    lines = ended.stdout.splitlines()
    if len(lines) != expected:
        raise UserError(f"objfuzz-check failed: {ended.complaint}")
    try:
        verdicts = [from_json(Verdict, json.loads(line)) for line in lines]
    except ValueError as error:
        raise UserError(f"objfuzz-check gave a malformed answer: {error}") from error
    return [replace(one, finding=with_report_read(one.finding)) if one.finding else one for one in verdicts]
