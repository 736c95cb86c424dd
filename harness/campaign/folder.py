"""A campaign's folder. One process at a time writes to it; docs/campaigns.md has the layout."""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.cli.arguments import TARGETS
from harness.subjects.runtime.checker import LOOP
from harness.subjects.verdict import Symptom
from harness.system.errors import UserError
from harness.system.files import PARTIAL_SUFFIX, read_record, write_record
from harness.triage.findings import Finding, is_finding

FORMAT = 1
_LEAST_FREE_BYTES = 256 << 10
_MARKER = "campaign.json"
_FOLDERS = ("corpus", "held", "inbox", "findings", "flaky", "work")


@dataclass(frozen=True)
class Marker:
    format: int
    oracle_flags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Flake:
    """A candidate that did not repeat every time."""

    key: str
    repeats: int
    attempts: int
    symptom: Symptom | None = None
    replay_flags: list[str] = field(default_factory=list)


class Campaign:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.corpus = path / "corpus"
        self.held = path / "held"
        self.findings_folder = path / "findings"
        self.flaky = path / "flaky"
        self.work = path / "work"
        self.explained = self.work / "explained"

    @classmethod
    def open(cls, path: Path) -> Campaign:
        """For reading, which is safe while it runs."""
        path.stat()
        if not (path / _MARKER).exists():
            raise UserError(f"{path}: not a campaign (it has no {_MARKER})")
        version = read_record(path / _MARKER, Marker).format
        if version > FORMAT:
            raise UserError(f"{path}: campaign format {version} is newer than this objfuzz reads ({FORMAT})")
        return cls(path)

    @classmethod
    @contextlib.contextmanager
    def acquire(cls, path: Path) -> Iterator[Campaign]:
        """For writing. It is made if it is not there. The lock dies with this process."""
        lock = _lock(path)
        try:
            campaign = cls(path)
            campaign.lay_out()
            campaign._remove_partial_files()
            yield campaign
        finally:
            os.close(lock)

    def lay_out(self) -> None:
        """Makes what is missing, unless the folder is something else."""
        _mark(self.path)
        self.open(self.path)
        for name in _FOLDERS:
            (self.path / name).mkdir(exist_ok=True)
            _require_writable(self.path / name)

    def oracle_flags(self) -> list[str]:
        """Those of the last run."""
        return read_record(self.path / _MARKER, Marker).oracle_flags

    def note_oracle_flags(self, flags: list[str]) -> None:
        write_record(self.path / _MARKER, Marker(FORMAT, flags))

    def inbox(self, target: str) -> Path:
        return self.path / "inbox" / target

    def worker_settings(self, target: str) -> dict[str, str]:
        """Where a worker leaves mismatches, and learns what became of them."""
        return {
            "OBJFUZZ_INBOX": str(self.inbox(target).absolute()),
            "OBJFUZZ_EXPLAINED": str(self.explained.absolute()),
        }

    def targets(self) -> list[str]:
        """Those that have been fuzzed here."""
        return [target for target in TARGETS if self.inbox(target).is_dir()]

    def inboxes(self) -> list[Path]:
        return [self.inbox(target) for target in (*TARGETS, LOOP) if self.inbox(target).is_dir()]

    def candidates(self) -> list[Path]:
        files = (path for inbox in self.inboxes() for path in inbox.glob("[!.]*"))
        return sorted(path for path in files if not path.suffix)

    def findings(self) -> list[Finding]:
        folders = self.findings_folder.glob("[!.]*/")
        return sorted(map(Finding.load, folders), key=lambda finding: finding.rank)

    def flakes(self) -> dict[Path, Flake]:
        """By the path of each one's program."""
        return {path.with_suffix(""): read_record(path, Flake) for path in sorted(self.flaky.glob("*.json"))}

    def require_space(self) -> None:
        """libFuzzer would go on over a full disk, and lose whatever it finds."""
        disk = shutil.disk_usage(self.path)
        if disk.total and disk.free < _LEAST_FREE_BYTES:
            raise UserError(f"{self.path}: the disk is full; make room, and the same command goes on")

    def _remove_partial_files(self) -> None:
        for path in list(self.path.rglob(f".*{PARTIAL_SUFFIX}")):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def find_finding(name: str, campaign: Path) -> Finding:
    """By its folder, its id or the start of its id."""
    if is_finding(Path(name)):
        return Finding.load(Path(name))
    matches = [
        finding for finding in Campaign.open(campaign).findings() if name and finding.id.startswith(name)
    ]
    if not matches:
        raise UserError(f"there is no finding {name!r} in {campaign}")
    if len(matches) > 1:
        raise UserError(f"{name!r} could be any of {', '.join(finding.id for finding in matches)}")
    return matches[0]


def _require_writable(folder: Path) -> None:
    if not os.access(folder, os.W_OK):
        raise UserError(f"{folder}: the folder is read-only")


def _lock(path: Path) -> int:
    if path.exists(follow_symlinks=False) and not path.is_dir():
        raise UserError(f"{path}: {'not a folder' if path.exists() else 'a link to nothing'}")
    path.mkdir(parents=True, exist_ok=True)
    _require_writable(path)
    lock = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        raise UserError(f"{path}: another objfuzz is using this campaign; choose another --out") from None
    return lock


def _mark(path: Path) -> None:
    if (path / _MARKER).exists():
        return
    if any(entry.name not in (*_FOLDERS, "lost+found") for entry in path.glob("[!.]*")):
        raise UserError(f"{path}: it holds other files and is not a campaign; choose another --out")
    write_record(path / _MARKER, Marker(FORMAT))
