"""The conformance suite: scripts that each open with their rule, and with who promises it."""

import importlib.util
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.subjects.external.scripts import Rule
from harness.system.errors import UserError

FOLDER = ROOT / "corpus/conformance"
OTHER_AREA = "Other"
# By the first word of a script's name.
AREAS = {
    "Attributes": ("attr", "dir", "instance", "slots"),
    "Descriptors": ("descriptor", "method", "property", "super"),
    "Classes": ("class",),
    "Functions and statements": ("builtin", "cell", "closure", "frame", "function", "statement"),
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


@dataclass(frozen=True)
class Script:
    path: Path
    source: str
    rule: Rule

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def section(self) -> str | None:
        return self.rule.section

    @property
    def area(self) -> str:
        word = self.name.partition("_")[0]
        return next((area for area, words in AREAS.items() if word in words), OTHER_AREA)


def read(path: Path) -> Script:
    source = source_of(path)
    header = _HEADER.match(source)
    if not header:
        raise UserError(f"{path}: line 1 must be `# RULE`, and line 2 `# language: SECTION` or `# cpython`")
    return Script(path, source, Rule(header[1], header[2]))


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
            if (other := scripts.setdefault(script.name, script)) is not script:
                raise UserError(f"{script.path}: the suite already has a script of this name, {other.path}")
    return list(scripts.values())
