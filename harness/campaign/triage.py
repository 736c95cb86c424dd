"""Empties a campaign's inboxes."""

import math
import sys
from collections.abc import Sequence
from concurrent.futures import Executor

from harness import VERSION
from harness.campaign.clock import Interruption, deferred_interruption, ticks
from harness.campaign.companions import Companion
from harness.campaign.folder import Campaign
from harness.campaign.workers import salvage
from harness.subjects import selection
from harness.subjects.interface import Subject
from harness.system import processes
from harness.system.console import counted, say
from harness.system.errors import UserError
from harness.triage.baseline import Baseline
from harness.triage.findings import Origin
from harness.triage.queue import Queue, Source
from harness.triage.store import Store


def triage_all(campaign: Campaign, baseline: Baseline, jobs: int) -> None:
    """Each inbox goes to the subject that filled it. One that cannot be had here keeps its candidates."""
    salvage(campaign)
    origin, sources = Origin(VERSION, "", "triage", "", 0, sys.argv[1:]), list[Source]()
    for inbox in [inbox for inbox in campaign.inboxes() if inbox.candidates()]:
        try:
            subject = selection.from_flags(inbox.label.flags)
            subject.ensure()
        except UserError as error:
            say(f"{inbox.path}: {error}")
            continue
        if all(source.subject.flags != subject.flags for source in sources):
            sources.append(source := source_of(subject, campaign, origin, baseline))
            source.store.recheck(campaign.findings(), source.inbox)
        campaign.inbox(subject.target, subject.flags).take_from(inbox)
    with deferred_interruption() as interruption, processes.pool(jobs + 1) as pool:
        drain(Queue(sources, campaign.flaky), math.inf, jobs, pool, interruption)


def source_of(subject: Subject, campaign: Campaign, origin: Origin, baseline: Baseline) -> Source:
    """An inbox of format 1 names the same subject in another way."""
    inbox = campaign.inbox(subject.target, subject.flags)
    for other in campaign.inboxes():
        if other.label == inbox.label:
            inbox.take_from(other)
    return Source(subject, inbox, Store(campaign.findings_folder, subject, origin, baseline))


def drain(
    queue: Queue,
    seconds: float,
    jobs: int,
    pool: Executor,
    interruption: Interruption,
    companions: Sequence[Companion] = (),
) -> None:
    """Triages on all jobs, until nothing is left or the time is up."""
    for turn, _ in enumerate(ticks(seconds, interruption)):
        queue.advance(pool, jobs, has_spare_time=False)
        if not queue.backlog:
            break
        if not turn:
            cap = f", for at most {seconds:g} s" if seconds < math.inf else ""
            say(f"triaging {counted(queue.backlog, 'candidate')}{cap}")
        for companion in companions:
            companion.advance(pool)
