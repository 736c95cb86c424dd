"""The CPython that the runtime is compared with.

The pinned one, which also runs the harness, is linked into the C programs. Any other loads them as extension
modules, so it needs no shared library.
"""

import hashlib
import json
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from harness import build, installation, processes
from harness.errors import UserError
from harness.files import from_json

_SECONDS_TO_ANSWER = 60


@dataclass(frozen=True)
class Description:
    """What a Python says of itself."""

    version: str
    variables: dict[str, str]
    shortcoming: str | None = None


@dataclass(frozen=True)
class Oracle:
    executable: Path
    version: str
    module_variables: dict[str, str] = field(default_factory=dict)  # none for the pinned one

    @classmethod
    def named(cls, python: Path | None) -> Oracle:
        """By its path or its name on PATH; with neither, the pinned one."""
        if python is None:
            return PINNED
        found = shutil.which(python) or shutil.which(python.absolute())
        if found is None:
            raise UserError(f"cannot use {python} as the oracle: there is no such program")
        executable = Path(found).absolute()  # Following links would leave a venv.
        description = _describe(executable)
        if description.shortcoming:
            raise UserError(f"cannot use {python} as the oracle: {description.shortcoming}")
        return cls(executable, description.version, description.variables)

    @property
    def name(self) -> str:
        return f"CPython {self.version}"

    @property
    def is_pinned(self) -> bool:
        return not self.module_variables

    def program(self, pinned: Path) -> Path:
        """This oracle's counterpart of a program that has the pinned one linked in."""
        return pinned if self.is_pinned else self._folder / pinned.name

    def ensure(self, *pinned: Path) -> None:
        """Builds those counterparts."""
        if self.is_pinned:
            build.ensure(*pinned)
        else:
            build.ensure_modules(self._folder, self.module_variables, [program.name for program in pinned])

    @property
    def _folder(self) -> Path:
        digest = hashlib.sha256(json.dumps([self.version, self.module_variables]).encode()).hexdigest()
        return build.BUILD / "oracles" / f"{self.version}-{digest[:8]}"


PINNED = Oracle(Path(sys.executable), installation.PYTHON_VERSION)


def _describe(executable: Path) -> Description:
    try:
        ended = processes.run([executable, "-IB", installation.__file__], timeout=_SECONDS_TO_ANSWER)
        return from_json(Description, json.loads(ended.stdout))
    except OSError, ValueError:
        return Description("", {}, "it does not run as CPython 3.13 to 3.15")
