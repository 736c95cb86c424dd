"""A campaign's folder. One process at a time writes to it; docs/campaigns.md has the layout."""

import contextlib
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.system.errors import UserError
from harness.system.files import (
    is_draft,
    is_empty,
    locked_folder,
    make_writable_folder,
    read_record,
    write_record,
)
from harness.triage.findings import Finding, is_finding
from harness.triage.flakes import Flake, load_flakes
from harness.triage.inbox import Candidate, Inbox

FORMAT = 2
_LEAST_FREE_BYTES = 256 << 10
_MARKER = "campaign.json"
_FOLDERS = ("corpus", "held", "inbox", "findings", "flaky", "state", "work")


@dataclass(frozen=True)
class Marker:
    format: int
    oracle_flags: list[str] = field(default_factory=list)  # of the inboxes of format 1, which name no subject
    held_by: str = ""  # the identity of the build that the held entries ended


class Campaign:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.corpus = path / "corpus"
        self.held = path / "held"
        self.findings_folder = path / "findings"
        self.flaky = path / "flaky"
        self.work = path / "work"

    @classmethod
    def open(cls, path: Path) -> Campaign:
        """For reading, which is safe while it runs."""
        path.stat()
        if not (path / _MARKER).exists():
            raise UserError(f"{path}: not a campaign (it has no {_MARKER})")
        if (version := cls(path).marker.format) > FORMAT:
            raise UserError(f"{path}: campaign format {version} is newer than this objfuzz reads ({FORMAT})")
        return cls(path)

    @classmethod
    @contextlib.contextmanager
    def acquire(cls, path: Path) -> Iterator[Campaign]:
        """For writing. It is made if it is not there. The lock dies with this process."""
        campaign = cls(path)
        campaign._require_own()
        with locked_folder(path):
            campaign.lay_out()
            campaign._remove_drafts()
            yield campaign

    def lay_out(self) -> None:
        """Makes what is missing, unless the folder is something else."""
        self._require_own()
        marker = self.marker if (self.path / _MARKER).exists() else Marker(0)
        if marker.format != FORMAT:
            write_record(self.path / _MARKER, replace(marker, format=FORMAT))
        for name in _FOLDERS:
            make_writable_folder(self.path / name)

    @property
    def marker(self) -> Marker:
        return read_record(self.path / _MARKER, Marker)

    def note_build(self, identity: str) -> bool:
        """Says whether it may differ from the last run's."""
        marker = self.marker
        write_record(self.path / _MARKER, replace(marker, held_by=identity))
        return not identity or identity != marker.held_by

    def inbox(self, target: str, flags: Sequence[str]) -> Inbox:
        """That of a subject. It is made if it is not there."""
        return Inbox.make(self.path / "inbox", target, flags)

    def inboxes(self) -> list[Inbox]:
        """One for each subject that has been fuzzed here."""
        old_flags = self.marker.oracle_flags
        return [one for path in sorted(self.path.glob("inbox/*/")) if (one := Inbox.load(path, old_flags))]

    def state(self, inbox: Inbox) -> Path:
        """Where the workers of that inbox's subject keep what they learn."""
        (folder := self.path / "state" / inbox.path.name).mkdir(exist_ok=True)
        return folder

    def candidates(self) -> list[Candidate]:
        return [candidate for inbox in self.inboxes() for candidate in inbox.candidates()]

    def findings(self) -> list[Finding]:
        folders = filter(is_finding, self.findings_folder.glob("[!.]*/"))
        return sorted(map(Finding.load, folders), key=lambda finding: finding.rank)

    def flakes(self) -> dict[Path, Flake]:
        return load_flakes(self.flaky)

    def require_space(self) -> None:
        """libFuzzer would go on over a full disk, and lose whatever it finds."""
        disk = shutil.disk_usage(self.path)
        if disk.total and disk.free < _LEAST_FREE_BYTES:
            raise UserError(f"{self.path}: the disk is full; make room, and the same command goes on")

    def _require_own(self) -> None:
        """A folder is a campaign only if it is marked as one, or is empty."""
        make_writable_folder(self.path)
        if (self.path / _MARKER).exists():
            self.open(self.path)
        elif not is_empty(self.path):
            raise UserError(f"{self.path}: it holds other files and is not a campaign; choose another --out")

    def _remove_drafts(self) -> None:
        places = [self.path, *(self.path / name for name in _FOLDERS)]
        places += [*self.path.glob("inbox/*/"), *self.path.glob("findings/[!.]*/")]
        for path in [path for place in places for path in place.glob(".*") if is_draft(path)]:
            if path.is_dir(follow_symlinks=False):
                shutil.rmtree(path)
            else:
                path.unlink()


def find_finding(name: str, campaign: Path) -> Finding:
    """By its folder, its id or the start of its id."""
    if is_finding(Path(name)):
        return Finding.load(Path(name))
    if not campaign.exists():
        raise UserError(f"there is no campaign in {campaign}; name the finding's folder, or give --campaign")
    matches = [
        finding for finding in Campaign.open(campaign).findings() if name and finding.id.startswith(name)
    ]
    if not matches:
        raise UserError(f"there is no finding {name!r} in {campaign}")
    if len(matches) > 1:
        raise UserError(f"{name!r} could be any of {', '.join(finding.id for finding in matches)}")
    return matches[0]
