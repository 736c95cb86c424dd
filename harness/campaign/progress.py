"""A campaign's progress on standard error: a live bar on a terminal, and else a line now and then."""

import sys
from typing import Self

import rich.progress

from harness.subjects.totals import Totals
from harness.system.console import counted, say, terminal

_SECONDS_BETWEEN_FRAMES = 0.5
_SECONDS_BETWEEN_LINES = 5
_MOST_LINES = 200


class Progress:
    def __init__(self, seconds: float) -> None:
        self._live = sys.stderr.isatty() and terminal(stderr=True).is_interactive
        between_lines = max(_SECONDS_BETWEEN_LINES, seconds / _MOST_LINES)
        self._interval = _SECONDS_BETWEEN_FRAMES if self._live else between_lines
        self._due = self._interval
        self._bar = rich.progress.Progress(
            rich.progress.TimeElapsedColumn(),
            rich.progress.BarColumn(bar_width=12),
            rich.progress.TextColumn("{task.description}", markup=False),
            console=terminal(stderr=True),
            auto_refresh=False,
            transient=True,
        )
        self._task = self._bar.add_task("starting", total=seconds)

    def __enter__(self) -> Self:
        if self._live:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._live:
            self._bar.stop()

    def is_due(self, elapsed: float) -> bool:
        return elapsed >= self._due

    def show(self, elapsed: float, totals: Totals, corpus: int, findings: int) -> None:
        self._due = elapsed + self._interval
        rate = f"{totals.ops / elapsed:,.0f} ops/s"
        status = ", ".join(
            [counted(totals.programs, "program"), rate, f"corpus {corpus:,}", counted(findings, "finding")]
        )
        if self._live:
            self._bar.update(self._task, completed=elapsed, description=status, refresh=True)
        else:
            say(f"{elapsed:.0f} s: {status}")
