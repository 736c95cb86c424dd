"""Runs stored entries once each on a sanitized fuzz target, and hands whatever fails to the inbox."""

import io
import tempfile
import time
from collections.abc import Collection
from concurrent.futures import Executor, Future
from pathlib import Path

from harness.campaign.companions import NewEntries
from harness.campaign.corpus import digest
from harness.campaign.engines.libfuzzer import LibFuzzer
from harness.campaign.worker import Surroundings, WorkFolder
from harness.system import processes
from harness.system.errors import UserError

_SECONDS_BETWEEN_BATCHES = 3  # Starting the target costs as much as a hundred entries do.


def replay_entries(engine: LibFuzzer, surroundings: Surroundings, names: Collection[str]) -> set[str]:
    """Gives the entries that ran to their end and reached nothing that a smaller one had not."""
    corpus = surroundings.corpus
    whole = [name for name in sorted(names) if corpus.read(name)]
    if not whole:
        return set()
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as name:
        folder = Path(name)
        launch = engine.prepare_replay(folder, corpus.folder, whole)
        own = {"OBJFUZZ_WORK": name, "OBJFUZZ_REDUNDANT": f"{name}/redundant"}
        ended = processes.run(
            launch.command, {**surroundings.environment, **own, **launch.environment}, cwd=launch.cwd
        )
        WorkFolder(folder, corpus, surroundings.inbox).collect_deaths()
        if ended.status != 0:
            raise UserError(f"could not replay the corpus: {ended.complaint}")
        return _read_redundant(folder / "redundant")


def _read_redundant(path: Path) -> set[str]:
    """Each program follows a line with its size. One that was cut short has no entry's digest."""
    records = io.BytesIO(path.read_bytes() if path.exists() else b"")
    names = set()
    while (size := records.readline().removesuffix(b"\n")).isdigit():
        names.add(digest(records.read(int(size))))
    return names


class Replayer:
    """The companion of unsanitized workers."""

    def __init__(self, engine: LibFuzzer, surroundings: Surroundings) -> None:
        self._engine, self._surroundings = engine, surroundings
        self._entries = NewEntries(surroundings.corpus, with_present=True)
        self._running: tuple[Future[set[str]], int] | None = None
        self._due = 0.0
        self.replayed = 0

    def advance(self, pool: Executor) -> None:
        if time.monotonic() >= self._due:
            self.catch_up(pool)

    def catch_up(self, pool: Executor) -> bool:
        """Never waits. Says whether every entry has been replayed."""
        if self._running and self._running[0].done():
            self._running[0].result()
            self.replayed += self._running[1]
            self._running = None
        if not self._running:
            self._due = time.monotonic() + _SECONDS_BETWEEN_BATCHES
            if names := self._entries.take():
                self._running = (
                    pool.submit(replay_entries, self._engine, self._surroundings, names),
                    len(names),
                )
        return not self._running
