"""One run of a campaign: fuzz while triaging on the side, then finish the triage within a time cap."""

import math
import random
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field

from harness import VERSION
from harness.campaign.clock import Interruption, deferred_interruption, ticks
from harness.campaign.companions import Companion
from harness.campaign.corpus import Corpus
from harness.campaign.engines import engine_names, make_engine, worker_kinds
from harness.campaign.engines.interface import Engine
from harness.campaign.engines.libfuzzer import LibFuzzer
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.campaign.progress import Progress
from harness.campaign.replayer import Replayer
from harness.campaign.second_check import SecondCheck
from harness.campaign.self_test import self_test
from harness.campaign.summary import Summary
from harness.campaign.triage import drain, source_of
from harness.campaign.worker import Surroundings
from harness.campaign.workers import Workers, salvage
from harness.program import programs
from harness.subjects.interface import LIBFUZZER, Remarks, Subject
from harness.subjects.totals import Totals
from harness.system import processes
from harness.system.console import counted, say
from harness.triage.baseline import Baseline
from harness.triage.findings import Origin
from harness.triage.queue import Queue

_WORKERS_PER_TRIAGE_JOB = 8
_TRIAGE_SECONDS_LEAST, _TRIAGE_SECONDS_MOST = 120, 600
_SECONDS_FOR_A_FIRST_PROGRAM = 120


@dataclass(frozen=True)
class Settings:
    seconds: float
    jobs: int
    seed: int | None = None
    engine: str | None = None  # or the subject's default
    sanitizers: str = "all"
    focus: Sequence[str] = ()
    seeded: bool = True
    baseline: Baseline = field(default_factory=Baseline)

    @property
    def triage_seconds(self) -> float:
        return min(max(self.seconds / 2, _TRIAGE_SECONDS_LEAST), _TRIAGE_SECONDS_MOST)


class Run:
    """Making one checks the settings, and touches nothing."""

    def __init__(self, subject: Subject, settings: Settings) -> None:
        self.subject, self.settings = subject, settings
        names = engine_names(subject, settings.engine)
        self.worker_kinds = worker_kinds(names, settings.sanitizers, settings.jobs)
        seed = random.randrange(2**31) if settings.seed is None else settings.seed
        engine = settings.engine or names[0]
        self.origin = Origin(VERSION, subject.name, engine, subject.target, seed, sys.argv[1:], subject.flags)

    def ensure(self) -> list[Engine]:
        """Builds what it runs, and gives each worker's engine."""
        self.subject.ensure()
        kinds = [*self.worker_kinds, *[(LIBFUZZER, True)] * (self.settings.sanitizers == "mixed")]
        engines = {
            kind: make_engine(self.subject, kind[0], sanitized=kind[1]) for kind in dict.fromkeys(kinds)
        }
        return [engines[kind] for kind in self.worker_kinds]

    def on(self, campaign: Campaign, companions: Sequence[Companion] = ()) -> Summary:
        campaign.findings()  # One that is corrupt stops the run before anything is built.
        engines = self.ensure()
        session = _Session(self, campaign, companions)
        threads = self.settings.jobs + len(session.companions) + 2
        with deferred_interruption() as interruption, processes.pool(threads) as pool:
            return session.run(engines, pool, interruption)


