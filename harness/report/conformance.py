"""Runs the suite on an implementation, and scores it.

One run of a script never decides a change. Whatever is not as it was last time runs again, and a failure is
fixed only on another build, after enough clean runs for how often it used to fail.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.report import suite
from harness.report.changes import Past
from harness.report.entrants import Entrant
from harness.report.evidence import Evidence, class_of, clipped, shortest, title_of
from harness.report.results import (
    CPYTHON,
    CRASH,
    FAILS,
    LANGUAGE,
    SUITE,
    UNCLASSIFIED,
    UNSUPPORTED,
    VERSION,
    WORST_FIRST,
    Difference,
    Implementation,
    Mark,
    Scores,
    Share,
)
from harness.report.suite import Script
from harness.subjects.verdict import Symptom
from harness.system import processes
from harness.system.console import command_line, counted
from harness.system.errors import UserError, describe
from harness.triage.baseline import Baseline
from harness.triage.evidence import Rate

_STALLS_BEFORE_GIVING_UP = 4
_RUNS_OF_A_FIRST_FAILURE, _RUNS_OF_A_CHANGE = 2, 10
_CAUTION_WITH_AN_UNKNOWN_BUILD = 3  # It may not have changed at all, so it needs this many times the runs.
_MOST_RUNS_COUNTED = 100  # Or a rare failure would ask for thousands of clean runs.


@dataclass(frozen=True)
class Skip:
    reason: str


type Outcome = Difference | Skip | None


def run(
    scripts: Sequence[Script], entrant: Entrant, past: Past, baseline: Baseline, jobs: int, evidence: Evidence
) -> None:
    runner, unproven = _Runner(entrant, past, baseline), 0
    with processes.pool(jobs) as pool:
        for script, outcome in zip(scripts, pool.map(runner.observe, scripts), strict=True):
            key = entrant.id, script.case.name
            if isinstance(outcome, Skip):
                evidence.not_compared[entrant.id][script.case.name] = outcome.reason
            elif outcome:
                evidence.differences.append(outcome)
                evidence.regressed |= {key} if runner.has_regressed(script, outcome) else set()
            elif (mark := past.marks.get(key)) and entrant.may_differ_from(mark.build):
                evidence.cleared.add(key)
            elif mark:
                unproven += 1
    if unproven:
        evidence.notes.append(
            f"{entrant.implementation.name}: {counted(unproven, 'script')} passed this time, but failed "
            "before on this same build. That is no fix, so they stay open."
        )
    if len(evidence.not_compared[entrant.id]) == len(scripts):
        evidence.fail(f"no script could be compared on {entrant.implementation.name}")


def scored(implementation: Implementation, scripts: Sequence[Script], evidence: Evidence) -> Implementation:
    not_compared = evidence.not_compared[implementation.id]
    compared = [script for script in scripts if script.case.name not in not_compared]
    differences = {one.case: one for one in evidence.differences if one.implementation == implementation.id}
    areas = {
        area: _scores(members, differences)
        for area in [*suite.AREAS, suite.OTHER_AREA]
        if (members := [script for script in compared if script.case.area == area])
    }
    scores = _scores(compared, differences)
    return replace(implementation, scores=scores, areas=areas, not_compared=not_compared)


def _scores(scripts: Sequence[Script], differences: dict[str, Difference]) -> Scores:
    """A rule does not count if the CPython of the same language version breaks it in the same way."""
    cited = [differences.get(script.case.name) for script in scripts if script.case.section]
    counting = [one for one in cited if not (one and one.breaks_rule and one.category == VERSION)]
    return Scores(
        language=Share(sum(not (one and one.breaks_rule) for one in counting), len(counting)),
        cpython=Share(sum(script.case.name not in differences for script in scripts), len(scripts)),
    )


class _Runner:
    def __init__(self, entrant: Entrant, past: Past, baseline: Baseline) -> None:
        self._entrant, self._past = entrant, past
        present = baseline.review(entrant.subject).present
        self._accepted = {one.symptom.id: baseline.accepted[id].reason for id, one in present.items()}
        self._tally: Counter[str] = Counter()

    def observe(self, script: Script) -> Outcome:
        """The worst outcome of as many runs as it takes."""
        # Or an interpreter that always hangs would hold the report up for hours.
        if self._tally["stalls"] >= max(_STALLS_BEFORE_GIVING_UP, self._tally["scripts"] / 2):
            return Skip("given up, since most scripts before it did not end")
        first, is_hang = self._run_once(script)
        self._tally.update(scripts=1, stalls=is_hang)
        outcomes = [first]
        wanted = 1 if is_hang else self._runs_needed(script, first)  # A subject confirms a hang itself.
        while len(outcomes) < wanted and _standing(outcomes[-1]) == _standing(first):
            outcomes.append(self._run_once(script)[0])
        failures = [one for one in outcomes if isinstance(one, Difference)]
        if not failures:
            return outcomes[-1]
        worst = min(failures, key=lambda one: WORST_FIRST.index(one.category))
        return replace(worst, failed_runs=Share(len(failures), min(len(outcomes), _MOST_RUNS_COUNTED)))

    def has_regressed(self, script: Script, now: Difference) -> bool:
        """Whether it fails every time, in a place where the last build was right."""
        id, mark = self._entrant.id, self._past.marks.get(now.key)
        if not self._past.compared(id, script.case) or not _is_steady(now):
            return False
        if not self._entrant.may_differ_from(self._past.build_of(id) or ""):
            return False
        if not mark:
            return True
        if mark.agreeing_lines is None or now.agreeing_lines is None or not _is_steady(mark):
            return False
        # A script that could not run before may now reach a bug that was always there.
        is_worse = WORST_FIRST.index(now.category) < WORST_FIRST.index(mark.category)
        return now.agreeing_lines < mark.agreeing_lines or (is_worse and mark.category != UNSUPPORTED)

    def _runs_needed(self, script: Script, first: Outcome) -> int:
        mark = self._past.marks.get((self._entrant.id, script.case.name))
        if isinstance(first, Skip) or _standing(first) == _standing(mark):
            return 1
        caution = 1 if self._entrant.implementation.build else _CAUTION_WITH_AN_UNKNOWN_BUILD
        if first:
            has_history = self._past.compared(self._entrant.id, script.case)
            return caution * _RUNS_OF_A_CHANGE if has_history else _RUNS_OF_A_FIRST_FAILURE
        if not mark or not self._entrant.may_differ_from(mark.build):
            return 1
        failed = mark.failed_runs or Share(1, 1)
        return caution * max(_RUNS_OF_A_CHANGE, Rate(failed.count, failed.total).runs_to_clear)

    def _run_once(self, script: Script) -> tuple[Outcome, bool]:
        """Also tells whether it did not end."""
        try:
            verdict = self._entrant.subject.check_script(script.path)
        except (UserError, OSError) as error:
            return Skip(describe(error)), False
        if verdict.finding:
            return self._difference(script, verdict.finding, verdict.outputs), verdict.finding.is_hang
        reason = verdict.error or (verdict.cut and (verdict.cut.detail or verdict.cut.reason))
        return Skip(reason) if reason else None, False

    def _difference(self, script: Script, symptom: Symptom, outputs: tuple[str, str] | None) -> Difference:
        case, category = script.case, class_of(symptom)
        expected, actual = outputs or (symptom.oracle or "", symptom.runtime or "")
        differs_in_rule = category == CRASH or suite.promised(expected) != suite.promised(actual)
        breaks_rule = bool(case.section) and (differs_in_rule or category == LANGUAGE)
        title = title_of(symptom)
        if category == UNCLASSIFIED:  # The script itself says who promises its rule.
            category, title = LANGUAGE if breaks_rule else CPYTHON, case.rule
        agreeing_lines = (Counter(expected.splitlines()) & Counter(actual.splitlines())).total()
        expected, actual = clipped(expected, actual + (symptom.log or "") if category == CRASH else actual)
        return Difference(
            implementation=self._entrant.id,
            case=case.name,
            origin=SUITE,
            category=category,
            cause=FAILS + title if title == case.rule else title,
            script=script.source,
            expected=expected,
            actual=actual,
            replay=command_line("replay", *self._entrant.subject.flags, shortest(script.path)),
            area=case.area,
            section=case.section,
            breaks_rule=breaks_rule,
            accepted=self._accepted.get(symptom.id),
            agreeing_lines=agreeing_lines,
        )


def _standing(one: Outcome | Mark) -> object:
    return (one.category, one.agreeing_lines) if isinstance(one, Difference | Mark) else one


def _is_steady(one: Difference | Mark) -> bool:
    return one.failed_runs is not None and one.failed_runs.count == one.failed_runs.total
