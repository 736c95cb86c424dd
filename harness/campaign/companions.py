"""Work that goes on beside the workers."""

from concurrent.futures import Executor
from typing import Protocol

from harness.campaign.corpus import Corpus


class Companion(Protocol):
    def advance(self, pool: Executor) -> None:
        """Called many times a second, from the main thread. Long work goes to the pool."""


class NewEntries:
    """Hands out each entry of a corpus once."""

    def __init__(self, corpus: Corpus, *, with_present: bool) -> None:
        self._corpus = corpus
        self._seen = set() if with_present else corpus.names()

    def take(self) -> set[str]:
        new = self._corpus.names() - self._seen
        self._seen |= new
        return new

    def pass_over(self, name: str) -> None:
        self._seen.add(name)

    def take_whole(self) -> list[bytes]:
        """An entry that a worker is still writing comes with a later call."""
        whole = []
        for name in sorted(self.take()):
            if (program := self._corpus.read(name)) is None:
                self._seen.discard(name)
            else:
                whole.append(program)
        return whole
