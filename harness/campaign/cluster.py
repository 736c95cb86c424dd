"""The folder that the tasks of a cluster share. docs/slurm.md has its layout and the load on its disk.

A task fuzzes on its node's own disk. It alone writes its part of the shared folder, so nothing is locked, and
each file appears whole by a rename. Entries travel in numbered packs, so no corpus is ever listed there.
"""

import contextlib
import io
import itertools
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path

from harness.campaign import union
from harness.campaign.companions import NewEntries
from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.system.console import say
from harness.system.errors import UserError, describe
from harness.system.files import (
    is_empty,
    locked_folder,
    make_writable_folder,
    read_record,
    write_record,
    write_whole,
)
from harness.triage.findings import Record

FORMAT = 1
_MARKER = "cluster.json"
_PACK = re.compile(r"(0|[1-9][0-9]*)\.zip")
_NEIGHBOURS = 3
_SECONDS_BETWEEN_EXCHANGES = 30
_LEAST_EXCHANGES = 10
_ENTRIES_BEFORE_MINIMISING = 100_000


@dataclass(frozen=True)
class Marker:
    format: int
    jobs: list[str] = field(default_factory=list)  # those of the last submission
    cluster: str | None = None  # the Slurm cluster that has them, if it is not the local one


@dataclass(frozen=True)
class Progress:
    job: str
    seconds: float


class Cluster:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.logs = path / "logs"
        self.merged = path / "campaign"
        self.report = path / "report"

    @contextlib.contextmanager
    def submitting(self) -> Iterator[Marker]:
        """Gives the last submission, and keeps any other out. It refuses a folder that is not its own."""
        make_writable_folder(self.path)
        if not (self.path / _MARKER).exists() and not is_empty(self.path):
            raise UserError(f"{self.path}: it holds other files; choose another --out")
        with locked_folder(self.path):
            if not (self.path / _MARKER).exists():
                self.note_jobs([])
            marker = self.last_jobs()
            self.logs.mkdir(exist_ok=True)
            yield marker

    def last_jobs(self) -> Marker:
        marker = read_record(self.path / _MARKER, Marker)
        if marker.format > FORMAT:
            raise UserError(
                f"{self.path}: format {marker.format} is newer than this objfuzz reads ({FORMAT})"
            )
        return marker

    def note_jobs(self, jobs: list[str], cluster: str | None = None) -> None:
        make_writable_folder(self.path)
        write_record(self.path / _MARKER, Marker(FORMAT, jobs, cluster))

    def task(self, index: int) -> Task:
        return Task(self.path / "tasks" / str(index))

    def tasks(self) -> list[Task]:
        """Those that have begun."""
        return [Task(path.parent) for path in sorted(self.path.glob("tasks/*/packs"))]

    def collect(self, scratch: Path) -> None:
        """Merges what the tasks have published. Only the minimised corpus is written to the shared disk."""
        with Campaign.acquire(self.merged) as merged, Campaign.acquire(scratch) as local:
            for task in self.tasks():
                union.add_all_but_corpus(local, task.campaign)
            for finding in local.findings():  # The tasks have replayed it since the last merge.
                union.add_finding(merged, finding, is_newer=True)
            union.add_loose_files(local, merged)
            union.add_corpus(local, merged)
            corpus = Corpus(local)
            for task in self.tasks():
                for program in itertools.chain.from_iterable(task.packs()):
                    corpus.add(program)
                if corpus.size() > _ENTRIES_BEFORE_MINIMISING:
                    union.minimise(local)
            union.minimise(local)
            union.add_loose_files(merged, local)
            union.add_corpus(merged, local)
            kept = Corpus(merged)
            for name in kept.names() - corpus.names():
                kept.remove(name)


