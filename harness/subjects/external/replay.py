"""Checks scripts, programs and findings on another interpreter, and reduces one."""

import contextlib
import queue
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from harness.subjects.external import cases, scripts
from harness.subjects.external.examiner import Examiner, Explanation, prepare
from harness.subjects.external.findings import (
    NO_REPRO,
    NOT_OWED,
    UNSTEADY,
    explained_symptom,
    is_about,
    is_owed,
    repro_script,
    still_fails,
    symptom_of,
)
from harness.subjects.external.options import NOT_COMPARED
from harness.subjects.external.subject import Subject
from harness.subjects.verdict import Cut, Verdict
from harness.system import processes
from harness.system.errors import UserError
from harness.triage.findings import Finding
from harness.triage.replay import Input


def replay(
    inputs: Sequence[Input], subject: Subject, jobs: int, rule_of: Callable[[Path], scripts.Rule | None]
) -> Iterator[tuple[Input, Verdict]]:
    """Gives the verdicts in the inputs' order."""
    examiners: queue.LifoQueue[Examiner] = queue.LifoQueue()

    def check(input: Input) -> Verdict:
        if input.error:
            return Verdict(error=input.error)
        if input.is_script:
            return _check_script(input.path, subject, rule_of(input.path))
        if _is_own_finding(input, subject):
            finding = Finding.load(input.path)
            return Verdict(finding.record.symptom if still_fails(finding, subject.interpreter) else None)
        examiner = examiners.get()
        try:
            return _check_program(input.program, subject, examiner)
        finally:
            examiners.put(examiner)

    with contextlib.ExitStack() as stack:
        if any(one.program and not _is_own_finding(one, subject) for one in inputs):
            prepare(subject)
            for _ in range(min(jobs, len(inputs))):
                examiners.put(stack.enter_context(Examiner(subject)))
        yield from zip(inputs, stack.enter_context(processes.pool(jobs)).map(check, inputs), strict=True)


def reduce(name: Path, program: bytes, subject: Subject) -> tuple[bytes, bytes]:
    """The reduced program, and its repro."""
    prepare(subject)
    with Examiner(subject) as examiner:
        outcome = _examine(program, examiner)
    if not isinstance(outcome, Explanation):
        cause = outcome or f"it runs on {subject.interpreter.name} as it does on CPython"
        raise UserError(f"{name}: there is nothing to keep while shrinking it: {cause}")
    if not (script := repro_script(outcome, subject.interpreter)):
        raise UserError(f"{name}: {NO_REPRO}")
    return outcome.difference.case.program, script


def _is_own_finding(input: Input, subject: Subject) -> bool:
    return bool(input.origin and is_about(subject.interpreter, input.origin.target, input.origin.oracle))


def _check_script(path: Path, subject: Subject, rule: scripts.Rule | None) -> Verdict:
    comparison = scripts.compare(subject, path, scripts.expected_of(path), rule)
    if comparison.not_compared:
        return Verdict(cut=Cut(NOT_COMPARED, comparison.not_compared))
    if not comparison.cause:
        return Verdict()
    return Verdict(symptom_of(comparison.cause, subject.interpreter, *comparison.lines))


def _check_program(program: bytes, subject: Subject, examiner: Examiner) -> Verdict:
    outcome = _examine(program, examiner)
    if isinstance(outcome, Explanation):
        return Verdict(explained_symptom(outcome, subject.interpreter))
    return Verdict(cut=Cut(NOT_COMPARED, outcome) if outcome else None)


def _examine(program: bytes, examiner: Examiner) -> Explanation | str | None:
    """Its difference, reduced; or why it was not compared; or None if there is no difference."""
    comparison = examiner.compare(cases.lift(program))
    if not comparison.difference:
        return comparison.cut
    if not (explanation := examiner.explain(comparison.difference)):
        return UNSTEADY
    return explanation if is_owed(explanation) else NOT_OWED
