"""Results arranged for reading: what changed, the causes, and which to mend first."""

import functools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from harness.report.results import (
    CRASH,
    FAILS,
    FIXED,
    LANGUAGE,
    NEW,
    VERSION,
    WORSE,
    WORST_FIRST,
    Activity,
    Change,
    Difference,
    Implementation,
    Results,
    Scores,
    Share,
    moment,
)
from harness.system.console import counted

MENDS_SHOWN = 10
TOPICS = REGRESSION, MENDED, FOUND, IMPROVED = ("regression", "fixed", "newly found", "better")


@dataclass(frozen=True)
class Group:
    """The differences of one implementation that have one cause, shortest script first."""

    implementation: str
    category: str
    cause: str
    differences: list[Difference]
    topic: str | None  # REGRESSION or FOUND, if this run is the first to see one of them

    @property
    def rules_broken(self) -> int:
        return sum(one.breaks_language or one.category == LANGUAGE for one in self.differences)

    @property
    def rank(self) -> tuple[bool, bool, int, int, int, int]:
        """Crashes, then regressions, then what would win back the most."""
        return (
            self.category != CRASH,
            self.topic != REGRESSION,
            -self.rules_broken,
            WORST_FIRST.index(self.category),
            -len(self.differences),
            -sum(one.hits or 0 for one in self.differences),
        )


@dataclass(frozen=True)
class News:
    """The changes of one topic that have one cause."""

    topic: str
    implementation: str
    category: str
    cause: str
    changes: list[Change]

    @property
    def title(self) -> str:
        return self.cause.replace(FAILS, "Now passes: ", 1) if self.topic == MENDED else self.cause


class Digest:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.topics = {
            (one.implementation, one.case): _topic(one) for one in results.changes if one.kind in (NEW, WORSE)
        }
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
            Group(*key, sorted(members, key=lambda one: len(one.script)), self._topic_of(members))
            for key, members in by_cause.items()
        ]
        return sorted(
            groups, key=lambda group: (WORST_FIRST.index(group.category), group.rank, group.implementation)
        )

    @functools.cached_property
    def news(self) -> list[News]:
        by_cause = _grouped(
            self.results.changes, lambda one: (_topic(one), one.implementation, one.category, one.cause)
        )
        return sorted((News(*key, members) for key, members in by_cause.items()), key=_urgency)

    def news_of(self, topic: str) -> list[News]:
        return [one for one in self.news if one.topic == topic]

    @property
    def areas(self) -> list[str]:
        return list(dict.fromkeys(area for one in self.results.implementations for area in one.areas))

    @property
    def headline(self) -> str:
        results = self.results
        if not results.compared_with:
            causes = f" from {counted(len(self.groups), 'cause')}" if self.groups else ""
            return f"First report: {counted(len(results.differences), 'difference')}{causes}."
        tally = Counter(one.topic for one in self.news)
        parts = [counted(tally[REGRESSION], REGRESSION)] * bool(tally[REGRESSION])
        parts += [f"{tally[topic]:,} {topic}" for topic in TOPICS[1:] if tally[topic]]
        newcomers = sum(one.is_first_run and not one.error for one in results.implementations)
        parts += [counted(newcomers, "new implementation")] * bool(newcomers)
        is_partial = results.errors or any(one.not_compared for one in results.implementations)
        nothing = "Nothing that was compared has changed" if is_partial else "Nothing changed"
        return f"{', '.join(parts) or nothing} since {day(results.compared_with)}."

    @property
    def to_mend(self) -> dict[str, list[Group]]:
        """By implementation: first those that have a regression, then the longest lists."""
        lists = [(one.id, groups) for one in self.results.implementations if (groups := self._mends_of(one))]
        return dict(
            sorted(lists, key=lambda pair: (all(one.topic != REGRESSION for one in pair[1]), -len(pair[1])))
        )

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

    def activity_of(self, implementation: Implementation) -> Activity | None:
        own = (one.activity for one in self.results.campaigns if one.implementation == implementation.id)
        return next(own, None)

    def _topic_of(self, differences: list[Difference]) -> str | None:
        topics = {self.topics.get(one.key) for one in differences}
        return next((topic for topic in (REGRESSION, FOUND) if topic in topics), None)


def percent(share: Share | None) -> str:
    return "\N{EN DASH}" if not share or share.percent is None else f"{share.percent:g}%"


def day(time: str) -> str:
    return f"{moment(time).day} {moment(time):%b %Y, %H:%M} UTC"


def _topic(change: Change) -> str:
    if change.kind in (NEW, WORSE):
        return REGRESSION if change.regression else FOUND
    return MENDED if change.kind == FIXED else IMPROVED


def _urgency(news: News) -> tuple[int, int, int]:
    return TOPICS.index(news.topic), WORST_FIRST.index(news.category), -len(news.changes)


def _grouped[T, K: Hashable](items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
