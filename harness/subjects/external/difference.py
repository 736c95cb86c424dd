"""The first place where two traces part. Wording counts only if nothing else differs."""

import builtins
import functools
import re
from dataclasses import dataclass

from harness.subjects.external.cases import Case
from harness.subjects.external.interpreter import without_addresses
from harness.subjects.external.trace import Event, Trace

SYSTEM_ERROR = "SystemError"
VALUES = ("gives",)  # the shape of a difference in a value alone
_PUBLIC_TYPES = "|".join(name for name, value in vars(builtins).items() if isinstance(value, type))
# Generated programs call their classes K0, K1 and so on.
_PRIVATE_TYPE = re.compile(rf"<(?!(?:{_PUBLIC_TYPES}|K\d+)>)[^<>]*>")
_DEFAULT_REPR = re.compile(r"'[^']*<[^']*'")
_PARTICULARS = re.compile(
    rf"(?<!n)'.*?'|<.*>|\S*\.\w+|\b(?:[A-Za-z]\d+|0x\w*|\d+|{_PUBLIC_TYPES}|NoneType|function|method)\b"
)


@dataclass(frozen=True)
class Difference:
    case: Case
    traces: tuple[Trace, Trace]  # CPython's, and the other's
    expected: Event
    actual: Event
    index: int = 0  # of those events
    death: str | None = None  # a SystemError counts as one
    is_wording: bool = False

    @functools.cached_property
    def shape(self) -> tuple[str, ...]:
        """What reduction keeps. It is loose, so that different programs end at the same small one."""
        if self.death:
            return self.death, self.last_words
        if self.is_wording:
            return "wording", self.expected.kind
        if self.actual.exception:
            return "it raises", _complaint(self.actual)
        if self.expected.function or self.actual.function:
            return "calls", *(
                (one.function or "").rstrip("0123456789") for one in (self.expected, self.actual)
            )
        if self.expected.exception:
            return "CPython raises", _complaint(self.expected)
        return VALUES

    @property
    def last_words(self) -> str:
        """Those of an interpreter that aborts, which tell one abort from another."""
        lines = re.findall(r"(?im)^.*(?:fatal|panic|assert|SUMMARY).*", self.traces[1].log)
        return re.sub(r"0x\w+|\d+", "N", lines[-1].strip())[:120] if lines else ""

    @property
    def sides(self) -> tuple[str, str]:
        """What CPython does, and what the other does."""
        return spelled(self.expected), self.death if self.traces[1].death and self.death else spelled(
            self.actual
        )

    @property
    def brief(self) -> str:
        """For the probes' patterns. A call is given by the hook's name alone."""
        return " | ".join(
            f"calls {hook}" if hook else side for hook, side in zip(self.hooks, self.sides, strict=True)
        )

    @property
    def hooks(self) -> tuple[str, ...]:
        """The one that each side calls here, or an empty name."""
        return tuple(
            self.case.role_of(one.function) if one.function else "" for one in (self.expected, self.actual)
        )


def first_difference(case: Case, expected: Trace, actual: Trace) -> Difference | None:
    at = functools.partial(Difference, case, (expected, actual))
    if actual.death:
        return at(expected.events[-1], Event(0, "died", ""), death=actual.death)
    if expected.events == actual.events:
        return None
    if (error := _system_error(actual)) and not _system_error(expected):
        return at(expected.events[-1], error, death=SYSTEM_ERROR)
    wording = None
    for index, (one, other) in enumerate(zip(expected.events, actual.events, strict=False)):
        if one == other:
            continue
        if _essence(one) != _essence(other):
            return at(one, other, index)
        if not wording and without_addresses(one.detail) != without_addresses(other.detail):
            wording = at(one, other, index, is_wording=True)
    return wording


def spelled(event: Event) -> str:
    detail = re.sub(
        r"\\([0-9a-f]{1,5});", lambda code: chr(int(code[1], 16)), without_addresses(event.detail)
    )
    if event.exception:
        message = detail.partition("> ")[2].removeprefix("'").removesuffix("'")
        return f"raises {event.exception}: {message}" if message else f"raises {event.exception}"
    verbs = {"enter": "calls", "value": "gives", "print": "prints", "final": "ends with"}
    if event.kind in verbs:
        return f"{verbs[event.kind]} {detail}"
    return "runs on and on" if event.kind == "limit" else "goes on"


def _essence(event: Event) -> Event:
    """Without messages, default reprs and the names of types that have no public one."""
    detail = event.exception or _PRIVATE_TYPE.sub("<>", _DEFAULT_REPR.sub("repr", event.detail))
    return Event(event.site, event.kind, detail)


def _complaint(event: Event) -> str:
    """The exception and its message, without names and numbers."""
    name, _, message = spelled(event).partition(": ")
    return f"{name.rstrip('0123456789')}: {_PARTICULARS.sub('_', message) if ' ' in message else ''}"


def _system_error(trace: Trace) -> Event | None:
    return next((event for event in trace.events if event.exception == SYSTEM_ERROR), None)
