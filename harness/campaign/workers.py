"""Keeps a campaign's workers running, and hands whatever ends one to the inbox.

Call it from the main thread only: a worker dies with the thread that started it.
"""

import contextlib
import random
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from harness import processes
from harness.arguments import TARGETS
from harness.campaign.corpus import Corpus
from harness.campaign.engine import Engine
from harness.campaign.folder import Campaign
from harness.campaign.totals import Totals
from harness.campaign.triage import submit
from harness.errors import UserError
from harness.files import read_record

_LOG = "log"
_STATS = "stats.json"
_FAILURES_IN_A_ROW = 5
_SECONDS_TO_STOP = 2
_QUICKLY_LOADED = 300
_SAMPLE_SIZE = 32
_SAMPLING_PER_LOADING = 3


@dataclass(frozen=True)
class Worker:
    folder: Path
    process: subprocess.Popen[bytes]
    started: float
    loaded: int  # how many entries it runs before it starts to fuzz
    sampling_until: float  # until then, it and its successors get only a sample of the corpus

    def next_sampling_until(self, programs: int, now: float) -> float:
        """A new worker runs the whole corpus first, and after a frequent crash would do little else."""
        starved = self.loaded > _QUICKLY_LOADED and programs < 2 * self.loaded
        return now + _SAMPLING_PER_LOADING * (now - self.started) if starved else self.sampling_until


class Workers:
    def __init__(self, campaign: Campaign, engine: Engine, seed: int) -> None:
        self._campaign = campaign
        self._engine = engine
        self._corpus = Corpus(campaign)
        self._next_seed = seed
        self._running: list[Worker] = []
        self._ended = Totals()
        self._failures = 0
        self.restarts = 0

    def start(self, jobs: int) -> None:
        self._campaign.inbox(self._engine.target).mkdir(exist_ok=True)
        self._salvage()
        for index in range(jobs):
            self._spawn(self._campaign.work / f"{self._engine.target}-{index}", sampling_until=0)

    def restart_ended(self) -> None:
        for worker in [worker for worker in self._running if worker.process.poll() is not None]:
            self._count_failure(worker.folder, worker.process.returncode)
            programs = self._reap(worker).programs
            self._spawn(worker.folder, worker.next_sampling_until(programs, time.monotonic()))
            self.restarts += 1

    def stop(self) -> None:
        for worker in self._running:
            worker.process.terminate()
        for worker in self._running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                worker.process.wait(_SECONDS_TO_STOP)
            processes.kill(worker.process)
            worker.process.wait()
        for worker in list(self._running):
            self._reap(worker)
        self._corpus.tidy()

    def totals(self) -> Totals:
        return sum((_read_totals(worker.folder) for worker in self._running), self._ended)

    def _spawn(self, folder: Path, sampling_until: float) -> None:
        folder.mkdir()
        now, corpus, lifetime = time.monotonic(), self._campaign.corpus, None
        if now < sampling_until:
            corpus, lifetime = folder / "sample", sampling_until - now
            loaded = self._corpus.copy_sample(corpus, _SAMPLE_SIZE, random.Random(self._next_seed))
        else:
            loaded = self._corpus.size()
        settings = {
            **self._engine.environment,
            "OBJFUZZ_STATS": str(folder.absolute() / _STATS),
            "OBJFUZZ_INBOX": str(self._campaign.inbox(self._engine.target).absolute()),
        }
        with (folder / _LOG).open("wb") as log:
            process = subprocess.Popen(
                self._engine.command(corpus, folder, self._next_seed, lifetime),
                env=processes.environment(settings),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                process_group=0,
            )
        self._running.append(Worker(folder, process, now, loaded, sampling_until))
        # A large stride, so that campaigns with neighbouring seeds share no worker's seed.
        self._next_seed += 1_000_003

    def _reap(self, worker: Worker) -> Totals:
        self._running.remove(worker)
        totals = _read_totals(worker.folder)
        for key in self._collect(worker.folder, self._engine.target):
            totals += Totals(hits={key: 1})
        self._ended += totals
        return totals

    def _salvage(self) -> None:
        """Takes over what the workers of a killed campaign left."""
        for folder in list(self._campaign.work.glob("*/")):
            target = folder.name.rpartition("-")[0]
            if target in TARGETS:
                self._collect(folder, target)
            else:
                shutil.rmtree(folder)

    def _collect(self, folder: Path, target: str) -> list[str]:
        """Empties a worker's folder into the inbox, and gives the quick keys of what was there."""
        keys = []
        for artifact in self._engine.artifacts(folder):
            keys.append(self._engine.quick_key(_read_log(folder)))
            self._corpus.hold(artifact.read_bytes())
            submit(artifact, keys[-1], self._campaign.inbox(target))
        shutil.rmtree(folder)
        return keys

    def _count_failure(self, folder: Path, status: int) -> None:
        """Gives up when workers keep dying with no input to blame."""
        self._failures = 0 if status == 0 or self._engine.artifacts(folder) else self._failures + 1
        if self._failures >= _FAILURES_IN_A_ROW:
            cause = processes.last_line(_read_log(folder)) or processes.describe_status(status)
            raise UserError(f"the workers keep failing: {cause}")


def _read_log(folder: Path) -> str:
    log = folder / _LOG
    return log.read_text(errors="backslashreplace") if log.exists() else ""


def _read_totals(folder: Path) -> Totals:
    stats = folder / _STATS
    return read_record(stats, Totals) if stats.exists() else Totals()
