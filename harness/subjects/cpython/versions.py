"""Mismatches with another CPython that the pinned one does not share."""

from dataclasses import replace

from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.verdict import VERSION_DIFFERENCE, Symptom


def difference(mismatch: Symptom, oracle: Oracle) -> Symptom:
    cause = _cause(mismatch)
    summary = f"{oracle.name} differs from {PINNED.version} and the runtime: {cause}"
    return replace(mismatch, kind=VERSION_DIFFERENCE, signature=f"{oracle.version} {cause}", summary=summary)


def _cause(mismatch: Symptom) -> str:
    """An op changes for every hook that it calls, so the hooks' names are left out."""
    if mismatch.cause:
        return mismatch.cause
    if mismatch.line and mismatch.place:
        return f"{mismatch.category} {mismatch.place}"
    # It is a script's, or it shows in the teardown, where the last op says little.
    return (
        mismatch.signature.removeprefix("script ")
        .removeprefix("mismatch ")
        .removesuffix(f", {mismatch.place}")
    )
