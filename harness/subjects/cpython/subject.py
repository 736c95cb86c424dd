"""A user's own CPython. Our runtime is its reference, and the pinned CPython gives a second opinion."""

import contextlib
import hashlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness.program import programs
from harness.program.lifted import Script
from harness.subjects.cpython import crashes, known_defects, versions
from harness.subjects.cpython.oracle import PINNED
from harness.subjects.interface import Profile, Remarks, Sides
from harness.subjects.runtime.sides import OnCPython
from harness.subjects.runtime.subject import RuntimeSubject
from harness.subjects.totals import Totals
from harness.subjects.verdict import (
    KNOWN_DEFECT,
    NO_CRASH,
    UNSUPPORTED,
    VERSION_DIFFERENCE,
    Cut,
    Reduction,
    Symptom,
    Verdict,
)
from harness.system.console import counted
from harness.system.processes import Ended, describe_status

_SECONDS_FOR_ANY_SCRIPT = 60
_SECONDS_FOR_A_VARIANT = 10  # An edit often leaves a loop with no end.
_UNEXAMINED = "unexamined"  # the key under which fuzzers/triage/sampler.c counts them


class CPythonSubject(RuntimeSubject):
    _defects: Mapping[str, str] = {}

    def known_defects(self) -> list[str]:
        """None until `ensure` has tried them on this build."""
        return []

    def ensure(self) -> None:
        super().ensure()
        if not self.no_known:
            self._defects = known_defects.of_build(self.checker, self.identity())
            self.checker = replace(self.checker, known=list(self._defects))

    def identity(self) -> str:
        return hashlib.sha256(f"{self.oracle.binaries.digest} {super().identity()}".encode()).hexdigest()

    def profile(self) -> Profile:
        series = ".".join(self.oracle.version.split(".")[:2])
        threading = "t" if self.oracle.is_free_threaded else ""
        return Profile(f"oracle-{series}{threading}", self.oracle.version, runs_suite=True)

    def check(self, batch: Sequence[bytes]) -> list[Verdict]:
        verdicts = super().check(batch)
        differing = [index for index, verdict in enumerate(verdicts) if _is_mismatch(verdict.finding)]
        opinions = self._beside_pinned().check([batch[index] for index in differing])
        for index, opinion in zip(differing, opinions, strict=True):
            verdicts[index] = self._with_opinion(verdicts[index], opinion)
        return [
            replace(one, finding=self._with_likeness(one.finding)) if one.finding else one for one in verdicts
        ]

    def _with_likeness(self, symptom: Symptom) -> Symptom:
        """A crash that meets no defect's condition is a finding, but may still be that defect's."""
        name = next(
            (name for name, signature in self._defects.items() if signature == symptom.signature), None
        )
        return (
            replace(symptom, summary=f"{symptom.summary} (like the known defect {name})") if name else symptom
        )

    def check_script(self, path: Path) -> Verdict:
        return self._check_script(path, path.absolute().parent, None)

    def check_variant(self, path: Path, original: Path) -> Verdict:
        """An edit can turn a harmless call into one that deletes the wrong files, so it runs confined."""
        with tempfile.TemporaryDirectory(prefix="objfuzz-") as scratch:
            return self._check_script(path, original.absolute().parent, Path(scratch))

    def _check_script(self, path: Path, home: Path, scratch: Path | None) -> Verdict:
        verdict = super().check_script(path)
        if verdict.error:
            return self._check_alone(path, verdict.error, home, scratch) if path.is_file() else verdict
        if verdict.finding and (defect := self.defect_shown_by(path)):
            return Verdict(cut=Cut(KNOWN_DEFECT, defect))
        if _is_mismatch(verdict.finding):
            return self._with_opinion(verdict, self._beside_pinned().check_script(path))
        return verdict

    def _check_alone(self, path: Path, refusal: str, home: Path, scratch: Path | None) -> Verdict:
        """With no reference, only a crash counts. Either allocator can hide one that the other shows."""
        seconds = _SECONDS_FOR_A_VARIANT if scratch else _SECONDS_FOR_ANY_SCRIPT
        for allocator in ({"PYTHONMALLOC": self.oracle.allocator}, {}):
            settings = {"PYTHONHASHSEED": "0", **allocator} | ({"PYTHONPATH": str(home)} if scratch else {})
            ended = self.oracle.run(["-B", path.absolute()], settings, seconds, scratch=scratch)
            if crash := crashes.crash_of(ended):
                return Verdict(finding=crashes.symptom_of(crash))
            if ended.limit or self.oracle.binaries.has_asan:
                break
        if _did_not_compile(ended):
            return Verdict(error=refusal)
        ending = f"it passed its limit on {ended.limit}" if ended.limit else describe_status(ended.status)
        reason = refusal.removeprefix(f"{path}:").strip()
        detail = f"{ending}; there is nothing to compare it with, since the runtime refuses line {reason}"
        return Verdict(cut=Cut(NO_CRASH if ended.status == 0 else UNSUPPORTED, detail))

    def reduce(self, program: bytes, seconds: float | None) -> Reduction | None:
        reduction = super().reduce(program, seconds)
        if not reduction:
            return None
        if not _is_mismatch(reduction.symptom):
            return replace(reduction, symptom=self._with_likeness(reduction.symptom))
        (opinion,) = self._beside_pinned().check([reduction.program])
        if opinion.finding:
            return reduction
        return replace(reduction, symptom=versions.difference(reduction.symptom, self.oracle))

    def _beside_pinned(self) -> RuntimeSubject:
        pinned = RuntimeSubject(no_known=self.no_known)
        pinned.checker = replace(pinned.checker, planted=self.checker.planted)
        return pinned

    def _with_opinion(self, verdict: Verdict, of_pinned: Verdict) -> Verdict:
        """Where the pinned CPython agrees with the runtime, it is this build that differs."""
        if of_pinned.finding or not verdict.finding:
            return verdict
        return replace(verdict, finding=versions.difference(verdict.finding, self.oracle))

    def sides(self, reduction: Reduction) -> Sides:
        usual = super().sides(reduction)
        is_at_fault = reduction.symptom.kind in (crashes.KIND, VERSION_DIFFERENCE)
        return replace(usual, others=[OnCPython(PINNED)]) if is_at_fault else usual

    def repro_candidates(self, reduction: Reduction, sides: Sides) -> Iterator[bytes]:
        if programs.names_any_module(reduction.program):
            return
        yield from super().repro_candidates(reduction, sides)
        if reduction.symptom.kind == crashes.KIND and not reduction.symptom.is_hang:
            with contextlib.suppress(SyntaxError, RecursionError):
                yield from (script.source() for script in crashes.closer_looks(Script.of(reduction.program)))

    def review(self) -> Remarks:
        """No known defect can be stale, since each was seen on this build."""
        return Remarks(json={"stale_defects": []})

    def remarks(self, totals: Totals, state: Path) -> Remarks:
        usual = super().remarks(totals, state)
        is_guided = self.oracle.binaries.has_counters
        line = f"The coverage counters of {self.name} guided the run."
        if not is_guided:
            line = f"{self.name} has no coverage counters to guide the run; docs/cpython.md adds them."
        lines = [*usual.lines, line]
        if unexamined := totals.hits.get(_UNEXAMINED, 0):
            lines.append(
                f"{counted(unexamined, 'program')} differed from {PINNED.name} in ways that were not "
                "examined, since crashes come first. A longer run examines more."
            )
        json = {**usual.json, "oracle_coverage": is_guided, "unexamined_differences": unexamined}
        json["new_program_seconds"] = totals.tallies.get("microseconds", {}).get("new_programs", 0) / 1e6
        return replace(usual, lines=lines, json=json)


def _is_mismatch(symptom: Symptom | None) -> bool:
    return symptom is not None and symptom.kind == "mismatch"


def _did_not_compile(ended: Ended) -> bool:
    """CPython reports that with no traceback."""
    is_syntax_error = ended.complaint.startswith(("SyntaxError", "IndentationError", "TabError"))
    return ended.status == 1 and is_syntax_error and "Traceback" not in ended.stderr
