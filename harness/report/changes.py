"""Tells what has changed since an earlier run."""

from collections.abc import Collection, Sequence

from harness.report.evidence import Evidence
from harness.report.results import BETTER, FIXED, NEW, WORSE, WORST_FIRST, Change, Difference, Mark


def between(earlier: Sequence[Mark], evidence: Evidence, newcomers: Collection[str]) -> list[Change]:
    """The differences of an implementation that is here for the first time are no changes."""
    marks = {mark.key: mark for mark in earlier}
    seen = (_change(one, marks.get(one.key)) for one in evidence.differences)
    fixed = (
        Change(FIXED, mark.implementation, mark.case, mark.category, mark.cause)
        for mark in evidence.gone(earlier)
    )
    return [change for change in (*seen, *fixed) if change and change.implementation not in newcomers]


def still_open(earlier: Sequence[Mark], evidence: Evidence, started: str) -> list[Mark]:
    """A case that did not run keeps its mark, so that it is neither fixed now nor new when it runs again."""
    gone = set(evidence.gone(earlier))
    marks = {mark.key: mark for mark in earlier if mark not in gone}
    for one in evidence.differences:
        since = marks[one.key].since if one.key in marks else started
        marks[one.key] = Mark(one.implementation, one.case, one.origin, one.category, one.cause, since)
    return list(marks.values())


def _change(now: Difference, before: Mark | None) -> Change | None:
    if not before:
        kind, was = NEW, None
    elif before.category == now.category:
        return None
    else:
        is_worse = WORST_FIRST.index(now.category) < WORST_FIRST.index(before.category)
        kind, was = WORSE if is_worse else BETTER, before.category
    return Change(kind, now.implementation, now.case, now.category, now.cause, was, now.accepted is not None)
