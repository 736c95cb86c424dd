"""Checks a script: the runtime runs what it lowers to, and CPython runs the original file."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness import ROOT, build, processes, programs, versions
from harness.oracle import PINNED, Oracle
from harness.processes import Ended
from harness.verdict import KNOWN_DEFECT, Cut, Symptom, Verdict

_SECONDS_ON_CPYTHON = 60
_SECONDS_ON_RUNTIME = 300
STATUS_REFUSED, STATUS_UNSOUND = 2, 3
_ADDRESS = re.compile(rb"(?<= at 0x)[0-9a-fA-F]+")
CPYTHON_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONMALLOC": "debug",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONPATH": str(ROOT / "harness/site"),
}


@dataclass(frozen=True)
class Run:
    """A script's run on the runtime. Places in its output are offsets in bytes."""

    ended: Ended
    pieces: list[tuple[int, int]]  # where each piece of output starts, and the line that printed it
    departures: list[tuple[int, str]]  # how much had been printed at each defect of CPython, and its name

    def line_printing(self, offset: int) -> int | None:
        return next((line for start, line in reversed(self.pieces) if start <= offset), None)


def run_on_cpython(
    script: Path, oracle: Oracle, timeout: float = _SECONDS_ON_CPYTHON, *, plain: bool = False
) -> Ended:
    settings = {} if plain else CPYTHON_SETTINGS
    return processes.run([oracle.executable, "-BPs", script.absolute()], settings, timeout)


def check(script: Path, program: bytes, known: Sequence[str], oracle: Oracle) -> Verdict:
    run = run_on_runtime(str(script.absolute()), program, _SECONDS_ON_RUNTIME)
    # The status alone says nothing, since a script can raise SystemExit.
    if run.ended.status == STATUS_REFUSED and (refusal := _last_report(script, run.ended)):
        return Verdict(error=f"{script}:{refusal[0]}: {refusal[1]}")
    if symptom := _unsafety(run.ended):
        return Verdict(finding=symptom)
    verdict = _compare(script, run, run_on_cpython(script, oracle), known)
    if oracle.is_pinned or not verdict.finding or verdict.finding.kind != "mismatch":
        return verdict
    if _compare(script, run, run_on_cpython(script, PINNED), known).finding:
        return verdict
    return Verdict(finding=versions.difference(verdict.finding, oracle))


def _compare(script: Path, run: Run, oracle: Ended, known: Sequence[str]) -> Verdict:
    departure = next(((offset, name) for offset, name in run.departures if name in known), None)
    symptom = _difference(script, run, oracle)
    if symptom and departure and _agree_until(departure[0], run.ended, oracle):
        return Verdict(cut=Cut(KNOWN_DEFECT, departure[1]))
    if symptom and symptom.line:
        source = script.read_bytes().splitlines()[symptom.line - 1 : symptom.line]
        symptom = replace(symptom, source=_text(b"".join(source)))
    return Verdict(finding=symptom)


def run_on_runtime(name: str, program: bytes, timeout: float) -> Run:
    with programs.as_files(program, b"") as (path, lines):
        flags = ["--name", name, "--lines", str(lines)]
        ended = processes.run([build.SANITIZED_RUNNER, *flags, path], timeout=timeout)
        rows = re.findall(r"^(?:output (\d+) (\d+)|departure (\w+))\n", lines.read_text(), re.MULTILINE)
    pieces, departures = [], []
    next_piece = len(ended.stdout)
    for offset, line, defect in reversed(rows):
        if defect:
            departures.append((next_piece, defect))
        else:
            next_piece = int(offset)
            pieces.append((next_piece, int(line)))
    return Run(ended, pieces[::-1], departures[::-1])


def _unsafety(ended: Ended) -> Symptom | None:
    """What is wrong with the run whatever CPython does."""
    if ended.timed_out:
        return Symptom("timeout", "script timeout", f"the runtime ran for over {_SECONDS_ON_RUNTIME} s")
    broken = re.search(r"^objfuzz: (invariant|leak): (.*)", ended.stderr, re.MULTILINE)
    if broken and (ended.status < 0 or ended.status == STATUS_UNSOUND):
        kind, summary = broken.groups()
    elif ended.status < 0:
        sanitizer = re.search(r"^SUMMARY: \w+Sanitizer: (.*)", ended.stderr, re.MULTILINE)
        kind, summary = "crash", sanitizer[1] if sanitizer else processes.describe_status(ended.status)
    else:
        return None
    return Symptom(kind, re.sub(r"0x\w+|\d+", "N", summary), summary, log=ended.stderr)


