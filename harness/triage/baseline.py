"""The findings that a user has accepted, in one file for their own repository.

An entry carries its program, so that it can be checked again without the campaign that found it.
"""

from dataclasses import dataclass, field
from pathlib import Path

from harness.program import programs
from harness.subjects.cpython import versions
from harness.subjects.cpython.oracle import PINNED
from harness.subjects.runtime.checker import Checker
from harness.system.console import say
from harness.system.errors import UserError
from harness.system.files import read_record, write_record

DEFAULT_PATH = Path("objfuzz-baseline.json")
FORMAT = 1
NAMING = 3  # rises when causes get other ids


@dataclass(frozen=True)
class Entry:
    reason: str
    summary: str
    target: str
    program: str  # in hexadecimal
    oracle: str = PINNED.name  # only a run with the same one checks it again
    naming: int = 1

    def __post_init__(self) -> None:
        if not bytes.fromhex(self.program).startswith(programs.MAGIC):
            raise ValueError("an entry's 'program' is no program")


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
class Baseline:
    format: int
    accepted: dict[str, Entry] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path | None) -> Baseline:
        """With no path, the default file, which need not exist."""
        if path is None and not DEFAULT_PATH.exists(follow_symlinks=False):
            return cls(FORMAT)
        path = path or DEFAULT_PATH
        baseline = read_record(path, cls)
        if baseline.format > FORMAT:
            raise UserError(f"{path}: format {baseline.format} is newer than this objfuzz reads ({FORMAT})")
        return baseline

    def save(self, path: Path) -> None:
        write_record(path.resolve(), Baseline(FORMAT, dict(sorted(self.accepted.items()))))

    def review(self, checker: Checker) -> list[Drift]:
        drifts = []
        own = {id: entry for id, entry in self.accepted.items() if entry.oracle == checker.oracle.name}
        for target in sorted({entry.target for entry in own.values()}):
            entries = {id: entry for id, entry in own.items() if entry.target == target}
            verdicts = checker.check([bytes.fromhex(entry.program) for entry in entries.values()], target)
            for id, verdict in zip(entries, verdicts, strict=True):
                now = verdict.finding.id if verdict.finding else None
                if now and now != id and _is_renamed(id, entries[id], now):
                    say(f"the accepted finding {id} is now called {now}; accept it under that id")
                    self.accepted.setdefault(now, entries[id])
                elif now != id:
                    drifts.append(Drift(id, now))
        return drifts


def _is_renamed(id: str, entry: Entry, now: str) -> bool:
    kind = id.rpartition("-")[0]
    # The second naming renamed version differences and mismatches with no op to blame.
    by_second = kind == versions.KIND or (kind == "mismatch" and " at " not in entry.summary)
    # The third renamed those in the number of a hook's calls, and in one word of a message.
    by_third = kind == "mismatch" and any(
        f" {one}" in entry.summary for one in ("order", "lifetime", "message")
    )
    had_another = (entry.naming < 2 and by_second) or (entry.naming < 3 and by_third)
    return had_another and now.startswith(f"{kind}-")
