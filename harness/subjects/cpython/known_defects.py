"""Finds which of the listed defects a build of CPython has, by trying each. A version's name cannot tell."""

import hashlib
import json

from harness.program import programs
from harness.subjects.cpython import crashes, defects
from harness.subjects.runtime.checker import Checker
from harness.system import build
from harness.system.files import write_whole

_FOLDER = build.BUILD / "oracles/known-defects"


def of_build(checker: Checker, identity: str) -> dict[str, str]:
    """By their names, with the signature of each one's crash if it has one.

    The answer is kept until the build or the list changes.
    """
    scripts = b"".join(path.read_bytes() for path in sorted(defects.FOLDER.iterdir()))
    record = _FOLDER / f"{hashlib.sha256(identity.encode() + scripts).hexdigest()}.json"
    if not record.exists():
        found = _try_each(Checker(oracle=checker.oracle))
        _FOLDER.mkdir(parents=True, exist_ok=True)
        write_whole(record, json.dumps(found).encode())
    return dict(json.loads(record.read_bytes()))


def _try_each(checker: Checker) -> dict[str, str]:
    """The checker closes CPython's free lists, so it sees a use after free that the script survives."""
    listed = defects.listed()
    verdicts = checker.check([programs.load(defect.script) for defect in listed])
    found = {}
    for defect, verdict in zip(listed, verdicts, strict=True):
        if verdict.finding and verdict.finding.kind == crashes.KIND:
            found[defect.name] = verdict.finding.signature
        elif defect.reproduces(checker.oracle):
            found[defect.name] = ""
    return found