def _difference(script: Path, run: Run, oracle: Ended) -> Symptom | None:
    if oracle.timed_out:
        return Symptom(
            "timeout", "script timeout on CPython", f"CPython ran for over {_SECONDS_ON_CPYTHON} s"
        )
    if oracle.status < 0:
        cause = processes.describe_status(oracle.status)
        return Symptom("oracle-crash", cause, f"CPython crashed: {cause}", log=oracle.stderr)
    printed = _output_difference(run, oracle)
    ending = _ending_difference(script, run.ended, oracle)
    # When one side stopped early, the exception says more than the missing output does.
    if ending and printed and not (printed.runtime and printed.oracle):
        return ending
    return printed or ending


def _output_difference(run: Run, oracle: Ended) -> Symptom | None:
    offset = 0
    outputs = (run.ended.stdout.splitlines(keepends=True), oracle.stdout.splitlines(keepends=True))
    for number, (ours, theirs) in enumerate(itertools.zip_longest(*outputs, fillvalue=b""), 1):
        if _masked(ours) != _masked(theirs):
            if ours.endswith(b"\n") and theirs.endswith(b"\n"):
                ours, theirs = ours[:-1] or b"\n", theirs[:-1] or b"\n"
            summary = f"line {number} of the output differs"
            return _mismatch("value", summary, run.line_printing(offset), _text(ours), _text(theirs))
        offset += len(ours)
    return None


def _ending_difference(script: Path, runtime: Ended, oracle: Ended) -> Symptom | None:
    (our_line, ours), (their_line, theirs) = _ending(script, runtime), _ending(script, oracle)
    # Of a SystemExit that holds no status, CPython prints only the message.
    message = ours.partition(": ")[2]
    exited_alike = oracle.status == 1 and their_line is None and f"\n{message}\n" in f"\n{oracle.stderr}"
    raised_alike = _masked(ours.encode()) == _masked(theirs.encode())
    if runtime.status == oracle.status and (exited_alike or raised_alike):
        return None
    same_type = ours.partition(":")[0] == theirs.partition(":")[0]
    category = "message" if same_type else "exception"
    return _mismatch(category, "the script ends differently", our_line or their_line, ours, theirs)


def _ending(script: Path, ended: Ended) -> tuple[int | None, str]:
    """The line and the text of the uncaught exception, or else the exit status."""
    report = _last_report(script, ended) if ended.status else None
    if report is None:
        return None, processes.describe_status(ended.status)
    line, text = report
    # Its message tells where the stack happened to run out.
    return line, "RecursionError" if text.startswith("RecursionError: maximum recursion") else text


def _last_report(script: Path, ended: Ended) -> tuple[int, str] | None:
    """The last `FILE:LINE: text` on standard error. It may span lines, up to a finalizer's complaint."""
    name = re.escape(_text(bytes(script.absolute())))
    warning = r"\w+Warning: .*\n  "  # It starts the same way, but quotes its source.
    parts = re.split(rf"^{name}:(\d+): (?!{warning})", ended.stderr, flags=re.MULTILINE)
    if len(parts) == 1:
        return None
    return int(parts[-2]), parts[-1].removesuffix("\n").partition("\nException ignored")[0]


def _agree_until(offset: int, runtime: Ended, oracle: Ended) -> bool:
    return _masked(oracle.stdout).startswith(_masked(runtime.stdout[:offset]))


def _mismatch(category: str, summary: str, line: int | None, runtime: str, oracle: str) -> Symptom:
    signature = _text(_masked(f"script {category}: {runtime} | {oracle}".encode()))
    return Symptom("mismatch", signature, summary, category, line, runtime=runtime, oracle=oracle)


def _masked(output: bytes) -> bytes:
    return _ADDRESS.sub(b"", output)


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")
