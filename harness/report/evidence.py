"""What the steps of a run have seen, gathered on the way to its results."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.report.results import (
    CRASH,
    UNCLASSIFIED,
    UNSUPPORTED,
    VERSION,
    WORST_FIRST,
    CampaignState,
    Coverage,
    Difference,
    Share,
)
from harness.subjects.verdict import DIFFERENCES, Symptom
from harness.system.console import say
from harness.system.errors import UserError, describe

_LINES_KEPT, _LINES_BEFORE, _COLUMNS_KEPT, _COLUMNS_BEFORE = 120, 20, 600, 200
_CLASS_OF_KIND = {"mismatch": UNCLASSIFIED, "version-difference": VERSION}


@dataclass
class Evidence:
    differences: list[Difference] = field(default_factory=list)
    # Each of these holds an implementation and a case.
    cleared: set[tuple[str, str]] = field(default_factory=set)  # shown to be fixed
    regressed: set[tuple[str, str]] = field(default_factory=set)  # shown to have passed on the last build
    not_compared: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    campaigns: list[CampaignState] = field(default_factory=list)
    replayed: Share | None = None
    coverage: Coverage | None = None
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @contextlib.contextmanager
    def step(self, what: str) -> Iterator[None]:
        """A step that fails costs one line, and the report goes on without it."""
        try:
            yield
        except (UserError, OSError) as error:
            self.fail(f"{what}: {describe(error) or 'the set-up failed'}")

    def fail(self, message: str) -> None:
        say(message)
        self.errors.append(message)


def class_of(symptom: Symptom) -> str:
    """A finding on another interpreter has its class already."""
    if symptom.category in WORST_FIRST:
        return symptom.category
    return _CLASS_OF_KIND.get(symptom.kind, CRASH)


def title_of(symptom: Symptom) -> str:
    """The summary of what is unsupported only names the feature."""
    if symptom.category == UNSUPPORTED:
        return f"Lacks {symptom.summary}"
    is_plain = symptom.category in WORST_FIRST or symptom.kind in (CRASH, *DIFFERENCES)
    return symptom.summary if is_plain else f"{symptom.kind}: {symptom.summary}"


def clipped(expected: str, actual: str) -> tuple[str, str]:
    """Both texts, cut down alike to the part around their first difference."""
    sides = [text.split("\n") for text in (expected, actual)]
    skipped = 0
    if max(map(len, sides)) > _LINES_KEPT:
        skipped = max(0, _shared_length(*sides) - _LINES_BEFORE)
    ours, theirs = (_clipped_lines(lines, skipped) for lines in sides)
    return _clipped_columns(ours, theirs), _clipped_columns(theirs, ours)


def shortest(path: Path) -> Path:
    """From the current folder if it is under that, so that a replay command works in another checkout."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _shared_length[T: (str, list[str])](one: T, other: T) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, pair in pairs if pair[0] != pair[1]), min(len(one), len(other)))


def _clipped_lines(lines: list[str], skipped: int) -> list[str]:
    """The ending, which is on the last line, is kept."""
    kept = [f"[{skipped:,} lines left out]"] * bool(skipped) + lines[skipped:]
    if len(kept) > _LINES_KEPT + 3:
        kept[_LINES_KEPT:-2] = [f"[{len(kept) - _LINES_KEPT - 2:,} lines left out]"]
    return kept


def _clipped_columns(lines: list[str], others: list[str]) -> str:
    kept = []
    for line in lines:
        # A line that one side lacks shifts the rest, so a long line's partner is the one most like it.
        start = 0
        if line not in others:
            other = max(others, key=functools.partial(_shared_length, line))
            if max(len(line), len(other)) > _COLUMNS_KEPT:
                start = max(0, _shared_length(line, other) - _COLUMNS_BEFORE)
        end = start + _COLUMNS_KEPT
        kept.append("[...]" * bool(start) + line[start:end] + "[...]" * (len(line) > end))
    return "\n".join(kept)
