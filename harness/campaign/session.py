"""One run of a campaign: fuzz while triaging on the side, then finish the triage within a time cap."""

import contextlib
import signal
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from harness import processes
from harness.campaign.corpus import Corpus
from harness.campaign.engine import Engine
from harness.campaign.folder import Campaign
from harness.campaign.looper import Looper
from harness.campaign.progress import Progress
from harness.campaign.totals import Totals
from harness.campaign.triage import Triage
from harness.campaign.workers import Workers
from harness.console import counted, say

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
    stability: float | None  # the lowest that an AFL++ worker reports, in percent


@dataclass
class Interruption:
    requested: bool = False


def run(
    campaign: Campaign, engines: Sequence[Engine], triage: Triage, looper: Looper | None, plan: Plan
) -> Outcome:
    workers, corpus = Workers(campaign, plan.seed), Corpus(campaign)
    with _deferred_interruption() as interruption, processes.pool(plan.jobs + 1) as pool:
        started = time.monotonic()
        try:
            workers.start(engines, plan.jobs)
            with Progress(plan.seconds) as progress:
                for elapsed in _ticks(plan.seconds, interruption):
                    campaign.require_space()
                    workers.tend()
                    triage.advance(pool, max(1, plan.jobs // _WORKERS_PER_TRIAGE_JOB))
                    if looper:
                        looper.advance(pool)
                    if progress.is_due(elapsed):
                        progress.show(elapsed, workers.totals(), corpus.size(), len(triage.found))
            seconds = time.monotonic() - started
        finally:
            workers.stop()
        _finish_triage(triage, pool, plan, interruption)
        totals = workers.totals()
        triage.count_hits(totals.hits)
    return Outcome(
        totals=totals,
        seconds=seconds,
        restarts=workers.restarts,
        corpus=corpus.size(),
        interrupted=interruption.requested,
        looped=looper.looped if looper else 0,
        stability=min(workers.stabilities, default=None),
    )


def _finish_triage(triage: Triage, pool: Executor, plan: Plan, interruption: Interruption) -> None:
    triage.admit()
    triage.drop_follow_ups()
    if triage.backlog and not interruption.requested:
        say(f"triaging {counted(triage.backlog, 'candidate')}, for at most {plan.triage_seconds:g} s")
    for _ in _ticks(plan.triage_seconds, interruption):
        triage.advance(pool, plan.jobs)
        if not triage.backlog:
            break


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
