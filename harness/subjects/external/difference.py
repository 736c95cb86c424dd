"""Where a trace parts from the expected one. Each top-level statement is compared by itself."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.subjects.external.cases import Case
from harness.subjects.external.causes import missing_name
from harness.subjects.external.trace import NOTHING, PUBLIC_TYPES, Event, Trace, essence, events_of

SYSTEM_ERROR = "SystemError"
VALUES, WORDING, REFUSED = "gives another value", "is worded differently", "is not compiled"
_MESSAGE = re.compile(r"^(\d+ raise \w+).*", re.MULTILINE)
_NAMING = re.compile(r"<[^<>]*>|^gives [\w-]+$")  # a default repr, or the name of a type
_PARTICULARS = re.compile(
    rf"(?<!n)'.*?'|<.*>|\S*\.\w+|\b(?:[A-Za-z]\d+|0x\w*|\d+|{'|'.join(PUBLIC_TYPES)}|NoneType|function|method)\b"
)


@dataclass(frozen=True)
class Difference:
    case: Case
    trace: Trace
    index: int  # of the top-level statement
    expected: Event = NOTHING
    actual: Event = NOTHING
    is_wording: bool = False

    @property
    def death(self) -> str | None:
        """A SystemError counts as one."""
        return self.trace.death or (SYSTEM_ERROR if self.actual.exception == SYSTEM_ERROR else None)

    @functools.cached_property
    def missing_name(self) -> str | None:
        is_unbound = self.actual.exception == "NameError" and not self.is_wording
        return missing_name(str(self.actual)) if is_unbound else None

    @functools.cached_property
    def shape(self) -> str:
        """What reduction keeps. It is loose, so that different programs end at the same small one."""
        if self.death:
            return self.death
        if self.trace.rejection:
            return f"{REFUSED}: {_PARTICULARS.sub('_', self.trace.rejection)}"
        if self.is_wording:
            return f"{WORDING}: {self.expected.kind}"
        if self.missing_name:
            return f"lacks `{self.missing_name}`"
        if self.actual.exception:
            return _complaint(self.actual)
        if any(self.hooks):
            wanted, called = self.hooks
            return f"does not call `{wanted}`" if wanted else f"calls `{called}`"
        if self.expected.exception:
            return _complaint(self.expected).replace("raises", "does not raise", 1)
        return VALUES

    @functools.cached_property
    def operation(self) -> str:
        """That of the statement in which the two part, such as `list.pop()`."""
        own = (event.site for event in (self.actual, self.expected) if event.kind in ("value", "raise"))
        site = str(next(own, "")) or "".join(self.case.top_sites[self.index : self.index + 1])
        return self.case.operation_at(site) or "a lambda"

    @property
    def key(self) -> str:
        """Differences that likely have one cause have the same, even before they are reduced."""
        is_plain = self.is_wording or self.missing_name or (self.trace.crash and self.trace.crash.function)
        return self.shape if is_plain else f"{self.operation}: {self.shape}"

    def is_like(self, other: Difference) -> bool:
        """Any two values will do for a shape, so a wrong value must come from the same operation."""
        if self.shape == VALUES and not self.operation.startswith("after "):
            return self.key == other.key
        return self.shape == other.shape and self._message == other._message

    def may_recur_in(self, case: Case) -> bool:
        """False if what is expected of that program rules out a difference like this one."""
        if self.death or self.trace.rejection or self.is_wording or self.actual.exception:
            return True
        if any(self.hooks):
            return not self.hooks[0] or self.hooks[0] in case.hooks_in(case.trace)
        if self.expected.exception:
            return f" raise {self.expected.exception.rstrip('0123456789')}" in case.trace
        return self.operation.startswith("after ") or self.operation in case.operation_lines

    @property
    def _message(self) -> str:
        """A shape leaves out too much of it to keep a reduction from sliding to another fault."""
        event = self.actual if self.actual.exception else self.expected
        is_kept = event.exception and not self.is_wording and not any(self.hooks[1:])
        # Which attribute CPython misses is no part of a failure to raise.
        text = str(event) if self.actual.exception else re.sub(r"(?<=attribute ')\w+", "x", str(event))
        return re.sub(r"\b(?:[A-Za-z]?\d+|0x\w+|[xyz])\b", "_", text) if is_kept else ""

    def is_same(self, other: Difference) -> bool:
        return self.is_like(other) and self.sides == other.sides

    @property
    def sides(self) -> tuple[str, str]:
        """What CPython does, and what the other does."""
        if self.trace.rejection:
            return "runs it", f"{REFUSED}: {self.trace.rejection}"
        return ("runs it", self.trace.death) if self.trace.death else (str(self.expected), str(self.actual))

    @property
    def brief(self) -> str:
        """For the probes' patterns. A call is given by the hook's name alone."""
        return " | ".join(
            f"calls {hook}" if hook else side for hook, side in zip(self.hooks, self.sides, strict=True)
        )

    @functools.cached_property
    def hooks(self) -> tuple[str, ...]:
        """The one that each side calls here, or an empty name."""
        events = self.expected, self.actual
        return tuple(self.case.role_of(one.function, one.site) if one.function else "" for one in events)


def differences(case: Case, trace: Trace, masked: tuple[str, ...] = ()) -> Iterator[Difference]:
    """The first in each statement. A death stands alone, and wording counts only if nothing else differs."""
    if trace.death:
        yield Difference(case, trace, max(0, min(len(trace.statements), len(case.expected)) - 1))
        return
    if trace.rejection:
        before = case.source.split("\n")[: trace.rejected_line] if trace.rejected_line else None
        starts = sum(line.startswith("t_start(") for line in before) if before else len(case.expected)
        yield Difference(case, trace, max(0, starts - 1))
        return
    wording, differs = None, False
    statements = itertools.chain(trace.statements, itertools.repeat(""))
    for index, (wanted, shown) in enumerate(zip(case.expected, statements, strict=False)):
        if wanted == shown or (differs and _MESSAGE.sub(r"\1", wanted) == _MESSAGE.sub(r"\1", shown)):
            continue
        for one, other in itertools.zip_longest(events_of(wanted), events_of(shown), fillvalue=NOTHING):
            if one == other:
                continue
            if one[:2] != other[:2] or essence(*one[1:], masked) != essence(*other[1:], masked):
                differs = True
                yield Difference(case, trace, index, one, other)
                break
            if not wording and not differs and _is_worded_differently(one, other, masked):
                wording = Difference(case, trace, index, one, other, is_wording=True)
    if wording and not differs:
        yield wording


def _is_worded_differently(one: Event, other: Event, masked: tuple[str, ...]) -> bool:
    """The trace of a RecursionError has no message, and a long text is cut off somewhere in its reprs."""
    if one.exception:
        return one.exception != "RecursionError" and str(one) != str(other)
    return not masked and _NAMING.findall(str(one))[:2] != _NAMING.findall(str(other))[:2]


@functools.lru_cache(maxsize=1 << 14)
def _masked_message(message: str) -> str:
    return _PARTICULARS.sub("_", message) if " " in message else ""


def _complaint(event: Event) -> str:
    """The exception and its message, without names and numbers."""
    name, _, message = event.detail.partition("(")
    message = message[1:-2].replace("\\27;", "'")
    message = _masked_message(message)
    return f"raises {name.rstrip('0123456789')}{': ' * bool(message)}{message}"
