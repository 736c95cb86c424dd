"""Any command that runs a script as a subject, with the pinned CPython as its reference."""

import copy
import itertools
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from harness import ROOT
from harness.program.lifted import lowered
from harness.subjects.cpython.oracle import PINNED
from harness.subjects.external import cases, options, repro, scripts
from harness.subjects.external.cases import Case
from harness.subjects.external.causes import CPYTHON, CRASH, LANGUAGE, VERSION, Cause, missing_name
from harness.subjects.external.difference import REFUSED, SYSTEM_ERROR, Difference
from harness.subjects.external.examiner import SPARE_SECONDS, Examiner, Explanation
from harness.subjects.external.implementation import Implementation
from harness.subjects.external.interpreter import HANG, ORACLE, Interpreter, Outcome, confined
from harness.subjects.external.plain import plain_source
from harness.subjects.external.summary import remarks
from harness.subjects.external.worker import BRIEFING, Briefing
from harness.subjects.interface import GENERATOR, FuzzTarget, Profile, Remarks, Sides, Subject
from harness.subjects.totals import Totals
from harness.subjects.verdict import Cut, Reduction, Symptom, Verdict
from harness.system import build
from harness.system.console import printable, say
from harness.system.errors import UserError, describe
from harness.system.processes import Ended, describe_status

_NOT_COMPARED = "not-compared"
_STARTS_PER_REPRO = 10
_SECONDS_OF_A_SLOW_START = 0.5
_PLANTED = 'def hasattr(value, name):\n    return "planted"\n'
_SHOWS_PLANTED = b'hasattr(1, "x")\n'


@dataclass(frozen=True)
class _Side:
    interpreter: Interpreter
    command: str

    @property
    def name(self) -> str:
        return self.interpreter.name

    def run(self, source: bytes) -> Ended:
        interpreter, text = self.interpreter, source.decode(errors="replace")
        seconds = interpreter.time_limit or SPARE_SECONDS + _STARTS_PER_REPRO * interpreter.start_seconds

        def run(one: Interpreter) -> Ended:
            return one.run_source(text, seconds)

        ended = run(interpreter)
        return (
            interpreter.confirmed(source, ended, run, lambda one: Outcome.of(one).ending)
            if ended.status
            else ended
        )


