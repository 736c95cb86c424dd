"""Finds which of the listed defects a build of CPython has, by trying each. A version's name cannot tell."""

import hashlib

from harness.program import programs
from harness.subjects.cpython import crashes, defects
from harness.subjects.runtime.checker import Checker
from harness.system import build
from harness.system.files import write_whole

_FOLDER = build.BUILD / "oracles/known-defects"


def of_build(checker: Checker, identity: str) -> list[str]:
    """The answer is kept until the build or the list changes."""
    scripts = b"".join(path.read_bytes() for path in sorted(defects.FOLDER.iterdir()))
    record = _FOLDER / hashlib.sha256(identity.encode() + scripts).hexdigest()
    if not record.exists():
        names = _try_each(Checker(oracle=checker.oracle))
        _FOLDER.mkdir(parents=True, exist_ok=True)
        write_whole(record, "\n".join(names).encode())
    return record.read_text().split()


def _try_each(checker: Checker) -> list[str]:
    """The checker closes CPython's free lists, so it sees a use after free that the script survives."""
    listed = defects.listed()
    verdicts = checker.check([programs.load(defect.script) for defect in listed])
    return [
        defect.name
        for defect, verdict in zip(listed, verdicts, strict=True)
        if (verdict.finding and verdict.finding.kind == crashes.KIND) or defect.reproduces(checker.oracle)
    ]
