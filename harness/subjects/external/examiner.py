"""Runs programs on the interpreter, and takes a difference as far as its smallest program and its cause.

What is expected comes from our runtime, which is fast. No difference counts until CPython has borne that out.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from harness.subjects.external import cases
from harness.subjects.external.cases import Case
from harness.subjects.external.causes import Cause
from harness.subjects.external.difference import Difference, differences
from harness.subjects.external.explain import explain
from harness.subjects.external.implementation import Implementation
from harness.subjects.external.interpreter import HANG, ORACLE, Interpreter, children_seconds
from harness.subjects.external.plain import plain_source
from harness.subjects.external.runner import Runner
from harness.subjects.external.trace import Trace, essence
from harness.subjects.verdict import UNSPECIFIED, Cut

SPARE_SECONDS = 1  # A program takes milliseconds.
_SPARE_SECONDS_TO_HANG_AGAIN = 0.03
_SLOW_START_SECONDS = 0.05
_HASH_SEEDS = 12  # A pair of strings keeps its order under every other one.
_LEAST_CANDIDATES, _MOST_CANDIDATES = 8, 200
_MOST_REMEMBERED = 256

type Likeness = Callable[[Difference, Difference], bool]


@dataclass(frozen=True)
class Explanation:
    difference: Difference  # in the part of the program that shows it
    cause: Cause


class Examiner:
    def __init__(self, implementation: Implementation, planted: str = "") -> None:
        self._implementation, interpreter = implementation, implementation.interpreter
        self._planted, self._runner = planted, Runner(interpreter, SPARE_SECONDS, planted)
        self._hasty = Runner(interpreter, _SPARE_SECONDS_TO_HANG_AGAIN, planted)
        self._oracle = Runner(ORACLE, SPARE_SECONDS)
        self._explained: dict[tuple[bytes, str], Explanation | Cut] = {}

    def compare(self, batch: Sequence[Case]) -> list[Difference | None]:
        """Each in a process of its own. A slow starter's share one, unless they die."""
        sources = [case.source for case in batch]
        is_slow = self._runner.interpreter.overhead_seconds > _SLOW_START_SECONDS and len(set(sources)) == 1
        traces = self._runner.run(sources) if is_slow else map(self._runner.alone, sources)
        return list(map(self._first_difference, batch, traces, strict=True))

    def confirmed(self, difference: Difference) -> Difference | None:
        """What is left of it without the state of a resident process."""
        case = difference.case

        def run(fresh: Interpreter) -> Difference | None:
            return self._first_difference(
                case, Runner(fresh, SPARE_SECONDS, self._planted).alone(case.source)
            )

        failure: Difference | None = difference
        return self._runner.interpreter.confirmed(
            (self._planted, case.program), failure, run, lambda one: one and (one.index, one.shape)
        )

    def explain(self, difference: Difference) -> Explanation | Cut:
        key = difference.case.program, difference.shape
        if not (known := self._explained.get(key)):
            if len(self._explained) >= _MOST_REMEMBERED:
                self._explained.clear()
            slices = cases.slices(difference.case, difference.index)
            smaller = [one for one in slices if len(one.program) < len(difference.case.program)]
            # The smallest will nearly always do, and the others are far longer.
            alike = (
                found for part in (smaller[:3], smaller[3:]) for _, found in self._alike(difference, part)
            )
            known = self._explained[key] = self._judge(next(alike, difference))
        return known

    def reduce(self, start: Difference, is_like: Likeness, seconds: float | None) -> tuple[Difference, bool]:
        """The smallest program with the same difference, and whether there was time to finish."""
        deadline, waited = children_seconds() + (seconds or math.inf), 0.0
        best, answers = start, ""
        while children_seconds() + waited < deadline:
            waited += self._runner.interpreter.overhead_seconds  # A start may use no CPU time here.
            count = self._runner.lines_in(0, starts=1) // best.case.source.count("\n")
            count = min(max(count, _LEAST_CANDIDATES), _MOST_CANDIDATES)
            if not (batch := cases.candidates(start.case.program, answers, count)):
                return best, True
            alike = self._alike(start, batch, is_like)
            # Each death or refusal takes a process, so the first will do.
            if start.trace.death or start.trace.rejection:
                chosen = next(alike, None)
            else:
                chosen = min(alike, key=lambda one: len(one[1].case.program), default=None)
            answers += "n" * chosen[0] + "y" if chosen else "n" * len(batch)
            best = chosen[1] if chosen else best
        return best, False

    def _alike(
        self, original: Difference, batch: Sequence[Case], is_like: Likeness = Difference.is_like
    ) -> Iterator[tuple[int, Difference]]:
        runner = self._hasty if original.death == HANG else self._runner
        hopeful = [index for index, case in enumerate(batch) if original.may_recur_in(case)]
        for index, trace in zip(hopeful, runner.run([batch[index].source for index in hopeful]), strict=True):
            if (found := self._first_difference(batch[index], trace)) and is_like(original, found):
                yield index, found

    def _first_difference(self, case: Case, trace: Trace) -> Difference | None:
        return next(differences(case, trace, self._implementation.masked), None)

    def _judge(self, difference: Difference) -> Explanation | Cut:
        if doubt := self._doubt_about(difference):
            return Cut(UNSPECIFIED, doubt)
        is_version = self._is_version(difference)
        return Explanation(difference, explain(difference, self._implementation, is_version=is_version))

    def _doubt_about(self, difference: Difference) -> str | None:
        """Why no implementation owes what was expected."""
        case = difference.case
        if difference.trace.death or difference.trace.rejection:
            trace = self._oracle.alone(case.source)
            return "CPython cannot run it either" if trace.death or trace.rejection else None
        if cases.stable_length(case) <= difference.index:
            return "what CPython does rests on an address"
        source = plain_source(case)
        may_hash = re.search(r"hash|set\b|\{[^:{}]+\}|keys|items", source) and re.search("['\"]", source)
        for seed in range(_HASH_SEEDS if may_hash else 1):
            trace = self._oracle.alone(case.source, {"PYTHONHASHSEED": str(seed)})
            own = self._first_difference(case, trace)
            if own and (own.index <= difference.index and (difference.is_wording or not own.is_wording)):
                return (
                    "what CPython does rests on its hash seed"
                    if seed
                    else "CPython itself does otherwise here"
                )
        return None

    def _is_version(self, difference: Difference) -> bool:
        """Whether the CPython of its language version does the same here."""
        peer = self._implementation.other_peer
        if not peer or difference.death or difference.is_wording or difference.trace.rejection:
            return False
        if peer is self._implementation.interpreter:
            return True
        case, masked = difference.case, self._implementation.masked
        opinion = self._first_difference(case, Runner(peer, SPARE_SECONDS).alone(case.source))
        if not opinion or opinion.index != difference.index or opinion.actual[:2] != difference.actual[:2]:
            return False
        return essence(*opinion.actual[1:], masked) == essence(*difference.actual[1:], masked)
