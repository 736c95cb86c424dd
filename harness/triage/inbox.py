"""The candidates of one subject that wait for triage. Every engine leaves them here."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.subjects.verdict import KINDS
from harness.system.files import copy_if_new, read_record, write_record, write_whole
from harness.triage import migration

_LABEL = "subject.json"
_NAME = re.compile(r"([a-z-]+)-[0-9a-f]+")
_KEY_SUFFIX, _LOG_SUFFIX = ".signature", ".log"
_TARGETS_OF_FORMAT_1 = ("diff", "invariants", "threads", "loop")


@dataclass(frozen=True)
class Label:
    target: str
    flags: list[str]

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z]+", self.target):
            raise ValueError("its target is not one")


@dataclass(frozen=True)
class Candidate:
    path: Path

    @property
    def kind(self) -> str:
        """As the worker saw it. libFuzzer has a name of its own for running out of memory."""
        kind = self.path.name.rpartition("-")[0]
        return kind if kind in KINDS else "crash"

    @property
    def key(self) -> str:
        """Equal for candidates that likely have one cause."""
        return _read_text(self.path.with_suffix(_KEY_SUFFIX)).strip() or self.path.name

    @property
    def log(self) -> str:
        """All that is known of a death that does not repeat."""
        return _read_text(self.path.with_suffix(_LOG_SUFFIX))

    def discard(self) -> None:
        for suffix in ("", _KEY_SUFFIX, _LOG_SUFFIX):
            self.path.with_suffix(suffix).unlink(missing_ok=True)


@dataclass(frozen=True)
class Inbox:
    path: Path
    label: Label

    @classmethod
    def make(cls, parent: Path, target: str, flags: Sequence[str]) -> Inbox:
        digest = hashlib.sha256(json.dumps(list(flags)).encode()).hexdigest()
        inbox = cls(parent / f"{target}-{digest[:8]}", Label(target, list(flags)))
        inbox.path.mkdir(exist_ok=True)
        if not (inbox.path / _LABEL).exists():
            write_record(inbox.path / _LABEL, inbox.label)
        return inbox

    @classmethod
    def load(cls, path: Path, flags_of_format_1: list[str]) -> Inbox | None:
        """None for a folder that objfuzz did not make."""
        if (path / _LABEL).exists():
            return cls(path, read_record(path / _LABEL, Label))
        if path.name in _TARGETS_OF_FORMAT_1:
            others = [] if path.name == "invariants" else flags_of_format_1
            return cls(path, Label(path.name, migration.subject_flags(path.name, others)))
        return None

    def candidates(self) -> list[Candidate]:
        with os.scandir(self.path) as entries:
            names = [entry.name for entry in entries if _NAME.fullmatch(entry.name) and entry.is_file()]
        return [Candidate(self.path / name) for name in sorted(names)]

    def submit(self, kind: str, program: bytes, key: str, log: str = "") -> None:
        """The program comes last, as the sign that the candidate is whole."""
        path = self.path / f"{kind}-{hashlib.sha256(program).hexdigest()[:16]}"
        for suffix, text in {_LOG_SUFFIX: log, _KEY_SUFFIX: key}.items():
            if text:
                write_whole(path.with_suffix(suffix), text.encode(errors="backslashreplace"))
        write_whole(path, program)

    def copy_from(self, other: Inbox) -> None:
        for candidate in other.candidates():
            for suffix in (_LOG_SUFFIX, _KEY_SUFFIX, ""):
                copy_if_new(candidate.path.with_suffix(suffix), self.path)

    def take_from(self, other: Inbox) -> None:
        if other.path != self.path:
            self.copy_from(other)
            for candidate in other.candidates():
                candidate.discard()


def _read_text(path: Path) -> str:
    try:
        return path.read_text(errors="backslashreplace")
    except FileNotFoundError:
        return ""
