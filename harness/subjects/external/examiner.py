"""Runs programs on both sides, and takes a difference as far as its smallest program and its cause."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

from harness.subjects.external import cases
from harness.subjects.external.cases import Case
from harness.subjects.external.causes import LANGUAGE, UNSUPPORTED, Cause
from harness.subjects.external.difference import VALUES, Difference, first_difference
from harness.subjects.external.explain import explain
from harness.subjects.external.interpreter import HANG, ORACLE
from harness.subjects.external.session import Session
from harness.subjects.external.subject import Subject
from harness.subjects.external.trace import Trace
from harness.system import build
from harness.system.errors import UserError

# A program takes milliseconds. A hang is reported only after its repro has had the whole time limit.
_SECONDS_TO_RUN = 2
_SECONDS_ON_CPYTHON = 0.7
_SECONDS_TO_HANG_AGAIN = 0.2
_SECONDS_TO_REDUCE = 10


@dataclass(frozen=True)
class Comparison:
    expected: Trace
    difference: Difference | None = None

    @property
    def cut(self) -> str | None:
        """Why it was not compared."""
        if self.expected.is_whole:
            return None
        if self.expected.death:
            return f"on CPython: {self.expected.death}"
        return "too many steps" if self.expected.events[-1].kind == "limit" else "CPython cannot compile it"


@dataclass(frozen=True)
class Explanation:
    difference: Difference  # in the reduced program
    cause: Cause
    is_reduced: bool  # or else time ran out


def prepare(subject: Subject) -> None:
    """Comes before any program is examined."""
    if subject.shortcoming:
        raise UserError(
            f"{subject.interpreter.name} cannot run the tracer of programs: {subject.shortcoming}"
        )
    build.ensure(cases.TOOL, build.CHECKER)


class Examiner:
    """For one thread."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._sessions = contextlib.ExitStack()
        self._oracle = self._sessions.enter_context(Session(ORACLE, serves=True))
        self._other = self._sessions.enter_context(Session(subject.interpreter))
        peer = subject.other_peer
        self._peer = self._sessions.enter_context(Session(peer)) if peer else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._sessions.close()

    def compare(self, case: Case, seconds: float = _SECONDS_TO_RUN) -> Comparison:
        source = case.source
        expected = self._oracle.run(source, min(seconds, _SECONDS_ON_CPYTHON))
        if not expected.is_whole:
            return Comparison(expected)
        return Comparison(expected, first_difference(case, expected, self._other.run(source, seconds)))

    def explain(self, original: Difference) -> Explanation | None:
        """Reduces it first. None if the difference does not come again."""
        if original.shape != VALUES:
            return self._reduce(original, attrgetter("shape"))
        # Any two values will do for the shape, so a wrong one could turn into a mere detail of CPython.
        exact = self._reduce(original, attrgetter("sides")) or self._reduce(original, attrgetter("shape"))
        loose = exact and self._reduce(exact.difference, attrgetter("shape"))
        if exact and loose and loose.cause.category in (exact.cause.category, LANGUAGE, UNSUPPORTED):
            return loose
        return exact

    def _reduce(self, original: Difference, kept: Callable[[Difference], object]) -> Explanation | None:
        smallest = original
        is_version: bool | None = None
        seconds = _SECONDS_TO_HANG_AGAIN if original.death == HANG else _SECONDS_TO_RUN

        def is_wanted(case: Case) -> bool:
            nonlocal smallest, is_version
            if original.death:
                self._other.restart()  # Or the damage of one program could show in the next.
            found = self.compare(case, seconds).difference
            if not found or kept(found) != kept(original):
                return False
            answer = self._is_version(found)
            if is_version not in (None, answer):
                return False
            smallest, is_version = found, answer
            return True

        if not is_wanted(original.case):
            return None
        is_reduced = cases.reduce(original.case, is_wanted, _SECONDS_TO_REDUCE)
        return Explanation(
            smallest, explain(smallest, self._subject, is_version=bool(is_version)), is_reduced
        )

    def _is_version(self, difference: Difference) -> bool | None:
        """Whether the CPython of its language version does the same here. None if it has gone another way."""
        if difference.death or difference.is_wording or not self._peer:
            return False
        if self._subject.peer is self._subject.interpreter:
            return True
        opinion = self._peer.run(difference.case.source, _SECONDS_TO_RUN)
        parting = first_difference(difference.case, difference.traces[1], opinion)
        if not parting or parting.is_wording or parting.index > difference.index:
            return True
        return False if parting.index == difference.index else None
