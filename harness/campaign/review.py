"""What a run makes sure of at its start. It takes seconds, so the workers do not wait for it."""

from dataclasses import dataclass, field, replace

from harness.program import programs
from harness.subjects.cpython import defects, versions
from harness.subjects.runtime.checker import Checker
from harness.subjects.verdict import Verdict
from harness.system import build
from harness.system.console import say
from harness.triage.baseline import Baseline, Drift
from harness.triage.findings import Finding


@dataclass(frozen=True)
class Review:
    stale_defects: list[str] = field(default_factory=list)
    drifts: list[Drift] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # stored by earlier runs, and up to date


def review(checker: Checker, baseline: Baseline, findings: list[Finding]) -> Review:
    """It updates the findings, so triage must wait for it."""
    *others, last = checker.self_test()
    say(f"self-test passed: a {', a '.join(others)} and a {last} would each be seen")
    _recheck(findings, checker)
    known = [defect for defect in defects.listed() if defect.name in checker.known and not checker.mode]
    stale = [defect.name for defect in known if not defect.reproduces(checker.oracle)]
    return Review(stale, baseline.review(checker), findings)


def _recheck(findings: list[Finding], checker: Checker) -> None:
    """Marks the findings that a new build has fixed, and those that it has brought back."""
    current = build.fingerprint(checker.program)
    outdated = [finding for finding in findings if finding.record.checked_with != current]
    for target in {finding.target for finding in outdated}:
        batch = [finding for finding in outdated if finding.target == target]
        verdicts = checker.check([programs.load(finding.program) for finding in batch], target)
        for finding, verdict in zip(batch, verdicts, strict=True):
            finding.update(replace(finding.record, checked_with=current, fixed=_is_fixed(finding, verdict)))


def _is_fixed(finding: Finding, verdict: Verdict) -> bool:
    """Another version differs in nearly every program, which must not keep a crash or a mismatch open."""
    now, before = verdict.finding, finding.record.symptom
    return now is None or now.kind == versions.KIND != before.kind
