"""Reads what oracle/prelude/portable.py prints. Any text gives some trace: the printer may be broken."""

import re
from dataclasses import dataclass
from typing import NamedTuple

BEGIN, END = "#objfuzz begin", "#objfuzz end"
_ENDINGS = ("done", "failed", "limit")
_LONGEST_DETAIL = 2000
_EVENT = re.compile(
    r"^([0-9]{1,9}) (start|value|enter|raise|print|final|done|failed|limit) ([ -~]*)\r?$", re.MULTILINE
)


class Event(NamedTuple):
    site: int
    kind: str
    detail: str

    @property
    def exception(self) -> str | None:
        """The name of the one that was raised."""
        return self.detail[1:].partition(">")[0] if self.kind in ("raise", "failed") else None

    @property
    def function(self) -> str | None:
        """The name of the one that was entered."""
        return self.detail.partition("(")[0].rpartition(".")[2] if self.kind == "enter" else None


GARBLED = Event(0, "failed", "<garbled output>")


@dataclass(frozen=True)
class Trace:
    events: list[Event]  # the last says how the program ended, unless the interpreter died
    death: str | None = None
    log: str = ""

    @property
    def is_whole(self) -> bool:
        return not self.death and self.events[-1].kind == "done"


def read_trace(output: str) -> Trace:
    """What comes before the beginning is noise from an earlier program."""
    body, end, _ = output.rpartition(BEGIN)[2].partition(END)
    events = [Event(int(site), kind, detail[:_LONGEST_DETAIL]) for site, kind, detail in _EVENT.findall(body)]
    if end and events and events[-1].kind in _ENDINGS and sum(one.kind in _ENDINGS for one in events) == 1:
        return Trace(events)
    return Trace([*(event for event in events if event.kind not in _ENDINGS), GARBLED])
