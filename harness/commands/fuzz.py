"""objfuzz fuzz: runs or resumes a campaign."""

import random
import sys
from argparse import Namespace

from harness import ROOT, VERSION, build, defects, programs
from harness.baseline import Baseline
from harness.campaign import session
from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.campaign.libfuzzer import LibFuzzer
from harness.campaign.listing import Listing
from harness.campaign.summary import Summary
from harness.campaign.triage import Triage, recheck
from harness.checker import Checker
from harness.console import counted, say, write_json
from harness.findings import Origin
from harness.installation import PYTHON_VERSION


def main(options: Namespace) -> int:
    baseline = Baseline.load(options.baseline)
    known = defects.of_oracle()
    checker = Checker([defect.name for defect in known])
    seed = random.randrange(2**31) if options.seed is None else options.seed
    engine = LibFuzzer(options.target, checker.environment | {"OBJFUZZ_FOCUS": ",".join(options.focus)})
    origin = Origin(VERSION, f"CPython {PYTHON_VERSION}", engine.name, options.target, seed, sys.argv[1:])

    with Campaign.acquire(options.out) as campaign:
        findings = campaign.findings()
        build.ensure(engine.program, build.CHECKER, build.LIFTER)
        checker.self_test()
        say("self-test passed: a crash, a leak and a mismatch would each be seen")
        stale = [defect.name for defect in known if not defect.reproduces()]
        drifts = baseline.review(checker)
        recheck(findings, checker, options.jobs)
        corpus = _prepare_corpus(campaign, engine, seeded=not options.no_seeds)

        start = f"{counted(options.jobs, 'job')}, seed {seed}, {counted(corpus.size(), 'program')}"
        say(f"fuzzing {options.target} for {options.time:g} s into {options.out}: {start}")
        triage = Triage(campaign, checker, origin)
        outcome = session.run(campaign, engine, triage, session.Plan(options.time, options.jobs, seed))
        summary = Summary(origin, options.jobs, outcome, Listing.of(campaign, baseline), stale, drifts)

    if options.json:
        write_json(summary.as_json())
    else:
        summary.write()
    return 1 if summary.has_news else 0


def _prepare_corpus(campaign: Campaign, engine: LibFuzzer, *, seeded: bool) -> Corpus:
    corpus = Corpus(campaign)
    corpus.tidy()
    corpus.release_held_before(engine.program.stat().st_mtime)
    # libFuzzer gives up on a corpus in which every entry mismatches or is cut short.
    corpus.add(programs.EMPTY)
    if seeded:
        for path in sorted((ROOT / "corpus/seeds").glob("[!.]*")):
            corpus.add(programs.load(path))
    return corpus
