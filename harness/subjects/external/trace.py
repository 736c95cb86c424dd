"""Reads what oracle/prelude/portable.py prints. Any text gives some trace: the printer may be broken."""

import builtins
import functools
import re
from dataclasses import dataclass
from typing import NamedTuple

from harness.subjects.crash import Crash
from harness.subjects.external.interpreter import Outcome, without_addresses

BEGIN, END, START = "#objfuzz begin", "#objfuzz end", "0 start\n"
PUBLIC_TYPES = [name for name, value in vars(builtins).items() if isinstance(value, type)]
# What the tracer may misprint on an interpreter, which is then shown by its type alone.
MASKS = {
    "float": r"(?<![\w#])-?(?:\d[\d.e+-]*|inf|nan)f\b",
    "type": r"\btype\('[^']*'\)",
    "bytes": r"\bb'[^']*'",
    "str": r"(?<![\w'])'(?! ?[,:)])[^']*\\[0-9a-f]{2,}[^']*'",
    "int": r"\bint#-?\d+|-?\b\d{10,}",
    "set": r"\bset\(.*\)",
}
_LONGEST_DETAIL = 4000
_EVENT = re.compile(r"^([0-9]{1,9}) (value|enter|raise|limit) ([ -~]*)$", re.MULTILINE)
_TOKEN = re.compile(
    rf"type\('(?P<type>[^']*)'\)|(?P<text>b?'[^']*')|(?P<real>{MASKS['float']})|(?P<name>[^\s\d(),:'#+-][^(),:'#]*)"
)
# Generated programs call their classes K0, K1 and so on.
_PUBLIC_NAME = re.compile(rf"{'|'.join(PUBLIC_TYPES)}|K\d+|None|True|False|NotImplemented")


class Event(NamedTuple):
    site: int
    kind: str
    detail: str

    @property
    def exception(self) -> str | None:
        """The name of the one that was raised."""
        return self.detail.partition("(")[0] if self.kind == "raise" else None

    @property
    def function(self) -> str | None:
        """The name of the one that was entered."""
        return self.detail.partition("(")[0].rpartition(".")[2] if self.kind == "enter" else None

    def __str__(self) -> str:
        detail = re.sub(r"\\([0-9a-f]{1,5});", lambda code: chr(int(code[1], 16)), self.detail)
        detail = re.sub(_TOKEN, _plainly, detail) if "f" in detail and "\\" not in self.detail else detail
        if self.exception:
            message = without_addresses(detail.partition("(")[2][:-1].removeprefix("'").removesuffix("'"))
            return f"raises {self.exception}: {message}" if message else f"raises {self.exception}"
        verb = {"enter": "calls", "value": "gives", "limit": "runs on and on"}.get(self.kind, "goes on")
        return f"{verb} {without_addresses(detail)}".strip()


NOTHING = Event(0, "", "")  # what follows the last event of a statement


@dataclass(frozen=True)
class Trace:
    statements: list[str]  # the events of each top-level statement that began
    death: str | None = None
    crash: Crash | None = None
    log: str = ""
    rejection: str | None = None  # what the interpreter said, if it would not compile the program
    rejected_line: int = 0  # of the program, from 1, if it said that too
    shared_death: Outcome | None = None  # of a process that it shared with others, if none dies alone

    @property
    def events(self) -> list[Event]:
        return [event for statement in self.statements for event in events_of(statement)]


def read_traces(output: str) -> tuple[list[Trace], list[str]]:
    """Those of the programs that ended, and the statements of the next. All other output is passed over."""
    *ended, rest = output.split(END)
    return [Trace(_statements_in(one)) for one in ended], _statements_in(rest)


def _statements_in(output: str) -> list[str]:
    return output.rpartition(BEGIN)[2].split(START)[1:]


def events_of(statement: str) -> list[Event]:
    return [
        Event(int(site), kind, detail[:_LONGEST_DETAIL]) for site, kind, detail in _EVENT.findall(statement)
    ]


@functools.lru_cache(maxsize=1 << 16)
def essence(kind: str, detail: str, masked: tuple[str, ...]) -> str:
    """Without messages, line numbers, default reprs and the names of types that have no public one."""
    if kind == "raise":
        return detail.partition("(")[0]
    detail = re.sub(r"(?<='__firstlineno__': )\d+", "0", detail)
    for name in masked:
        detail = re.sub(MASKS[name], name, detail)
    detail = _TOKEN.sub(_essence_of_token, detail)
    return re.sub(r"set\(([^()]*)\)", lambda items: f"set({', '.join(sorted(items[1].split(', ')))})", detail)


def _plainly(token: re.Match[str]) -> str:
    """A float has as many digits as its printer chose."""
    try:
        return repr(float(token[0][:-1])) if token["real"] else token[0]
    except ValueError:
        return token[0]


def _essence_of_token(token: re.Match[str]) -> str:
    if name := token["type"] or token["name"]:
        return token[0] if _PUBLIC_NAME.fullmatch(name) else "<private>"
    return "<repr>" if "<" in token[0] else _plainly(token)
