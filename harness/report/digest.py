"""Results arranged for reading: what changed, the causes, and which to mend first."""

import functools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from harness.report.results import (
    BETTER,
    FIXED,
    KINDS,
    NEW,
    WORSE,
    WORST_FIRST,
    Change,
    Difference,
    Implementation,
    Results,
    Scores,
    Share,
    moment,
)
from harness.subjects.external.causes import CRASH, LANGUAGE, VERSION
from harness.system.console import counted

MENDS_SHOWN = 10


@dataclass(frozen=True)
class Group:
    """The differences of one implementation that have one cause, shortest script first."""

    implementation: str
    category: str
    cause: str
    differences: list[Difference]
    is_new: bool

    @property
    def rules_broken(self) -> int:
        return sum(one.breaks_language or one.category == LANGUAGE for one in self.differences)

    @property
    def rank(self) -> tuple[bool, bool, int, int, int]:
        """Crashes, then what has just broken, then what would win back the most."""
        return (
            self.category != CRASH,
            not self.is_new,
            -self.rules_broken,
            WORST_FIRST.index(self.category),
            -len(self.differences),
        )


@dataclass(frozen=True)
class News:
    """The changes of one kind that have one cause."""

    kind: str
    implementation: str
    category: str
    cause: str
    changes: list[Change]


class Digest:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.broken = {(one.implementation, one.case) for one in results.changes if one.kind in (NEW, WORSE)}
        self.since = {mark.key: mark.since for mark in results.open}
        self.rules = {case.name: case.rule for case in results.suite}
        repeats = Counter(one.name for one in results.implementations)
        self.names = {
            one.id: one.name if repeats[one.name] == 1 else f"{one.name} ({one.command})"
            for one in results.implementations
        }

    @functools.cached_property
    def groups(self) -> list[Group]:
        by_cause = _grouped(
            self.results.differences, lambda one: (one.implementation, one.category, one.cause)
        )
        groups = [
            Group(*key, sorted(members, key=lambda one: len(one.script)), self._is_new(members))
            for key, members in by_cause.items()
        ]
        return sorted(
            groups, key=lambda group: (WORST_FIRST.index(group.category), group.rank, group.implementation)
        )

    @functools.cached_property
    def news(self) -> list[News]:
        by_cause = _grouped(
            self.results.changes, lambda one: (one.kind, one.implementation, one.category, one.cause)
        )
        return sorted((News(*key, members) for key, members in by_cause.items()), key=_urgency)

    @property
    def areas(self) -> list[str]:
        return list(dict.fromkeys(area for one in self.results.implementations for area in one.areas))

    @property
    def headline(self) -> str:
        results = self.results
        if not results.compared_with:
            causes = f" from {counted(len(self.groups), 'cause')}" if self.groups else ""
            return f"First report: {counted(len(results.differences), 'difference')}{causes}."
        tally = Counter(change.kind for change in results.changes)
        failures = tally[NEW] + tally[WORSE]
        parts = [counted(failures, "new failure")] * bool(failures)
        parts += [f"{tally[kind]:,} {kind}" for kind in (FIXED, BETTER) if tally[kind]]
        newcomers = sum(one.is_first_run and not one.error for one in results.implementations)
        parts += [counted(newcomers, "new implementation")] * bool(newcomers)
        nothing = "Nothing that ran has changed" if results.errors else "Nothing changed"
        return f"{', '.join(parts) or nothing} since {day(results.compared_with)}."

    @property
    def to_mend(self) -> dict[str, list[Group]]:
        """By implementation: first those where something has just broken, then the longest lists."""
        lists = [(one.id, groups) for one in self.results.implementations if (groups := self._mends_of(one))]
        return dict(sorted(lists, key=lambda pair: (not any(one.is_new for one in pair[1]), -len(pair[1]))))

    def _mends_of(self, implementation: Implementation) -> list[Group]:
        """A difference of version is no fault, and an accepted one is no news."""
        own = (
            group
            for group in self.groups
            if group.implementation == implementation.id
            and group.category != VERSION
            and any(one.accepted is None for one in group.differences)
        )
        return sorted(own, key=lambda group: (group.rank, len(group.differences[0].script)))[:MENDS_SHOWN]

    def scores_before(self, implementation: Implementation) -> Scores | None:
        standings = (night.standings.get(implementation.id) for night in reversed(self.results.history[:-1]))
        return next((standing.scores for standing in standings if standing), None)

    def _is_new(self, differences: list[Difference]) -> bool:
        return any(one.key in self.broken for one in differences)


def percent(share: Share | None) -> str:
    return "\N{EN DASH}" if not share or share.percent is None else f"{share.percent:g}%"


def day(time: str) -> str:
    return f"{moment(time).day} {moment(time):%b %Y, %H:%M} UTC"


def _urgency(news: News) -> tuple[bool, int, int, int]:
    is_good = news.kind in (BETTER, FIXED)
    return is_good, WORST_FIRST.index(news.category), KINDS.index(news.kind), -len(news.changes)


def _grouped[T, K: Hashable](items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
