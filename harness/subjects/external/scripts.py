"""Compares what any script prints on an interpreter with what it prints on CPython."""

import functools
import itertools
import re
from dataclasses import dataclass
from pathlib import Path

from harness.subjects.external.causes import (
    CPYTHON,
    CRASH,
    LANGUAGE,
    UNCLASSIFIED,
    UNSUPPORTED,
    VERSION,
    WORDING,
    Cause,
)
from harness.subjects.external.interpreter import ORACLE, Outcome
from harness.subjects.external.probes import Probe
from harness.subjects.external.subject import Subject

_MESSAGE = re.compile(r"\b([A-Z]\w*(?:Error|Exception|Warning)|Exception|StopIteration)\b.*")
_REMARKS = re.compile(r"^##(?: .*)?\n| ##(?: .*)?$", re.MULTILINE)
_REMARK = Cause(
    CPYTHON, "remark", "it keeps a rule, and differs in a detail that the script prints beside it"
)
_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)


@dataclass(frozen=True)
class Rule:
    title: str
    section: str | None  # of the language reference; none for a detail of CPython


@dataclass(frozen=True)
class Comparison:
    expected: Outcome
    actual: Outcome
    cause: Cause | None = None
    line: int | None = None  # the first of `shown` that the cause is about, from 1
    not_compared: str | None = None

    @property
    def lines(self) -> tuple[str, str]:
        """That line, as expected and as it was."""
        start = (self.line or 1) - 1
        expected, actual = (one.shown.split("\n")[start : start + 1] for one in (self.expected, self.actual))
        return "".join(expected), "".join(actual)


def expected_of(script: Path) -> Outcome:
    return ORACLE.run(script)


def promised(output: str) -> str:
    """Without the remarks after `##`, in which a script of a rule prints what only CPython promises."""
    return _REMARKS.sub("", output)


def compare(subject: Subject, script: Path, expected: Outcome, rule: Rule | None = None) -> Comparison:
    if expected.death:
        return Comparison(expected, expected, not_compared=f"on {ORACLE.name}: {expected.death}")
    actual = subject.interpreter.run(script)
    if actual.shown == expected.shown:
        return Comparison(expected, actual)
    crash = _crash(expected, actual)
    if not crash and not _repeats(script, expected):
        return Comparison(expected, actual, not_compared=f"{ORACLE.name} prints something else each time")
    line = _first_difference(_essence(expected), _essence(actual))
    rule_title = rule.title if rule else script.name
    if crash:
        cause = Cause(CRASH, rule_title, f"{crash}: {rule_title}")
    elif line is None:
        line = _first_difference(expected.shown, actual.shown)
        is_version = subject.other_peer and _peer_outcome(subject, script, actual).shown == actual.shown
        cause = Cause(VERSION, WORDING.key, WORDING.title) if is_version else WORDING
    else:
        cause = _cause(subject, script, Comparison(expected, actual, line=line), rule)
    return Comparison(expected, actual, cause, line)


def _crash(expected: Outcome, actual: Outcome) -> str | None:
    if actual.death or actual.status not in (0, 1, expected.status):
        return actual.ending
    return "SystemError" if "SystemError" in actual.shown and "SystemError" not in expected.shown else None


def _cause(subject: Subject, script: Path, comparison: Comparison, rule: Rule | None) -> Cause:
    actual = comparison.actual
    source = _COMMENT.sub("", script.read_text(encoding="utf-8", errors="replace"))
    title = rule.title if rule else f"{script.name} prints something else"
    difference = " | ".join([*comparison.lines, actual.ending or ""])
    fitting = [probe for probe in subject.failing if probe.check and probe.explains(source, difference)]
    if features := [probe for probe in fitting if probe.category == UNSUPPORTED]:
        return _likeliest(features, difference.partition(" | ")[2]).cause
    if subject.other_peer:
        parting = _first_difference(_essence(_peer_outcome(subject, script, actual)), _essence(actual))
        if parting is None:
            return Cause(VERSION, title, title)
    if rule and rule.section:
        expected, got = (promised(_essence(one)) for one in (comparison.expected, actual))
        return _REMARK if expected == got else Cause(LANGUAGE, title, title, rule.section)
    details = (probe.cause for probe in fitting if probe.category == CPYTHON)
    return next(details, Cause(CPYTHON if rule else UNCLASSIFIED, title, title))


def _likeliest(features: list[Probe], complaint: str) -> Probe:
    """The one that the interpreter names, or else the first."""
    return max(features, key=lambda probe: any(word in complaint for word in probe.words))


def _peer_outcome(subject: Subject, script: Path, actual: Outcome) -> Outcome:
    assert subject.peer
    return actual if subject.peer is subject.interpreter else subject.peer.run(script)


@functools.lru_cache(maxsize=1024)
def _repeats(script: Path, expected: Outcome) -> bool:
    return expected_of(script).shown == expected.shown


def _essence(outcome: Outcome) -> str:
    """Line for line what it shows, without what follows the name of an exception."""
    return _MESSAGE.sub(r"\1", outcome.shown)


def _first_difference(expected: str, actual: str) -> int | None:
    pairs = itertools.zip_longest(expected.split("\n"), actual.split("\n"))
    return next((number for number, (one, other) in enumerate(pairs, 1) if one != other), None)