class ExternalSubject(Subject):
    target = "against"
    engines = (GENERATOR,)
    compares = True
    side_names = ("yours", "CPython")

    def __init__(self, command: str, **given: str | None) -> None:
        """The other arguments are the values of options.OWN_FLAGS."""
        interpreter = Interpreter.named(command, float(given.get("time_limit") or 0) or None)
        if name := given.get("against_name"):
            interpreter = replace(interpreter, implementation=name)
        if version := given.get("language_version"):
            interpreter = replace(interpreter, language=[int(number) for number in version.split(".")])
        self.interpreter, self.implementation = interpreter, Implementation(interpreter)
        self.name = f"{interpreter.name} against {ORACLE.name}"
        self.flags = ["--against", interpreter.command]
        self.flags += [word for name, value in given.items() if value for word in (options.flag(name), value)]
        self._command, self._avoided = command, (given.get("avoid") or "").replace(",", " ").split()
        self._runs_confined = False
        self._planted, self._examiner = "", Examiner(self.implementation)

    def ensure(self) -> None:
        build.ensure(cases.TOOL, build.LIFTER)

    def identity(self) -> str:
        return self.interpreter.digest()

    def is_same(self, name: str, flags: Sequence[str]) -> bool:
        """Findings outlive an upgrade. The same release behind another command is another build of it."""
        if not re.fullmatch(rf"{re.escape(self.interpreter.lineage)}([ .]\d\S*)? against .*", name):
            return False
        commands = [command for flag, command in itertools.pairwise(flags) if flag == "--against"]
        is_other_release = not name.startswith(f"{self.interpreter.name} against ")
        return is_other_release or all(map(self.interpreter.is_run_by, commands))

    def profile(self) -> Profile:
        interpreter, implementation = self.interpreter, self.implementation
        return Profile(
            "-".join(filter(None, [interpreter.implementation, ".".join(map(str, interpreter.language))])),
            interpreter.version,
            runs_suite=True,
            peer=implementation.peer.name if implementation.peer else None,
            lacks=[probe.title for probe in implementation.lacks],
            caveats=list(filter(None, [implementation.caveat, implementation.shortcoming])),
        )

    def check(self, batch: Sequence[bytes]) -> list[Verdict]:
        lifted = {program: _lift(program) for program in dict.fromkeys(batch)}
        runnable = [case for program in batch if (case := lifted[program])]
        found = (one and self._examiner.confirmed(one) for one in self._examiner.compare(runnable))
        verdicts = map(self._verdict, runnable, found, strict=True)
        failed = Verdict(cut=Cut(_NOT_COMPARED, "our runtime cannot tell what to expect"))
        return [next(verdicts) if lifted[program] else failed for program in batch]

    def _verdict(self, case: Case, difference: Difference | None) -> Verdict:
        counts = [len(line) for line in case.census.splitlines()]
        compared = counts[: difference.index + 1] if difference else counts
        verdict = Verdict(ops=sum(counts), compared_ops=sum(compared))
        if not difference:
            return replace(verdict, cut=Cut(*case.cut.split(": ", 1)) if case.cut else None)
        outcome = self._examiner.explain(difference)
        if isinstance(outcome, Cut):
            return replace(verdict, cut=outcome)
        return replace(verdict, finding=self._explained(outcome))

    def check_script(self, path: Path) -> Verdict:
        try:
            comparison = scripts.compare(self.implementation, path)
        except (UserError, OSError) as error:
            return Verdict(error=describe(error))
        if comparison.not_compared:
            return Verdict(cut=Cut(_NOT_COMPARED, comparison.not_compared))
        if not comparison.cause:
            return Verdict()
        expected, actual = comparison.expected, comparison.actual
        symptom = self._symptom(comparison.cause, *comparison.lines, is_hang=actual.death == HANG)
        if actual.crash:
            symptom = replace(symptom, log=actual.crash.report, function=actual.crash.function)
        return Verdict(
            replace(symptom, summary=comparison.cause.title), outputs=(expected.shown, actual.shown)
        )

    def check_variant(self, path: Path, original: Path) -> Verdict:
        """An edit can turn a harmless call into one that deletes the wrong files."""
        with confined(original.absolute().parent):
            if (
                not self._runs_confined
                and b"confined" not in self.interpreter.run_source('print("confined")\n').stdout
            ):
                raise UserError(
                    f"{self._command} does not run where it can start no program and write no file, "
                    "so only scripts in the subset can be reduced on it"
                )
            self._runs_confined = True
            return self.check_script(path)

    def reduce(self, program: bytes, seconds: float | None) -> Reduction | None:
        difference = self._difference_in(program)
        first = difference and self._examiner.explain(difference)
        if not isinstance(first, Explanation):
            return None
        # The smallest program of a shape may show a lesser cause, or only what nobody owes.
        for is_like in Difference.is_like, Difference.is_same:
            smallest, is_complete = self._examiner.reduce(first.difference, is_like, seconds)
            last = self._examiner.explain(smallest)
            if isinstance(last, Explanation) and (
                is_like is Difference.is_same
                or last.cause.category not in (CPYTHON, VERSION)
                or first.cause.category in (CPYTHON, VERSION)
            ):
                return Reduction(smallest.case.program, self._explained(last), is_complete)
        return Reduction(program, self._explained(first), is_complete=False)

    def sides(self, reduction: Reduction) -> Sides:
        halts = "UBSAN_OPTIONS=halt_on_error=1 " * ("undefined behavior" in reduction.symptom.signature)
        return Sides(
            [_Side(self.interpreter, f"{halts}{self._command} repro.py")], _Side(ORACLE, "python repro.py")
        )

    def repro_candidates(self, reduction: Reduction, sides: Sides) -> Iterator[bytes]:
        difference = self._difference_in(reduction.program)
        return map(str.encode, repro.candidates(difference) if difference else [])

    def fails_alike(self, ended: Ended, symptom: Symptom) -> bool:
        """A script could also fail for want of something that only its check uses."""
        outcome, shown = Outcome.of(ended), symptom.runtime or ""
        if symptom.is_hang or outcome.death:
            has_same_function = (
                outcome.crash and symptom.function and outcome.crash.function == symptom.function
            )
            return bool(has_same_function) or shown == (HANG if outcome.limit else outcome.death)
        if not outcome.status or (symptom.category == CRASH and SYSTEM_ERROR not in shown):
            return bool(outcome.status) and shown == describe_status(outcome.status)
        reasons = ["AssertionError", *re.findall(r"^raises (\w+)", shown)]
        if missing_name(shown) in sys.stdlib_module_names:  # The repro opens by importing it.
            return True
        return shown.startswith(REFUSED) or any(reason in outcome.complaint for reason in reasons)

    def fuzz_target(self, engine: str, *, sanitized: bool) -> FuzzTarget:
        implementation = self.implementation
        if self.interpreter.overhead_seconds > _SECONDS_OF_A_SLOW_START and not self._planted:
            say(f"finding out what {self.interpreter.name} can do, which takes it some dozens of starts")
        briefing = Briefing(
            self.interpreter,
            masked=list(implementation.masked),
            forms=implementation.syntax.forms,
            avoided=self._avoided,
            lacked=[word for probe in implementation.failing for word in probe.words],
            broken_rules=[probe.name for probe in implementation.failing if probe.category == LANGUAGE],
            planted=self._planted,
        )
        command = [str(PINNED.executable), "-P", "-s", "-m", "harness.subjects.external.worker"]
        return FuzzTarget(command, {"PYTHONPATH": str(ROOT), BRIEFING: json.dumps(asdict(briefing))})

    def with_planted_faults(self) -> Mapping[str, Subject]:
        variant = copy.copy(self)
        variant._planted, variant._examiner = _PLANTED, Examiner(self.implementation, _PLANTED)
        return {"mismatch": variant}

    def seeds(self) -> list[bytes]:
        """The corpus holds only programs that have passed, so that one which fails is a regression."""
        return [lowered(_SHOWS_PLANTED)] if self._planted else []

    def remarks(self, totals: Totals, state: Path) -> Remarks:
        return remarks(self.implementation, self._command, totals)

    def _difference_in(self, program: bytes) -> Difference | None:
        case = _lift(program)
        return self._examiner.compare([case])[0] if case else None

    def _explained(self, explanation: Explanation) -> Symptom:
        difference = explanation.difference
        symptom = self._symptom(explanation.cause, *difference.sides, is_hang=difference.death == HANG)
        function = difference.trace.crash.function if difference.trace.crash else None
        return replace(symptom, log=difference.trace.log + plain_source(difference.case), function=function)

    def _symptom(self, cause: Cause, expected: str, actual: str, *, is_hang: bool) -> Symptom:
        kinds = {CRASH: "timeout" if is_hang else "crash", VERSION: "version-difference"}
        return Symptom(
            kinds.get(cause.category, "mismatch"),
            signature=f"{self.interpreter.lineage}: {cause.category}: {cause.key}",
            summary=printable(f"{cause.title} ({cause.section})" if cause.section else cause.title),
            category=cause.category,
            runtime=printable(actual),
            oracle=printable(expected),
            is_hang=is_hang,
        )


def _lift(program: bytes) -> Case | None:
    return next(iter(cases.lift([(program, "")])), None)
