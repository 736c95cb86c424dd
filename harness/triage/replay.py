"""Finds the inputs that paths stand for, and gives each its status."""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.interface import Subject
from harness.subjects.verdict import (
    KNOWN_DEFECT,
    NOT_COMPARED,
    STALE,
    VERSION_DIFFERENCE,
    Reduction,
    Symptom,
    Verdict,
)
from harness.system import processes
from harness.system.errors import UserError, describe
from harness.triage.baseline import Baseline, Review
from harness.triage.evidence import GONE, PRESENT, Rate, presence
from harness.triage.findings import Finding, is_finding

CLEAN, KNOWN, FINDING, ERROR = "clean", "known", "finding", "error"
STATUSES = CLEAN, KNOWN, NOT_COMPARED, STALE, FINDING, ERROR
_LARGEST_BATCH = 64  # One start of a subject serves a whole batch of programs.


@dataclass(frozen=True)
class Input:
    path: Path
    program: bytes = b""  # none for a script
    finding: Finding | None = None
    error: str | None = None

    @property
    def is_script(self) -> bool:
        return not (self.program or self.error)


@dataclass(frozen=True)
class Result:
    input: Input
    verdict: Verdict
    status: str
    note: str | None = None
    presence: str | None = None  # of a stored finding, whose program may now fail in another way


def gather(paths: Sequence[Path]) -> tuple[list[Input], int]:
    """The inputs, and how many files in folders are neither programs nor scripts."""
    inputs, skipped = list[Input](), 0
    for path in paths:
        path.stat()
        found = list(_walk(path)) if path.is_dir() and not is_finding(path) else [path]
        wanted = [entry for entry in found if entry is path or _is_input(entry)]
        if not wanted:
            raise UserError(f"{path}: there is no program, script or finding in this folder")
        inputs += map(_load, wanted)
        skipped += len(found) - len(wanted)
    return inputs, skipped


