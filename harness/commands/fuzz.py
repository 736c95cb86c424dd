"""objfuzz fuzz: runs or resumes a campaign."""

import random
import sys
from argparse import ArgumentParser, Namespace

from harness import ROOT, VERSION, arguments, defects, programs
from harness.baseline import Baseline
from harness.campaign import session
from harness.campaign.afl import Afl
from harness.campaign.corpus import Corpus
from harness.campaign.engine import Engine, Setup
from harness.campaign.folder import Campaign
from harness.campaign.libfuzzer import LibFuzzer
from harness.campaign.listing import Listing
from harness.campaign.looper import Looper
from harness.campaign.summary import Summary
from harness.campaign.triage import Triage, recheck
from harness.checker import Checker, runs_alone
from harness.console import counted, say, write_json
from harness.errors import UserError
from harness.findings import Origin
from harness.oracle import Oracle

SUMMARY = "Run or resume a campaign."
EXAMPLE = "--time 10m --focus weakref,collect"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--time", type=arguments.duration, default=60.0, help="such as 90s, 10m or 8h (default: 1m)"
    )
    arguments.add_jobs(parser)
    parser.add_argument(
        "--engine",
        choices=("libfuzzer", "afl", "both"),
        default="libfuzzer",
        help="`both` share the jobs and the corpus (default: %(default)s)",
    )
    parser.add_argument(
        "--target",
        choices=arguments.TARGETS,
        default="diff",
        help="compare with CPython (the default), or check the runtime alone with faults injected",
    )
    parser.add_argument(
        "--focus",
        type=arguments.families,
        default=[],
        metavar="AREAS",
        help="op families to favour, with commas between",
    )
    arguments.add_oracle(parser)
    parser.add_argument(
        "--against", metavar="INTERPRETER", help="compare this command, which runs a script, with CPython"
    )
    parser.add_argument(
        "--seed", type=arguments.between(0, 2**32 - 1), metavar="N", help="default: a random one"
    )
    parser.add_argument("--no-seeds", action="store_true", help="leave corpus/seeds out")
    parser.add_argument(
        "--out",
        type=arguments.path,
        default=arguments.DEFAULT_CAMPAIGN,
        metavar="DIR",
        help="its folder (default: %(default)s)",
    )
    arguments.add_baseline(parser)
    arguments.add_json(parser)


def main(options: Namespace) -> int:
    if options.against is not None:
        from harness.against.command import fuzz

        return fuzz(options)
    baseline = Baseline.load(options.baseline)
    if options.oracle and runs_alone(options.target):
        raise UserError(f"--target {options.target} runs the runtime alone, so it takes no --oracle")
    oracle = Oracle.named(options.oracle)
    checker = Checker.against(oracle, no_known=options.no_known)
    setup = Setup(options.target, oracle, checker.environment | {"OBJFUZZ_FOCUS": ",".join(options.focus)})
    engines = _engines(options.engine, setup)
    origin = _origin(options, oracle)
    plan = session.Plan(options.time, options.jobs, origin.seed)

    with Campaign.acquire(options.out) as campaign:
        findings = [one for one in campaign.findings() if one.record.origin.judges_like(origin)]
        checker.ensure()
        for engine in engines:
            engine.ensure()
        checker.self_test()
        say("self-test passed: a crash, a leak and a mismatch would each be seen")
        stale = [
            one.name for one in defects.listed() if one.name in checker.known and not one.reproduces(oracle)
        ]
        drifts = baseline.review(checker)
        recheck(findings, checker, options.jobs)
        corpus = _prepare_corpus(campaign, engines[0], seeded=not options.no_seeds)
        campaign.note_oracle_flags(origin.replay_flags)

        start = f"{counted(options.jobs, 'job')}, seed {plan.seed}, {counted(corpus.size(), 'program')}"
        say(f"fuzzing {options.target} for {options.time:g} s into {options.out}: {start}")
        triage = Triage(campaign, checker, origin)
        triage.recall(findings)
        looper = None if runs_alone(options.target) else Looper(campaign, checker, options.jobs)
        outcome = session.run(campaign, engines, triage, looper, plan)
        summary = Summary(origin, options.jobs, outcome, Listing.of(campaign, baseline), stale, drifts)

    if options.json:
        write_json(summary.as_json())
    else:
        summary.write()
    return 1 if summary.has_news else 0


def _engines(name: str, setup: Setup) -> list[Engine]:
    engines: dict[str, Engine] = {"libfuzzer": LibFuzzer(setup), "afl": Afl(setup)}
    return list(engines.values()) if name == "both" else [engines[name]]


def _origin(options: Namespace, oracle: Oracle) -> Origin:
    return Origin(
        objfuzz=VERSION,
        oracle=oracle.name,
        engine=options.engine,
        target=options.target,
        seed=random.randrange(2**31) if options.seed is None else options.seed,
        flags=sys.argv[1:],
        oracle_path=None if oracle.is_pinned else str(oracle.executable),
        no_known=options.no_known,
    )


def _prepare_corpus(campaign: Campaign, engine: Engine, *, seeded: bool) -> Corpus:
    corpus = Corpus(campaign)
    corpus.tidy()
    corpus.release_held_before(engine.program.stat().st_mtime)
    # libFuzzer gives up on a corpus in which every entry mismatches or is cut short.
    corpus.add(programs.EMPTY)
    if seeded:
        for path in sorted((ROOT / "corpus/seeds").glob("[!.]*")):
            corpus.add(programs.load(path))
    return corpus
