"""How far the run got with each of the subject's operations."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.subjects.interface import Remarks

_FUNCTION, _METHOD = 0, 1  # as in fuzzers/module/breed/knowledge.h
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Entry:
    name: str
    type: str | None
    is_made: bool  # its type
    kind: int
    calls: int
    successes: int
    hooks: int
    microseconds: int


@dataclass(frozen=True)
class Reach:
    entries: list[Entry]
    counters: int  # of coverage

    def remarks(self) -> Remarks:
        types = {entry.type: entry.is_made for entry in self.entries if entry.type}
        unmade = sorted(name for name, is_made in types.items() if not is_made)
        callables = [entry for entry in self.entries if entry.kind in (_FUNCTION, _METHOD)]
        names = {entry.name for entry in callables}
        called = {entry.name for entry in callables if entry.successes}
        uncalled = sorted({entry.name for entry in callables if entry.type not in unmade} - called)
        hooked = {entry.name for entry in callables if entry.hooks}
        lines = [
            f"Made {len(types) - len(unmade)} of {len(types)} types. Called {len(called)} of {len(names)} "
            f"methods and functions with success, and {len(hooked)} entered a hook."
        ]
        lines += [f"Could not make these, nor call their methods: {_some(unmade)}."] if unmade else []
        lines += [f"No call succeeded of: {_some(uncalled)}."] if uncalled else []
        lines += ["--setup FILE can give examples of these."] if unmade or uncalled else []
        lines += [f"{self.counters} coverage counters guided the run."] if self.counters else []
        details = {
            "types_made": sorted(types.keys() - unmade),
            "types_not_made": unmade,
            "called": sorted(called),
            "not_called": uncalled,
            "entered_hooks": sorted(hooked),
            "coverage_counters": self.counters,
        }
        is_blind = not any(entry.successes for entry in self.entries)
        return Remarks(lines, {"reach": details}, "no call of the module succeeded" if is_blind else None)


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest} more, which --json lists" if rest > 0 else "")
