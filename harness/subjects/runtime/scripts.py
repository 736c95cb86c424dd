"""Checks a script: the runtime runs what it lowers to, and CPython runs the original file."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path

from harness import ROOT
from harness.program import programs
from harness.subjects.cpython import crashes
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.crash import REPORT_SETTINGS, read_crash
from harness.subjects.runtime import outputs, threads
from harness.subjects.runtime.outputs import SCRIPT_NAME, Difference, RuntimeRun, masked
from harness.subjects.verdict import KNOWN_DEFECT, UNSPECIFIED, Cut, Symptom, Verdict
from harness.system import build, processes
from harness.system.processes import Ended

STATUS_REFUSED, STATUS_UNSOUND = 2, 3
CPYTHON_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONPATH": str(ROOT / "harness/subjects/runtime/site"),
}
# All limits are on CPU time.
_SECONDS_TO_TRY = 2
_SECONDS_SANITIZED = 300
_SECONDS_ON_CPYTHON = 10
_SLOWNESS_OF_CPYTHON = 10  # at worst, beside the runtime's own limit of _SECONDS_ON_CPYTHON
_BYTES_COMPILED_PER_SECOND = 4000  # at worst: CPython's compiler is quadratic in closures
_ROOMY_MB = 6144  # Sanitizers pad each block.
_SETTINGS = 32
_PAST_LIMIT = re.compile(r"the script passed its limit on (\w+)")
_EXCEPTION = re.compile(r"\w+(: |$)")


def run_on_cpython(
    script: Path,
    oracle: Oracle,
    timeout: float = _SECONDS_ON_CPYTHON,
    *,
    plain: bool = False,
    specialised: bool = True,
) -> Ended:
    settings = {} if plain else CPYTHON_SETTINGS | {"PYTHONMALLOC": oracle.allocator}
    flags = ["-BPs"] if specialised else ["-BPs", "-Xobjfuzz-unspecialised"]
    if not specialised and b"getrefcount" in script.read_bytes():
        flags += ["-m", "objfuzz-counted"]
    return oracle.run([*flags, script.absolute()], settings, timeout)


def run_on_runtime(
    name: str,
    program: bytes,
    timeout: float,
    *flags: str,
    runner: Path = build.SANITIZED_RUNNER,
    beside: Oracle = PINNED,
    env: Mapping[str, str] = REPORT_SETTINGS,
) -> RuntimeRun:
    runner = threads.runner(program, runner, beside)
    with programs.as_files(program, b"") as (path, lines):
        ended = processes.run([runner, "--name", name, "--lines", lines, *flags, path], env, timeout)
        rows = lines.read_text()
    pieces = re.findall(r"^output (\d+) (\d+)\n", rows, re.MULTILINE)
    departures = re.findall(r"^departure (\w+) (\d+)\n", rows, re.MULTILINE)
    return RuntimeRun(
        ended,
        [(int(offset), int(line)) for offset, line in pieces],
        [(int(offset), defect) for defect, offset in departures],
    )


def check(script: Path, program: bytes, known: Sequence[str], oracle: Oracle) -> Verdict:
    """Sanitizers slow a run and swell it, so past a short one the release build judges the limits."""
    build.ensure(build.SANITIZED_RUNNER)
    run_again = functools.partial(_run_sanitized, program, oracle, _SECONDS_TO_TRY)
    run, seconds = run_again(), _SECONDS_ON_CPYTHON + _SLOWNESS_OF_CPYTHON * _SECONDS_TO_TRY
    if _passed_limit(run.ended) or run.ended.timed_out or _lacks_address_space(run.ended):
        if verdict := _past_limit(script, program, oracle):
            return verdict
        run = _run_sanitized(program, oracle, _SECONDS_SANITIZED, "--memory", str(_ROOMY_MB))
        run_again = functools.partial(_run_released, program, oracle)
        seconds = _SECONDS_ON_CPYTHON * _SLOWNESS_OF_CPYTHON
    if _lacks_address_space(run.ended):
        return Verdict(
            error=f"{script}: the sanitizers cannot start under a limit on address space (ulimit -v)"
        )
    if refusal := _refusal(run.ended):
        return Verdict(error=f"{script}:{refusal}")
    if symptom := _unsoundness(run.ended):
        return Verdict(finding=symptom)

    @functools.cache
    def in_setting(number: int) -> RuntimeRun | None:
        varied = run_again("--order", str(number))
        return None if _refusal(varied.ended) or _unsoundness(varied.ended) else varied

    seconds += script.stat().st_size // _BYTES_COMPILED_PER_SECOND
    return _Comparison(script, run, known, oracle, in_setting).verdict(seconds)


class _Comparison:
    def __init__(
        self,
        script: Path,
        run: RuntimeRun,
        known: Sequence[str],
        oracle: Oracle,
        in_setting: Callable[[int], RuntimeRun | None],
    ) -> None:
        self._script, self._run, self._known = script, run, known
        self._oracle, self._in_setting = oracle, in_setting

    def verdict(self, seconds: float) -> Verdict:
        """Where CPython's specialised bytecode and its plain one differ, either is right."""
        usual = run_on_cpython(self._script, self._oracle, seconds)
        if usual.timed_out:
            usual = run_on_cpython(self._script, self._oracle, seconds)
        if crashes.crash_of(usual) or usual.limit or not any(outputs.differences(self._run, usual)):
            return self._beside(usual)
        plain = run_on_cpython(self._script, self._oracle, seconds * _SLOWNESS_OF_CPYTHON, specialised=False)
        verdict = self._beside(usual if crashes.crash_of(plain) or plain.limit else plain)
        return verdict if not verdict.finding or self._beside(usual).finding else self._beside(usual)

    def _beside(self, theirs: Ended) -> Verdict:
        verdict = self._whatever_the_defects(theirs)
        departure = next((one for one in self._run.departures if one[1] in self._known), None)
        if verdict.finding and departure:
            printed_before = masked(self._run.ended.stdout[: departure[0]])
            if masked(theirs.stdout).startswith(printed_before):
                return Verdict(cut=Cut(KNOWN_DEFECT, departure[1]))
        return verdict

    def _whatever_the_defects(self, theirs: Ended) -> Verdict:
        if crash := crashes.crash_of(theirs):
            return Verdict(finding=crashes.symptom_of(crash))
        if theirs.timed_out:
            summary = "CPython does not end, where the runtime does"
            return Verdict(finding=Symptom("timeout", "script timeout on CPython", summary, is_hang=True))
        cut = None
        for difference in outputs.differences(self._run, theirs):
            varied = self._setting_that_changes(difference)
            if not varied:
                shown = outputs.whole(theirs), outputs.whole(self._run.ended)
                return Verdict(finding=self._with_source(difference.symptom), outputs=shown)
            cut = self._excuse()
            if len(varied.lines) != len(self._run.lines):
                break  # Later lines need not pair off.
        if theirs.limit:
            return Verdict(error=f"{self._script}: on CPython, the script passed its limit on {theirs.limit}")
        return Verdict(cut=cut)

    def _setting_that_changes(self, difference: Difference) -> RuntimeRun | None:
        runs = filter(None, map(self._in_setting, range(1, _SETTINGS)))
        return next((varied for varied in runs if difference.varies(self._run, varied)), None)

    def _excuse(self) -> Cut:
        if self._oracle.is_free_threaded:
            return Cut(UNSPECIFIED, "what a collection does first, or an address")
        return Cut("address", "address, stack depth or automatic collection")

    def _with_source(self, symptom: Symptom) -> Symptom:
        if not symptom.line:
            return symptom
        source = decode_source(self._script.read_bytes()).split("\n")[symptom.line - 1 : symptom.line]
        return replace(symptom, source="".join(source))


