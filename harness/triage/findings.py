"""A stored finding: a folder, named by its id, that appears whole. docs/campaigns.md lists its files."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.verdict import KINDS, Symptom
from harness.system.console import command_line
from harness.system.errors import UserError
from harness.system.files import PARTIAL_SUFFIX, read_record, write_record, write_whole

RECORD = "finding.json"
_MOST_VARIANTS = 32
# Of another implementation: broken rules come before these.
_LATE_CATEGORIES = ("unclassified", "unsupported", "cpython")


@dataclass(frozen=True)
class Origin:
    """The versions and flags that found it."""

    objfuzz: str
    oracle: str
    engine: str
    target: str
    seed: int
    flags: list[str]
    oracle_path: str | None = None  # none for the pinned one
    no_known: bool = False
    against: str | None = None  # the command of the interpreter that was compared with CPython

    @property
    def replay_flags(self) -> list[str]:
        if self.against:
            return ["--against", self.against]
        oracle = ["--oracle", self.oracle_path] if self.oracle_path else []
        return [*oracle, "--no-known"] if self.no_known else oracle

    def judges_like(self, other: Origin) -> bool:
        return (self.oracle, self.no_known) == (other.oracle, other.no_known)


@dataclass(frozen=True)
class Record:
    symptom: Symptom
    origin: Origin
    hits: dict[str, int]  # by run, so that merging counts no run twice
    checked_with: str  # the fingerprint of the build that last replayed it
    fixed: bool = False
    reduced: bool = True
    digest: str = ""  # the SHA-256 of the reduced program; a truncated one would still decode
    keys: list[str] = field(default_factory=list)  # the quick keys of the mismatches that led to it
    related_to: str | None = None  # the id of a finding that likely has the same cause


@dataclass(frozen=True)
class Example:
    original: bytes
    reduced: bytes
    script: bytes


@dataclass
class Finding:
    folder: Path
    record: Record

    @classmethod
    def load(cls, folder: Path) -> Finding:
        for _ in range(2):  # A running campaign may store another example between the two reads.
            finding = cls(folder, read_record(folder / RECORD, Record))
            if finding.record.digest in ("", _digest(finding.program)):
                return finding
        raise UserError(f"{finding.program} is corrupt: it does not match the digest in {RECORD}")

    @classmethod
    def create(cls, folder: Path, record: Record, example: Example) -> Finding:
        draft = cls(_draft_of(folder), record)
        draft.folder.mkdir()
        draft.rewrite(record, example)
        return cls(draft.folder.rename(folder), draft.record)

    def rewrite(self, record: Record, example: Example) -> None:
        """Stores another example of the same cause."""
        log = _log(record.symptom).encode()
        contents = example.script, example.original, example.reduced, log
        self._store_example(replace(record, symptom=replace(record.symptom, log=None)), contents)

    def take_example_of(self, other: Finding) -> None:
        record = replace(other.record, hits=self.record.hits, keys=self.record.keys)
        self._store_example(record, [path.read_bytes() for path in other._example_files])

    def _store_example(self, record: Record, contents: Sequence[bytes]) -> None:
        """It can be loaded after each step."""
        write_record(self.folder / RECORD, replace(self.record, digest=""))
        for path, one in zip(self._example_files, contents, strict=True):
            write_whole(path, one)
        self.record = replace(record, digest=_digest(self.program))
        self.update(self.record)

    @property
    def _example_files(self) -> list[Path]:
        return [self.script, self.original, self.program, self.folder / "log.txt"]

    @property
    def variants(self) -> list[Path]:
        """Each reduced program that was filed under it. If one has another cause, it outlives the fix."""
        return sorted(self.folder.glob(f"variants/[!.]*{programs.SUFFIX}"))

    def add_variant(self, program: bytes) -> None:
        if len(self.variants) < _MOST_VARIANTS:
            (self.folder / "variants").mkdir(exist_ok=True)
            name = hashlib.sha256(program).hexdigest()[:8]
            write_whole(self.folder / "variants" / f"{name}{programs.SUFFIX}", program)

    def is_outdone_by(self, program: bytes) -> bool:
        return self.record.fixed or len(program) < self.program.stat().st_size

    def copy_to(self, folder: Path) -> None:
        shutil.rmtree(_draft_of(folder), ignore_errors=True)
        shutil.copytree(self.folder, _draft_of(folder), copy_function=shutil.copyfile).rename(folder)

    def update(self, record: Record) -> None:
        self.record = replace(record, digest=self.record.digest)
        write_record(self.folder / RECORD, self.record)

    @property
    def id(self) -> str:
        return self.record.symptom.id

    @property
    def program(self) -> Path:
        return self.folder / f"reduced{programs.SUFFIX}"

    @property
    def original(self) -> Path:
        return self.folder / f"original{programs.SUFFIX}"

    @property
    def script(self) -> Path:
        return self.folder / "repro.py"

    @property
    def target(self) -> str:
        return self.record.origin.target

    @property
    def replay_command(self) -> str:
        return command_line("replay", *self.record.origin.replay_flags, self.folder)

    @property
    def hits(self) -> int:
        return sum(self.record.hits.values())

    @property
    def rank(self) -> tuple[bool, int, int, int, str]:
        """Sorts open findings before fixed ones, then the worst kind first, then the most frequent."""
        symptom = self.record.symptom
        lateness = _LATE_CATEGORIES.index(symptom.category) if symptom.category in _LATE_CATEGORIES else -1
        return self.record.fixed, KINDS.index(symptom.kind), lateness, -self.hits, self.id


def is_finding(path: Path) -> bool:
    return (path / RECORD).exists()


def load_program(path: Path) -> bytes:
    """The program that a program, a script or a finding's folder stands for."""
    if is_finding(path):
        return programs.load(Finding.load(path).program)
    if path.is_dir():
        raise UserError(f"{path}: a folder, where a program, a script or a finding is needed")
    return programs.load(path)


def _digest(program: Path) -> str:
    return hashlib.sha256(program.read_bytes()).hexdigest()


def _log(symptom: Symptom) -> str:
    rows = {"source": symptom.source, "runtime": symptom.runtime, "CPython": symptom.oracle}
    details = "".join(f"{name}: {text}\n" for name, text in rows.items() if text)
    return f"{symptom.label}: {symptom.summary}\n{details}{symptom.log or ''}"


def _draft_of(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}{PARTIAL_SUFFIX}")
