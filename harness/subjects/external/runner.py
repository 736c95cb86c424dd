"""Runs traced programs on an interpreter, many to a file. A death or a refusal costs only its own program."""

import bisect
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from harness import ROOT
from harness.subjects.external.interpreter import HANG, Interpreter, Outcome, children_seconds
from harness.subjects.external.trace import Trace, read_traces
from harness.system.processes import describe_status

PRELUDE = (ROOT / "oracle/prelude/portable.py").read_text()
_READY = "#objfuzz ready"
_STARTS_PER_FILE = 4  # the time that a file's programs should take, against that of starting
_LEAST_SECONDS_PER_FILE, _LEAST_SECONDS = 0.04, 0.001
_MARGIN = 3  # of a time limit over the usual time
_LINES_PER_START = 100  # a first guess, which is about right for a compiler
_MOST_LINES = 50_000
_LINE = re.compile(r"^(?!.*[Ww]arning).*?(?:\bline |\.py[\"']?[:(])(\d{1,7})", re.MULTILINE)


@dataclass(frozen=True)
class _Attempt:
    outcome: Outcome
    first_lines: list[int]  # of each source in the file, and of what follows the last

    @property
    def lines(self) -> int:
        return self.first_lines[-1] - self.first_lines[0]

    @property
    def was_refused(self) -> bool:
        outcome = self.outcome
        is_unread = _READY not in outcome.output or outcome.complaint.startswith("SyntaxError")
        return is_unread and not outcome.death

    def charged_to(self, trace: Trace) -> Trace:
        """A file that passes a limit may only have been too long."""
        return trace if self.outcome.limit else replace(trace, shared_death=self.outcome)

    @property
    def refusal(self) -> Trace:
        said = replace(self.outcome, errors=self.outcome.errors or self.outcome.output)
        reason, line = said.complaint or "it gives no reason", self.blamed[1] if self.blamed else 0
        return Trace([], log=said.errors, rejection=reason, rejected_line=line)

    @property
    def blamed(self) -> tuple[int, int] | None:
        """The source that its message points at, and the line in that."""
        for line in map(int, _LINE.findall(f"{self.outcome.errors}\n{self.outcome.output}")):
            if self.first_lines[0] <= line < self.first_lines[-1]:
                index = bisect.bisect(self.first_lines, line) - 1
                return index, line - self.first_lines[index]
        return None


