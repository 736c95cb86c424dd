"""Proves that a finding would be seen: each planted fault must pass a real worker, an inbox and the judge."""

import tempfile
import time
from pathlib import Path

from harness.campaign.corpus import Corpus
from harness.campaign.engines import make_engine
from harness.campaign.folder import Campaign
from harness.campaign.worker import Surroundings, Worker, stop
from harness.subjects.interface import Subject
from harness.system.console import say
from harness.system.errors import UserError
from harness.system.watch import Limits, Meter

_CPU_SECONDS = 60  # A worker meets the fault in its first program.
_ATTEMPTS = 3  # A planted race need not show in every run.


def self_test(subject: Subject, engine: str, *, sanitized: bool) -> None:
    planted = subject.with_planted_faults()
    for kind, faulty in planted.items():
        if cause := _why_unseen(kind, faulty, engine, sanitized):
            raise UserError(f"the self-test failed, so a finding could go unseen: a planted {kind} {cause}")
    if planted:
        say(f"self-test passed: each planted fault was found ({', '.join(planted)})")


def _why_unseen(kind: str, faulty: Subject, engine: str, sanitized: bool) -> str | None:
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder, Campaign.acquire(Path(folder)) as campaign:
        corpus, inbox = Corpus(campaign), campaign.inbox(faulty.target, faulty.flags)
        names = [corpus.add(seed) for seed in faulty.seeds()]
        surroundings = Surroundings(corpus, inbox, campaign.state(inbox))
        worker = Worker(
            make_engine(faulty, engine, sanitized=sanitized), campaign.work / "0", surroundings, names, 1
        )
        try:
            meter = Meter(worker.process.pid, Limits(_CPU_SECONDS))
            while not (inbox.candidates() or worker.has_ended or meter.passed_limit()):
                time.sleep(0.02)
                worker.folder.collect()
        finally:
            stop([worker], seconds=0)
        worker.folder.collect()
        batch = [candidate.path.read_bytes() for candidate in inbox.candidates()]
        if not batch:
            return f"left no candidate ({worker.complaint})"
        seen = (verdict.finding for _ in range(_ATTEMPTS) for verdict in faulty.check(batch))
        return None if any(one and one.kind == kind for one in seen) else "was not confirmed"
