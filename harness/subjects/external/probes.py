"""Small checks of behaviour, from the files in probes/. One that fails explains differences that fit it."""

import functools
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from harness.subjects.external.causes import CPYTHON, LANGUAGE, UNSUPPORTED, Cause
from harness.subjects.external.interpreter import Interpreter
from harness.subjects.external.session import Session
from harness.system.files import from_json

_FOLDER = Path(__file__).with_name("probes")
_SECONDS_EACH = 5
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
    check: str = (
        ""  # a script that raises unless the behaviour is there; with none, it always counts as failed
    )
    words: list[str] = field(default_factory=list)  # most generated programs avoid them if it fails
    source: str = ""  # a pattern for the scripts that it explains; by default, any of the words
    difference: str = ""  # and one for "what CPython does | what the other does"
    section: str | None = None

    @property
    def cause(self) -> Cause:
        return Cause(self.category, self.name, self.title, self.section)

    def explains(self, source: str, difference: str) -> bool:
        use = self.source or rf"\b(?:{'|'.join(self.words)})\b"
        return bool(re.search(use, source, re.MULTILINE) and re.search(self.difference, difference))


@functools.cache
def every_probe() -> list[Probe]:
    """In the order in which they are asked to explain a difference."""
    return [
        from_json(Probe, {"category": category, "name": name, **row})
        for category in (UNSUPPORTED, CPYTHON, LANGUAGE)
        for file in sorted(_FOLDER.glob(f"{category}*.toml"))
        for name, row in tomllib.loads(file.read_text()).items()
    ]


def failing_among(probes: list[Probe], interpreter: Interpreter) -> list[Probe]:
    with Session(interpreter) as session:

        def passes(probe: Probe) -> bool:
            return bool(probe.check) and session.run(_PRELUDE + probe.check, _SECONDS_EACH).is_whole

        return [one for one in probes if not passes(one)]
