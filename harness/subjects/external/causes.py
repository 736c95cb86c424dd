"""Why an interpreter differs from CPython."""

from dataclasses import dataclass

# A difference gets the first class that fits.
CLASSES = CRASH, UNSUPPORTED, VERSION, CPYTHON, LANGUAGE, UNCLASSIFIED = (
    "crash",
    "unsupported",
    "version",
    "cpython",
    "language",
    "unclassified",
)


@dataclass(frozen=True)
class Cause:
    category: str
    key: str  # the same on every night and for every version
    title: str
    section: str | None = None  # of the language reference


WORDING = Cause(CPYTHON, "wording", "an exception's message is worded differently")
SYNTAX = Cause(UNSUPPORTED, "syntax", "some of Python's syntax, so it refuses to compile the script")
