"""Completes a finding of objfuzz-check from the report that its process left."""

import signal
from dataclasses import replace

from harness.subjects.crash import read_crash
from harness.subjects.stacks import Frame, read_stacks, symbolized
from harness.subjects.verdict import CRASHES, Symptom

_WAITER = " waits here:"  # The scheduler writes it before each stack of a deadlock.


def with_report_read(symptom: Symptom) -> Symptom:
    if not symptom.log or symptom.is_hang:
        return symptom
    if symptom.kind == "invariant" and _WAITER in symptom.log:
        return _deadlock(symptom, symbolized(symptom.log))
    if symptom.kind not in CRASHES:
        return symptom
    crash = read_crash(-signal.SIGABRT, symptom.log)
    assert crash
    # With no function at fault, the executor tripped over what an op had freed.
    place = "" if crash.function or not symptom.place else f" {symptom.place}"
    return replace(
        symptom,
        signature=crash.signature + place,
        summary=crash.title + place,
        function=crash.function,
        log=crash.report,
    )


def _deadlock(symptom: Symptom, report: str) -> Symptom:
    """Of the functions that wait for a lock, the first by name stands for them all."""
    stacks = [stack for part in report.split(_WAITER)[1:] for stack in read_stacks(part)[:1]]
    waiters = [frame.function for stack in stacks if (frame := next(filter(_takes_locks, stack), None))]
    place = f" in {min(waiters)}" if waiters else ""
    return replace(symptom, signature=symptom.signature + place, summary=symptom.summary + place, log=report)


def _takes_locks(frame: Frame) -> bool:
    return "runtime/" in frame.file and "/threads/" not in frame.file and frame.file.endswith(".c")
