"""Chooses the differences that a worker hands to triage, which has time for few of them.

A crash with a stack goes at once. The rest wait here, one for each key, and go a few at a time, with some
places kept for crashes. Those whose operation and shape have been offered least go first, so that one common
fault cannot fill a run. One with a hint at a cause goes ahead, until that hint has had a few tries.
"""

import functools
import hashlib
import heapq
import math
import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.subjects.external.difference import Difference
from harness.subjects.external.interpreter import HANG
from harness.subjects.external.probes import Probe
from harness.system.files import write_whole

_MOST_WAITING = 5000
_CRASHES_AT_A_TIME, _OTHERS_AT_A_TIME = 2, 4
_OFFERS_WITHOUT_REST = 120  # From then on, triage rests for as long as it has worked.
_WEIGHT_OF_A_HINT, _SHORTLIST = 100, 64


@dataclass(frozen=True)
class Sighting:
    key: str
    kind: str
    operation: str
    shape: str
    program: bytes
    earlier: Sequence[int] = ()  # the statements that differed before this one, from which it may only follow
    hints: Sequence[str] = ()  # at its cause

    @classmethod
    def of(
        cls, difference: Difference, key: str, earlier: Sequence[int] = (), hints: Sequence[str] = ()
    ) -> Sighting:
        kind = "timeout" if difference.death == HANG else "crash" if difference.death else "mismatch"
        return cls(key, kind, difference.operation, difference.shape, difference.case.program, earlier, hints)


class Offers:
    def __init__(self, inbox: Path, state: Path, broken_rules: Sequence[Probe]) -> None:
        self._inbox, self._record = inbox, state / "offered"
        patterns = [(rule, re.compile(rule.difference)) for rule in broken_rules if rule.difference]
        self._rules_fitting = functools.lru_cache(_MOST_WAITING)(
            lambda brief: [rule for rule, pattern in patterns if pattern.search(brief)]
        )
        # Keys of earlier runs count too, so that each night goes further down the list.
        self._offered = set(self._record.read_text().splitlines() if self._record.exists() else [])
        self._waiting: dict[str, Sighting] = {}
        self._sightings: Counter[str] = Counter()
        self._tries: Counter[str] = Counter()  # by key, by operation, by shape and by hint
        self._new: list[Path] = []  # the candidates of keys that had never been offered
        self._repeat: Path | None = None
        self._busy_since: float | None = None
        self._rests_until = 0.0
        self.count = 0

    def note(self, difference: Difference, earlier: list[int]) -> str:
        """Gives its key."""
        hints = self._hints_at_cause(difference)
        key = ", ".join([difference.key, *hints])
        known = self._waiting.get(key)
        if not known and len(self._waiting) >= _MOST_WAITING:
            self._make_room()
        if not known or len(earlier) < len(known.earlier):
            self._waiting[key] = Sighting.of(difference, key, earlier, hints)
        self._sightings[key] += 1
        return key

    def earlier_key(self, start: str) -> str | None:
        """One that begins so, and has been offered in this run or an earlier one."""
        return min((key for key in self._offered if key.startswith(start)), default=None)

    def _make_room(self) -> None:
        """The less promising half goes, and crashes go last."""
        ranked = sorted(self._waiting.values(), key=lambda one: (one.kind == "crash", self._promise(one)))
        for one in ranked[: len(ranked) // 2]:
            del self._waiting[one.key], self._sightings[one.key]

    def _hints_at_cause(self, difference: Difference) -> list[str]:
        """The broken rules that it fits before it is reduced, or the hooks that may bring a crash about."""
        case = difference.case
        if difference.death:
            hooks = case.hooks_in("".join(case.expected[difference.index : difference.index + 1]))
            return sorted(hook for hook in hooks if hook.startswith("__") and difference.death != HANG)
        if difference.is_wording or difference.actual.exception == "NameError":
            return []
        return [rule.name for rule in self._rules_fitting(difference.brief) if rule.use.search(case.body)]

    def due(self) -> list[Sighting]:
        """New keys while there are any. Triage takes a repeat only in its spare time, so one will do."""
        now, self._new = time.monotonic(), [path for path in self._new if path.exists()]
        if self._busy_since and not self._new:
            self._rests_until, self._busy_since = now + (now - self._busy_since), None
        if self._new or (now < self._rests_until and self.count >= _OFFERS_WITHOUT_REST):
            return []
        fresh = [one for one in self._waiting.values() if one.key not in self._offered]
        crashes, others = (
            [one for one in fresh if (one.kind == "crash") == wanted] for wanted in (True, False)
        )
        due = self._take(crashes, _CRASHES_AT_A_TIME) + self._take(others, _OTHERS_AT_A_TIME)
        if not due and not (self._repeat and self._repeat.exists()):
            due = self._take(self._waiting.values(), 1)
        self._busy_since = now
        return due

    def _take(self, sightings: Iterable[Sighting], count: int) -> list[Sighting]:
        """Each one that is taken lowers the promise of those like it."""
        shortlist, taken = heapq.nlargest(_SHORTLIST, sightings, key=self._promise), list[Sighting]()
        while shortlist and len(taken) < count:
            taken.append(best := max(shortlist, key=self._promise))
            shortlist.remove(best)
            del self._waiting[best.key]
            self._tries.update({best.key, best.operation, best.shape, *best.hints})
        return taken

    def _promise(self, one: Sighting) -> float:
        tries = self._tries
        spent = (1 + tries[one.operation]) * (1 + tries[one.shape]) * (1 + tries[one.key])
        if one.kind == "timeout":  # Each takes many times as long to examine.
            spent *= (1 + tries[one.shape]) ** 3
        weight = max((_WEIGHT_OF_A_HINT / (1 + tries[hint]) ** 2 for hint in one.hints), default=0)
        return math.log(1 + self._sightings[one.key]) / spent + weight / math.sqrt(spent)

    def submit(self, sighting: Sighting, log: str = "") -> None:
        key = sighting.key
        path = self._inbox / f"{sighting.kind}-{hashlib.sha256(sighting.program).hexdigest()[:16]}"
        for suffix, text in {".signature": key, ".log": log}.items():
            if text:
                write_whole(path.with_suffix(suffix), text.encode(errors="backslashreplace"))
        write_whole(path, sighting.program)
        if key not in self._offered:
            self._offered.add(key)
            self._new.append(path)
            with self._record.open("a", errors="backslashreplace") as record:
                record.write(f"{key}\n")
        else:
            self._repeat = path
        self.count += 1
