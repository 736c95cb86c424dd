"""Gives new corpus entries to a slower subject, beside the workers and within a small share of their time."""

import time
from concurrent.futures import Executor, Future

from harness.campaign.companions import NewEntries
from harness.campaign.corpus import Corpus
from harness.triage.queue import Source

_SHARE_OF_A_JOB = 0.05
_BATCH = 16
_SECONDS_IDLE = 1


class SecondCheck:
    def __init__(self, corpus: Corpus, source: Source, jobs: int) -> None:
        self._corpus, self._source = corpus, source
        self._share = min(1, _SHARE_OF_A_JOB * jobs)
        self._entries = NewEntries(corpus, with_present=False)
        self._waiting: list[str] = []
        self._running: Future[int] | None = None
        self._started = self._due = time.monotonic()
        self.checked = 0

    def advance(self, pool: Executor) -> None:
        """Never waits. The newest entries go first: they reach what is rarest."""
        now = time.monotonic()
        if self._running and self._running.done():
            self.checked += self._running.result()
            self._running, self._due = None, self._started + (now - self._started) / self._share
        if self._running or now < self._due:
            return
        self._waiting += self._entries.take()
        batch, self._waiting[-_BATCH:] = self._waiting[-_BATCH:], []
        self._started, self._due = now, now + _SECONDS_IDLE
        if batch:
            self._running = pool.submit(self._check, batch)

    def _check(self, names: list[str]) -> int:
        batch = [program for name in names if (program := self._corpus.read(name))]
        for program, verdict in zip(batch, self._source.subject.check(batch) if batch else [], strict=True):
            if verdict.finding:
                self._source.inbox.submit(verdict.finding.kind, program, verdict.finding.signature)
        return len(batch)
