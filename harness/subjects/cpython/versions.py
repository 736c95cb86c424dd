"""Mismatches with another CPython that the pinned one does not share."""

import re
from dataclasses import replace

from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.verdict import Symptom

KIND = "version-difference"
# fuzzers/compare/difference.c names a cause where the two lines show it, whichever op led there.
_NAMED_CAUSE = re.compile(r"mismatch: (.*)")
_PLACE = re.compile(r" (at [A-Z_]{2,}( \S+)?|in teardown.*)$")


def difference(mismatch: Symptom, oracle: Oracle) -> Symptom:
    cause = _cause(mismatch)
    summary = f"{oracle.name} differs from {PINNED.version} and the runtime: {cause}"
    return replace(mismatch, kind=KIND, signature=f"{oracle.version} {cause}", summary=summary)


def _cause(mismatch: Symptom) -> str:
    """An op changes for every hook that it calls, so the hooks' names are left out."""
    if mismatch.signature.startswith("script "):
        return mismatch.signature.removeprefix("script ")
    if named := _NAMED_CAUSE.fullmatch(mismatch.signature):
        return named[1]
    place = _PLACE.search(mismatch.signature)
    return f"{mismatch.category}{place[0] if place else ''}"
