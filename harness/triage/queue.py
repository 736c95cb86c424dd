"""Decides which candidates are examined, and when.

Candidates with one quick key likely have one cause. So the first of each key is examined at once, gravest
kind first. Once a key is explained, or many of it have come to nothing, later ones are repeats. Those get
only spare time, in case they have another cause, and otherwise count as hits.
"""

import re
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from pathlib import Path

from harness.subjects.interface import Subject
from harness.subjects.verdict import DIFFERENCES, KINDS, KNOWN_DEFECT, Cut
from harness.triage.examine import Confirmed, Unconfirmed, examine
from harness.triage.flakes import Flake, store_flake
from harness.triage.inbox import Candidate, Inbox
from harness.triage.store import Store

_TRIES_OF_A_DIFFERENCE, _TRIES_OF_A_DEATH = 3, 32  # for each key
_SHARE_FOR_REPEATS = 0.15
_URGENT_OF_A_TYPE = 6


@dataclass
class Source:
    """A subject, with where its candidates wait and where its findings go."""

    subject: Subject
    inbox: Inbox
    store: Store
    examined: Counter[str] = field(default_factory=Counter)  # by key
    examined_by_type: Counter[str] = field(default_factory=Counter)
    confirmed: Counter[str] = field(default_factory=Counter)
    known_defects: set[str] = field(default_factory=set)  # the keys that led to one


@dataclass(frozen=True)
class _Task:
    source: Source
    candidate: Candidate
    key: str

    @property
    def is_repeat(self) -> bool:
        source, key = self.source, self.key
        return source.store.knows(key) or key in source.known_defects or source.examined[key] >= self.tries

    @property
    def type_key(self) -> str:
        """Without the member, if it ends in `Type.member`."""
        return re.sub(r"\.\w+( = \.\.\.)?$", "", self.key)

    @property
    def tries(self) -> int:
        return _TRIES_OF_A_DIFFERENCE if self.is_difference else _TRIES_OF_A_DEATH

    @property
    def is_difference(self) -> bool:
        return self.candidate.kind in DIFFERENCES

    @property
    def priority(self) -> tuple[bool, int, int]:
        turn, gravity = self.source.examined[self.key], KINDS.index(self.candidate.kind)
        # One type's many like faults must not hold up the first of another kind, or even a difference.
        type_turn = self.source.examined_by_type[self.type_key] // _URGENT_OF_A_TYPE
        if self.is_repeat:
            return True, turn + type_turn, gravity
        return False, self.is_difference or type_turn > 1, (turn + type_turn) * len(KINDS) + gravity


class Queue:
    """Call it from one thread. The examinations run in the pool."""

    def __init__(self, sources: Sequence[Source], flaky: Path) -> None:
        self.sources = sources
        self.cuts: Counter[str] = Counter()  # candidates that turned out not to be comparable, by reason
        self._flaky = flaky
        self._admitted: set[Candidate] = set()
        self._waiting: list[_Task] = []
        self._running: dict[Future[Confirmed | Unconfirmed | Cut], tuple[_Task, float | None]] = {}
        self._repeat_due = 0.0

    @property
    def backlog(self) -> int:
        return len(self._admitted)

    def advance(self, pool: Executor, jobs: int, *, has_spare_time: bool = True) -> None:
        """Never waits. Without spare time, repeats only count as hits, and the next run meets them again."""
        now = time.monotonic()
        for future in [future for future in self._running if future.done()]:
            self._finish(future, now)
        self._admit()
        for task in [] if has_spare_time else [task for task in self._waiting if task.is_repeat]:
            self._waiting.remove(task)
            self._discard(task)
        for task in sorted(self._waiting, key=lambda task: task.priority):
            if self._has_room_for(task, jobs, now):
                self._waiting.remove(task)
                self._running[pool.submit(self._examine, task)] = task, now if task.is_repeat else None

    def _admit(self) -> None:
        """A key has all of its tries waiting until it is explained, and then one."""
        waiting = Counter((task.source.inbox.path, task.key) for task in self._waiting)
        for source in self.sources:
            for candidate in (one for one in source.inbox.candidates() if one not in self._admitted):
                task = _Task(source, candidate, candidate.key)
                if waiting[source.inbox.path, task.key] >= (1 if task.is_repeat else task.tries):
                    candidate.discard()
                else:
                    waiting[source.inbox.path, task.key] += 1
                    self._admitted.add(candidate)
                    self._waiting.append(task)

    def count_hits(self, hits: dict[str, int]) -> None:
        for source in self.sources:
            for key, count in hits.items():
                source.store.count_hits(key, count - source.confirmed[key])

    def _has_room_for(self, task: _Task, jobs: int, now: float) -> bool:
        """Differences never hold up anything graver, which gets a place of its own."""
        running = [one for one, _ in self._running.values()]
        if task.is_repeat:
            return not running and now >= self._repeat_due
        if not task.is_difference and all(one.is_difference or one.is_repeat for one in running):
            jobs += 1
        return len(running) < jobs and all(one.key != task.key for one in running)

    def _examine(self, task: _Task) -> Confirmed | Unconfirmed | Cut:
        source, candidate = task.source, task.candidate
        program = candidate.path.read_bytes()
        outcome = examine(source.subject, program, candidate.kind)
        if isinstance(outcome, Confirmed):
            source.store.file(program, outcome, task.key)
        elif isinstance(outcome, Unconfirmed) and not task.is_repeat:
            flags, obstacle = source.subject.flags, outcome.obstacle.detail if outcome.obstacle else None
            flake = Flake(task.key, outcome.repeats, outcome.attempts, outcome.symptom, flags, obstacle)
            store_flake(self._flaky / candidate.path.name, flake, program, candidate.log)
        return outcome

    def _finish(self, future: Future[Confirmed | Unconfirmed | Cut], now: float) -> None:
        (task, spare_since), outcome = self._running.pop(future), future.result()
        if spare_since is not None:
            self._repeat_due = spare_since + (now - spare_since) / _SHARE_FOR_REPEATS
        if isinstance(outcome, Cut):
            self.cuts[f"{outcome.reason}: {outcome.detail}"] += 1
            if outcome.reason == KNOWN_DEFECT:
                task.source.known_defects.add(task.key)
        task.source.examined[task.key] += 1
        if task.type_key != task.key:
            task.source.examined_by_type[task.type_key] += 1
        task.source.confirmed[task.key] += isinstance(outcome, Confirmed)
        self._discard(task)

    def _discard(self, task: _Task) -> None:
        task.candidate.discard()
        self._admitted.remove(task.candidate)