class _Session:
    def __init__(self, run: Run, campaign: Campaign, others: Sequence[Companion]) -> None:
        subject, settings = run.subject, run.settings
        self._run, self._campaign, self._others = run, campaign, others
        self._corpus = _prepare_corpus(campaign, subject, seeded=settings.seeded)
        sources = [source_of(one, campaign, run.origin, settings.baseline) for one in _with_second(subject)]
        self._queue = Queue(sources, campaign.flaky)
        inbox = sources[0].inbox
        self._surroundings = Surroundings(self._corpus, inbox, campaign.state(inbox), settings.focus)
        self._workers = Workers(campaign, self._surroundings, run.origin.seed, settings.seconds)
        self._second = SecondCheck(self._corpus, sources[1], settings.jobs) if sources[1:] else None
        self._replayer = None
        if settings.sanitizers == "mixed":
            engine = LibFuzzer(subject.fuzz_target(LIBFUZZER, sanitized=True))
            self._replayer = Replayer(engine, self._surroundings)
        self.companions = [one for one in (self._second, self._replayer, *others) if one]

    def run(self, engines: Sequence[Engine], pool: Executor, interruption: Interruption) -> Summary:
        run, workers = self._run, self._workers
        self._announce()
        started = time.monotonic()
        try:
            workers.start(engines)
            review = pool.submit(self._review)
            self._fuzz(review, pool, interruption)
            seconds = time.monotonic() - started
        finally:
            workers.stop()
        for _ in ticks(math.inf, interruption):
            if review.done() and (not self._replayer or self._replayer.catch_up(pool)):
                review.result()
                drain(
                    self._queue,
                    run.settings.triage_seconds,
                    run.settings.jobs,
                    pool,
                    interruption,
                    self._others,
                )
                break
        self._queue.count_hits(workers.totals().hits)
        totals = workers.totals() + Totals(cuts=dict(self._queue.cuts))
        remarks = [review.result()] if review.done() and not review.exception() else []
        return Summary(
            origin=run.origin,
            jobs=run.settings.jobs,
            sanitizers=run.settings.sanitizers,
            compares=run.subject.compares,
            totals=totals,
            seconds=seconds,
            restarts=workers.restarts,
            corpus=self._corpus.size(),
            interrupted=interruption.requested,
            looped=self._second.checked if self._second else 0,
            replayed=self._replayer.replayed if self._replayer else 0,
            stability=min(workers.stabilities, default=None),
            remarks=[*remarks, run.subject.remarks(totals, self._surroundings.state)],
            drifts=[drift for source in self._queue.sources for drift in source.store.review.drifts],
            listing=Listing.of(self._campaign, run.settings.baseline),
        )

    def _announce(self) -> None:
        run, size, most = self._run, self._corpus.size(), self._workers.most_loaded
        start = f"{counted(run.settings.jobs, 'job')}, seed {run.origin.seed}, {counted(size, 'program')}"
        what = f"{run.subject.name} ({run.subject.target})"
        say(f"fuzzing {what} for {run.settings.seconds:g} s into {self._campaign.path}: {start}")
        if size > most:
            say(f"each worker starts from {most:,} of them, and is given the rest as it goes")

    def _review(self) -> Remarks:
        """It takes seconds, so the workers do not wait for it. It updates the findings, so triage must."""
        for engine, sanitized in dict(reversed(self._run.worker_kinds)).items():
            self_test(self._run.subject, engine, sanitized=sanitized)
        findings = self._campaign.findings()
        for source in self._queue.sources:
            source.store.recheck(findings, source.inbox)
        return self._run.subject.review()

    def _fuzz(self, review: Future[Remarks], pool: Executor, interruption: Interruption) -> None:
        """On a busy machine, a short run could otherwise end before it had tested anything."""
        settings, workers = self._run.settings, self._workers
        with Progress(settings.seconds) as progress:
            for elapsed in ticks(settings.seconds + _SECONDS_FOR_A_FIRST_PROGRAM, interruption):
                if elapsed >= settings.seconds and workers.totals().programs:
                    break
                self._campaign.require_space()
                workers.tend()
                if review.done() and not interruption.requested:  # Ctrl-C also ends a build in the review.
                    review.result()
                    self._queue.advance(pool, max(1, settings.jobs // _WORKERS_PER_TRIAGE_JOB))
                for companion in self.companions:
                    companion.advance(pool)
                if progress.is_due(elapsed):
                    found = sum(len(source.store) for source in self._queue.sources)
                    progress.show(elapsed, workers.totals(), self._corpus.size(), found)


def _with_second(subject: Subject) -> list[Subject]:
    if second := subject.second_check():
        second.ensure()
    return [subject, second] if second else [subject]


def _prepare_corpus(campaign: Campaign, subject: Subject, *, seeded: bool) -> Corpus:
    salvage(campaign)
    corpus = Corpus(campaign, may_lag=True)
    if campaign.note_build(subject.identity()):
        corpus.release_held()
    # libFuzzer gives up on a corpus in which every entry mismatches or is cut short.
    for program in [programs.EMPTY, *corpus.foreign_programs(), *(subject.seeds() if seeded else [])]:
        corpus.add(program)
    return corpus
