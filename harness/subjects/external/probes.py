"""Small checks of behaviour, from the files in probes/. One that fails explains differences that fit it."""

import functools
import re
import textwrap
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from harness.subjects.external.causes import CPYTHON, LANGUAGE, UNSUPPORTED, Cause
from harness.subjects.external.runner import Runner
from harness.system.files import from_json

_FOLDER = Path(__file__).with_name("probes")
LINES_PER_FILE = 5000  # Checks are light, so a slow starter gets them all at once.
_BASES = (list, tuple, dict, set, frozenset, str, bytes, int, float, property, Exception)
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
    check: str = ""  # a script that raises unless the behaviour is there; with none, it always fails
    words: list[str] = field(default_factory=list)  # most generated programs avoid them if it fails
    source: str = ""  # a pattern for the scripts that it explains; by default, any of the words
    difference: str = ""  # and one for "what CPython does | what the other does"
    section: str | None = None

    @property
    def cause(self) -> Cause:
        return Cause(self.category, self.name, self.title, self.section)

    def explains(self, source: str, difference: str) -> bool:
        return bool(re.search(self.difference, difference) and self.use.search(source))

    @functools.cached_property
    def use(self) -> re.Pattern[str]:
        return re.compile(self.source or rf"\b(?:{'|'.join(self.words)})\b", re.MULTILINE)


@functools.cache
def every_probe() -> list[Probe]:
    """In the order in which they are asked to explain a difference."""
    classes, *others = [
        from_json(Probe, {"category": category, "name": name, **row})
        for category in (UNSUPPORTED, CPYTHON, LANGUAGE)
        for file in sorted(_FOLDER.glob(f"{category}*.toml"))
        for name, row in tomllib.loads(file.read_text()).items()
    ]
    return [classes, *(_subclassing(base.__name__) for base in _BASES), *others]


def _subclassing(base: str) -> Probe:
    check = f"class A({base}): pass\nassert isinstance(A(), {base})\n"
    title, source = f"subclasses of `{base}`", rf"class \w+\(.*\b{base}\b"
    return Probe(UNSUPPORTED, f"{base}-subclasses", title, check, [f"class({base})"], source)


def failing_among(probes: list[Probe], runner: Runner) -> list[Probe]:
    """A check that the interpreter cannot compile shows a missing feature, but never a broken rule."""
    checked = [probe for probe in probes if probe.check]
    traces = runner.run([_traced(probe.check) for probe in checked], LINES_PER_FILE)
    passing = [
        probe
        for probe, trace in zip(checked, traces, strict=True)
        if (trace.events and not trace.death) or (trace.rejection and probe.category != UNSUPPORTED)
    ]
    return [probe for probe in probes if probe not in passing]


def _traced(check: str) -> str:
    body = textwrap.indent(_PRELUDE * ("raises" in check) + check, "    ")
    return f"t_start(1)\ntry:\n{body}    t_value(1, True)\nexcept BaseException:\n    pass\nt_end()\n"
