"""objfuzz fuzz --against: runs or resumes a campaign on another interpreter."""

import concurrent.futures
import random
import sys
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from harness import ROOT, VERSION
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.campaign.progress import Progress
from harness.subjects.external import cases
from harness.subjects.external.examiner import Examiner, prepare
from harness.subjects.external.findings import TARGET, explained_symptom, is_about, pairing, still_fails
from harness.subjects.external.hunt import Hunt
from harness.subjects.external.options import subject_of
from harness.subjects.external.subject import Subject
from harness.subjects.external.summary import Summary
from harness.system import processes
from harness.system.console import counted, say, write_json
from harness.triage.baseline import Baseline, Drift
from harness.triage.findings import Origin

_SECONDS_BETWEEN_LOOKS = 0.2


def fuzz(options: Namespace) -> int:
    baseline, subject = Baseline.load(options.baseline), subject_of(options)
    prepare(subject)
    seed = random.randrange(2**31) if options.seed is None else options.seed
    origin = Origin(
        VERSION, pairing(subject.interpreter), TARGET, TARGET, seed, sys.argv[1:], against=options.against
    )
    with Campaign.acquire(options.out) as campaign:
        _recheck(campaign, subject)
        drifts = _review(baseline, subject)
        hunt = Hunt(campaign, subject, origin, options.focus, _parents(campaign, seeded=not options.no_seeds))
        start = f"{counted(options.jobs, 'job')}, seed {seed}"
        say(f"fuzzing {origin.oracle} for {options.time:g} s into {options.out}: {start}")
        seconds, interrupted = _run(hunt, options.time, options.jobs)
        listing = Listing.of(campaign, baseline)
    summary = Summary(subject, origin, options.jobs, seconds, interrupted, hunt, listing, drifts)
    if options.json:
        write_json(summary.as_json())
    else:
        summary.write()
    return 1 if listing.has_news or any(drift.now for drift in drifts) else 0


def _parents(campaign: Campaign, *, seeded: bool) -> list[Path]:
    """A corpus that covers the runtime also reaches far into any other implementation."""
    folders = [campaign.corpus, *[ROOT / "corpus/seeds"] * seeded]
    return sorted(path for folder in folders for path in folder.glob("[!.]*"))


def _recheck(campaign: Campaign, subject: Subject) -> None:
    """Every time, since an interpreter can be built again under the same version."""
    for finding in campaign.findings():
        if is_about(subject.interpreter, finding.target, finding.record.origin.oracle):
            fixed = not still_fails(finding, subject.interpreter)
            finding.update(replace(finding.record, checked_with=subject.interpreter.version, fixed=fixed))


def _review(baseline: Baseline, subject: Subject) -> list[Drift]:
    drifts = []
    with Examiner(subject) as examiner:
        for id, entry in baseline.accepted.items():
            if is_about(subject.interpreter, entry.target, entry.oracle):
                difference = examiner.compare(cases.lift(bytes.fromhex(entry.program))).difference
                explanation = difference and examiner.explain(difference)
                now = explained_symptom(explanation, subject.interpreter).id if explanation else None
                drifts += [Drift(id, now)] * (now != id)
    return drifts


def _run(hunt: Hunt, seconds: float, jobs: int) -> tuple[float, bool]:
    """How long it took, and whether it was interrupted. A reduction that has begun is finished."""
    start, interrupted = time.monotonic(), False
    try:
        with processes.pool(jobs) as pool, Progress(seconds) as progress:
            pending = {pool.submit(hunt.work, job, start + seconds) for job in range(jobs)}
            while pending:
                done, pending = concurrent.futures.wait(pending, _SECONDS_BETWEEN_LOOKS)
                for job in done:
                    job.result()
                if progress.is_due(elapsed := time.monotonic() - start):
                    progress.show(elapsed, hunt.totals(), hunt.parent_count, len(hunt.hits))
    except KeyboardInterrupt:
        interrupted = True
    hunt.save_hits()
    return time.monotonic() - start, interrupted
