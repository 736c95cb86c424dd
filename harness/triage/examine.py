"""Confirms and reduces one program, and measures how often it fails."""

from collections import Counter
from dataclasses import dataclass

from harness.subjects.interface import Subject
from harness.subjects.verdict import DIFFERENCES, KINDS, KNOWN_DEFECT, Cut, Reduction, Symptom, Verdict
from harness.triage.evidence import Rate

ATTEMPTS = 5
_ATTEMPTS_OF_A_HANG = 2  # Each takes the whole time limit.
_SECONDS_TO_REDUCE = 25


@dataclass(frozen=True)
class Confirmed:
    reduction: Reduction
    rate: Rate


@dataclass(frozen=True)
class Unconfirmed:
    """A death that never came again, or a difference or a hang that did not always."""

    repeats: int
    attempts: int
    symptom: Symptom | None
    obstacle: Cut | None = None


def examine(subject: Subject, program: bytes, kind: str) -> Confirmed | Unconfirmed | Cut:
    """`kind` is what the worker took it for. A crash or a race counts even if it repeats only sometimes."""
    (first,) = verdicts = subject.check([program])
    if first.cut and not first.finding and (first.cut.reason == KNOWN_DEFECT or kind in DIFFERENCES):
        return first.cut
    if first.finding and (reduction := subject.reduce(program, _SECONDS_TO_REDUCE)):
        again = subject.check([reduction.program] * (_attempts(reduction.symptom) - 1))
        outcome = _outcome(reduction, [Verdict(reduction.symptom), *again])
        # If it never failed again, the reduction kept a failure by luck.
        if isinstance(outcome, Confirmed) and outcome.rate.repeats > 1:
            return outcome
    verdicts += subject.check([program] * (_attempts(first.finding) - 1))
    symptoms = [one.finding for one in verdicts if one.finding]
    if not symptoms:
        return Unconfirmed(0, len(verdicts), None, first.cut)
    counts = Counter(one.id for one in symptoms)
    symptom = min(symptoms, key=lambda one: (KINDS.index(one.kind), -counts[one.id]))
    return _outcome(Reduction(program, symptom, is_complete=False), verdicts)


def _attempts(symptom: Symptom | None) -> int:
    return _ATTEMPTS_OF_A_HANG if symptom and symptom.is_hang else ATTEMPTS


def _outcome(reduction: Reduction, verdicts: list[Verdict]) -> Confirmed | Unconfirmed:
    symptom = reduction.symptom
    repeats = sum(one.finding is not None and one.finding.is_like(symptom) for one in verdicts)
    if repeats < len(verdicts) and (symptom.kind in DIFFERENCES or symptom.is_hang):
        return Unconfirmed(repeats, len(verdicts), symptom)
    return Confirmed(reduction, Rate(repeats, len(verdicts)))
