"""One run of a campaign: fuzz while triaging on the side, then finish the triage within a time cap."""

import contextlib
import math
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from harness.campaign.companions import Companion
from harness.campaign.corpus import Corpus
from harness.campaign.engine import Engine
from harness.campaign.folder import Campaign
from harness.campaign.looper import Looper
from harness.campaign.progress import Progress
from harness.campaign.replayer import Replayer
from harness.campaign.review import Review
from harness.campaign.triage import Triage
from harness.campaign.workers import Workers
from harness.subjects.totals import Totals
from harness.system import processes
from harness.system.console import counted, say

_POLL_SECONDS = 0.05
_WORKERS_PER_TRIAGE_JOB = 8
_TRIAGE_SECONDS_LEAST, _TRIAGE_SECONDS_MOST = 30, 600


@dataclass(frozen=True)
class Plan:
    seconds: float
    jobs: int
    seed: int

    @property
    def triage_seconds(self) -> float:
        return min(max(self.seconds / 2, _TRIAGE_SECONDS_LEAST), _TRIAGE_SECONDS_MOST)


@dataclass(frozen=True)
class Outcome:
    totals: Totals
    seconds: float  # spent fuzzing
    restarts: int
    corpus: int
    interrupted: bool
    looped: int  # new entries that also ran lifted, in a loop
    replayed: int  # entries that were run again sanitized
    review: Review
    stability: float | None  # the lowest that an AFL++ worker reports, in percent


@dataclass
class Interruption:
    requested: bool = False


@dataclass
class Crew:
    """All that works on a campaign during one run."""

    engines: Sequence[Engine]  # of each worker
    triage: Triage
    review: Callable[[], Review]
    looper: Looper | None = None
    replayer: Replayer | None = None
    others: Sequence[Companion] = ()

    @property
    def companions(self) -> list[Companion]:
        return [one for one in (self.looper, self.replayer, *self.others) if one]


class _Session:
    def __init__(
        self, campaign: Campaign, crew: Crew, plan: Plan, pool: Executor, interruption: Interruption
    ) -> None:
        self._campaign = campaign
        self._crew = crew
        self._plan = plan
        self._pool = pool
        self._interruption = interruption
        self._workers = Workers(campaign, plan.seed)
        self._reviewing: Future[Review] | None = None
        self._review: Review | None = None

    def run(self) -> Outcome:
        crew, workers = self._crew, self._workers
        started = time.monotonic()
        try:
            workers.start(crew.engines)
            self._fuzz()
            seconds = time.monotonic() - started
        finally:
            workers.stop()
        self._finish()
        totals = workers.totals()
        crew.triage.count_hits(totals.hits)
        return Outcome(
            totals=totals,
            seconds=seconds,
            restarts=workers.restarts,
            corpus=Corpus(self._campaign).size(),
            interrupted=self._interruption.requested,
            looped=crew.looper.looped if crew.looper else 0,
            replayed=crew.replayer.replayed if crew.replayer else 0,
            review=self._review or Review(),
            stability=min(workers.stabilities, default=None),
        )

    def _fuzz(self) -> None:
        corpus, triage = Corpus(self._campaign), self._crew.triage
        with Progress(self._plan.seconds) as progress:
            for elapsed in _ticks(self._plan.seconds, self._interruption):
                self._campaign.require_space()
                self._workers.tend()
                if self._is_reviewed():
                    triage.advance(self._pool, max(1, self._plan.jobs // _WORKERS_PER_TRIAGE_JOB))
                for companion in self._crew.companions:
                    companion.advance(self._pool)
                if progress.is_due(elapsed):
                    progress.show(elapsed, self._workers.totals(), corpus.size(), len(triage.found))

    def _is_reviewed(self) -> bool:
        self._reviewing = self._reviewing or self._pool.submit(self._crew.review)
        if self._review is None and self._reviewing.done():
            self._review = self._reviewing.result()
            self._crew.triage.recall(self._review.findings)
        return self._review is not None

    def _finish(self) -> None:
        triage, replayer, seconds = self._crew.triage, self._crew.replayer, self._plan.triage_seconds
        for _ in _ticks(math.inf, self._interruption):
            if self._is_reviewed() and (not replayer or replayer.catch_up(self._pool)):
                break
        triage.admit()
        triage.drop_follow_ups()
        if triage.backlog and not self._interruption.requested:
            say(f"triaging {counted(triage.backlog, 'candidate')}, for at most {seconds:g} s")
        for _ in _ticks(seconds, self._interruption):
            triage.advance(self._pool, self._plan.jobs)
            for companion in self._crew.others:
                companion.advance(self._pool)
            if not triage.backlog:
                break


def run(campaign: Campaign, crew: Crew, plan: Plan) -> Outcome:
    threads = plan.jobs + len(crew.companions) + 1
    with _deferred_interruption() as interruption, processes.pool(threads) as pool:
        return _Session(campaign, crew, plan, pool, interruption).run()


def _ticks(seconds: float, interruption: Interruption) -> Iterator[float]:
    started = time.monotonic()
    while (elapsed := time.monotonic() - started) < seconds and not interruption.requested:
        yield elapsed
        time.sleep(_POLL_SECONDS)


@contextlib.contextmanager
def _deferred_interruption() -> Iterator[Interruption]:
    """Turns Ctrl-C into a flag, so that it never cuts a step short. Under nohup, a hang-up stays ignored."""
    interruption = Interruption()

    def request(number: int, frame: object) -> None:
        interruption.requested = True

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    previous = {number: signal.signal(number, request) for number in numbers}
    try:
        yield interruption
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
