"""What turns an explained difference into an ordinary finding."""

import json
import re
from dataclasses import replace

from harness.program import programs
from harness.subjects.cpython import versions
from harness.subjects.cpython.oracle import PINNED
from harness.subjects.external.causes import CRASH, UNCLASSIFIED, VERSION, Cause
from harness.subjects.external.examiner import Explanation
from harness.subjects.external.interpreter import HANG, ORACLE, Interpreter
from harness.subjects.external.plain import plain_source
from harness.subjects.external.repro import repro_source
from harness.subjects.runtime.checker import Checker
from harness.subjects.verdict import Symptom
from harness.system import processes
from harness.system.console import printable
from harness.triage.findings import Finding

TARGET = "against"
UNSTEADY = "the difference did not come again"
NOT_OWED = "what CPython does rests on an address or on a defect"
NO_REPRO = "no script shows the difference every time"
_LONGEST_SIDE = 100


def pairing(interpreter: Interpreter) -> str:
    """What stands for the oracle in a finding's origin and in a baseline."""
    return f"{interpreter.name} against {ORACLE.name}"


def is_about(interpreter: Interpreter, target: str, paired: str) -> bool:
    """Any release of the implementation will do, so that findings outlive an upgrade."""
    return target == TARGET and bool(re.match(rf"{re.escape(interpreter.lineage)}\b", paired))


def still_fails(finding: Finding, interpreter: Interpreter) -> bool:
    return interpreter.run(finding.script).ending is not None


def symptom_of(cause: Cause, interpreter: Interpreter, expected: str, actual: str) -> Symptom:
    kinds = {CRASH: "timeout" if cause.title.startswith(HANG) else "crash", VERSION: versions.KIND}
    return Symptom(
        kinds.get(cause.category, "mismatch"),
        signature=f"{interpreter.lineage}: {cause.category}: {cause.key}",
        summary=f"{cause.title} ({cause.section})" if cause.section else cause.title,
        category=cause.category,
        runtime=actual,
        oracle=expected,
    )


def explained_symptom(explanation: Explanation, interpreter: Interpreter) -> Symptom:
    difference, cause = explanation.difference, explanation.cause
    expected, actual = (_shortened(side) for side in difference.sides)
    if cause.category == UNCLASSIFIED:
        cause = replace(cause, title=f"{cause.title}: {actual}, where CPython {expected}")
    log = plain_source(difference.case) + difference.traces[1].log
    return replace(symptom_of(cause, interpreter, expected, actual), log=log)


def is_owed(explanation: Explanation) -> bool:
    """Not if CPython's side depends on an address or on one of its defects, which our runtime can tell."""
    if explanation.cause.category == CRASH:
        return True
    checker = Checker.against(PINNED)
    with programs.as_files(explanation.difference.case.program) as (path,):
        ended = processes.run([checker.program, "trace", "--stable", path], checker.environment)
    return bool(ended.stdout) and bool(json.loads(ended.stdout)["complete"])


def repro_script(explanation: Explanation, interpreter: Interpreter) -> bytes | None:
    if _rests_on_hash_seed(explanation):
        return None
    if (source := repro_source(explanation.difference, interpreter)) is None:
        return None
    cause, (expected, actual) = explanation.cause, explanation.difference.sides
    comments = [f"{cause.category}: {cause.title}"]
    comments += [f"The Python Language Reference, {cause.section}"] * bool(cause.section)
    comments += [f"{ORACLE.name}: {_shortened(expected)}", f"{interpreter.name}: {_shortened(actual)}"]
    # Python would read `coding:` in a first or second line as the file's encoding.
    head = "".join(f"# {re.sub('coding(?=[:=])', 'coding ', printable(text))}\n" for text in comments)
    return (head + source).encode()


def _rests_on_hash_seed(explanation: Explanation) -> bool:
    """A string can keep its place in a set under most seeds, so trying some of them does not tell."""
    return explanation.cause.key == "set-order" and bool(
        re.search("['\"]", plain_source(explanation.difference.case))
    )


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_SIDE else f"{text[:_LONGEST_SIDE]}...")
