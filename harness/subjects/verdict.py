"""What checking a program or a script comes to, and how that is shown."""

import hashlib
from dataclasses import dataclass

from harness.subjects.crash import read_crash
from harness.system.console import write_line
from harness.system.processes import Ended

# Worst first.
KINDS = (
    "crash",
    "invariant",
    "error",
    "leak",
    "race",
    "oracle-crash",
    "timeout",
    "mismatch",
    "version-difference",
)
VERSION_DIFFERENCE = "version-difference"
DIFFERENCES = ("mismatch", VERSION_DIFFERENCE)
# Maintainers weigh these categories less, so they are listed after all others, in this order.
LESSER_CATEGORIES = ("allocation", "unclassified", "unsupported", "cpython")
KNOWN_DEFECT, UNSPECIFIED, UNSUPPORTED = "known-defect", "unspecified", "unsupported"
NOT_COMPARED, STALE = "not-compared", "stale"  # as reasons: the detail says all; a known defect is gone
NO_CRASH = "no-crash"  # A script could only be checked for crashes, and it exited 0.
CRASHES = ("crash", "race", "oracle-crash")
_LOG_LINES_SHOWN = 40


@dataclass(frozen=True)
class Symptom:
    """What went wrong in one input. Symptoms of one cause have the same signature."""

    kind: str
    signature: str
    summary: str
    category: str | None = None
    line: int | None = None
    source: str | None = None
    runtime: str | None = None
    oracle: str | None = None
    log: str | None = None
    is_hang: bool = False  # of either side
    function: str | None = None  # of a crash: the one at fault
    cause: str | None = None  # of a mismatch, if the traces name it whichever op led there
    place: str | None = None  # the op that shows it
    pattern: str | None = None  # what it shares with the like faults of other ops

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"unknown kind of finding {self.kind!r}")

    @property
    def id(self) -> str:
        digest = hashlib.sha256(self.signature.encode(errors="backslashreplace")).hexdigest()
        return f"{self.kind}-{digest[:8]}"

    def is_like(self, other: Symptom) -> bool:
        """One bug can fail an assertion in one build, and touch freed memory in the next."""
        has_same_function = self.function is not None and self.function == other.function
        return self.kind == other.kind and (self.signature == other.signature or has_same_function)

    def is_shown_by(self, ended: Ended) -> bool:
        """Whether a script's run failed in the way that this kind of finding does."""
        if self.is_hang or ended.limit:
            return self.is_hang and ended.timed_out
        has_crashed = read_crash(ended.status, ended.stderr) is not None
        return has_crashed if self.kind in CRASHES else ended.status != 0

    @property
    def label(self) -> str:
        return f"{self.kind} ({self.category})" if self.category else self.kind


@dataclass(frozen=True)
class Reduction:
    program: bytes
    symptom: Symptom
    is_complete: bool = True  # or else its time ran out


@dataclass(frozen=True)
class Cut:
    """Why comparison stopped before the end."""

    reason: str
    detail: str = ""


@dataclass(frozen=True)
class Verdict:
    finding: Symptom | None = None
    cut: Cut | None = None
    error: str | None = None
    ops: int | None = None
    compared_ops: int | None = None
    outputs: tuple[str, str] | None = None  # of a script that differs: all that the reference and it showed


def write_details(symptom: Symptom, side_names: tuple[str, str]) -> None:
    """The first difference beside its line of Python, or the checker's report."""
    if symptom.source:
        write_line((f"  {f'line {symptom.line}':>9} | ", "dim"), (symptom.source.strip(), "bold"))
    if symptom.runtime or symptom.oracle:
        write_line((f"{side_names[0]:>11} | ", "dim"), (symptom.runtime or "(nothing)", "red"))
        write_line((f"{side_names[1]:>11} | ", "dim"), (symptom.oracle or "(nothing)", "green"))
    log = (symptom.log or "").expandtabs().splitlines()
    for line in log[:_LOG_LINES_SHOWN]:
        write_line((f"    {line}", "dim"))
    if len(log) > _LOG_LINES_SHOWN:
        write_line((f"    ... {len(log) - _LOG_LINES_SHOWN} more lines, which --json gives", "dim"))
