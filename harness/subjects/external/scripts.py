"""Compares what any script prints on an interpreter with what it prints on CPython."""

import functools
import importlib.util
import itertools
import re
from dataclasses import dataclass, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.external import causes
from harness.subjects.external.causes import (
    CPYTHON,
    CRASH,
    LANGUAGE,
    UNCLASSIFIED,
    UNSUPPORTED,
    VERSION,
    Cause,
)
from harness.subjects.external.implementation import Implementation
from harness.subjects.external.interpreter import ORACLE, Interpreter, Outcome
from harness.subjects.external.probes import Probe

_MESSAGE = re.compile(r"\b([A-Z]\w*(?:Error|Exception|Warning)|Exception|StopIteration)\b.*")
_REMARKS = re.compile(r"^##(?: .*)?\n| ##(?: .*)?$", re.MULTILINE)
_REMARK = Cause(
    CPYTHON, "remark", "it keeps a rule, and differs in a detail that the script prints beside it"
)
_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
# How a script of the conformance suite opens: its rule, and who promises that.
_RULE = re.compile(r"# (?P<title>\S.*?)\s*\n# (?:cpython|language: (?P<section>\S.*?))[ \t]*$", re.MULTILINE)
_INTERNAL_ERROR = re.compile(r"SystemError|\bjava\.lang\.\w+")
_COMPILED = "#objfuzz compiled"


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


def promised(output: str) -> str:
    """Without the remarks after `##`, in which a script of a rule prints what only CPython promises."""
    return _REMARKS.sub("", output)


def compare(implementation: Implementation, script: Path) -> Comparison:
    contents = programs.read(script)
    expected = _expected_of(script, contents)
    if expected.death:
        return Comparison(expected, expected, not_compared=f"on {ORACLE.name}: {expected.death}")
    interpreter = _fit_for(implementation.interpreter, script, contents)
    actual = _outcome(interpreter, script)
    if interpreter.is_resident and actual.shown != expected.shown:
        actual = interpreter.confirmed(
            (script, contents), actual, lambda one: _outcome(one, script), lambda one: one.shown
        )
    elif actual.limit == "time":
        actual = _outcome(interpreter, script)
    if actual.shown == expected.shown:
        return Comparison(expected, actual)
    crash = _crash(expected, actual)
    if not crash and _expected_of(script, contents, again=True).shown != expected.shown:
        return Comparison(expected, actual, not_compared=f"{ORACLE.name} prints something else each time")
    source = _source_of(contents)
    rule = _RULE.match(source)
    title = rule["title"] if rule else script.name
    line = _first_difference(_essence(expected), _essence(actual))
    if actual.crash and actual.crash.function:
        cause = Cause(CRASH, actual.crash.signature, actual.crash.title)
    elif not actual.death and _is_refused(implementation.interpreter, source, expected, actual):
        cause = causes.SYNTAX
    elif crash:
        cause = Cause(CRASH, title, f"{crash}: {title}")
    elif line is None:
        line = _first_difference(expected.shown, actual.shown)
        is_version = (peer := _peer_outcome(implementation, script, actual)) and peer.shown == actual.shown
        cause = Cause(VERSION, causes.WORDING.key, causes.WORDING.title) if is_version else causes.WORDING
    else:
        cause = _cause(implementation, script, source, Comparison(expected, actual, line=line))
    return Comparison(expected, actual, cause, line)


def _outcome(interpreter: Interpreter, script: Path) -> Outcome:
    """What it printed before a crash must not be lost. A resident process is unbuffered already."""
    settings = {} if interpreter.is_resident else {"PYTHONUNBUFFERED": "1"}
    return Outcome.of(interpreter.run(script, settings=settings))


def _fit_for(interpreter: Interpreter, script: Path, contents: bytes) -> Interpreter:
    """A resident process takes only a rule's script, and only if that changes nothing on CPython."""
    if interpreter.is_resident and _RULE.match(_source_of(contents)):
        shared = _outcome(replace(ORACLE, is_resident=True), script)
        if shared.shown == _expected_of(script, contents).shown:
            return interpreter
    return interpreter.fresh


@functools.lru_cache(maxsize=4096)
def _expected_of(script: Path, contents: bytes, *, again: bool = False) -> Outcome:
    return _outcome(ORACLE, script)


def _source_of(contents: bytes) -> str:
    try:
        return importlib.util.decode_source(contents)
    except SyntaxError, UnicodeError, LookupError:
        return contents.decode(errors="replace")


def _crash(expected: Outcome, actual: Outcome) -> str | None:
    if actual.death or actual.status not in (0, 1, expected.status):
        return actual.ending
    return next((name for name in _INTERNAL_ERROR.findall(actual.shown) if name not in expected.shown), None)


def _is_refused(interpreter: Interpreter, source: str, expected: Outcome, actual: Outcome) -> bool:
    """Whether it fails before the script's first line has run. No two say that alike, so it is tried."""
    if not actual.status or actual.output or (expected.status and not expected.output):
        return False
    source = re.sub(r"(?m)^from __future__ import .*", "", source)
    ended = interpreter.run_source(f'print("{_COMPILED}")\nraise ValueError\n{source}')
    return _COMPILED.encode() not in ended.stdout


def _cause(implementation: Implementation, script: Path, source: str, comparison: Comparison) -> Cause:
    rule, code, actual = _RULE.match(source), _COMMENT.sub("", source), comparison.actual
    title, section = (
        (rule["title"], rule["section"]) if rule else (f"{script.name} prints something else", None)
    )
    wanted, shown = (promised(_essence(one)) for one in (comparison.expected, actual))
    difference = " | ".join([*comparison.lines, actual.ending or ""])
    fitting = [probe for probe in implementation.failing if probe.check and probe.explains(code, difference)]
    complaint = difference.partition(" | ")[2]
    if not section or wanted != shown:
        if features := [probe for probe in fitting if probe.category == UNSUPPORTED]:
            return _likeliest(features, complaint).cause
        if (name := causes.missing_name(complaint)) and f"'{name}'" not in comparison.expected.shown:
            return causes.lack_of(name)
    peer = _peer_outcome(implementation, script, actual)
    if peer and _essence(peer) == _essence(actual):
        return Cause(VERSION, title, title)
    if section:
        return _REMARK if wanted == shown else Cause(LANGUAGE, title, title, section)
    details = (probe.cause for probe in fitting if probe.category == CPYTHON)
    return next(details, Cause(CPYTHON if rule else UNCLASSIFIED, title, title))


def _likeliest(features: list[Probe], complaint: str) -> Probe:
    """The one that the interpreter names, or else the first. Without classes, nothing else matters."""
    return max(
        features, key=lambda probe: (probe.name == "classes", any(word in complaint for word in probe.words))
    )


def _peer_outcome(implementation: Implementation, script: Path, actual: Outcome) -> Outcome | None:
    peer = implementation.other_peer
    if peer is implementation.interpreter:
        return actual
    return _outcome(peer, script) if peer else None


def _essence(outcome: Outcome) -> str:
    """Line for line what it shows, without what follows the name of an exception."""
    return _MESSAGE.sub(r"\1", outcome.shown)


def _first_difference(expected: str, actual: str) -> int | None:
    pairs = itertools.zip_longest(expected.split("\n"), actual.split("\n"))
    return next((number for number, (one, other) in enumerate(pairs, 1) if one != other), None)
