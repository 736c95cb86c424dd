"""Checks a script: the runtime runs what it lowers to, and CPython runs the original file."""

import bisect
import io
import itertools
import math
import re
import signal
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import decode_source
from pathlib import Path

from harness import ROOT
from harness.program import programs
from harness.subjects.cpython import defects, versions
from harness.subjects.cpython.oracle import PINNED, Oracle, pinned_free_threaded
from harness.subjects.runtime import threads
from harness.subjects.verdict import KNOWN_DEFECT, UNSPECIFIED, Cut, Symptom, Verdict
from harness.system import build, processes
from harness.system.processes import Ended

_NAME = "objfuzz-script"  # what both sides call the script, whose own name could hold anything
_SECONDS_TO_TRY = 2
_SECONDS_SANITIZED = 300
_SECONDS_ON_CPYTHON, _SLOWNESS_OF_CPYTHON = 10, 10  # at least, and for each second on the sanitized runtime
_BYTES_COMPILED_PER_SECOND = 4000  # at worst: CPython's compiler is quadratic in closures
_SECONDS_OF_WAITING = 10  # on a busy machine, for each second of CPU time
_ROOMY_MB = 6144  # Sanitizers and CPython's debug allocator both pad each block.
_OUTPUT_MB = 256
_ORDERS = 16
_PAST_LIMIT = re.compile(r"the script passed its limit on (\w+)")
STATUS_REFUSED, STATUS_UNSOUND = 2, 3
_EXCEPTION = re.compile(r"\w+(: |$)")
_REPORT = re.compile(rf"{_NAME}:(\d+): (.*)", re.DOTALL)
_STACK_USED = re.compile(rb"Stack overflow \(used \d+ kB\)")  # It differs between builds of CPython too.
_ADDRESS = re.compile(rb" at 0x[0-9a-fA-F]+")
CPYTHON_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONMALLOC": "debug",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONPATH": str(ROOT / "harness/subjects/runtime/site"),
}


@dataclass(frozen=True)
class Run:
    """A script's run on the runtime. Places in its output are offsets in bytes."""

    ended: Ended
    pieces: list[tuple[int, int]]  # where the output passes to another line, and that line or 0
    departures: list[tuple[int, str]]  # how much had been printed at each defect of CPython, and its name

    def line_printing(self, offset: int) -> int | None:
        index = bisect.bisect_right(self.pieces, offset, key=lambda piece: piece[0])
        return self.pieces[index - 1][1] or None if index else None


def run_on_cpython(
    script: Path, oracle: Oracle, timeout: float = _SECONDS_ON_CPYTHON, *, plain: bool = False
) -> Ended:
    settings = {} if plain else CPYTHON_SETTINGS
    command: list[str | Path] = [oracle.executable, "-BPs", script.absolute()]
    ended = processes.run(command, settings, timeout, memory=_ROOMY_MB << 20, output=_OUTPUT_MB << 20)
    # That is how CPython ends after an uncaught KeyboardInterrupt.
    return replace(ended, status=1) if ended.status == -signal.SIGINT else ended


def run_on_runtime(
    name: str,
    program: bytes,
    timeout: float,
    *flags: str,
    runner: Path = build.SANITIZED_RUNNER,
    beside: Oracle = PINNED,
    env: Mapping[str, str] = {},
) -> Run:
    runner = threads.runner(program, runner, beside)
    with programs.as_files(program, b"") as (path, lines):
        ended = processes.run([runner, "--name", name, "--lines", lines, *flags, path], env, timeout)
        rows = lines.read_text()
    pieces = re.findall(r"^output (\d+) (\d+)\n", rows, re.MULTILINE)
    departures = re.findall(r"^departure (\w+) (\d+)\n", rows, re.MULTILINE)
    return Run(
        ended,
        [(int(offset), int(line)) for offset, line in pieces],
        [(int(offset), defect) for defect, offset in departures],
    )


