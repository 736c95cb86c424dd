"""The native stacks in a crash report: a sanitizer's, faulthandler's, Rust's or Go's."""

import atexit
import contextlib
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from harness.system import processes
from harness.system.watch import Limits, watch

_OF_SANITIZER = re.compile(
    r" *#\d+ (?:0x[0-9a-f]+ )?(?:in )?(?P<function>[^(/ ].*?)??"
    r" ?(?P<place>(?:\S*|/.*)\.\w+:\d+(?::\d+)?|\S*\.[ch]\w*|<null>)?"
    r" ?(?:\((?P<binary>[^()]+|/.+)\+0x[0-9a-f]+\)|\(<unknown module>\))?(?: \(BuildId: \w+\))?"
)
_OF_FAULTHANDLER = re.compile(r' *Binary file "(?P<binary>.*)"(?:, at (?P<function>\w*)\+0x\w+)? \[0x\w+\]')
_OF_RUST = re.compile(r" +\d+: +(?:0x\w+ - )?(?P<function>\S.*?)(?:::h[0-9a-f]{16})?")
_OF_GO = re.compile(r"(?:\S*/)?(?P<method>[\w.*()\[\]]+)\((?:[{.]|0x|\)).*")
_PLACE_OF_LAST_FRAME = re.compile(r" +at \S.*|\t\S.*\.go:\d+.*")
_NAMELESS_IN_FAULTHANDLER = re.compile(r'^ *Binary file "(/.*)", at \+(0x\w+) \[(0x\w+)\]$', re.MULTILINE)
_UNSYMBOLIZED = re.compile(
    r"^( *#\d+ 0x[0-9a-f]+) +\((.+)\+(0x[0-9a-f]+)\)(?: \(BuildId: \w+\))?$", re.MULTILINE
)
_LONGEST_FRAME = 2000  # A longer line is a script's own output, and slow to match.
_SYMBOLIZER_SECONDS = 60
_MOST_SYMBOLIZERS = 6
_NO_OFFSET = "0x7fffffffffff"  # ends a request
_ANSWER = re.compile(r"^(0x[0-9a-f]+)\n((?:.+\n)+)", re.MULTILINE)


@dataclass(frozen=True)
class Frame:
    function: str  # empty if the binary has no symbol for it
    place: str = ""  # FILE:LINE:COLUMN, as far as it is known
    binary: str = ""

    @property
    def file(self) -> str:
        return re.sub(r"(:\d+)+$", "", self.place)


def read_stacks(log: str) -> list[list[Frame]]:
    """Each run of frames, with the innermost frame first."""
    stacks: list[list[Frame]] = [[]]
    for line in log.splitlines():
        if frame := _read_frame(line):
            stacks[-1].append(frame)
        elif stacks[-1] and not _PLACE_OF_LAST_FRAME.fullmatch(line):
            stacks.append([])
    return [stack for stack in stacks if stack]


def _read_frame(line: str) -> Frame | None:
    if len(line) > _LONGEST_FRAME:
        return None
    if found := _OF_GO.fullmatch(line):
        return Frame(found["method"])
    for pattern in (_OF_SANITIZER, _OF_FAULTHANDLER, _OF_RUST):
        if found := pattern.fullmatch(line):
            parts = found.groupdict("")
            # This drops C++'s parameters, and the compiler's suffixes such as `.cold`.
            function = re.split(r"(?<=[\w>])[(.]", parts["function"].replace("<null>", ""))[0]
            return Frame(function, parts.get("place", ""), parts.get("binary", ""))
    return None


type _Build = tuple[str, int]  # a binary's path, and when it was written

_lock = threading.Lock()
_symbols: dict[_Build, dict[str, list[str]]] = {}
_symbolizers: dict[
    _Build, tuple[subprocess.Popen[bytes], contextlib.ExitStack]
] = {}  # the last used comes last


def symbolized(log: str) -> str:
    """Names the frames of a report that was made with `symbolize=0`.

    A sanitizer would read the debug information again for each crash, which takes longer than most runs.
    Here each address is looked up once.
    """
    log = _NAMELESS_IN_FAULTHANDLER.sub(r"    #0 \3 (\1+\2)", log)
    offsets: dict[str, set[str]] = {}
    for _, binary, offset in _UNSYMBOLIZED.findall(log):
        offsets.setdefault(binary, set()).add(offset)
    known = {binary: _look_up(binary, wanted) for binary, wanted in offsets.items()}

    def named(frame: re.Match[str]) -> str:
        calls = known[frame[2]].get(frame[3])
        return "\n".join(f"{frame[1]} in {call}" for call in calls) if calls else frame[0]

    return _UNSYMBOLIZED.sub(named, log)


def _look_up(binary: str, offsets: set[str]) -> dict[str, list[str]]:
    """For each offset, its function and then those that it was inlined into."""
    if not os.path.isfile(binary) or not shutil.which("llvm-symbolizer"):
        return {}
    with _lock:
        build = binary, os.stat(binary).st_mtime_ns
        known = _symbols.setdefault(build, {})
        if missing := sorted(offsets - known.keys()):
            answers = _answers(build, missing)
            for offset in missing:
                known[offset] = list(_calls(answers.get(int(offset, 16), []), f"({binary}+{offset})"))
        return known


def _answers(build: _Build, offsets: list[str]) -> dict[int, list[str]]:
    """The lines for each offset. A pool that closes ends every child, so the first try may fail."""
    request = "".join(f"{offset}\n" for offset in [*offsets, _NO_OFFSET]).encode()
    for _ in range(2):
        symbolizer = _symbolizer_of(build)
        reading = watch(symbolizer, Limits(_SYMBOLIZER_SECONDS), request, until=_NO_OFFSET.encode())
        if reading.answered:
            answers = _ANSWER.findall(os.fsdecode(reading.output))
            return {int(offset, 16): lines.splitlines() for offset, lines in answers}
        processes.finish(symbolizer, reading)
    return {}


def _symbolizer_of(build: _Build) -> subprocess.Popen[bytes]:
    """Starting one takes longer than most runs, so those of the last few binaries are kept."""
    if build in _symbolizers and _symbolizers[build][0].poll() is not None:
        _symbolizers.pop(build)[1].close()
    if build not in _symbolizers:
        if len(_symbolizers) == _MOST_SYMBOLIZERS:
            _symbolizers.pop(next(iter(_symbolizers)))[1].close()
        ending = contextlib.ExitStack()
        atexit.register(ending.close)
        # It would otherwise ask the distribution's server for debug information.
        started = processes.started(
            ["llvm-symbolizer", "--addresses", f"--obj={build[0]}"], {"DEBUGINFOD_URLS": ""}, subprocess.PIPE
        )
        _symbolizers[build] = ending.enter_context(started), ending
    _symbolizers[build] = _symbolizers.pop(build)
    return _symbolizers[build][0]


def _calls(lines: list[str], address: str) -> Iterable[str]:
    for function, place in zip(lines[::2], lines[1::2], strict=False):
        if function != "??":
            yield f"{function} {address if place.endswith(':0:0') else os.path.normpath(place)}"
