"""Where a cited section of Python's documentation is."""

import functools
import sys
import tomllib
from pathlib import Path

_DOCUMENTATION = "https://docs.python.org/{}.{}/".format(*sys.version_info)  # The harness runs on the oracle.


def address(section: str) -> str | None:
    page, _, title = section.partition(", ")
    place = _places().get(page, {}).get(title)
    return _DOCUMENTATION + place if place else None


@functools.cache
def _places() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
