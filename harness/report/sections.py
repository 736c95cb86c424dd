"""Where a cited section of Python's documentation is."""

import functools
import tomllib
from pathlib import Path

from harness.subjects.external.interpreter import ORACLE

_DOCUMENTATION = "https://docs.python.org/{}.{}/".format(*ORACLE.language)


def address(section: str) -> str | None:
    page, _, title = section.partition(", ")
    place = _places().get(page, {}).get(title)
    return _DOCUMENTATION + place if place else None


@functools.cache
def _places() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
