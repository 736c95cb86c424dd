"""Keeps a campaign's workers running, and hands whatever ends one to the inbox.

Call it from the main thread only: a worker dies with the thread that started it.
"""

import contextlib
import random
import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.campaign.afl import export_queue
from harness.campaign.corpus import Corpus
from harness.campaign.deaths import LOG, deaths, quick_key, read_log
from harness.campaign.engine import SAMPLE, Engine
from harness.campaign.folder import Campaign
from harness.campaign.libfuzzer import export_sample
from harness.campaign.triage import submit
from harness.cli.arguments import TARGETS
from harness.subjects.totals import Totals
from harness.system import processes
from harness.system.errors import UserError
from harness.system.files import read_record

_STATS = "stats.json"
_REACHED = ".reached"
_FAILURES_IN_A_ROW = 5
_SECONDS_TO_STOP = 2
_SECONDS_BETWEEN_EXCHANGES = 1
_QUICKLY_LOADED = 300
_SAMPLE_SIZE = 64
_LIFE_PER_LOADING = 10
_SAMPLING_PER_LIFE = 10


@dataclass(frozen=True)
class Worker:
    engine: Engine
    folder: Path
    process: subprocess.Popen[bytes]
    started: float
    loaded: int  # how many entries it runs before it starts to fuzz
    sampling_until: float  # until then, it and its successors get only a sample of the corpus

    def next_sampling_until(self, programs: int, now: float) -> float:
        """A new worker runs the whole corpus first, and after a frequent crash would do little else."""
        starved = self.loaded > _QUICKLY_LOADED and programs < _LIFE_PER_LOADING * self.loaded
        return now + _SAMPLING_PER_LIFE * (now - self.started) if starved else self.sampling_until


class Workers:
    def __init__(self, campaign: Campaign, seed: int) -> None:
        self._campaign = campaign
        self._corpus = Corpus(campaign)
        self._next_seed = seed
        self._running: list[Worker] = []
        self._ended = Totals()
        self._failures = 0
        self._next_exchange = 0.0
        self.restarts = 0
        self.stabilities: list[float] = []

    def start(self, engines: Sequence[Engine]) -> None:
        """A worker for each."""
        self._salvage()
        for index, engine in enumerate(engines):
            self._campaign.inbox(engine.setup.target).mkdir(exist_ok=True)
            self._spawn(engine, self._campaign.work / f"{engine.setup.target}-{index}", sampling_until=0)

    def tend(self) -> None:
        for worker in [worker for worker in self._running if worker.process.poll() is not None]:
            self._count_failure(worker.folder, worker.process.returncode)
            programs = self._reap(worker).programs
            self._spawn(worker.engine, worker.folder, worker.next_sampling_until(programs, time.monotonic()))
            self.restarts += 1
        if time.monotonic() >= self._next_exchange:
            for worker in self._running:
                worker.engine.exchange(worker.folder, self._corpus)
                if worker.engine.survives_crashes:
                    self.restarts += self._collect(worker.folder, worker.engine.setup.target)
            self._next_exchange = time.monotonic() + _SECONDS_BETWEEN_EXCHANGES

    def stop(self) -> None:
        for worker in self._running:
            with contextlib.suppress(OSError):  # The disk may be full.
                worker.engine.ask_to_stop(worker.folder, worker.process)
        self._wait()
        for worker in self._running:
            worker.process.terminate()
        self._wait()
        for worker in self._running:
            processes.kill(worker.process)
            worker.process.wait()
        for worker in list(self._running):
            self._reap(worker)
        self._corpus.tidy()

    def totals(self) -> Totals:
        return sum((_read_totals(worker.folder) for worker in self._running), self._ended)

    def _wait(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for worker in self._running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                worker.process.wait(max(0, deadline - time.monotonic()))

    def _spawn(self, engine: Engine, folder: Path, sampling_until: float) -> None:
        folder.mkdir()
        now, corpus, lifetime = time.monotonic(), self._campaign.corpus, None
        if now < sampling_until:
            corpus, lifetime = folder / SAMPLE, sampling_until - now
            loaded = self._corpus.copy_sample(corpus, _SAMPLE_SIZE, random.Random(self._next_seed))
        else:
            loaded = 0 if engine.survives_crashes else self._corpus.size()
        launch = engine.prepare(corpus, folder, self._next_seed, lifetime)
        settings = {
            **launch.environment,
            "OBJFUZZ_STATS": str(folder.absolute() / _STATS),
            "OBJFUZZ_REACHED": str(folder.absolute().with_suffix(_REACHED)),
            **self._campaign.worker_settings(engine.setup.target),
        }
        with (folder / LOG).open("wb") as log:
            process = subprocess.Popen(
                launch.command,
                env=processes.environment(settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        self._running.append(Worker(engine, folder, process, now, loaded, sampling_until))
        # A large stride, so that campaigns with neighbouring seeds share no worker's seed.
        self._next_seed += 1_000_003

    def _reap(self, worker: Worker) -> Totals:
        self._running.remove(worker)
        totals = _read_totals(worker.folder)
        self._ended += totals
        if (stability := worker.engine.stability(worker.folder)) is not None:
            self.stabilities.append(stability)
        worker.engine.exchange(worker.folder, self._corpus)
        self._collect(worker.folder, worker.engine.setup.target)
        shutil.rmtree(worker.folder)
        return totals

    def _salvage(self) -> None:
        """Takes over what the workers of a killed campaign left."""
        for path in self._campaign.work.glob(f"*{_REACHED}"):  # Another build numbers its edges otherwise.
            path.unlink()
        left = set(self._campaign.work.glob("*/")) - {self._campaign.explained}
        if left:
            self._corpus.tidy()
        for folder in left:
            target = folder.name.rpartition("-")[0]
            if target in TARGETS:
                export_queue(folder, self._corpus, done=set())
                export_sample(folder, self._corpus)
                self._collect(folder, target)
            shutil.rmtree(folder)

    def _collect(self, folder: Path, target: str) -> int:
        """Moves the inputs that killed a process to the inbox, and gives their number."""
        found = deaths(folder)
        for artifact, log in found.items():
            report = read_log(log)
            key = quick_key(report)
            self._corpus.hold(artifact.read_bytes())
            submit(artifact, key, self._campaign.inbox(target), report)
            log.unlink(missing_ok=True)
            self._ended += Totals(hits={key: 1})
        return len(found)

    def _count_failure(self, folder: Path, status: int) -> None:
        """Gives up when workers keep dying with no input to blame."""
        self._failures = 0 if status == 0 or deaths(folder) else self._failures + 1
        if self._failures >= _FAILURES_IN_A_ROW:
            log = read_log(folder / LOG)
            of_afl = re.search(r"(?:PROGRAM ABORT|SYSTEM ERROR) : (.*)", log)
            cause = of_afl[1] if of_afl else processes.last_line(log) or processes.describe_status(status)
            raise UserError(f"the workers keep failing: {cause}")


def _read_totals(folder: Path) -> Totals:
    stats = folder / _STATS
    return read_record(stats, Totals) if stats.exists() else Totals()
