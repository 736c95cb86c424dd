"""Gives new corpus entries to the loops, beside the workers and within a small share of their time."""

import time
from concurrent.futures import Executor, Future

from harness.campaign.companions import NewEntries
from harness.campaign.corpus import Corpus, digest
from harness.campaign.folder import Campaign
from harness.campaign.triage import submit
from harness.subjects.runtime.checker import LOOP, Checker
from harness.subjects.verdict import Verdict
from harness.system.files import write_whole

_SHARE_OF_A_JOB = 0.05
_BATCH = 16
_SECONDS_IDLE = 1


class Looper:
    def __init__(self, campaign: Campaign, checker: Checker, jobs: int) -> None:
        self._campaign = campaign
        self._checker = checker
        self._share = min(1, _SHARE_OF_A_JOB * jobs)
        self._corpus = Corpus(campaign)
        self._entries = NewEntries(self._corpus, with_present=False)
        self._waiting: list[str] = []
        self._running: Future[list[tuple[bytes, Verdict]]] | None = None
        self._started = self._due = time.monotonic()
        self.looped = 0

    def advance(self, pool: Executor) -> None:
        """Never waits. The newest entries go first: they reach what is rarest."""
        now = time.monotonic()
        if self._running and self._running.done():
            self._store(self._running.result())
            self._running, self._due = None, self._started + (now - self._started) / self._share
        if self._running or now < self._due:
            return
        self._waiting += self._entries.take()
        batch, self._waiting[-_BATCH:] = self._waiting[-_BATCH:], []
        self._started, self._due = now, now + _SECONDS_IDLE
        if batch:
            self._running = pool.submit(self._check, batch)

    def _check(self, names: list[str]) -> list[tuple[bytes, Verdict]]:
        batch = [program for name in names if (program := self._corpus.read(name))]
        return list(zip(batch, self._checker.check(batch, LOOP), strict=True))

    def _store(self, results: list[tuple[bytes, Verdict]]) -> None:
        self.looped += len(results)
        for program, verdict in results:
            if verdict.finding:
                write_whole(artifact := self._campaign.work / f"crash-{digest(program)}", program)
                submit(artifact, verdict.finding.signature, self._campaign.inbox(LOOP))
