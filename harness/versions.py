"""Mismatches with another CPython that the pinned one does not share, and what groups them by cause."""

import re
from dataclasses import replace

from harness.oracle import PINNED, Oracle
from harness.verdict import Symptom

KIND = "version-difference"
_WORDS_OF_MESSAGE = 4
_QUOTED = re.compile(r"\\27;.*?\\27;|<.*>")


def difference(mismatch: Symptom, oracle: Oracle) -> Symptom:
    """A message changes in every op that gives it, and an op changes for every hook that it calls."""
    if mismatch.signature.startswith("script "):
        cause = mismatch.signature.removeprefix("script ")
    elif mismatch.category == "message":
        cause = _opening_words(mismatch.runtime or "")
    else:
        cause = f"{mismatch.category}{_place(mismatch.signature)}"
    summary = f"{oracle.name} differs from {PINNED.version} and the runtime: {cause}"
    return replace(mismatch, kind=KIND, signature=f"{oracle.version} {cause}", summary=summary)


def coarse_key(quick_key: str) -> str:
    """The same grouping, as far as a worker's signature allows."""
    match quick_key.split():
        case ["mismatch", "message", *_]:
            return f"mismatch {_opening_words(quick_key.removesuffix(_place(quick_key)))}"
        case ["mismatch", category, *_]:
            return f"mismatch {category}{_place(quick_key)}"
    return quick_key


def _opening_words(text: str) -> str:
    exception = re.search(r"(\w+)(?:@\w+)?\((.*)", text)
    kind, message = exception.groups() if exception else ("", text)
    words = re.findall(r"\b[A-Za-z]+\b", _QUOTED.sub("", message))
    return f"message {kind}: {' '.join(words[:_WORDS_OF_MESSAGE])}"


def _place(signature: str) -> str:
    place = re.search(r" at [A-Z_]{2,}( \S+)?$", signature)
    return place[0] if place else ""
