"""The generator alone as an engine: the subject's own worker makes programs, and reads the corpus itself."""

from collections.abc import Sequence
from pathlib import Path

from harness.campaign.engines.interface import Engine, Launch


class Generator(Engine):
    def prepare(self, folder: Path, corpus: Path, names: Sequence[str], seed: int) -> Launch:
        return Launch(self.target.command, self.target.environment)

    def offer(self, folder: Path, entry: Path) -> None:
        """It has the corpus already."""
