"""The conformance suite: scripts that each open with their rule, and with who promises it."""

import hashlib
import importlib.util
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.report.results import Case
from harness.system.errors import UserError

FOLDER = ROOT / "corpus/conformance"
OTHER_AREA = "Other"
# By the first word of a script's name.
AREAS = {
    "Attributes": ("attr", "dir", "instance", "slots"),
    "Descriptors": ("descriptor", "method", "property", "super"),
    "Classes": ("class",),
    "Functions and statements": ("builtin", "cell", "closure", "frame", "function", "statement"),
    "Calls": ("call",),
    "Operators": ("operator",),
    "Exceptions": ("exception", "traceback"),
    "Comparison and hashing": ("compare", "hash"),
    "Truth and length": ("bool", "length", "none", "truth"),
    "Items and iteration": ("item", "iterator", "range", "slice"),
    "Repr and format": ("format", "repr"),
    "Numbers": ("float", "int"),
    "Str and bytes": ("bytes", "str"),
    "Lists and tuples": ("list", "sort", "tuple"),
    "Dicts": ("dict",),
    "Sets": ("set",),
    "Finalizers and collection": ("finalize", "gc"),
    "Weak references": ("weakref",),
    "Re-entrancy": ("reenter",),
}
_HEADER = re.compile(r"# (\S.*?)\s*\n# (?:cpython|language: (\S.*?))[ \t]*$", re.MULTILINE)
_REMARKS = re.compile(r"^##(?: .*)?\n| ##(?: .*)?$", re.MULTILINE)


@dataclass(frozen=True)
class Script:
    path: Path
    source: str
    case: Case


def read(path: Path) -> Script:
    source = source_of(path)
    header = _HEADER.match(source)
    if not header:
        raise UserError(f"{path}: line 1 must be `# RULE`, and line 2 `# language: SECTION` or `# cpython`")
    area = next((area for area, words in AREAS.items() if path.stem.partition("_")[0] in words), OTHER_AREA)
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    return Script(path, source, Case(path.stem, area, header[1], header[2], digest))


def promised(output: str) -> str:
    """Without the remarks after `##`, in which a script prints what only CPython promises."""
    return _REMARKS.sub("", output)


def source_of(path: Path) -> str:
    try:
        return importlib.util.decode_source(path.read_bytes())
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UserError(f"{path}: not Python source: {error}") from error


def load(folders: Sequence[Path]) -> list[Script]:
    scripts: dict[str, Script] = {}
    for folder in folders:
        paths = sorted(path for path in folder.iterdir() if path.match("[!.]*.py"))
        if not paths:
            raise UserError(f"{folder}: there is no script in this folder")
        for script in map(read, paths):
            if (other := scripts.setdefault(script.case.name, script)) is not script:
                raise UserError(f"{script.path}: the suite already has a script of this name, {other.path}")
    return list(scripts.values())