class Replay:
    """`subject_for` is given the flags of the subject that a finding was found on, or none for other inputs.

    With `is_patient`, any input must be clean in as many runs as a finding whose rate is not known.
    """

    def __init__(
        self, subject_for: Callable[[Sequence[str]], Subject], baseline: Baseline, *, is_patient: bool = False
    ) -> None:
        self._subject_for, self._baseline = subject_for, baseline
        self._runs = Rate().runs_to_clear if is_patient else 1
        self._subjects: dict[tuple[str, ...], Subject] = {}
        self._reviews: dict[Subject, Review] = {}
        self._lock = threading.Lock()

    def results(self, inputs: Sequence[Input], jobs: int) -> Iterator[Result]:
        """In the inputs' order."""
        for flags in dict.fromkeys(_flags_of(input) for input in inputs if not input.error):
            self._subjects[flags] = self._subject_for(flags)
            self._subjects[flags].ensure()
        size = max(1, min(_LARGEST_BATCH, len(inputs) // jobs))
        with processes.pool(jobs) as pool:
            yield from itertools.chain.from_iterable(pool.map(self._judge, _batches(inputs, size)))

    def subject_of(self, input: Input) -> Subject:
        return self._subjects[_flags_of(input)]

    def _judge(self, batch: Sequence[Input]) -> list[Result]:
        first = batch[0]
        if first.error:
            return [Result(first, Verdict(error=first.error), ERROR, first.error)]
        if first.finding:
            return [self._judge_finding(first, first.finding)]
        verdicts = self._check(batch)
        for _ in range(self._runs - 1):
            if clean := [index for index, one in enumerate(verdicts) if _is_clean(one)]:
                for index, verdict in zip(clean, self._check([batch[i] for i in clean]), strict=True):
                    verdicts[index] = verdict
        return [self._result(input, verdict) for input, verdict in zip(batch, verdicts, strict=True)]

    def _check(self, batch: Sequence[Input]) -> list[Verdict]:
        subject = self.subject_of(batch[0])
        if not batch[0].is_script:
            return subject.check([input.program for input in batch])
        try:
            return [subject.check_script(batch[0].path)]
        except (UserError, OSError) as error:
            return [Verdict(error=describe(error))]

    def _judge_finding(self, input: Input, finding: Finding) -> Result:
        subject, origin = self.subject_of(input), finding.record.origin
        failure = finding.failure
        if programs.names_any_module(failure.program) and subject.target != origin.target:
            failure = replace(failure, script=None)  # Only its own kind of subject would confine it.
        now = presence(subject, failure)
        other = now.verdict.finding
        if now.status == GONE and (not other or other.kind == VERSION_DIFFERENCE):
            notes = [f"it is gone, though {other.summary}"] if other else []
            if origin.oracle != subject.name and not subject.is_same(origin.oracle, origin.subject):
                notes.append(f"but it was found on {origin.oracle}: {finding.replay_command}")
            return Result(input, Verdict(), CLEAN, "; ".join(notes) or None, GONE)
        if now.status == PRESENT and (id := self._baseline.id_accepting(finding)):
            return Result(input, now.verdict, KNOWN, self._accepted(id), PRESENT)
        return replace(self._result(input, now.verdict), presence=now.status)

    def _result(self, input: Input, verdict: Verdict) -> Result:
        status, note = CLEAN, None
        if verdict.error:
            status, note = ERROR, verdict.error
        elif verdict.finding:
            note = self._acceptance(input, verdict.finding)
            status = KNOWN if note else FINDING
        elif verdict.cut and verdict.cut.reason == KNOWN_DEFECT:
            status, note = KNOWN, f"CPython's defect {verdict.cut.detail}"
        elif verdict.cut and verdict.cut.reason == STALE:
            status, note = STALE, verdict.cut.detail
        elif verdict.cut:
            is_counted = verdict.ops and verdict.compared_ops is not None
            share = f"only {verdict.compared_ops} of {verdict.ops} ops were compared; " if is_counted else ""
            reason = "" if verdict.cut.reason == NOT_COMPARED else f"{verdict.cut.reason}: "
            status, note = NOT_COMPARED, f"{share}{reason}{verdict.cut.detail}"
        return Result(input, verdict, status, note)

    def _acceptance(self, input: Input, symptom: Symptom) -> str | None:
        subject = self.subject_of(input)
        with self._lock:
            if subject not in self._reviews:
                self._reviews[subject] = self._baseline.review(subject)
        review = self._reviews[subject]
        id = next((id for id, one in review.present.items() if one.symptom.is_like(symptom)), None)
        if id and input.program and input.program != review.present[id].program:  # Two bugs can look alike.
            reduction = subject.reduce(input.program, None) or Reduction(input.program, symptom)
            id = review.id_covering(reduction, subject)
        return self._accepted(id) if id else None

    def _accepted(self, id: str) -> str:
        return f"{id} is accepted: {self._baseline.accepted[id].reason}"


def _is_clean(verdict: Verdict) -> bool:
    return not (verdict.finding or verdict.cut or verdict.error)


def _flags_of(input: Input) -> tuple[str, ...]:
    return tuple(input.finding.record.origin.subject) if input.finding else ()


def _walk(folder: Path) -> Iterator[Path]:
    """Files and findings. Hidden entries and links to folders are left alone."""
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if entry.is_dir(follow_symlinks=False) and not is_finding(entry):
            yield from _walk(entry)
        else:
            yield entry


def _is_input(path: Path) -> bool:
    if is_finding(path) or not path.exists():
        return True
    if not path.is_file():
        return False
    if programs.is_script(path) or path.suffix == programs.SUFFIX:
        return True
    with path.open("rb") as file:
        return file.read(len(programs.MAGIC)) == programs.MAGIC


def _load(path: Path) -> Input:
    try:
        if is_finding(path):
            finding = Finding.load(path)
            return Input(path, programs.load(finding.program), finding)
        if programs.is_script(path):
            programs.read(path)
            return Input(path)
        return Input(path, programs.load(path))
    except (UserError, OSError) as error:
        return Input(path, error=describe(error))


def _batches(inputs: Sequence[Input], size: int) -> Iterator[Sequence[Input]]:
    for is_plain, run in itertools.groupby(inputs, lambda one: bool(one.program and not one.finding)):
        yield from itertools.batched(run, size if is_plain else 1, strict=False)
