"""Runs every corpus entry once on the sanitized target, when unsanitized workers find them."""

import tempfile
import time
from concurrent.futures import Executor, Future
from pathlib import Path

from harness.campaign.companions import NewEntries
from harness.campaign.corpus import LONGEST_PROGRAM, Corpus, digest
from harness.campaign.deaths import deaths, quick_key
from harness.campaign.folder import Campaign
from harness.campaign.libfuzzer import LibFuzzer
from harness.campaign.triage import submit
from harness.system import processes
from harness.system.errors import UserError
from harness.system.files import write_whole

# Starting the target costs as much as a hundred entries do.
_SECONDS_BETWEEN_BATCHES = 3

type Deaths = dict[bytes, str]  # the quick key of each entry that ended the target


class Replayer:
    def __init__(self, campaign: Campaign, engine: LibFuzzer) -> None:
        self._campaign = campaign
        self._engine = engine
        self._corpus = Corpus(campaign)
        self._entries = NewEntries(self._corpus, with_present=True)
        self._running: tuple[Future[Deaths], int] | None = None
        self._due = 0.0
        self.replayed = 0

    def advance(self, pool: Executor) -> None:
        if time.monotonic() >= self._due:
            self.catch_up(pool)

    def catch_up(self, pool: Executor) -> bool:
        """Never waits. Says whether every entry has been replayed."""
        if self._running and self._running[0].done():
            self._store(self._running[0].result())
            self.replayed += self._running[1]
            self._running = None
        if not self._running:
            self._due = time.monotonic() + _SECONDS_BETWEEN_BATCHES
            if batch := self._entries.take_whole():
                self._running = pool.submit(self._replay, batch), len(batch)
        return not self._running

    def _replay(self, batch: list[bytes]) -> Deaths:
        found: Deaths = {}
        with tempfile.TemporaryDirectory(prefix="objfuzz-") as name:
            folder, entries = Path(name), Path(name, "entries")
            entries.mkdir()
            for program in (program[:LONGEST_PROGRAM] for program in batch):
                (entries / digest(program)).write_bytes(program)
            launch = self._engine.prepare_replay(entries, folder)
            settings = {**launch.environment, **self._campaign.worker_settings(self._engine.setup.target)}
            while (ended := processes.run(launch.command, settings)).status != 0:
                artifact = next(iter(deaths(folder)), None)
                if artifact is None or (program := artifact.read_bytes()) in found:
                    raise UserError(f"the sanitized replay failed: {ended.complaint}")
                found[program] = quick_key(ended.stderr)
                artifact.unlink()
                (entries / digest(program)).unlink(missing_ok=True)
        return found

    def _store(self, found: Deaths) -> None:
        for program, key in found.items():
            write_whole(artifact := self._campaign.work / f"crash-{digest(program)}", program)
            submit(artifact, key, self._campaign.inbox(self._engine.setup.target))
            self._corpus.hold(program)
