"""The contents of results.json, each field of which reports/results.schema.json describes.

It is all that a report stores: the next one reads from it the history and what was wrong.
"""

import datetime
from dataclasses import dataclass, field
from pathlib import Path

from harness.system.console import counted
from harness.system.errors import UserError
from harness.system.files import read_record

FORMAT = 1
ORIGINS = SUITE, CORPUS, CAMPAIGN = ("suite", "corpus", "campaign")
KINDS = NEW, WORSE, BETTER, FIXED = ("new", "worse", "better", "fixed")
WORST_FIRST = CRASH, LANGUAGE, UNSUPPORTED, UNCLASSIFIED, CPYTHON, VERSION = (
    "crash",
    "language",
    "unsupported",
    "unclassified",
    "cpython",
    "version",
)
FAILS = "Fails: "  # It starts a cause that is a rule, which says what should happen and not what does.
MOST_RUNS = 1000  # that a rate of failure is measured over
_LARGEST_COUNT = 2**63


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    def __post_init__(self) -> None:
        if not 0 <= self.count <= self.total < _LARGEST_COUNT:
            raise ValueError("a count is not within its total")

    @property
    def percent(self) -> float | None:
        """Rounded down, so that 100% means all."""
        return 1000 * self.count // self.total / 10 if self.total else None


@dataclass(frozen=True)
class Scores:
    language: Share
    cpython: Share


@dataclass(frozen=True)
class Case:
    name: str
    area: str
    rule: str
    section: str | None = None
    digest: str = ""


@dataclass(frozen=True)
class Implementation:
    id: str
    name: str
    version: str = ""
    command: str | None = None
    peer: str | None = None
    lacks: list[str] = field(default_factory=list)
    error: str | None = None
    is_first_run: bool = False
    scores: Scores | None = None
    areas: dict[str, Scores] = field(default_factory=dict)
    not_compared: dict[str, str] = field(default_factory=dict)
    build: str = ""
    was: str | None = None
    subject: str = ""


@dataclass(frozen=True)
class Difference:
    implementation: str
    case: str
    origin: str
    category: str
    cause: str
    script: str
    expected: str
    actual: str
    replay: str
    area: str | None = None
    section: str | None = None
    breaks_rule: bool = False
    hits: int | None = None
    accepted: str | None = None
    failed_runs: Share | None = None
    agreeing_lines: int | None = None

    def __post_init__(self) -> None:
        _require(self.category, WORST_FIRST)
        _require(self.origin, ORIGINS)

    @property
    def key(self) -> tuple[str, str]:
        return self.implementation, self.case

    @property
    def breaks_language(self) -> bool:
        return self.breaks_rule and self.category != VERSION


@dataclass(frozen=True)
class Mark:
    """A difference that has not been seen to go, whether or not its case ran this time."""

    implementation: str
    case: str
    origin: str
    category: str
    cause: str
    since: str
    build: str = ""
    replay: str = ""
    failed_runs: Share | None = None
    agreeing_lines: int | None = None

    def __post_init__(self) -> None:
        _require(self.category, WORST_FIRST)
        moment(self.since)
        if self.failed_runs and not 0 < self.failed_runs.count <= self.failed_runs.total <= MOST_RUNS:
            raise ValueError("'failed_runs' is out of range")

    @property
    def key(self) -> tuple[str, str]:
        return self.implementation, self.case


@dataclass(frozen=True)
class Change:
    kind: str
    implementation: str
    case: str
    category: str
    cause: str
    was: str | None = None
    accepted: bool = False
    regression: bool = False

    def __post_init__(self) -> None:
        _require(self.kind, KINDS)

    @property
    def is_alarming(self) -> bool:
        return self.kind in (NEW, WORSE) and not self.accepted


@dataclass(frozen=True)
class Activity:
    seconds: float
    jobs: int
    programs: int
    ops: int
    compared_ops: int
    cuts: dict[str, int] = field(default_factory=dict)
    has_reference: bool = True

    @property
    def speed(self) -> int:
        ops = self.compared_ops if self.has_reference else self.ops
        return round(ops / (self.seconds * self.jobs)) if self.seconds else 0

    @property
    def compared(self) -> Share:
        return Share(min(self.compared_ops, self.ops), self.ops)

    @property
    def extent(self) -> str:
        """How much was tested, in words."""
        ops = counted(self.ops, "fuzzed op")
        return (
            f"{self.compared.percent or 0:g}% of {ops} compared" if self.has_reference else f"{ops} checked"
        )

    @property
    def blockers(self) -> list[tuple[str, int]]:
        """Why programs were not compared to their end, with the commonest reason first."""
        return sorted(self.cuts.items(), key=lambda cut: -cut[1])


@dataclass(frozen=True)
class CampaignState:
    implementation: str
    folder: str
    corpus: int
    findings: int
    fixed: int
    activity: Activity | None = None


@dataclass(frozen=True)
class Covered:
    lines: Share
    branches: Share


@dataclass(frozen=True)
class Coverage:
    total: Covered
    files: dict[str, Covered]


@dataclass(frozen=True)
class Standing:
    name: str
    scores: Scores
    speed: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= (self.speed or 0) < _LARGEST_COUNT:
            raise ValueError("a speed is out of range")


@dataclass(frozen=True)
class Night:
    started: str
    standings: dict[str, Standing]
    broke: int
    fixed: int
    revision: str | None = None
    coverage: Covered | None = None
    regressions: int | None = None

    def __post_init__(self) -> None:
        moment(self.started)


@dataclass(frozen=True)
class Results:
    format: int
    objfuzz: str
    oracle: str
    started: str
    seconds: float
    limits: str
    suite: list[Case]
    implementations: list[Implementation]
    differences: list[Difference]
    changes: list[Change]
    campaigns: list[CampaignState]
    notes: list[str]
    errors: list[str]
    open: list[Mark]
    history: list[Night]
    revision: str | None = None
    compared_with: str | None = None
    replayed: Share | None = None
    coverage: Coverage | None = None

    def __post_init__(self) -> None:
        moment(self.started)

    @property
    def has_news(self) -> bool:
        """With no earlier run to go by, all that the baseline does not accept is new."""
        newcomers = {one.id for one in self.implementations if one.is_first_run}
        return any(change.is_alarming for change in self.changes) or any(
            one.implementation in newcomers and one.accepted is None for one in self.differences
        )


@dataclass(frozen=True)
class _Versioned:
    format: int


def load(path: Path) -> Results:
    if (version := read_record(path, _Versioned).format) != FORMAT:
        raise UserError(f"{path}: report format {version} is not one that this objfuzz reads ({FORMAT})")
    return read_record(path, Results)


def moment(text: str) -> datetime.datetime:
    return datetime.datetime.strptime(text, "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=datetime.UTC)


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def _require(value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{value[:40]!r} is not one of {', '.join(choices)}")
