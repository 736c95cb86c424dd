"""Compares what a script printed, and how it ended, on the runtime and on CPython."""

import bisect
import functools
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.subjects.verdict import Symptom
from harness.system.processes import Ended, describe_status

SCRIPT_NAME = "objfuzz-script"  # what both sides call the script, whose own name could hold anything
_REPORT = re.compile(rf"{SCRIPT_NAME}:(\d+): (.*)", re.DOTALL)
_STACK_USED = re.compile(rb"Stack overflow \(used \d+ kB\)")  # It differs between builds of CPython too.
_ADDRESS = re.compile(rb" at 0x[0-9a-fA-F]+")


@dataclass(frozen=True)
class RuntimeRun:
    """Places in its output are offsets in bytes."""

    ended: Ended
    pieces: list[tuple[int, int]]  # where the output passes to another line of the script, and that line or 0
    departures: list[tuple[int, str]]  # how much had been printed at each defect of CPython, and its name

    @functools.cached_property
    def lines(self) -> list[bytes]:
        return masked(self.ended.stdout).split(b"\n")

    def line_printing(self, offset: int) -> int | None:
        index = bisect.bisect_right(self.pieces, offset, key=lambda piece: piece[0])
        return self.pieces[index - 1][1] or None if index else None

    def printed_by(self, line: int | None) -> bytes:
        spans = itertools.pairwise([*self.pieces, (len(self.ended.stdout), 0)])
        return masked(b"".join(self.ended.stdout[start:end] for (start, by), (end, _) in spans if by == line))


@dataclass(frozen=True)
class Difference:
    symptom: Symptom
    index: int | None  # of the line of output, or None if the script ends differently

    def varies(self, run: RuntimeRun, varied: RuntimeRun) -> bool:
        """Whether the runtime itself does something else there in another setting."""
        if self.index is None:
            return _ending(run.ended) != _ending(varied.ended)
        if len(run.lines) == len(varied.lines):
            return run.lines[self.index : self.index + 1] != varied.lines[self.index : self.index + 1]
        # The lines do not pair off, so all that the statement printed stands for this one.
        is_missing_line = not self.symptom.runtime or not self.symptom.oracle
        return is_missing_line or run.printed_by(self.symptom.line) != varied.printed_by(self.symptom.line)


def differences(run: RuntimeRun, theirs: Ended) -> Iterator[Difference]:
    """In order. When one side stopped early, the exception says more than the missing output does."""
    ending = None if theirs.limit else _ending_difference(run.ended, theirs)
    for printed in _output_differences(run, theirs):
        if not (printed.symptom.runtime and printed.symptom.oracle):
            yield ending or printed
            return
        yield printed
    if ending:
        yield ending


def masked(output: bytes) -> bytes:
    return _STACK_USED.sub(b"Stack overflow", _ADDRESS.sub(b" at 0x", output))


def whole(ended: Ended) -> str:
    """All that a run showed."""
    return _text(ended.stdout) + (f"{_ending(ended)[1]}\n" if ended.status else "")


def last_report(ended: Ended) -> tuple[int, str] | None:
    """The last `NAME:LINE: text` on standard error. It may span lines, up to a finalizer's complaint."""
    start = f"\n{ended.stderr}".rfind(f"\n{SCRIPT_NAME}:")
    found = _REPORT.match(ended.stderr, start) if start >= 0 else None
    if not found:
        return None
    return int(found[1]), found[2].removesuffix("\n").partition("\nException ignored")[0]


def _output_differences(run: RuntimeRun, theirs: Ended) -> Iterator[Difference]:
    whole_ours, whole_theirs = masked(run.ended.stdout), masked(theirs.stdout)
    if whole_ours == whole_theirs or (theirs.limit and whole_ours.startswith(whole_theirs)):
        return
    offset = 0
    outputs = io.BytesIO(run.ended.stdout), io.BytesIO(theirs.stdout)
    for index, (left, right) in enumerate(itertools.zip_longest(*outputs, fillvalue=b"")):
        line, offset = offset, offset + len(left)
        if left != right and masked(left) != masked(right):
            if left.endswith(b"\n") and right.endswith(b"\n"):
                left, right = left[:-1] or b"\n", right[:-1] or b"\n"
            summary = f"line {index + 1} of the output differs"
            yield Difference(
                _mismatch("value", summary, run.line_printing(line), _text(left), _text(right)), index
            )


def _ending_difference(runtime: Ended, oracle: Ended) -> Difference | None:
    (our_line, ours), (their_line, theirs) = _ending(runtime), _ending(oracle)
    # Of a SystemExit that holds no status, CPython prints only the message.
    message = ours.partition(": ")[2]
    exited_alike = oracle.status == 1 and their_line is None and f"\n{message}\n" in f"\n{oracle.stderr}"
    if runtime.status == oracle.status and (exited_alike or ours == theirs):
        return None
    same_type = ours.partition(":")[0] == theirs.partition(":")[0]
    category = "message" if same_type else "exception"
    return Difference(
        _mismatch(category, "the script ends differently", our_line or their_line, ours, theirs), None
    )


def _ending(ended: Ended) -> tuple[int | None, str]:
    """The line and the text of the uncaught exception, or else the exit status."""
    report = last_report(ended) if ended.status else None
    if report is None:
        return None, describe_status(ended.status)
    line, text = report
    # Its message tells where the stack happened to run out.
    if text.startswith("RecursionError: maximum recursion"):
        return line, "RecursionError"
    return line, _text(masked(text.encode()))


def _mismatch(category: str, summary: str, line: int | None, runtime: str, oracle: str) -> Symptom:
    cause = _text(masked(f"{category}: {runtime} | {oracle}".encode()))
    return Symptom(
        "mismatch", f"script {cause}", summary, category, line, runtime=runtime, oracle=oracle, cause=cause
    )


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")
