"""Whether a stored failure is still there. It is gone only after enough clean runs for its measured rate."""

import math
from dataclasses import dataclass

from harness.subjects.interface import Subject
from harness.subjects.verdict import (
    DIFFERENCES,
    NOT_COMPARED,
    VERSION_DIFFERENCE,
    Cut,
    Reduction,
    Symptom,
    Verdict,
)

PRESENT, GONE, UNKNOWN = "present", "gone", "unknown"
_CHANCE_OF_A_FALSE_FIX = 0.001
_MOST_TRIES = 20


@dataclass(frozen=True)
class Rate:
    """How often a program failed when it was stored."""

    repeats: int = 1
    attempts: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.repeats <= self.attempts <= 1000:
            raise ValueError("a rate is out of range")

    @property
    def is_steady(self) -> bool:
        return self.repeats == self.attempts

    @property
    def runs_to_clear(self) -> int:
        """A few attempts may overstate the rate, so two misses are added to them."""
        chance_of_a_miss = 1 - self.repeats / (self.attempts + 2)
        return math.ceil(math.log(_CHANCE_OF_A_FALSE_FIX, chance_of_a_miss))

    @property
    def tries_to_show(self) -> int:
        """How often a repro is run before it is taken to pass."""
        return 1 if self.is_steady else min(self.runs_to_clear, _MOST_TRIES)


@dataclass(frozen=True)
class Failure:
    """A program that once failed. An empty signature stands for any of its kind."""

    program: bytes
    symptom: Symptom
    rate: Rate
    script: bytes | None = None  # a repro that was seen to fail


@dataclass(frozen=True)
class Presence:
    status: str
    verdict: Verdict  # the run that decided it

    @property
    def obstacle(self) -> str:
        """Why the status is unknown."""
        finding, cut = self.verdict.finding, self.verdict.cut
        if finding:
            return f"it now fails in another way: {finding.summary}"
        return f"{cut.reason}: {cut.detail}" if cut else self.verdict.error or ""


def presence(subject: Subject, failure: Failure) -> Presence:
    verdicts = subject.check([failure.program])
    if not _shows(failure, verdicts[0]) and not _is_obstacle(verdicts[0]):
        verdicts += subject.check([failure.program] * (failure.rate.runs_to_clear - 1))
    if same := next((one for one in verdicts if _shows(failure, one)), None):
        return Presence(PRESENT, same)
    if obstacle := next(filter(_is_obstacle, verdicts), None):
        # A fix can let a hook recurse up to the bound on programs. A repro has no such bound.
        is_bound = obstacle.cut is not None and obstacle.cut.reason == "limit"
        if is_bound and subject.is_judged_by_repros and _repro_always_passes(subject, failure):
            return Presence(GONE, Verdict())
        return Presence(UNKNOWN, obstacle)
    other = next((one for one in verdicts if one.finding), None)
    return _by_repro(subject, failure, other)


def _shows(failure: Failure, verdict: Verdict) -> bool:
    now, before = verdict.finding, failure.symptom
    if not now or not before.signature:
        return now is not None and now.kind == before.kind
    return now.is_like(before)


def _is_obstacle(verdict: Verdict) -> bool:
    """The run may have ended before the place where it used to fail."""
    return verdict.finding.kind not in DIFFERENCES if verdict.finding else bool(verdict.cut or verdict.error)


def _repro_always_passes(subject: Subject, failure: Failure) -> bool:
    if failure.script is None:
        return False
    runs = [*subject.sides(Reduction(failure.program, failure.symptom)).faulty] * failure.rate.runs_to_clear
    return all((ended := side.run(failure.script)) and ended.status == 0 for side in runs)


def _by_repro(subject: Subject, failure: Failure, other: Verdict | None) -> Presence:
    """The program no longer shows it, but another difference may now stop the comparison before it."""
    symptom, gone = failure.symptom, Presence(GONE, other or Verdict())
    if failure.script is None:
        # Another version of CPython always runs a program to its end, so it hides no crash.
        kind = other.finding.kind if other and other.finding else None
        hides_nothing = kind == VERSION_DIFFERENCE and symptom.kind != VERSION_DIFFERENCE
        return gone if not other or hides_nothing else Presence(UNKNOWN, other)
    sides = subject.sides(Reduction(failure.program, symptom))
    endings = [ended for side in sides.faulty if (ended := side.run(failure.script))]
    if other and not endings:
        return Presence(UNKNOWN, other)
    if symptom.kind not in DIFFERENCES:
        is_shown = any(subject.fails_alike(ended, symptom) for ended in endings)
        return Presence(PRESENT, Verdict(symptom)) if is_shown else gone
    if all(ended.status == 0 for ended in endings):
        return gone
    return Presence(UNKNOWN, other or Verdict(cut=Cut(NOT_COMPARED, "its program passes, but not its repro")))
