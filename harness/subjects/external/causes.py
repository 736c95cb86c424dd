"""Why an interpreter differs from CPython."""

import builtins
import re
import sys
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


def missing_name(complaint: str) -> str | None:
    """The built-in or the module that an interpreter says it does not have."""
    found = re.search(r"(?:Name|Import|ModuleNotFound)Error: [^'\n]*(?:'|named )(\w+)", complaint)
    is_known = found and (found[1] in vars(builtins) or found[1] in sys.stdlib_module_names)
    return found[1] if found and is_known else None


def lack_of(name: str) -> Cause:
    title = f"the built-in `{name}`" if name in vars(builtins) else f"the `{name}` module"
    return Cause(UNSUPPORTED, name, title)
