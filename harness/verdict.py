"""What checking a program or a script comes to, and how that is shown."""

import hashlib
from dataclasses import dataclass

from harness.console import write_line

# Worst first.
KINDS = ("crash", "invariant", "leak", "race", "oracle-crash", "timeout", "mismatch", "version-difference")
KNOWN_DEFECT, UNSPECIFIED = "known-defect", "unspecified"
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

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"unknown kind of finding {self.kind!r}")

    @property
    def id(self) -> str:
        digest = hashlib.sha256(self.signature.encode(errors="backslashreplace")).hexdigest()
        return f"{self.kind}-{digest[:8]}"

    @property
    def is_hang(self) -> bool:
        """Of either side."""
        return self.kind == "timeout" or self.signature.endswith(" hang")

    @property
    def label(self) -> str:
        return f"{self.kind} ({self.category})" if self.category else self.kind


@dataclass(frozen=True)
class Reduction:
    program: bytes
    symptom: Symptom
    is_complete: bool  # or else its time ran out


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


def write_details(symptom: Symptom) -> None:
    """The first difference beside its line of Python, or the checker's report."""
    if symptom.source:
        write_line((f"  {f'line {symptom.line}':>9} | ", "dim"), (symptom.source.strip(), "bold"))
    if symptom.runtime or symptom.oracle:
        write_line(("    runtime | ", "dim"), (symptom.runtime or "(nothing)", "red"))
        write_line(("    CPython | ", "dim"), (symptom.oracle or "(nothing)", "green"))
    log = (symptom.log or "").expandtabs().splitlines()
    for line in log[:_LOG_LINES_SHOWN]:
        write_line((f"    {line}", "dim"))
    if len(log) > _LOG_LINES_SHOWN:
        write_line((f"    ... {len(log) - _LOG_LINES_SHOWN} more lines, which --json gives", "dim"))
