"""Tells what has changed since an earlier run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from harness.report.evidence import Evidence
from harness.report.results import (
    BETTER,
    FIXED,
    NEW,
    WORSE,
    WORST_FIRST,
    Case,
    Change,
    Difference,
    Mark,
    Results,
)


class Past:
    """What the earlier run knew. With no such run, it knows nothing."""

    def __init__(self, results: Results | None) -> None:
        self.results = results
        self.marks = {mark.key: mark for mark in results.open} if results else {}
        self.implementations = {one.id: one for one in results.implementations} if results else {}
        self._digests = {case.name: case.digest for case in results.suite} if results else {}

    def build_of(self, id: str) -> str | None:
        """The identity of the last build that ran, which may be empty. None if none did."""
        last = self.implementations.get(id)
        return last.build if last and (last.build or not last.error) else None

    def compared(self, id: str, case: Case) -> bool:
        """Whether this very script was compared on the last build."""
        is_same_script = self._digests.get(case.name) in ("", case.digest)
        has_run = self.build_of(id) is not None and case.name not in self.implementations[id].not_compared
        return is_same_script and has_run


def between(earlier: Sequence[Mark], evidence: Evidence, newcomers: Collection[str]) -> list[Change]:
    """The differences of an implementation that is here for the first time are no changes."""
    marks = {mark.key: mark for mark in earlier}
    seen = (_change(one, marks.get(one.key), one.key in evidence.regressed) for one in evidence.differences)
    fixed = (
        Change(FIXED, mark.implementation, mark.case, mark.category, mark.cause)
        for mark in earlier
        if mark.key in evidence.cleared
    )
    return [change for change in (*seen, *fixed) if change and change.implementation not in newcomers]


def still_open(
    earlier: Sequence[Mark], evidence: Evidence, started: str, builds: Mapping[str, str]
) -> list[Mark]:
    """A case that was not cleared keeps its mark, so it is not fixed now, nor new when it fails again."""
    marks = {mark.key: mark for mark in earlier if mark.key not in evidence.cleared}
    for one in evidence.differences:
        build = builds[one.implementation]
        mark = Mark(*one.key, one.origin, one.category, one.cause, started, build, one.replay)
        mark = replace(mark, failed_runs=one.failed_runs, agreeing_lines=one.agreeing_lines)
        if before := marks.get(one.key):
            # The rarer a failure, the more clean runs it takes to call it fixed.
            rates = filter(None, (before.failed_runs, one.failed_runs))
            rarest = min(rates, key=lambda rate: rate.count / rate.total, default=None)
            mark = replace(mark, since=before.since, failed_runs=rarest)
        marks[one.key] = mark
    return list(marks.values())


def _change(now: Difference, before: Mark | None, has_regressed: bool) -> Change | None:
    if not before:
        kind, was = NEW, None
    elif before.category == now.category and not has_regressed:
        return None
    else:
        is_worse = has_regressed or WORST_FIRST.index(now.category) < WORST_FIRST.index(before.category)
        kind, was = WORSE if is_worse else BETTER, before.category
    return Change(kind, *now.key, now.category, now.cause, was, now.accepted is not None, has_regressed)