def _run_sanitized(program: bytes, oracle: Oracle, seconds: int, *flags: str) -> RuntimeRun:
    """The runner keeps its own clock. The second limit is for one that no longer can."""
    return run_on_runtime(
        SCRIPT_NAME,
        program,
        5 * seconds,
        "--seconds",
        str(seconds),
        *flags,
        beside=oracle,
    )


def _run_released(program: bytes, oracle: Oracle, *flags: str) -> RuntimeRun:
    build.ensure(build.RELEASE_RUNNER)
    return run_on_runtime(
        SCRIPT_NAME, program, _SECONDS_SANITIZED, *flags, runner=build.RELEASE_RUNNER, beside=oracle
    )


def _past_limit(script: Path, program: bytes, oracle: Oracle) -> Verdict | None:
    """The script is at fault, unless CPython soon ends what the runtime never does."""
    ended = _run_released(program, PINNED).ended
    limit = "time" if ended.timed_out else _passed_limit(ended)
    if limit in ("time", "steps") and run_on_cpython(script, oracle, _SECONDS_TO_TRY).status >= 0:
        summary = f"the runtime passed its limit on {limit}, where CPython ends at once"
        return Verdict(finding=Symptom("timeout", "script timeout", summary, is_hang=True))
    return Verdict(error=f"{script}:{_refusal(ended) or ' the script waits forever'}") if limit else None


def _refusal(ended: Ended) -> str | None:
    """`LINE: cause`. The status alone says nothing, since a script can raise SystemExit."""
    report = outputs.last_report(ended) if ended.status == STATUS_REFUSED else None
    return f"{report[0]}: {report[1]}" if report and not _EXCEPTION.match(report[1]) else None


def _passed_limit(ended: Ended) -> str | None:
    found = _PAST_LIMIT.search(_refusal(ended) or "")
    return found[1] if found else None


def _lacks_address_space(ended: Ended) -> bool:
    return ended.status != 0 and "ReserveShadowMemoryRange failed" in ended.stderr


def _unsoundness(ended: Ended) -> Symptom | None:
    """What is wrong with the run whatever CPython does."""
    if ended.timed_out:
        return Symptom("timeout", "script timeout", "the runtime hangs", is_hang=True)
    broken = re.search(r"^objfuzz: (invariant|leak): (.*)", ended.stderr, re.MULTILINE)
    if broken and (ended.status < 0 or ended.status == STATUS_UNSOUND):
        return Symptom(broken[1], re.sub(r"0x\w+|\d+", "N", broken[2]), broken[2], log=ended.stderr)
    if ended.status < 0 and (crash := read_crash(ended.status, ended.stderr)):
        return Symptom("crash", crash.signature, crash.title, log=crash.report, function=crash.function)
    return None