def check(script: Path, program: bytes, known: Sequence[str], oracle: Oracle) -> Verdict:
    """Sanitizers slow a run and swell it, so past a short one the release build judges the limits."""
    build.ensure(build.SANITIZED_RUNNER)
    started = time.monotonic()
    run = _run_sanitized(program, oracle, _SECONDS_TO_TRY)
    if _passed_limit(run.ended) or run.ended.timed_out or _lacks_address_space(run.ended):
        if verdict := _past_limit(script, program, oracle):
            return verdict
        run = _run_sanitized(program, oracle, _SECONDS_SANITIZED, "--memory", str(_ROOMY_MB))
    if _lacks_address_space(run.ended):
        return Verdict(
            error=f"{script}: the sanitizers cannot start under a limit on address space (ulimit -v)"
        )
    if refusal := _refusal(run.ended):
        return Verdict(error=f"{script}:{refusal}")
    if symptom := _unsafety(run.ended):
        return Verdict(finding=symptom)
    timeout = _SECONDS_ON_CPYTHON + _SLOWNESS_OF_CPYTHON * (time.monotonic() - started)
    timeout += script.stat().st_size / _BYTES_COMPILED_PER_SECOND
    theirs = run_on_cpython(script, oracle, timeout)
    verdict = _compare(script, run, theirs, known)
    if not verdict.finding or verdict.finding.kind != "mismatch":
        return verdict
    if oracle.is_free_threaded and _is_unspecified(program, oracle, run.ended, theirs):
        return Verdict(cut=Cut(UNSPECIFIED, "what a collection does first, or whose an object is after it"))
    if oracle.is_pinned:
        return verdict
    pinned = pinned_free_threaded() if programs.schedule(program) else PINNED
    its_defects = [defect.name for defect in defects.of_oracle(pinned)] if known else []
    if check(script, program, its_defects, pinned).finding:
        return verdict
    return Verdict(finding=versions.difference(verdict.finding, oracle))


def _run_sanitized(program: bytes, oracle: Oracle, seconds: int, *flags: str) -> Run:
    return run_on_runtime(
        _NAME, program, seconds * _SECONDS_OF_WAITING, "--seconds", str(seconds), *flags, beside=oracle
    )


def _is_unspecified(program: bytes, oracle: Oracle, ours: Ended, theirs: Ended) -> bool:
    """Whether the runtime's other choices change its own run, no later than where CPython's differs."""
    agreed = _agreement(ours, theirs)
    for order in range(1, _ORDERS):
        other = _run_sanitized(program, oracle, _SECONDS_TO_TRY, "--order", str(order)).ended
        if other.status >= 0 and not _refusal(other) and _agreement(ours, other) <= agreed:
            return True
    return False


def _agreement(one: Ended, other: Ended) -> float:
    """How many lines two runs have in common before they part. The way they end counts as one more."""
    lines = ([*_masked(ended.stdout).split(b"\n"), _ending(ended)[1]] for ended in (one, other))
    pairs = enumerate(itertools.zip_longest(*lines))
    return next((number for number, (left, right) in pairs if left != right), math.inf)


def _past_limit(script: Path, program: bytes, oracle: Oracle) -> Verdict | None:
    """The script is at fault, unless CPython soon ends what the runtime never does."""
    build.ensure(build.RELEASE_RUNNER)
    ended = run_on_runtime(_NAME, program, _SECONDS_SANITIZED, runner=build.RELEASE_RUNNER).ended
    limit = "time" if ended.timed_out else _passed_limit(ended)
    if limit in ("time", "steps") and run_on_cpython(script, oracle, _SECONDS_TO_TRY).status >= 0:
        summary = f"the runtime passed its limit on {limit}, where CPython ends at once"
        return Verdict(finding=Symptom("timeout", "script timeout", summary, is_hang=True))
    return Verdict(error=f"{script}:{_refusal(ended) or ' the script waits forever'}") if limit else None


def _refusal(ended: Ended) -> str | None:
    """`LINE: cause`. The status alone says nothing, since a script can raise SystemExit."""
    report = _last_report(ended) if ended.status == STATUS_REFUSED else None
    return f"{report[0]}: {report[1]}" if report and not _EXCEPTION.match(report[1]) else None


def _passed_limit(ended: Ended) -> str | None:
    found = _PAST_LIMIT.search(_refusal(ended) or "")
    return found[1] if found else None


def _lacks_address_space(ended: Ended) -> bool:
    return ended.status != 0 and "ReserveShadowMemoryRange failed" in ended.stderr


def _compare(script: Path, run: Run, oracle: Ended, known: Sequence[str]) -> Verdict:
    departure = next(((offset, name) for offset, name in run.departures if name in known), None)
    symptom = _difference(run, oracle)
    if symptom and departure and _agree_until(departure[0], run.ended, oracle):
        return Verdict(cut=Cut(KNOWN_DEFECT, departure[1]))
    if not symptom and oracle.limit:
        return Verdict(error=f"{script}: on CPython, the script passed its limit on {oracle.limit}")
    if symptom and symptom.line:
        source = decode_source(script.read_bytes()).split("\n")[symptom.line - 1 : symptom.line]
        symptom = replace(symptom, source="".join(source))
    return Verdict(finding=symptom)


