"""Small checks of behaviour, from the files in probes/. One that fails explains differences that fit it."""

import functools
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from harness.against.causes import CPYTHON, LANGUAGE, UNSUPPORTED, Cause
from harness.against.interpreter import Interpreter
from harness.against.session import Session
from harness.files import from_json

_FOLDER = Path(__file__).with_name("probes")
_SECONDS_EACH = 3
_PRELUDE = """\
def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind:
        return True
    return False
"""


@dataclass(frozen=True)
class Probe:
    category: str
    name: str
    title: str
    check: str  # a script that raises unless the behaviour is there
    words: list[str] = field(default_factory=list)  # a script that it explains holds one of these,
    source: str = ""  # and matches this,
    difference: str = ""  # and so does "CPython's event | the other's"
    section: str | None = None

    @property
    def cause(self) -> Cause:
        return Cause(self.category, self.name, self.title, self.section)

    def is_used_by(self, source: str) -> bool:
        has_word = not self.words or re.search(rf"\b(?:{'|'.join(map(re.escape, self.words))})\b", source)
        return bool(has_word and re.search(self.source, source, re.MULTILINE))

    def explains(self, source: str, difference: str) -> bool:
        return self.is_used_by(source) and bool(re.search(self.difference, difference))


@functools.cache
def every_probe() -> list[Probe]:
    """In the order in which they are asked to explain a difference."""
    return [
        from_json(Probe, {"category": category, "name": name, **row})
        for category in (UNSUPPORTED, CPYTHON, LANGUAGE)
        for name, row in tomllib.loads((_FOLDER / f"{category}.toml").read_text()).items()
    ]


def failing_probes(interpreter: Interpreter) -> list[Probe]:
    with Session(interpreter) as session:
        return [one for one in every_probe() if not session.run(_PRELUDE + one.check, _SECONDS_EACH).is_whole]
