"""What a campaign needs from a fuzzing engine. Each worker is a process with a folder of its own."""

import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from harness.campaign.corpus import Corpus
from harness.subjects.cpython.oracle import Oracle
from harness.subjects.runtime.threads import Rig

SAMPLE = "sample"  # in a worker's folder: its corpus, if that is only a sample of the campaign's

# Symbols would make each crash take many times longer. Triage looks them up for the few that it keeps.
NO_SYMBOLS = {
    "ASAN_OPTIONS": "symbolize=0:abort_on_error=1",
    "UBSAN_OPTIONS": "symbolize=0:handle_abort=1:handle_sigill=1",
    "TSAN_OPTIONS": "symbolize=0",
}


@dataclass(frozen=True)
class Setup:
    """What is fuzzed, whichever the engine."""

    target: str
    oracle: Oracle
    environment: Mapping[str, str]
    sanitized: bool = True
    rig: Rig | None = None  # of the threads target


@dataclass(frozen=True)
class Launch:
    command: list[str]
    environment: Mapping[str, str]


class Engine(Protocol):
    setup: Setup
    program: Path
    survives_crashes: bool

    def ensure(self) -> None:
        """Builds what it runs."""

    def prepare(self, corpus: Path, folder: Path, seed: int, seconds: float | None) -> Launch:
        """A worker that reads and extends the corpus, and exits 0 after about that long if it is given."""

    def exchange(self, folder: Path, corpus: Corpus) -> None:
        """Gives a worker and the corpus each other's new entries, unless the worker sees to that."""

    def ask_to_stop(self, folder: Path, process: subprocess.Popen[bytes]) -> None:
        """It saves its statistics first."""

    def stability(self, folder: Path) -> float | None:
        """The percentage of edges that an ended worker found to repeat, if it measures that."""