def _unsafety(ended: Ended) -> Symptom | None:
    """What is wrong with the run whatever CPython does."""
    if ended.timed_out:
        return Symptom("timeout", "script timeout", "the runtime hangs", is_hang=True)
    broken = re.search(r"^objfuzz: (invariant|leak): (.*)", ended.stderr, re.MULTILINE)
    if broken and (ended.status < 0 or ended.status == STATUS_UNSOUND):
        kind, summary = broken.groups()
    elif ended.status < 0:
        sanitizer = re.search(r"^SUMMARY: \w+Sanitizer: (.*)", ended.stderr, re.MULTILINE)
        kind, summary = "crash", sanitizer[1] if sanitizer else processes.describe_status(ended.status)
    else:
        return None
    return Symptom(kind, re.sub(r"0x\w+|\d+", "N", summary), summary, log=ended.stderr)


def _difference(run: Run, oracle: Ended) -> Symptom | None:
    if oracle.timed_out:
        summary = "CPython does not end, where the runtime does"
        return Symptom("timeout", "script timeout on CPython", summary, is_hang=True)
    if oracle.limit:
        is_shorter = _masked(run.ended.stdout).startswith(_masked(oracle.stdout))
        return None if is_shorter else _output_difference(run, oracle)
    if oracle.status < 0:
        cause = processes.describe_status(oracle.status)
        return Symptom("oracle-crash", cause, f"CPython crashed: {cause}", log=oracle.stderr)
    printed = _output_difference(run, oracle)
    ending = _ending_difference(run.ended, oracle)
    # When one side stopped early, the exception says more than the missing output does.
    if ending and printed and not (printed.runtime and printed.oracle):
        return ending
    return printed or ending


def _output_difference(run: Run, oracle: Ended) -> Symptom | None:
    if _masked(run.ended.stdout) == _masked(oracle.stdout):
        return None
    offset = 0
    outputs = io.BytesIO(run.ended.stdout), io.BytesIO(oracle.stdout)
    for number, (ours, theirs) in enumerate(itertools.zip_longest(*outputs, fillvalue=b""), 1):
        if ours != theirs and _masked(ours) != _masked(theirs):
            if ours.endswith(b"\n") and theirs.endswith(b"\n"):
                ours, theirs = ours[:-1] or b"\n", theirs[:-1] or b"\n"
            summary = f"line {number} of the output differs"
            return _mismatch("value", summary, run.line_printing(offset), _text(ours), _text(theirs))
        offset += len(ours)
    return None


def _ending_difference(runtime: Ended, oracle: Ended) -> Symptom | None:
    (our_line, ours), (their_line, theirs) = _ending(runtime), _ending(oracle)
    # Of a SystemExit that holds no status, CPython prints only the message.
    message = ours.partition(": ")[2]
    exited_alike = oracle.status == 1 and their_line is None and f"\n{message}\n" in f"\n{oracle.stderr}"
    raised_alike = _masked(ours.encode()) == _masked(theirs.encode())
    if runtime.status == oracle.status and (exited_alike or raised_alike):
        return None
    same_type = ours.partition(":")[0] == theirs.partition(":")[0]
    category = "message" if same_type else "exception"
    return _mismatch(category, "the script ends differently", our_line or their_line, ours, theirs)


def _ending(ended: Ended) -> tuple[int | None, str]:
    """The line and the text of the uncaught exception, or else the exit status."""
    report = _last_report(ended) if ended.status else None
    if report is None:
        return None, processes.describe_status(ended.status)
    line, text = report
    # Its message tells where the stack happened to run out.
    return line, "RecursionError" if text.startswith("RecursionError: maximum recursion") else text


def _last_report(ended: Ended) -> tuple[int, str] | None:
    """The last `NAME:LINE: text` on standard error. It may span lines, up to a finalizer's complaint."""
    start = f"\n{ended.stderr}".rfind(f"\n{_NAME}:")
    found = _REPORT.match(ended.stderr, start) if start >= 0 else None
    if not found:
        return None
    return int(found[1]), found[2].removesuffix("\n").partition("\nException ignored")[0]


def _agree_until(offset: int, runtime: Ended, oracle: Ended) -> bool:
    return _masked(oracle.stdout).startswith(_masked(runtime.stdout[:offset]))


def _mismatch(category: str, summary: str, line: int | None, runtime: str, oracle: str) -> Symptom:
    signature = _text(_masked(f"script {category}: {runtime} | {oracle}".encode()))
    return Symptom("mismatch", signature, summary, category, line, runtime=runtime, oracle=oracle)


def _masked(output: bytes) -> bytes:
    return _STACK_USED.sub(b"Stack overflow", _ADDRESS.sub(b" at 0x", output))


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")
