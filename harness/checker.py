"""Drives objfuzz-check, which runs each side of a program in a fresh, sanitized process."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness import build, processes, programs
from harness.errors import UserError
from harness.files import from_json
from harness.verdict import Symptom, Verdict


@dataclass(frozen=True)
class Checker:
    known: Sequence[str] = ()  # CPython's defects, at which comparison stops

    @property
    def environment(self) -> dict[str, str]:
        return {"OBJFUZZ_KNOWN": ",".join(self.known)}

    def check(self, batch: Sequence[bytes], *, alone: bool) -> list[Verdict]:
        """With `alone` there is no oracle, and a program's faults act."""
        if not batch:
            return []
        with programs.as_files(*batch) as paths:
            return _verdicts(self._run("check", alone, *paths), len(batch))

    def reduce(
        self, program: bytes, *, alone: bool, timeout: float | None = None
    ) -> tuple[bytes, Symptom] | None:
        """The smallest program with the same kind of finding, unless it does not repeat or time runs out."""
        with programs.as_files(program) as (path,):
            reduced = path.with_name("reduced")
            ended = self._run("reduce", alone, path, reduced, timeout=timeout)
            if ended.timed_out or not reduced.exists():
                return None
            symptom = _verdicts(ended, 1)[0].finding
            return (reduced.read_bytes(), symptom) if symptom else None

    def trace(self, program: bytes) -> processes.Ended:
        """Its standard error says why the trace is not whole, if it is not."""
        with programs.as_files(program) as (path,):
            ended = self._run("trace", False, path)
        return replace(ended, stderr=ended.stderr.replace(f"{path}: ", "objfuzz: "))

    def self_test(self) -> None:
        ended = self._run("self-test", False)
        if ended.status != 0:
            seen = processes.last_line(ended.stdout.decode(errors="backslashreplace"))
            raise UserError(f"the self-test failed, so a finding could go unseen: {seen or ended.complaint}")

    def _run(self, action: str, alone: bool, *paths: Path, timeout: float | None = None) -> processes.Ended:
        flags = ["--alone"] if alone else []
        return processes.run([build.CHECKER, action, *flags, *paths], self.environment, timeout)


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
