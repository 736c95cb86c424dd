"""A command that runs a Python script, and what one run of it comes to."""

import contextlib
import re
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from harness.subjects.cpython.oracle import PINNED
from harness.system import processes
from harness.system.errors import UserError
from harness.system.watch import Limits, watch

SECONDS = 10
LIMITS = Limits(SECONDS, memory=1 << 30, output=1 << 20)
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONNOUSERSITE": "1",
}
HANG = "it does not end"
_PAST_LIMIT = {
    "time": HANG,
    "memory": "it takes too much memory",
    "output": "it floods its output",
}
_SPELLINGS = {
    "cpython": "CPython",
    "graalpy": "GraalPy",
    "micropython": "MicroPython",
    "pypy": "PyPy",
    "rustpython": "RustPython",
}
_FAULTS = (signal.SIGILL, signal.SIGTRAP, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGSEGV)
_ERRORS_READ = 1 << 14
_TRACEBACK = "Traceback (most recent call last):\n"
_ADDRESS = re.compile(r"(?<= at )(?:0x[0-9a-fA-F]+|[0-9a-f]{6,})\b")
_INTRODUCTION = """\
import sys
own = getattr(sys, "implementation", None)
print("name", own.name if own else "python")
print("release", *[(own.version if own else sys.version_info)[index] for index in range(3)])
print("language", sys.version_info[0], sys.version_info[1])
print("version", " ".join(getattr(sys, "version", "unknown").split()))
"""
_INTRODUCED = re.compile(
    r"^name (\S+)\nrelease (\d+ \d+ \d+)\nlanguage (\d{1,3}) (\d{1,3})\nversion (.*)$", re.MULTILINE
)


@dataclass(frozen=True)
class Outcome:
    output: str
    errors: str
    status: int  # negative for a signal
    limit: str | None = None  # "time", "memory" or "output"

    @classmethod
    def of(cls, ended: processes.Ended) -> Outcome:
        # A shell that wraps the interpreter reports its signal so.
        status = 128 - ended.status if ended.status - 128 in _FAULTS else ended.status
        output, errors = ended.stdout.decode(errors="backslashreplace"), ended.stderr
        if status > 0 and _TRACEBACK in output and not errors:  # MicroPython prints it with the output.
            start = output.rindex(_TRACEBACK)
            output, errors = output[:start], output[start:]
        return cls(output, errors, status, ended.limit)

    @property
    def death(self) -> str | None:
        """Why it did not end as a script can."""
        if self.limit:
            return _PAST_LIMIT[self.limit]
        return processes.describe_status(self.status) if self.status < 0 else None

    @property
    def ending(self) -> str | None:
        """How it failed, if it did."""
        if self.death or not self.status:
            return self.death
        # An uncaught exception comes after the indented frames of the last traceback.
        uncaught = re.findall(r"^  File .*\n(?:\s.*\n)*(\S.*)", self.errors[-_ERRORS_READ:], re.MULTILINE)
        complaint = uncaught[-1] if uncaught else processes.last_line(self.errors)
        return ": ".join(
            filter(None, [processes.describe_status(self.status), complaint.strip().removesuffix(":")])
        )

    @property
    def shown(self) -> str:
        """Its output and its ending, with addresses masked."""
        text = self.output
        if ending := self.ending:
            text += f"{'' if text[-1:] in '\n' else '\n'}[{ending}]\n"
        return without_addresses(text)


@dataclass(frozen=True)
class Interpreter:
    command: str
    implementation: str  # as in sys.implementation.name
    release: str
    language: tuple[int, int]
    version: str  # sys.version

    @classmethod
    def named(cls, command: str) -> Interpreter:
        """The command is split as a shell would, and a script's path is added to it."""
        try:
            outcome = cls(command, "", "", (0, 0), "").run_source(_INTRODUCTION)
        except (ValueError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error).lower()
            raise UserError(f"cannot use {command!r} as an interpreter: {cause}") from error
        answer = _INTRODUCED.search(outcome.output.replace("\r\n", "\n"))
        if outcome.ending or not answer:
            cause = outcome.ending or "it does not print what the script should"
            raise UserError(f"cannot use {command!r} as an interpreter: on a first small script, {cause}")
        name, release, major, minor, version = answer.groups()
        return cls(command, name, release.replace(" ", "."), (int(major), int(minor)), version)

    @property
    def family(self) -> str:
        return _SPELLINGS.get(self.implementation, self.implementation)

    @property
    def lineage(self) -> str:
        """What its findings belong to. CPython's branches live side by side."""
        return "CPython {}.{}".format(*self.language) if self.implementation == "cpython" else self.family

    @property
    def name(self) -> str:
        return f"{self.family} {self.release}"

    def arguments(self, script: Path) -> list[str | Path]:
        words = shlex.split(self.command)
        if not words:
            raise ValueError("the command is empty")
        if shutil.which(self.command):  # a path with spaces needs no second layer of quotes
            words = [self.command]
        return [
            Path(words[0]).expanduser() if words[0][:1] == "~" else words[0],
            *words[1:],
            script.absolute(),
        ]

    def run(self, script: Path, settings: Mapping[str, str] = SETTINGS) -> Outcome:
        """In a fresh process."""
        with processes.started(self.arguments(script), settings) as process:
            outcome = Outcome.of(processes.finish(process, watch(process, LIMITS)))
        return replace(outcome, errors=outcome.errors.replace(str(script.absolute()), script.name))

    def run_source(self, source: str, settings: Mapping[str, str] = SETTINGS) -> Outcome:
        with as_script(source) as script:
            return self.run(script, settings)


ORACLE = Interpreter(
    shlex.join([str(PINNED.executable), "-P"]),
    "cpython",
    PINNED.version,
    (sys.version_info.major, sys.version_info.minor),
    " ".join(sys.version.split()),
)


@contextlib.contextmanager
def as_script(source: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:
        script = Path(folder, "repro.py")
        script.write_text(source, encoding="utf-8")
        yield script


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("0x", text)
