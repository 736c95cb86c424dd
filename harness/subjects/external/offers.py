"""Chooses the differences that a worker hands to triage, which has time for few of them.

Deaths go at once. The rest wait here, one for each key, and go when triage has taken the ones before. Those
whose operation and shape have been offered least go first, so that one common fault cannot fill a run.
"""

import hashlib
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness.subjects.external.difference import Difference
from harness.subjects.external.interpreter import HANG
from harness.system.files import write_whole

_MOST_WAITING = 20_000
_MOST_IN_INBOX = 3


@dataclass
class Waiting:
    key: str
    operation: str
    shape: str
    program: bytes
    mask: str  # drops the statements that differed before this one, and all after it
    sightings: int = 0
    tries: int = 0


class Offers:
    def __init__(self, inbox: Path, state: Path) -> None:
        self._inbox, self._record = inbox, state / "offered"
        # Keys of earlier runs count too, so that each night goes further down the list.
        self._offered = Counter(self._record.read_text().splitlines() if self._record.exists() else [])
        self._spent: Counter[str] = Counter()  # by operation, and by shape
        self._waiting: dict[str, Waiting] = {}
        self._new: list[Path] = []  # the candidates of keys that had never been offered
        self._repeat: Path | None = None
        self.count = 0

    def note(self, difference: Difference, earlier: list[int]) -> None:
        """`earlier` has the statements that differed before it, of which it may be a mere consequence."""
        key, case = difference.key, difference.case
        known = self._waiting.get(key)
        if not known and len(self._waiting) >= _MOST_WAITING:
            return
        if not known or not known.program or len(earlier) < known.mask.rstrip("x").count("x"):
            kept = "".join("x" if index in earlier else "." for index in range(difference.index + 1))
            mask = kept + "x" * (len(case.expected) - len(kept))
            known = known or Waiting(key, difference.operation, difference.shape, b"", "")
            known.program, known.mask = case.program, mask
            self._waiting[key] = known
        known.sightings += 1

    def due(self) -> list[Waiting]:
        """Those to run again without the earlier differences. If one is then the first, it is submitted."""
        self._new = [path for path in self._new if path.exists()]
        wanted = [False] * (_MOST_IN_INBOX - len(self._new))
        wanted += [True] * (not self._repeat or not self._repeat.exists())
        due = []
        for is_repeat in wanted:
            ready = (
                one
                for one in self._waiting.values()
                if one.program and (one.key in self._offered) == is_repeat
            )
            if best := max(ready, key=self._promise, default=None):
                due.append(Waiting(**vars(best)))
                best.program, best.tries = b"", best.tries + 1
                self._spent[best.shape] += 1
        return due

    def _promise(self, one: Waiting) -> float:
        spent = (1 + self._spent[one.operation]) * (1 + self._spent[one.shape])
        return math.log(1 + one.sightings) / spent / (1 + one.tries) ** 2

    def submit(self, difference: Difference, key: str) -> None:
        program, death = difference.case.program, difference.death
        kind = "timeout" if death == HANG else "crash" if death else "mismatch"
        path = self._inbox / f"{kind}-{hashlib.sha256(program).hexdigest()[:16]}"
        write_whole(path.with_suffix(".signature"), key.encode(errors="backslashreplace"))
        if difference.trace.log:
            write_whole(path.with_suffix(".log"), difference.trace.log.encode(errors="backslashreplace"))
        write_whole(path, program)
        if key not in self._offered:
            self._new += [path] * (kind != "crash")
            with self._record.open("a", errors="backslashreplace") as record:
                record.write(f"{key}\n")
        elif kind != "crash":
            self._repeat = path
        self._offered[key] += 1
        self._spent[difference.operation] += 1
        self.count += 1
