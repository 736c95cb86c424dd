"""A crash of CPython as a finding, whichever way the input reached it."""

from harness.subjects.crash import Crash, read_crash
from harness.subjects.verdict import Symptom
from harness.system.processes import Ended

KIND = "oracle-crash"


def crash_of(ended: Ended) -> Crash | None:
    return None if ended.limit else read_crash(ended.status, ended.stderr)


def symptom_of(crash: Crash) -> Symptom:
    return Symptom(KIND, crash.signature, crash.title, log=crash.report, function=crash.function)
