"""A command that runs a Python script, and what one run of it comes to."""

import contextlib
import functools
import hashlib
import os
import re
import resource
import shlex
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.subjects.cpython.oracle import PINNED
from harness.subjects.crash import REPORT_SETTINGS, Crash, read_crash
from harness.subjects.external.resident import Resident
from harness.system import build, processes
from harness.system.confinement import run_confined
from harness.system.errors import UserError
from harness.system.processes import Ended
from harness.system.watch import Limits

SECONDS = 10  # for a script, beside some times what the interpreter takes to start
MEMORY, OUTPUT = 2 << 30, 4 << 20
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONNOUSERSITE": "1",
    **REPORT_SETTINGS,
}
HANG = "it does not end"
_PAST_LIMIT = {"time": HANG, "memory": "it takes too much memory", "output": "it floods its output"}
_SECONDS_TO_START = 60
_LEAST_SECONDS_TO_START, _BRIEF_SECONDS = 0.003, 0.3
_STARTS_PER_SCRIPT, _MOST_SLOWDOWN_BY_LOAD = 3, 10
_SECONDS_OF_A_SLOW_START, _SECONDS_TO_ASK_A_RESIDENT = 1, 0.02
_SPELLINGS = {name.lower(): name for name in ("CPython", "GraalPy", "MicroPython", "PyPy", "RustPython")}
_FAULTS = (signal.SIGILL, signal.SIGTRAP, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGSEGV)
_ERRORS_READ = 1 << 14
_TRACEBACK = b"Traceback (most recent call last):"
_ADDRESS = re.compile(r"(?<= at )(?:0x[0-9a-fA-F]+|[0-9a-f]{6,})\b")
_VARYING = re.compile(r"\S*(?:[\d/]|[^\0-~])\S*")
_MARK = "#objfuzz"
_FAILING = f'print("{_MARK} hello")\nraise ValueError("objfuzz")\n'
_FACTS = {
    "name": "sys.implementation.name",
    "release": "list(sys.implementation.version)[:3]",
    "language": "[sys.version_info[0], sys.version_info[1]]",
    "version": '" ".join(sys.version.split())',
    "executable": "sys.executable",
    "function": "type(lambda: 0).__name__",
}
_INTRODUCTION = "".join(
    f'try:\n    import sys\n    print("{_MARK} {name} " + str({fact}))\nexcept Exception:\n    pass\n'
    for name, fact in _FACTS.items()
)
_confinement: ContextVar[tuple[str, str] | None] = ContextVar("confinement", default=None)
_residents: dict[tuple[object, ...], Resident] = {}  # by command and settings
_borne_out: dict[tuple[object, ...], Any] = {}  # by command, input and the gist of a failure


