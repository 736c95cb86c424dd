"""A stored finding: a folder, named by its id, that appears whole. docs/campaigns.md lists its files."""

import hashlib
import re
import shutil
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.program import programs
from harness.subjects import selection
from harness.subjects.verdict import KINDS, LESSER_CATEGORIES, Reduction, Symptom
from harness.system.console import command_line
from harness.system.errors import UserError
from harness.system.files import draft_beside, read_record, write_record, write_whole
from harness.triage.evidence import Failure, Rate
from harness.triage.migration import upgrade_finding

RECORD = "finding.json"
_PROGRAM, _SCRIPT = f"reduced{programs.SUFFIX}", "repro.py"
_MOST_VARIANTS = 32


@dataclass(frozen=True)
class Origin:
    """The versions and flags that found it."""

    objfuzz: str
    oracle: str  # the subject's name
    engine: str
    target: str
    seed: int
    flags: list[str]  # the whole command line
    subject: list[str] = field(default_factory=list)  # the flags that name the subject


@dataclass(frozen=True)
class Record:
    id: str
    symptom: Symptom
    origin: Origin
    hits: dict[str, int]  # by run, so that merging counts no run twice
    checked_with: str  # the identity of the build that last replayed it
    fixed: bool = False
    reduced: bool = True
    has_repro: bool = True  # its script was seen to fail
    rate: Rate = field(default_factory=Rate)
    not_compared: str | None = None  # why the last replay could not tell whether it is fixed
    covered_by: str | None = None  # the accepted finding that had the same cause in the last run
    has_old_signature: bool = False  # then any failure of its kind is the same one
    digest: str = ""  # the SHA-256 of the reduced program; a truncated one would still decode
    keys: list[str] = field(default_factory=list)  # the quick keys of the candidates that led to it
    alike: list[str] = field(default_factory=list)  # other operations whose failures joined it

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z-]+-[0-9a-f]+", self.id):
            raise ValueError("its id is not one")


@dataclass(frozen=True)
class Example:
    original: bytes
    reduced: bytes
    script: bytes
    log: bytes = b""  # by default, that of its symptom


@dataclass
class Finding:
    folder: Path
    record: Record

    @classmethod
    def load(cls, folder: Path) -> Finding:
        def upgraded(parsed: object) -> object:
            return upgrade_finding(parsed, program, (folder / _SCRIPT).read_bytes)

        for _ in range(2):  # A running campaign may store another example between the two reads.
            program = (folder / _PROGRAM).read_bytes() if (folder / _PROGRAM).exists() else b""
            record = read_record(folder / RECORD, Record, upgraded)
            if record.digest in ("", _digest(program)):
                return cls(folder, record)
        raise UserError(f"{folder / _PROGRAM} is corrupt: it does not match the digest in {RECORD}")

    @classmethod
    def create(cls, parent: Path, record: Record, example: Example) -> Finding:
        draft = cls(draft_beside(parent / record.id), record)
        draft.folder.mkdir()
        draft.rewrite(record, example)
        return cls(draft.folder.rename(parent / record.id), draft.record)

    def rewrite(self, record: Record, example: Example) -> None:
        """Stores another example of the same cause. The finding can be loaded after each step."""
        log = example.log or _log(record.symptom).encode(errors="backslashreplace")
        contents = example.script, example.original, example.reduced, log
        write_record(self.folder / RECORD, replace(self.record, digest=""))
        for path, one in zip((self.script, self.original, self.program, self.log), contents, strict=True):
            write_whole(path, one)
        self.record = replace(record, digest=_digest(example.reduced))
        self.update(self.record)

    def update(self, record: Record) -> None:
        self.record = replace(record, symptom=replace(record.symptom, log=None), digest=self.record.digest)
        write_record(self.folder / RECORD, self.record)

    def rename(self, id: str) -> None:
        self.folder = self.folder.rename(self.folder.with_name(id))
        self.update(replace(self.record, id=id))

    def copy_into(self, parent: Path, id: str) -> None:
        draft = Finding(draft_beside(parent / id), self.record)
        shutil.copytree(self.folder, draft.folder, symlinks=True, copy_function=shutil.copyfile)
        draft.update(replace(self.record, id=id))
        draft.folder.rename(parent / id)

    @property
    def variants(self) -> list[Path]:
        """Each reduced program that was filed under it. If one has another cause, it outlives the fix."""
        return sorted(self.folder.glob(f"variants/{'[0-9a-f]' * 8}{programs.SUFFIX}"))

    def add_variant(self, program: bytes) -> None:
        if len(self.variants) < _MOST_VARIANTS:
            (self.folder / "variants").mkdir(exist_ok=True)
            write_whole(self.folder / "variants" / f"{_digest(program)[:8]}{programs.SUFFIX}", program)

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def program(self) -> Path:
        return self.folder / _PROGRAM

    @property
    def original(self) -> Path:
        return self.folder / f"original{programs.SUFFIX}"

    @property
    def script(self) -> Path:
        return self.folder / _SCRIPT

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    @property
    def example(self) -> Example:
        return Example(*(path.read_bytes() for path in (self.original, self.program, self.script, self.log)))

    @property
    def reduction(self) -> Reduction:
        return Reduction(programs.load(self.program), self.record.symptom, self.record.reduced)

    @property
    def failure(self) -> Failure:
        script = self.script.read_bytes() if self.record.has_repro else None
        symptom = self.record.symptom
        symptom = replace(symptom, signature="") if self.record.has_old_signature else symptom
        return Failure(programs.load(self.program), symptom, self.record.rate, script)

    @property
    def subject_options(self) -> Namespace:
        try:
            return selection.parse(self.record.origin.subject)
        except UserError as error:
            raise UserError(f"{self.folder / RECORD}: {error}") from None

    @property
    def replay_command(self) -> str:
        return command_line("replay", *self.record.origin.subject, self.folder)

    @property
    def hits(self) -> int:
        return sum(self.record.hits.values())

    @property
    def rank(self) -> tuple[bool, int, int, int, str]:
        """Sorts open findings before fixed ones, then the worst kind first, then the most frequent."""
        symptom = self.record.symptom
        lesser = LESSER_CATEGORIES.index(symptom.category) if symptom.category in LESSER_CATEGORIES else -1
        return self.record.fixed, lesser, KINDS.index(symptom.kind), -self.hits, self.id


def is_finding(path: Path) -> bool:
    return (path / RECORD).exists()


def load_program(path: Path) -> bytes:
    """The program that a program, a script or a finding's folder stands for."""
    if is_finding(path):
        return programs.load(Finding.load(path).program)
    if path.is_dir():
        raise UserError(f"{path}: a folder, where a program, a script or a finding is needed")
    return programs.load(path)


def possible_ids(first: str) -> Iterator[str]:
    """A cause has the same id in every campaign, unless another bug has that id already."""
    id = first
    while True:
        yield id
        id = f"{id.rpartition('-')[0]}-{_digest(id.encode())[:8]}"


def _digest(program: bytes) -> str:
    return hashlib.sha256(program).hexdigest()


def _log(symptom: Symptom) -> str:
    rows = {"source": symptom.source, "subject": symptom.runtime, "reference": symptom.oracle}
    details = "".join(f"{name}: {text}\n" for name, text in rows.items() if text)
    return f"{symptom.label}: {symptom.summary}\n{details}{symptom.log or ''}"
