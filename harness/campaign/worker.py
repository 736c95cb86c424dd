"""One worker: a process of an engine, and the folder in which it leaves entries, deaths and totals."""

import contextlib
import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.campaign.corpus import Corpus, read_entry
from harness.campaign.deaths import LOG, deaths, quick_keys, read_log
from harness.campaign.engines.afl import QUEUE
from harness.campaign.engines.interface import NEW_ENTRIES, Engine
from harness.program.programs import MAGIC
from harness.subjects.totals import Totals
from harness.system import processes
from harness.system.files import read_record
from harness.triage.inbox import Inbox

_STATS = "stats.json"


@dataclass(frozen=True)
class Surroundings:
    """What all workers of a run share."""

    corpus: Corpus
    inbox: Inbox
    state: Path
    focus: Sequence[str] = ()

    @property
    def environment(self) -> dict[str, str]:
        places = {"CORPUS": self.corpus.folder, "INBOX": self.inbox.path, "STATE": self.state}
        settings = {f"OBJFUZZ_{name}": str(path.absolute()) for name, path in places.items()}
        return settings | {"OBJFUZZ_FOCUS": ",".join(self.focus)}


class WorkFolder:
    """It may also be one that a killed run has left."""

    def __init__(self, path: Path, corpus: Corpus, inbox: Inbox) -> None:
        self.path, self._corpus, self._inbox = path, corpus, inbox
        self.known: set[str] = set()  # the names of what it has, in its own folders and in the corpus
        self.deaths: Counter[str] = Counter()  # by quick key
        self.has_fatal_input = False  # one ended the engine itself, and not only a child of it

    def collect(self) -> None:
        """Copies its new entries to the corpus, and moves the inputs that killed a process to the inbox."""
        for path in self._unknown(NEW_ENTRIES):
            if program := read_entry(path):
                self.known.add(self._corpus.add(program))
        for path in self._unknown(QUEUE):
            with contextlib.suppress(FileNotFoundError):  # afl-fuzz is writing it again, trimmed.
                if path.name.startswith("id:") and (queued := path.read_bytes()).startswith(MAGIC):
                    self.known |= {path.name, self._corpus.add(queued)}
        self.collect_deaths()

    def collect_deaths(self) -> None:
        logs = deaths(self.path)
        self.has_fatal_input |= self.path / LOG in logs.values()
        reports = {artifact: read_log(log) for artifact, log in logs.items()}
        keys = quick_keys(reports.values())
        for (artifact, report), key in zip(reports.items(), keys, strict=True):
            program = artifact.read_bytes()
            self._inbox.submit(artifact.name.partition("-")[0], program, key, report)
            self._corpus.hold(program)
            self.deaths[key] += 1
            artifact.unlink()
            artifact.with_suffix(".log").unlink(missing_ok=True)

    def totals(self) -> Totals:
        stats = self.path / _STATS
        return (read_record(stats, Totals) if stats.exists() else Totals()) + Totals(hits=dict(self.deaths))

    def remove(self) -> None:
        self.collect()
        shutil.rmtree(self.path)

    def _unknown(self, name: str) -> list[Path]:
        folder = self.path / name
        return [folder / one for one in set(os.listdir(folder) if folder.exists() else []) - self.known]


class Worker:
    """It dies with the thread that started it."""

    def __init__(
        self,
        engine: Engine,
        path: Path,
        surroundings: Surroundings,
        names: Sequence[str],
        seed: int,
    ) -> None:
        path.mkdir()
        self.engine = engine
        self.offered = 0  # entries that it was given after its start
        self.folder = WorkFolder(path, surroundings.corpus, surroundings.inbox)
        self._cleanup = contextlib.ExitStack()
        with (path / LOG).open("wb") as log:
            launch = engine.prepare(path, surroundings.corpus.folder, names, seed)
            own = {"WORK": path.absolute(), "STATS": path.absolute() / _STATS, "SEED": seed}
            environment = {f"OBJFUZZ_{name}": str(value) for name, value in own.items()}
            environment |= {**surroundings.environment, **launch.environment}
            self.process = self._cleanup.enter_context(
                processes.started(launch.command, environment, output=log, cwd=launch.cwd)
            )

    @property
    def has_ended(self) -> bool:
        """It is not reaped yet, so its group can still be killed safely."""
        options = os.WEXITED | os.WNOHANG | os.WNOWAIT
        return self.process.returncode is not None or bool(os.waitid(os.P_PID, self.process.pid, options))

    @property
    def complaint(self) -> str:
        log = re.sub(r"\x1b\[[\d;]*m", "", read_log(self.folder.path / LOG))
        of_afl = re.search(r"(?:PROGRAM ABORT|SYSTEM ERROR) : (.*)", log)
        last = processes.last_line(log).removeprefix("objfuzz: ")
        return of_afl[1] if of_afl else last or processes.describe_status(self.process.returncode or 0)

    def kill(self) -> None:
        """With all that it has forked."""
        self._cleanup.close()


def stop(workers: Sequence[Worker], seconds: float = 10) -> None:
    """Asks them all, and waits. afl-fuzz must also be told by a signal, or its shared memory would stay."""
    for worker in workers:
        with contextlib.suppress(OSError):  # The disk may be full.
            worker.engine.ask_to_stop(worker.folder.path, worker.process)
    _wait_for(workers, seconds)
    for worker in workers:
        if not worker.has_ended:
            worker.process.terminate()
    _wait_for(workers, 1)
    for worker in workers:
        worker.kill()


def _wait_for(workers: Sequence[Worker], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not all(worker.has_ended for worker in workers) and time.monotonic() < deadline:
        time.sleep(0.01)
