"""The CPython that the runtime is compared with.

The pinned one, which also runs the harness, is linked into the C programs. Any other loads them as extension
modules, so it needs no shared library. So does the pinned free-threaded one.
"""

import functools
import hashlib
import json
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness import ROOT
from harness.subjects.cpython.binaries import Binaries
from harness.subjects.crash import REPORT_SETTINGS
from harness.system import build, installation, processes
from harness.system.confinement import run_confined
from harness.system.errors import UserError
from harness.system.files import from_json
from harness.system.processes import Ended

FREE_THREADED_VERSION = "3.14.7t"
FREE_THREADED_VARIANT = "ft-asan"
_SECONDS_TO_ANSWER = 60
_ROOMY_BYTES = 6 << 30  # Sanitizers and CPython's debug allocator both pad each block.
_OUTPUT_BYTES = 256 << 20


@dataclass(frozen=True)
class Description:
    """What a Python says of itself."""

    version: str
    variables: dict[str, str]
    binaries: list[str]
    shortcoming: str | None = None


@dataclass(frozen=True)
class Oracle:
    executable: Path
    version: str
    module_variables: dict[str, str] = field(default_factory=dict)  # none for the one that is linked in
    is_pinned: bool = False  # the runtime must match it
    binaries: Binaries = field(default_factory=Binaries, compare=False)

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
        binaries = Binaries.read(description.binaries)
        if shortcoming := description.shortcoming or binaries.shortcoming:
            raise UserError(f"cannot use {python} as the oracle: {shortcoming}")
        traits = {"python_has_asan": binaries.has_asan, "python_has_counters": binaries.has_counters}
        variables = description.variables | {name: "1" if holds else "" for name, holds in traits.items()}
        return cls(executable, description.version, variables, binaries=binaries)

    @property
    def name(self) -> str:
        return f"CPython {self.version}"

    @property
    def is_free_threaded(self) -> bool:
        """Then it is compared with the free-threaded runtime."""
        return self.version.endswith("t")

    @property
    def allocator(self) -> str:
        """The value of PYTHONMALLOC under which it best shows a use after free."""
        return "malloc" if self.binaries.has_asan else "debug"

    @property
    def report_settings(self) -> dict[str, str]:
        """With these in its environment, it reports a fatal signal or a failed assertion with the stack."""
        if self.binaries.has_sanitizer:
            return REPORT_SETTINGS
        return REPORT_SETTINGS | {"LD_PRELOAD": build.sanitizer_library("ubsan_standalone")}

    def run(
        self,
        arguments: Sequence[str | Path],
        settings: Mapping[str, str],
        seconds: float,
        *,
        scratch: Path | None = None,
    ) -> Ended:
        """If it dies with no report, it runs again to give one. The first run is as the user's would be.

        With a scratch folder it is confined: it can write only there, and reach no other process or machine.
        """
        program = self.executable
        if scratch:
            build.ensure(build.CONFINER)
            program = Path(self.module_variables.get("python_executable", self.executable))

        def run_with(extra: Mapping[str, str]) -> Ended:
            runner = functools.partial(run_confined, scratch) if scratch else processes.run
            command, env = [program, *arguments], {**extra, **settings}
            return runner(command, env, seconds, memory=_ROOMY_BYTES, output=_OUTPUT_BYTES)

        ended = run_with(REPORT_SETTINGS)
        if ended.status == -signal.SIGINT:  # That is how CPython ends after an uncaught KeyboardInterrupt.
            return replace(ended, status=1)
        if ended.status >= 0 or ended.limit or self.binaries.has_sanitizer:
            return ended
        again = run_with(self.report_settings)
        return replace(ended, stderr=again.stderr) if again.status < 0 and not again.limit else ended

    def program(self, pinned: Path) -> Path:
        """This oracle's counterpart of a program that has the pinned one linked in."""
        return self._folder(pinned) / pinned.name if self.module_variables else pinned

    def ensure(self, *pinned: Path) -> None:
        """Builds those counterparts."""
        if not self.module_variables:
            build.ensure(*pinned)
            return
        for program in pinned:
            sanitized = FREE_THREADED_VARIANT if self.is_free_threaded else "asan"
            variant, library = ("plain", "ubsan_standalone") if _is_plain(program) else (sanitized, "asan")
            variables = {**self.module_variables, "objects": f"build/{variant}", "sanitizer": library}
            build.ensure_modules(self._folder(program), variables, [program.name])

    def _folder(self, pinned: Path) -> Path:
        digest = hashlib.sha256(json.dumps([self.version, self.module_variables]).encode()).hexdigest()
        return build.BUILD / "oracles" / f"{self.version}-{digest[:8]}{'-plain' if _is_plain(pinned) else ''}"


PINNED = Oracle(Path(sys.executable), installation.PYTHON_VERSION, is_pinned=True)


@functools.cache
def pinned_free_threaded() -> Oracle:
    """Installs it on first need."""
    command = [str(ROOT / "harness/setup.sh"), "cpython", FREE_THREADED_VERSION]
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if ended.returncode != 0:
        raise UserError
    return replace(Oracle.named(Path(ended.stdout.strip())), is_pinned=True)


def _is_plain(pinned: Path) -> bool:
    return pinned.parent.name == "plain"


def _describe(executable: Path) -> Description:
    try:
        ended = processes.run([executable, "-IB", installation.__file__], REPORT_SETTINGS, _SECONDS_TO_ANSWER)
        return from_json(Description, json.loads(ended.stdout))
    except OSError, ValueError:
        return Description("", {}, [], "it does not run as CPython 3.13 or later")
