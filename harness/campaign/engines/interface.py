"""What a campaign needs from a fuzzing engine.

A worker is a process with a folder of its own. No engine writes to the corpus: what it finds is checked and
copied there, so neither a crash nor a full disk can harm an entry.
"""

import abc
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.subjects.interface import FuzzTarget

NEW_ENTRIES = "new"  # in a worker's folder

# Symbols would make each crash take many times longer. Triage looks them up for the few that it keeps.
_NO_SYMBOLS = {
    "ASAN_OPTIONS": "symbolize=0:abort_on_error=1",
    "UBSAN_OPTIONS": "symbolize=0:handle_abort=1:handle_sigill=1",
    "TSAN_OPTIONS": "symbolize=0:handle_segv=1:handle_sigbus=1:handle_sigfpe=1",
}


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    environment: Mapping[str, str]
    cwd: Path | None = None


class Engine(abc.ABC):
    def __init__(self, target: FuzzTarget) -> None:
        self.target = target

    @abc.abstractmethod
    def prepare(self, folder: Path, corpus: Path, names: Sequence[str], seed: int) -> Launch:
        """A worker that starts from those entries of the corpus."""

    @abc.abstractmethod
    def offer(self, folder: Path, entry: Path) -> None:
        """Gives a running worker an entry that another has found."""

    def ask_to_stop(self, folder: Path, process: subprocess.Popen[bytes]) -> None:
        """It saves its statistics first."""
        process.terminate()

    def stability(self, folder: Path) -> float | None:
        """The percentage of edges that an ended worker found to repeat, if it measures that."""
        return None

    def _settings_without_symbols(self) -> dict[str, str]:
        own = self.target.environment
        return {**own, **{name: f"{own.get(name, '')}:{value}" for name, value in _NO_SYMBOLS.items()}}
