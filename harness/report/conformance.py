"""Runs the suite on each implementation, and scores it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.program import programs
from harness.report import suite
from harness.report.entrants import Entrant
from harness.report.evidence import Evidence, class_of, clipped, shortest, titled
from harness.report.results import RUNTIME, SUITE, Difference, Implementation, Scores, Share
from harness.report.suite import Script
from harness.subjects.cpython.oracle import PINNED
from harness.subjects.external.causes import CPYTHON, CRASH, LANGUAGE, UNSUPPORTED, VERSION, Cause
from harness.subjects.external.interpreter import Outcome
from harness.subjects.external.scripts import Comparison, compare, expected_of, promised
from harness.subjects.external.subject import Subject
from harness.subjects.runtime import scripts
from harness.subjects.runtime.checker import Checker
from harness.system import processes
from harness.system.console import command_line
from harness.system.errors import UserError, describe
from harness.triage.baseline import Baseline

_SECONDS_ON_RUNTIME = 60
_STALLS_BEFORE_GIVING_UP = 4


@dataclass(frozen=True)
class Skip:
    reason: str


type Judgement = Difference | Skip | None


def run(
    cases: Sequence[Script], entrants: Sequence[Entrant], baseline: Baseline, jobs: int, evidence: Evidence
) -> None:
    runner = _Runner([one for one in entrants if not one.implementation.error], baseline)
    with processes.pool(jobs) as pool:
        for script, judgements in zip(cases, pool.map(runner.judge_on_all, cases), strict=True):
            for id, judgement in judgements.items():
                if isinstance(judgement, Difference):
                    evidence.differences.append(judgement)
                elif judgement:
                    evidence.not_compared[id][script.name] = judgement.reason
                else:
                    evidence.cleared.add((id, script.name))


def scored(implementation: Implementation, cases: Sequence[Script], evidence: Evidence) -> Implementation:
    if implementation.error:
        return implementation
    not_compared = evidence.not_compared[implementation.id]
    compared = [script for script in cases if script.name not in not_compared]
    differences = {one.case: one for one in evidence.differences if one.implementation == implementation.id}
    areas = {
        area: _scores(members, differences)
        for area in [*suite.AREAS, suite.OTHER_AREA]
        if (members := [script for script in compared if script.area == area])
    }
    scores = _scores(compared, differences)
    return replace(implementation, scores=scores, areas=areas, not_compared=not_compared)


def _scores(cases: Sequence[Script], differences: dict[str, Difference]) -> Scores:
    """Nothing owes a rule that the CPython of its own language version breaks in the same way."""
    cited = [differences.get(script.name) for script in cases if script.rule.section]
    owed = [one for one in cited if not (one and one.breaks_rule and one.category == VERSION)]
    return Scores(
        language=Share(sum(not (one and one.breaks_rule) for one in owed), len(owed)),
        cpython=Share(sum(script.name not in differences for script in cases), len(cases)),
    )


class _Runner:
    def __init__(self, entrants: Sequence[Entrant], baseline: Baseline) -> None:
        self._entrants = entrants
        self._baseline = baseline
        self._known = Checker.against(PINNED).known
        self._runs: Counter[str] = Counter()
        self._stalls: Counter[str] = Counter()

    def judge_on_all(self, script: Script) -> dict[str, Judgement]:
        expected = expected_of(script.path)
        return {entrant.id: self._judge(entrant, script, expected) for entrant in self._entrants}

    def _judge(self, entrant: Entrant, script: Script, expected: Outcome) -> Judgement:
        # Or an interpreter that always hangs would hold the report up for hours.
        if self._stalls[entrant.id] >= max(_STALLS_BEFORE_GIVING_UP, self._runs[entrant.id] / 2):
            return Skip("given up, since most scripts before it ran out of time or memory")
        try:
            if entrant.subject:
                return self._on_interpreter(entrant.id, entrant.subject, script, expected)
            return self._on_runtime(script, expected)
        except (UserError, OSError) as error:
            return Skip(describe(error))

    def _on_interpreter(self, id: str, subject: Subject, script: Script, expected: Outcome) -> Judgement:
        comparison = compare(subject, script.path, expected, script.rule)
        self._runs[id] += 1
        self._stalls[id] += comparison.actual.limit in ("time", "memory") and not comparison.not_compared
        if comparison.not_compared:
            return Skip(comparison.not_compared)
        if not comparison.cause:
            return None
        flags = ["--against", subject.interpreter.command]
        return _difference(id, script, _settled(comparison.cause, comparison, script), comparison, flags)

    def _on_runtime(self, script: Script, expected: Outcome) -> Judgement:
        program = programs.load(script.path)
        ended = scripts.run_on_runtime(str(script.path.absolute()), program, _SECONDS_ON_RUNTIME).ended
        comparison = Comparison(expected, Outcome.of(ended))
        if ended.status == 0 and comparison.actual.shown == expected.shown:
            return None
        # `replay` has the last word, since it knows the refusals and CPython's defects.
        verdict = scripts.check(script.path, program, self._known, PINNED)
        if not (symptom := verdict.finding):
            reason = verdict.error or (verdict.cut and f"{verdict.cut.reason}: {verdict.cut.detail}")
            return Skip(reason) if reason else None
        if class_of(symptom) == CRASH:
            cause = Cause(CRASH, symptom.id, f"{symptom.kind}: {symptom.summary}")
        else:
            cause = _settled(Cause(CPYTHON, script.name, script.rule.title), comparison, script)
        entry = self._baseline.accepted.get(symptom.id)
        difference = _difference(RUNTIME, script, cause, comparison, [], symptom.log or "")
        return replace(difference, accepted=entry.reason if entry else None)


def _settled(cause: Cause, comparison: Comparison, script: Script) -> Cause:
    """The class of a `language` script's difference depends on whether it lies outside the remarks."""
    title, section = script.rule.title, script.rule.section
    if not section or cause.category in (CRASH, VERSION):
        return cause
    if _differs_outside_remarks(comparison):
        return cause if cause.category == UNSUPPORTED else Cause(LANGUAGE, title, title, section)
    if cause.category == CPYTHON and cause.title != title:
        return cause
    return Cause(CPYTHON, title, f"Differs only in a remark: {title}")


def _differs_outside_remarks(comparison: Comparison) -> bool:
    return promised(comparison.expected.shown) != promised(comparison.actual.shown)


def _difference(
    id: str, script: Script, cause: Cause, comparison: Comparison, flags: list[str], log: str = ""
) -> Difference:
    expected, actual = clipped(comparison.expected.shown, comparison.actual.shown + log)
    # A rule says what should happen, where other titles say what does.
    title = (
        f"Fails: {cause.title}" if cause.title == script.rule.title else titled(cause.category, cause.title)
    )
    return Difference(
        implementation=id,
        case=script.name,
        origin=SUITE,
        category=cause.category,
        cause=title,
        script=script.source,
        expected=expected,
        actual=actual,
        replay=command_line("replay", *flags, shortest(script.path)),
        area=script.area,
        section=script.rule.section,
        breaks_rule=bool(script.rule.section)
        and (cause.category == CRASH or _differs_outside_remarks(comparison)),
    )
