"""The findings that a user has accepted, in one file for their own repository.

An entry carries its program. It covers a failure only while that program still fails in the same way, so a
bug that comes after the accepted one was fixed is new, however alike the two look.
"""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.interface import Subject
from harness.subjects.verdict import KINDS, Reduction, Symptom
from harness.system.errors import UserError
from harness.system.files import exclusive_access, read_record, write_record
from harness.triage import migration
from harness.triage.evidence import GONE, PRESENT, Failure, Rate, presence
from harness.triage.findings import Finding

DEFAULT_PATH = Path("objfuzz-baseline.json")
FORMAT = 2


@dataclass(frozen=True)
class Entry:
    """One of format 1 has the defaults."""

    reason: str
    summary: str
    target: str
    program: str  # in hexadecimal
    oracle: str = "CPython 3.14.8"  # the subject's name
    subject: list[str] | None = None  # its flags
    signature: str = ""
    function: str | None = None
    rate: Rate = field(default_factory=Rate)

    def __post_init__(self) -> None:
        if not bytes.fromhex(self.program).startswith(programs.MAGIC):
            raise ValueError("an entry's 'program' is no program")

    def was_found_on(self, subject: Subject) -> bool:
        flags = self.subject
        if flags is None:
            flags = migration.flags_of_entry(self.target, self.oracle, bytes.fromhex(self.program), subject)
        return flags is not None and subject.is_same(self.oracle, flags)


@dataclass(frozen=True)
class Drift:
    """An entry whose program no longer gives the accepted finding."""

    id: str
    now: str | None  # the id of what it gives instead

    def __str__(self) -> str:
        if self.now:
            return f"the accepted finding {self.id} has changed into {self.now}"
        return f"the accepted finding {self.id} is gone; remove it from the baseline"


@dataclass(frozen=True)
class Review:
    """The baseline as one build of a subject bears it out."""

    present: dict[str, Reduction] = field(default_factory=dict)  # by id
    drifts: list[Drift] = field(default_factory=list)

    def id_covering(self, reduction: Reduction, subject: Subject, but: Container[str] = ()) -> str | None:
        ids = [id for id in self.present if id not in but]
        index = subject.same_cause(reduction, [self.present[id] for id in ids]) if ids else None
        return None if index is None else ids[index]


@dataclass(frozen=True)
class Baseline:
    format: int = FORMAT
    accepted: dict[str, Entry] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if any(_kind_of(id) not in KINDS for id in self.accepted):
            raise ValueError("an entry's id is not one")

    @classmethod
    def load(cls, path: Path | None) -> Baseline:
        """With no path, the default file, which need not exist."""
        if path is None and not DEFAULT_PATH.exists(follow_symlinks=False):
            return cls()
        path = path or DEFAULT_PATH
        baseline = read_record(path, cls, _require_format)
        if baseline.format > FORMAT:
            raise UserError(f"{path}: format {baseline.format} is newer than this objfuzz reads ({FORMAT})")
        return baseline

    def id_accepting(self, finding: Finding) -> str | None:
        return next((id for id in (finding.id, finding.record.covered_by) if id in self.accepted), None)

    def reason_accepting(self, finding: Finding) -> str | None:
        id = self.id_accepting(finding)
        return self.accepted[id].reason if id else None

    def review(self, subject: Subject) -> Review:
        """Only the subject that had a finding can say that it is gone."""
        review = Review()
        for id, entry in self.accepted.items():
            if entry.target != subject.target:
                continue
            symptom = Symptom(_kind_of(id), entry.signature, entry.summary, function=entry.function)
            failure = Failure(bytes.fromhex(entry.program), symptom, entry.rate)
            now = presence(subject, failure)
            finding = now.verdict.finding
            if finding and now.status == PRESENT:
                review.present[id] = Reduction(failure.program, finding)
            elif entry.was_found_on(subject) and (finding or now.status == GONE):
                review.drifts.append(Drift(id, finding.id if finding and now.status != GONE else None))
        return review


def accept(finding: Finding, reason: str, path: Path) -> None:
    record, origin = finding.record, finding.record.origin
    entry = Entry(
        reason,
        record.symptom.summary,
        origin.target,
        programs.load(finding.program).hex(),
        origin.oracle,
        origin.subject,
        "" if record.has_old_signature else record.symptom.signature,
        record.symptom.function,
        record.rate,
    )
    with exclusive_access(path.resolve().parent):
        baseline = Baseline.load(path) if path.exists(follow_symlinks=False) else Baseline()
        if (old := baseline.accepted.get(finding.id)) and not _may_be_about(old, finding):
            raise UserError(
                f"{path} has another bug as {finding.id}; `fuzz` with that baseline tells them apart"
            )
        accepted = dict(sorted((baseline.accepted | {finding.id: entry}).items()))
        write_record(path.resolve(), replace(baseline, format=FORMAT, accepted=accepted))


def _may_be_about(entry: Entry, finding: Finding) -> bool:
    examples = {path.read_bytes().hex() for path in [finding.program, *finding.variants]}
    return entry.program in examples or finding.record.covered_by == finding.id


def _require_format(parsed: object) -> object:
    """Or `accept` would take any JSON file for an empty baseline, and overwrite it."""
    if not isinstance(parsed, dict) or not {"format", "accepted"} <= parsed.keys():
        raise ValueError("it is no baseline")
    return parsed


def _kind_of(id: str) -> str:
    return id.rpartition("-")[0]
