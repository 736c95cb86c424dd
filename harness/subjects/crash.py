"""Reads how a process died from its status and its standard error, whatever the subject."""

import re
from dataclasses import dataclass

from harness.system.processes import describe_status

_REPORT = re.compile(
    r"ERROR: \w+Sanitizer: ([\w-]+)|WARNING: ThreadSanitizer: ([\w -]+?) \(|runtime error: (\w+ \w+)"
    r"|(Assertion) .* failed|(Fatal Python error)"
)
_FRAME = re.compile(r"^ *#\d+ (?:0x[0-9a-f]+ in )?([\w.]+) ", re.MULTILINE)


@dataclass(frozen=True)
class Crash:
    what: str  # such as `heap-use-after-free`
    function: str | None  # the one at fault, if the report has a stack

    @property
    def signature(self) -> str:
        """Equal for crashes of one cause, and fit for a title."""
        return f"{self.what} in {self.function}" if self.function else self.what


def read_crash(status: int, log: str) -> Crash | None:
    """A fatal signal is a crash. So is a sanitizer's report or a failed assertion, with any status."""
    report = _REPORT.search(log)
    if not report:
        return Crash(describe_status(status), None) if status < 0 else None
    frame = _FRAME.search(log, report.end())
    return Crash(next(filter(None, report.groups())), frame[1] if frame else None)
