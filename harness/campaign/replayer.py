"""Runs stored entries once each on a sanitized fuzz target, and hands whatever fails to the inbox."""

import io
import tempfile
import time
from collections.abc import Collection
from concurrent.futures import Executor, Future
from pathlib import Path

from harness.campaign.companions import NewEntries
from harness.campaign.corpus import LONGEST_PROGRAM, digest
from harness.campaign.deaths import deaths, quick_key
from harness.campaign.engines.libfuzzer import LibFuzzer
from harness.campaign.worker import Surroundings
from harness.system import processes
from harness.system.errors import UserError

_SECONDS_BETWEEN_BATCHES = 3  # Starting the target costs as much as a hundred entries do.


def replay_entries(engine: LibFuzzer, surroundings: Surroundings, names: Collection[str]) -> set[str]:
    """Gives the entries that ran to their end and reached nothing that a smaller one had not."""
    corpus, redundant = surroundings.corpus, set[str]()
    entries = {name: program for name in sorted(names) if (program := corpus.read(name))}
    waiting = sorted(entries, key=lambda name: len(entries[name]))
    while waiting:
        with tempfile.TemporaryDirectory(prefix="objfuzz-") as name:
            folder = Path(name)
            launch = engine.prepare_replay(folder, corpus.folder, waiting)
            own = {"OBJFUZZ_WORK": name, "OBJFUZZ_REDUNDANT": f"{name}/redundant"}
            settings = {**surroundings.environment, **own, **launch.environment}
            ended = processes.run(launch.command, settings, cwd=launch.cwd)
            redundant |= _read_redundant(folder / "redundant")
            if ended.status == 0:
                break
            artifact = next(iter(deaths(folder)), None)
            program = artifact.read_bytes() if artifact else None
            last = next((one for one in waiting if entries[one][:LONGEST_PROGRAM] == program), None)
            if not artifact or not last:
                raise UserError(f"could not replay the corpus: {ended.complaint}")
        kind = artifact.name.partition("-")[0]
        surroundings.inbox.submit(kind, entries[last], quick_key(ended.stderr), ended.stderr)
        corpus.hold(entries[last])
        waiting = waiting[waiting.index(last) + 1 :]
    return redundant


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
