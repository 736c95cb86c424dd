"""What a campaign needs from a fuzzing engine."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol


class Engine(Protocol):
    """A worker has a folder of its own, where it leaves the input that ended it."""

    name: str
    target: str
    program: Path
    environment: Mapping[str, str]

    def command(self, corpus: Path, folder: Path, seed: int, seconds: float | None) -> list[str]:
        """A worker that reads and extends the corpus, and exits 0 after about that long if it is given."""

    def artifacts(self, folder: Path) -> list[Path]: ...

    def quick_key(self, log: str) -> str:
        """Equal for deaths that likely have one cause. It only decides which of them are triaged."""