class Task:
    """What one task has published: a campaign, with packs in place of a corpus."""

    def __init__(self, path: Path) -> None:
        self.campaign = Campaign(path)
        self._packs = path / "packs"
        self._progress = path / "progress.json"
        self._next_pack = 0

    def prepare(self) -> None:
        self.campaign.lay_out()
        self._packs.mkdir(exist_ok=True)

    def packs(self) -> Iterator[list[bytes]]:
        """Those that have appeared since the last call. A damaged one is named and passed over.

        NFS may remember for a minute that a name was missing, but it asks its server when a folder is opened.
        """
        names = os.listdir(self._packs) if self._packs.is_dir() else []
        for number in sorted(int(name[:-4]) for name in names if _PACK.fullmatch(name)):
            if number >= self._next_pack:
                try:
                    yield read_pack(self._packs / f"{number}.zip")
                except UserError as error:
                    say(str(error))
                self._next_pack = number + 1

    def add_pack(self, programs: list[bytes]) -> None:
        contents = io.BytesIO()
        with zipfile.ZipFile(contents, "w", zipfile.ZIP_DEFLATED) as pack:
            for index, program in enumerate(programs):
                pack.writestr(str(index), program)
        write_whole(self._packs / f"{self._next_pack}.zip", contents.getvalue())
        self._next_pack += 1

    def seconds_done(self, job: str) -> float:
        progress = read_record(self._progress, Progress) if self._progress.exists() else Progress(job, 0)
        return progress.seconds if progress.job == job else 0

    def note_seconds(self, job: str, seconds: float) -> None:
        write_record(self._progress, Progress(job, seconds))


def read_pack(path: Path) -> list[bytes]:
    contents = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(contents) as pack:
            return [pack.read(member) for member in pack.infolist()]
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise UserError(f"{path} is corrupt: {error}") from error


def neighbours(index: int, tasks: int) -> list[int]:
    """Near, middle and far around a ring, so that a discovery's offspring spread in few steps."""
    distances = {round(tasks ** (step / _NEIGHBOURS)) for step in range(_NEIGHBOURS)}
    return sorted({(index + distance) % tasks for distance in distances} - {index})


class Exchange:
    """Publishes a running campaign as one task, and brings in its neighbours' entries."""

    def __init__(self, local: Campaign, own: Task, others: list[Task], job: str, seconds: float) -> None:
        self._local = local
        self._own = own
        self._others = others
        self._job = job
        self._interval = min(_SECONDS_BETWEEN_EXCHANGES, seconds / _LEAST_EXCHANGES)
        self._corpus = Corpus(local)
        self._entries = NewEntries(self._corpus, with_present=True)
        self._unpublished: list[bytes] = []
        self._published: dict[str, Record] = {}
        self._findings_changed = 0
        self._due = 0.0
        self._started: float | None = None
        own.prepare()
        self.seconds_before = own.seconds_done(job)
        union.add_all_but_corpus(local, own.campaign)
        self._take_from(own)

    def advance(self, pool: Executor) -> None:
        """A new finding does not wait for the next exchange."""
        now, changed = time.monotonic(), self._local.findings_folder.stat().st_mtime_ns
        self._started = self._started or now
        if now >= self._due or changed != self._findings_changed:
            self._due, self._findings_changed = now + self._interval, changed
            try:
                for other in self._others:
                    self._take_from(other)
                self.publish()
            except (UserError, OSError) as error:  # The shared disk may be full, or away.
                say(f"this exchange failed, and the next will catch up: {describe(error)}")

    def publish(self) -> None:
        """A candidate leaves the shared inbox only after its outcome has arrived."""
        shared = self._own.campaign
        self._unpublished += self._entries.take_whole()
        if self._unpublished:
            self._own.add_pack(self._unpublished)
            self._unpublished = []
        for finding in self._local.findings():
            if self._published.get(finding.id) != finding.record:
                union.add_finding(shared, finding, is_newer=True)
                self._published[finding.id] = finding.record
        union.add_loose_files(shared, self._local)
        for inbox in shared.inboxes():
            waiting = self._local.inbox(inbox.label.target, inbox.label.flags).path
            for candidate in inbox.candidates():
                if not (waiting / candidate.path.name).exists():
                    candidate.discard()
        if self._started:
            self._own.note_seconds(self._job, self.seconds_before + time.monotonic() - self._started)

    def _take_from(self, task: Task) -> None:
        for program in itertools.chain.from_iterable(task.packs()):
            self._entries.pass_over(self._corpus.add(program))