@dataclass(frozen=True)
class Outcome:
    output: str
    errors: str
    status: int  # negative for a signal
    limit: str | None = None  # "time", "memory" or "output"

    @classmethod
    def of(cls, ended: Ended) -> Outcome:
        output = ended.stdout.decode(errors="backslashreplace").replace("\r\n", "\n")
        return cls(output, ended.stderr, ended.status, ended.limit)

    @functools.cached_property
    def crash(self) -> Crash | None:
        return None if self.limit else read_crash(self.status, self.errors)

    @property
    def death(self) -> str | None:
        """Why it did not end as a script can."""
        if self.limit:
            return _PAST_LIMIT[self.limit]
        return self.crash.signature if self.crash else None

    @property
    def complaint(self) -> str:
        """The uncaught exception, if it can be told. It follows the frames of the last traceback."""
        errors = self.errors[-_ERRORS_READ:]
        uncaught = re.findall(r"^  File .*\n(?:\s.*\n)*(\S.*)", errors, re.MULTILINE)
        named = re.findall(r"^[\w.]*(?:Error|Exception)\b.*", errors, re.MULTILINE)
        return str((uncaught or named or [processes.last_line(errors)])[-1]).strip().removesuffix(":")

    @property
    def ending(self) -> str | None:
        """How it failed, if it did."""
        if self.death or not self.status:
            return self.death
        return ": ".join(filter(None, [processes.describe_status(self.status), self.complaint]))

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
    implementation: str = ""  # as in sys.implementation.name
    release: str = ""
    language: list[int] = field(default_factory=list)  # the major and minor version, if it tells
    version: str = ""  # sys.version
    executable: str = ""  # sys.executable
    is_compiler: bool = False  # of scripts, which then run inside CPython
    is_resident: bool = False  # one process runs script after script
    start_seconds: float = 0
    time_limit: float | None = None  # the user's, for one script or program
    failure_status: int = 1  # after an uncaught exception
    noise: list[str] = field(default_factory=list)  # patterns of the lines that it prints for any script

    @classmethod
    def named(cls, command: str, time_limit: float | None = None) -> Interpreter:
        """The command is split as a shell would, and a script's path is added to it."""
        try:
            stranger = cls(shlex.join(_words_of(command)), time_limit=time_limit or _SECONDS_TO_START)
            started, used = time.monotonic(), children_seconds()
            failure = Outcome.of(stranger.run_source(_FAILING))
        except (ValueError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error).lower()
            raise UserError(f"cannot use {command!r} as an interpreter: {cause}") from error
        seconds, started = time.monotonic() - started, time.monotonic()
        if failure.limit or f"{_MARK} hello" not in failure.output:
            cause = failure.ending or "it does not print what the script should"
            raise UserError(f"cannot use {command!r} as an interpreter: on a first small script, {cause}")
        answer = Outcome.of(stranger.run_source(_INTRODUCTION))
        seconds = min(seconds, time.monotonic() - started)
        # The time on the clock counts only where it is plainly spent elsewhere, as in a container.
        used = (children_seconds() - used) / 2
        if seconds < max(_BRIEF_SECONDS, _MOST_SLOWDOWN_BY_LOAD * used):
            seconds = max(min(seconds, used), _LEAST_SECONDS_TO_START)
        known = replace(stranger, start_seconds=seconds, time_limit=time_limit, failure_status=failure.status)
        known = known._introduced(answer)
        # What a compiler hands to `exec`, it does not compile.
        if seconds < _SECONDS_OF_A_SLOW_START or known.is_compiler:
            return known
        resident = replace(known, is_resident=True)
        again = (Outcome.of(resident.run_source(source)) for source in (_FAILING, _INTRODUCTION))
        return resident if all(map(known._is_same_answer, (failure, answer), again, strict=True)) else known

    def _is_same_answer(self, one: Outcome, other: Outcome) -> bool:
        return self._without_noise(one.output) == other.output and bool(one.status) == bool(other.status)

    def _introduced(self, answer: Outcome) -> Interpreter:
        facts = dict(re.findall(rf"{_MARK} (\w+) (.*)", answer.output))
        release, language = (re.findall(r"\d{1,4}", facts.get(name, "")) for name in ("release", "language"))
        # A compiler's output runs inside CPython, and so gives that name. Its functions are its own.
        is_compiled = facts.get("name") == "cpython" and facts.get("function") != "function"
        if is_compiled or not re.fullmatch(r"[\w.+-]{1,40}", facts.get("name", "")):
            words = shlex.split(self.command)
            facts["name"] = Path(next(filter(os.path.isfile, reversed(words)), words[0])).stem
            release = []
        if not release and not is_compiled and re.match(r"\d+(\.\d+)+(\s|$)", facts.get("version", "")):
            release = [facts["version"].split()[0]]
        lines = [] if answer.ending else f"{answer.output}\n{answer.errors}".splitlines()
        return replace(
            self,
            implementation=facts["name"],
            release=".".join(release),
            language=[int(number) for number in language] if len(language) == 2 else [],
            version=facts.get("version", "unknown"),
            is_compiler=is_compiled,
            executable=facts.get("executable", ""),
            noise=sorted({_pattern_for(line) for line in lines if _is_noise(line)}),
        )

    @property
    def fresh(self) -> Interpreter:
        """The same, with a new process for each script."""
        return replace(self, is_resident=False)

    def confirmed[T](
        self, input: Hashable, failure: T, run: Callable[[Interpreter], T], gist: Callable[[T], Hashable]
    ) -> T:
        """What the input does in a process of its own, if it has just failed in a resident one.

        A start is dear. So once one has borne a failure out, the resident may repeat it unchecked.
        """
        if not self.is_resident:
            return failure
        key = self.command, input, gist(failure)
        own: T = _borne_out[key] if key in _borne_out else run(self.fresh)
        if gist(own) == gist(failure):
            _borne_out[key] = own
        else:  # An earlier script has left something behind.
            for resident in [
                one for (command, *_), one in list(_residents.items()) if command == self.command
            ]:
                resident.retire()
        return own

    @property
    def overhead_seconds(self) -> float:
        """What an empty script takes."""
        return _SECONDS_TO_ASK_A_RESIDENT if self.is_resident else self.start_seconds

    @property
    def is_cpython(self) -> bool:
        return self.implementation == "cpython"

    @property
    def family(self) -> str:
        return _SPELLINGS.get(self.implementation, self.implementation)

    @property
    def lineage(self) -> str:
        """What its findings belong to. CPython's branches live side by side."""
        return "CPython {}.{}".format(*self.language) if self.is_cpython and self.language else self.family

    @property
    def name(self) -> str:
        return f"{self.family} {self.release}".strip()

    def is_run_by(self, command: str) -> bool:
        with contextlib.suppress(ValueError):
            return shlex.join(_words_of(command)) == self.command
        return False

    def digest(self) -> str:
        """Of its binary and the libraries that that loads. Empty if the command only leads to them."""
        first, *rest = shlex.split(self.command)
        binary = Path(shutil.which(first) or first).resolve()
        is_itself = Path(shutil.which(self.executable) or self.executable).resolve() == binary
        with binary.open("rb") as file:
            if file.read(4) != b"\x7fELF" or (rest and not is_itself) or any(map(os.path.exists, rest)):
                return ""
        libraries = re.findall(rb"=> (/.*) \(0x", processes.run(["ldd", binary]).stdout)
        whole = hashlib.sha256()
        for path in [str(binary), *map(os.fsdecode, libraries)]:
            with open(path, "rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest()

    def run(self, script: Path, seconds: float | None = None, settings: Mapping[str, str] = {}) -> Ended:
        """The ending is told as CPython would tell it, and its noise is left out."""
        limit = seconds or self.time_limit or SECONDS + _STARTS_PER_SCRIPT * self.start_seconds
        command = [*shlex.split(self.command), str(script.absolute())]
        settings = SETTINGS | dict(settings)
        if places := _confinement.get():
            command[0], settings["PYTHONPATH"] = shutil.which(command[0]) or command[0], places[1]
            ended = run_confined(places[0], command, settings, limit, memory=MEMORY, output=OUTPUT)
        elif self.is_resident:
            key = self.command, *settings.items()
            resident = _residents.get(key) or _residents.setdefault(key, Resident(command[:-1], settings))
            ended = resident.run(script, Limits(limit + self.start_seconds, MEMORY, OUTPUT))
        else:
            ended = processes.run(command, settings, limit, memory=MEMORY, output=OUTPUT)
        # A shell that wraps the interpreter reports its signal so.
        status = 128 - ended.status if ended.status - 128 in _FAULTS else ended.status
        output = self._without_noise(ended.stdout.decode("latin-1")).encode("latin-1")
        errors = self._without_noise(ended.stderr).replace(str(script.absolute()), script.name)
        if status == self.failure_status >= 0:
            if _TRACEBACK in output and _TRACEBACK.decode() not in errors:
                start = output.rindex(_TRACEBACK)
                output, errors = output[:start], errors + output[start:].decode(errors="backslashreplace")
            status = 1 if status or _TRACEBACK.decode() in errors else 0
        return Ended(status, output, errors, ended.limit)

    def run_source(
        self, source: str, seconds: float | None = None, settings: Mapping[str, str] = {}
    ) -> Ended:
        with _as_script(source) as script:
            return self.run(script, seconds, settings)

    def _without_noise(self, text: str) -> str:
        return re.sub(rf"(?m)^(?:{'|'.join(self.noise)})\r?(?:\n|\Z)", "", text) if self.noise else text


ORACLE = Interpreter(
    shlex.quote(str(PINNED.executable)),
    "cpython",
    PINNED.version,
    list(sys.version_info[:2]),
    " ".join(sys.version.split()),
    start_seconds=0.02,
)


@contextlib.contextmanager
def confined(home: Path) -> Iterator[None]:
    """Within it, no interpreter can change a file or start a program. Scripts import from that folder."""
    build.ensure(build.CONFINER)
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as scratch, _confinement.set((scratch, str(home))):
        yield


def children_seconds() -> float:
    """The CPU time of the processes that have ended, and of the resident ones."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime + sum(one.seconds for one in list(_residents.values()))


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("0x", text)


def _words_of(command: str) -> list[str]:
    """With its paths made absolute, so that it means the same in any folder."""
    # A path with spaces needs no quotes.
    words = [command] if shutil.which(command) else shlex.split(command)
    if not words:
        raise ValueError("the command is empty")
    first = os.path.expanduser(words[0])
    rest = [
        os.path.abspath(one) if re.search("[./]", one) and os.path.exists(one) else one for one in words[1:]
    ]
    return [os.path.abspath(first) if "/" in first else first, *rest]


def _is_noise(line: str) -> bool:
    """A line of numbers alone, or a frame of a stack, could as well be a script's or a crash's."""
    return _MARK not in line and not re.match(r" +#\d", line) and bool(_VARYING.sub("", line).strip())


def _pattern_for(line: str) -> str:
    """Numbers, temporary paths and what is not ASCII may vary."""
    return r"\S+".join(map(re.escape, _VARYING.split(line)))


@contextlib.contextmanager
def _as_script(source: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:
        script = Path(folder, "repro.py")
        script.write_text(source, encoding="utf-8")
        yield script