class Runner:
    """It learns the interpreter's speed as it goes. Threads may share one, since that is only an estimate."""

    def __init__(
        self,
        interpreter: Interpreter,
        spare_seconds: float,
        planted: str = "",
        settings: Mapping[str, str] = {},
    ) -> None:
        self.interpreter, self._spare_seconds, self._settings = interpreter, spare_seconds, settings
        self._prelude = f'{PRELUDE}{planted}\nprint("{_READY}")\nt_flush()\n'
        self._seconds_per_line = interpreter.overhead_seconds / _LINES_PER_START
        self._most_lines = float(_MOST_LINES)
        self._rejections: set[str] = set()

    def lines_in(self, seconds: float = _LEAST_SECONDS_PER_FILE, starts: float = _STARTS_PER_FILE) -> int:
        """How many it runs in that time, or in that of so many starts if that is longer."""
        return int(max(seconds, starts * self.interpreter.overhead_seconds) / self._seconds_per_line)

    def run(self, sources: Sequence[str], least_lines: int = 0) -> Iterator[Trace]:
        """Each ends with a call of `t_end`. A process starts only when its first trace is asked for."""
        done = 0
        while done < len(sources):
            room = max(min(self.lines_in(), self._most_lines), least_lines)
            sizes = itertools.accumulate(source.count("\n") for source in sources[done:])
            count = max(1, bisect.bisect(list(sizes), room))
            yield from self._together(sources[done : done + count])
            done += count

    def alone(self, source: str, settings: Mapping[str, str] = {}) -> Trace:
        attempt = self._attempt([source], settings)
        outcome = attempt.outcome
        if attempt.was_refused:
            return attempt.refusal
        ended, unfinished = read_traces(outcome.output)
        if ended and not outcome.death:
            return ended[0]
        # Which limit an endless loop meets first is chance.
        death = HANG if outcome.limit else outcome.death or describe_status(outcome.status)
        log = outcome.crash.report if outcome.crash else outcome.errors
        return Trace(ended[0].statements if ended else unfinished, death, outcome.crash, log)

    def first_refused(self, sources: Sequence[str]) -> int | None:
        """The index of one that it does not compile, if there is any."""
        attempt, half = self._attempt(sources), len(sources) // 2
        if _READY in attempt.outcome.output and not attempt.was_refused:
            return None
        if not half or (attempt.was_refused and attempt.blamed):
            return attempt.blamed[0] if attempt.blamed else 0
        if (index := self.first_refused(sources[:half])) is not None:
            return index
        return None if (index := self.first_refused(sources[half:])) is None else half + index

    def _together(self, sources: Sequence[str]) -> Iterator[Trace]:
        if len(sources) <= 1:
            yield from map(self.alone, sources)
            return
        attempt = self._attempt(sources)
        ended = read_traces(attempt.outcome.output)[0][: len(sources)]
        if len(ended) < len(sources):
            # The rest were compiled in vain, so files get shorter while that is common.
            self._most_lines = min(self._most_lines, max(0.9 * attempt.lines, self.lines_in(0)))
        if attempt.was_refused and attempt.blamed:
            index = attempt.blamed[0]
            # A complaint may be about the size of the file, so a new one must come again alone.
            is_known = attempt.outcome.complaint in self._rejections
            if (refused := attempt.refusal if is_known else self.alone(sources[index])).rejection:
                self._rejections.add(refused.rejection)
                others = self._together([*sources[:index], *sources[index + 1 :]])
                yield from itertools.chain(itertools.islice(others, index), [refused], others)
                return
        if _READY not in attempt.outcome.output or (attempt.outcome.death and len(ended) == len(sources)):
            # Nothing tells which is at fault, and it may be their size.
            if attempt.was_refused:
                self._most_lines = min(self._most_lines, 0.7 * attempt.lines)
            is_explained, half = not attempt.outcome.death, len(sources) // 2
            halves = itertools.chain(self._together(sources[:half]), self._together(sources[half:]))
            for count, trace in enumerate(halves, 1):
                is_explained = is_explained or bool(trace.death or trace.shared_death)
                yield trace if is_explained or count < len(sources) else attempt.charged_to(trace)
            return
        yield from ended
        if len(ended) < len(sources):
            suspect = self.alone(sources[len(ended)])
            yield suspect if suspect.death or suspect.rejection else attempt.charged_to(suspect)
            yield from self._together(sources[len(ended) + 1 :])

    def _attempt(self, sources: Sequence[str], settings: Mapping[str, str] = {}) -> _Attempt:
        parts = [self._prelude + "t_eager[0] = True\n" * (len(sources) == 1)]
        parts += map(framed, sources, itertools.count())
        # Nothing follows the last, so it need not clear its variables. The interpreter may have no `del`.
        parts[-1] = "".join(parts[-1].rpartition("t_end()\n")[:2])
        ends = itertools.accumulate(part.count("\n") for part in parts)
        first_lines = [end + 1 for end in ends]
        interpreter, lines = self.interpreter, first_lines[-1] - first_lines[0]
        usual = interpreter.start_seconds + (lines + first_lines[0]) * self._seconds_per_line
        limit = (interpreter.time_limit or 0) * len(sources) or self._spare_seconds + _MARGIN * usual
        before = children_seconds()
        outcome = Outcome.of(interpreter.run_source("".join(parts), limit, {**self._settings, **settings}))
        if not outcome.status:
            self._most_lines = min(self._most_lines * 1.03, _MOST_LINES)
        if not outcome.status and lines > first_lines[0]:
            used = max(children_seconds() - before, _LEAST_SECONDS)
            per_line = max(used - interpreter.overhead_seconds, used / _MARGIN) / first_lines[-1]
            self._seconds_per_line = math.sqrt(self._seconds_per_line * per_line)
        return _Attempt(outcome, first_lines)


def framed(source: str, number: int = 0) -> str:
    """Its functions stop at their entry once it has ended, since a late finalizer would disturb the next."""
    enter = f"t_enter{number}"
    source = source.replace("t_enter(", f"{enter}(").replace("\nt_end()\n", f"\nt_end()\n{enter} = t_stop\n")
    return f"{enter} = t_begin()\n{source}"
