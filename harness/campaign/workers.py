"""Keeps a campaign's workers running, and shares their entries among them.

A worker starts from as many entries as it can load in a few seconds. It is given the rest, and what others
find, no faster than a share of the programs that it runs. So it fuzzes at once, whatever the corpus's size.
"""

import itertools
import random
import re
import time
from collections.abc import Sequence
from pathlib import Path

from harness.campaign.corpus import Corpus
from harness.campaign.engines.interface import Engine
from harness.campaign.folder import Campaign
from harness.campaign.worker import Surroundings, Worker, WorkFolder, stop
from harness.subjects.totals import Totals
from harness.system.errors import UserError

_FAILURES_IN_A_ROW = 5
_SECONDS_BETWEEN_EXCHANGES = 1
_SEED_STRIDE = 1_000_003  # so that campaigns with neighbouring seeds share no worker's seed
_LOADED_PER_SECOND = 150  # of the run, which is about a tenth of what a worker can do
_LOADED_AT_LEAST, _LOADED_AT_MOST = 1000, 6000
_PROGRAMS_PER_ENTRY = 5


class Workers:
    """Call it from one thread, which must outlast the workers."""

    def __init__(self, campaign: Campaign, surroundings: Surroundings, seed: int, seconds: float) -> None:
        self._campaign, self._surroundings = campaign, surroundings
        self._corpus = surroundings.corpus
        self._next_seed = seed
        self._running: list[Worker] = []
        self._ended = Totals()
        self._failures = 0
        self._next_exchange = 0.0
        self._replacements = 0
        self.most_loaded = min(max(round(_LOADED_PER_SECOND * seconds), _LOADED_AT_LEAST), _LOADED_AT_MOST)
        self.stabilities: list[float] = []

    @property
    def restarts(self) -> int:
        return self._replacements + sum(worker.folder.deaths.total() for worker in self._running)

    def start(self, engines: Sequence[Engine]) -> None:
        """A worker for each."""
        for index, engine in enumerate(engines):
            self._spawn(engine, self._campaign.work / f"{self._surroundings.inbox.path.name}-{index}")

    def tend(self) -> None:
        for worker in [worker for worker in self._running if worker.has_ended]:
            self._replace(worker)
        if time.monotonic() >= self._next_exchange:
            self._exchange()
            self._next_exchange = time.monotonic() + _SECONDS_BETWEEN_EXCHANGES

    def stop(self) -> None:
        stop(self._running)
        for worker in list(self._running):
            self._reap(worker)

    def totals(self) -> Totals:
        return sum((worker.folder.totals() for worker in self._running), self._ended)

    def _spawn(self, engine: Engine, path: Path) -> None:
        names = self._corpus.sample(self.most_loaded, random.Random(self._next_seed))
        worker = Worker(engine, path, self._surroundings, names, self._next_seed)
        worker.folder.known |= set(names)
        self._running.append(worker)
        self._next_seed += _SEED_STRIDE

    def _replace(self, worker: Worker) -> None:
        """Gives up when workers keep dying with no input to blame."""
        worker.kill()
        worker.folder.collect()
        has_failed = worker.process.returncode != 0 and not worker.folder.has_fatal_input
        self._failures = self._failures + 1 if has_failed else 0
        if self._failures >= _FAILURES_IN_A_ROW:
            raise UserError(f"the workers keep failing: {worker.complaint}")
        self._replacements += not worker.folder.has_fatal_input
        self._reap(worker)
        self._spawn(worker.engine, worker.folder.path)

    def _exchange(self) -> None:
        for worker in self._running:
            worker.folder.collect()
        names = self._corpus.names()
        for worker in self._running:
            allowance = max(0, worker.folder.totals().programs // _PROGRAMS_PER_ENTRY - worker.offered)
            due = list(itertools.islice(names - worker.folder.known, allowance))
            for name in filter(self._corpus.read, due):
                worker.engine.offer(worker.folder.path, self._corpus.path_of(name))
            worker.folder.known.update(due)
            worker.offered += len(due)

    def _reap(self, worker: Worker) -> None:
        worker.folder.collect()
        self._running.remove(worker)
        self._ended += worker.folder.totals()
        self._replacements += worker.folder.deaths.total()
        if (stability := worker.engine.stability(worker.folder.path)) is not None:
            self.stabilities.append(stability)
        worker.folder.remove()


def salvage(campaign: Campaign) -> None:
    """Takes over what the workers of a killed run left. Each one's folder is named after its inbox."""
    for inbox in campaign.inboxes():
        for path in campaign.work.glob("*/"):
            if re.fullmatch(rf"{inbox.path.name}-\d+", path.name) and not path.is_symlink():
                WorkFolder(path, Corpus(campaign), inbox).remove()
