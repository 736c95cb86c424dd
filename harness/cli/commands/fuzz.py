"""objfuzz fuzz: runs or resumes a campaign."""

import contextlib
import random
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from harness import ROOT, VERSION
from harness.campaign import kinship, session
from harness.campaign.afl import Afl
from harness.campaign.companions import Companion
from harness.campaign.corpus import Corpus
from harness.campaign.engine import Engine, Setup
from harness.campaign.folder import Campaign
from harness.campaign.libfuzzer import LibFuzzer
from harness.campaign.listing import Listing
from harness.campaign.looper import Looper
from harness.campaign.replayer import Replayer
from harness.campaign.review import review
from harness.campaign.summary import Summary
from harness.campaign.triage import Triage
from harness.cli import arguments
from harness.program import programs
from harness.subjects.cpython.oracle import Oracle
from harness.subjects.external.options import add_against
from harness.subjects.runtime import threads
from harness.subjects.runtime.checker import DIFF, Checker, runs_alone
from harness.system.console import counted, say, write_json
from harness.system.errors import UserError
from harness.triage.baseline import Baseline
from harness.triage.findings import Origin

SUMMARY = "Run or resume a campaign."
EXAMPLE = "--time 10m --focus weakref,collect"
_ENGINES: dict[str, Callable[[Setup], Engine]] = {"libfuzzer": LibFuzzer, "afl": Afl}


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_jobs(parser)
    parser.add_argument(
        "--out",
        type=arguments.path,
        default=arguments.DEFAULT_CAMPAIGN,
        metavar="DIR",
        help="its folder (default: %(default)s)",
    )
    add_against(parser)
    add_search_arguments(parser)


def add_search_arguments(parser: ArgumentParser) -> None:
    """What is fuzzed and how, wherever it runs."""
    parser.add_argument(
        "--time", type=arguments.duration, default=60.0, help="such as 90s, 10m or 8h (default: 1m)"
    )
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
        help="compare with CPython (the default), run alone with faults injected, or run threads",
    )
    parser.add_argument(
        "--mode",
        choices=threads.MODES,
        help="of --target threads (default: scheduled, or cross-checked with --oracle)",
    )
    parser.add_argument(
        "--focus",
        type=arguments.families,
        default=[],
        metavar="AREAS",
        help="op families to favour, with commas between",
    )
    parser.add_argument(
        "--sanitizers",
        choices=("all", "mixed", "none"),
        default="all",
        help="`mixed`: half the jobs run unsanitized, and each entry is replayed (default: %(default)s)",
    )
    arguments.add_oracle(parser)
    parser.add_argument(
        "--seed", type=arguments.between(0, 2**32 - 1), metavar="N", help="default: a random one"
    )
    parser.add_argument("--no-seeds", action="store_true", help="leave corpus/seeds out")
    arguments.add_baseline(parser)
    arguments.add_json(parser)


def main(options: Namespace) -> int:
    if options.against is not None:
        from harness.subjects.external.command import fuzz

        return fuzz(options)
    run = Run(options)
    with Campaign.acquire(options.out) as campaign:
        summary = run.on(campaign)
    if options.json:
        write_json(summary.as_json())
    else:
        summary.write()
    return 1 if summary.has_news else 0


class Run:
    """What the flags ask for. Making one checks them, and touches nothing."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._baseline = Baseline.load(options.baseline)
        if options.oracle and runs_alone(options.target):
            raise UserError(f"--target {options.target} runs the runtime alone, so it takes no --oracle")
        oracle = Oracle.named(options.oracle)
        rig = _rig(options, oracle)
        if (rig or oracle.is_free_threaded) and options.sanitizers != "all":
            raise UserError("the free-threaded runtime takes only --sanitizers all")
        self._checker = Checker.against(oracle, no_known=options.no_known, mode=rig.mode if rig else "")
        if rig and rig.oracle:
            oracle = rig.oracle
        environment = self._checker.environment | {"OBJFUZZ_FOCUS": ",".join(options.focus)}
        setup = Setup(options.target, oracle, environment, rig=rig)
        self._engines = engines_of_workers(setup, options.engine, options.sanitizers, options.jobs)
        self._replaying = LibFuzzer(setup) if options.sanitizers == "mixed" else None
        self._origin = _origin(options, oracle)

    def ensure(self) -> None:
        """Builds what it runs."""
        self._checker.ensure()
        for engine in {one.program: one for one in (*self._engines, self._replaying) if one}.values():
            engine.ensure()

    def on(self, campaign: Campaign, others: Sequence[Companion] = ()) -> Summary:
        options, checker, origin = self._options, self._checker, self._origin
        findings = [one for one in campaign.findings() if one.record.origin.judges_like(origin)]
        self.ensure()
        corpus = _prepare_corpus(campaign, self._engines[0], seeded=not options.no_seeds)
        campaign.note_oracle_flags(origin.replay_flags)
        start = f"{counted(options.jobs, 'job')}, seed {origin.seed}, {counted(corpus.size(), 'program')}"
        say(f"fuzzing {options.target} for {options.time:g} s into {campaign.path}: {start}")
        crew = session.Crew(
            self._engines,
            Triage(campaign, checker, origin),
            partial(review, checker, self._baseline, findings),
            looper=Looper(campaign, checker, options.jobs) if options.target == DIFF else None,
            replayer=Replayer(campaign, self._replaying) if self._replaying else None,
            others=others,
        )
        outcome = session.run(campaign, crew, session.Plan(options.time, options.jobs, origin.seed))
        if not outcome.interrupted:
            with contextlib.suppress(KeyboardInterrupt):  # which must not cost the summary
                kinship.relate(campaign, checker)
        return Summary(
            origin,
            options.jobs,
            outcome,
            Listing.of(campaign, self._baseline),
            options.sanitizers,
            checker.mode or None,
        )


def _rig(options: Namespace, oracle: Oracle) -> threads.Rig | None:
    if options.target == threads.TARGET:
        return threads.Rig.of_campaign(options.mode, oracle)
    if options.mode:
        raise UserError(f"--mode belongs to --target {threads.TARGET}")
    return None


def engines_of_workers(setup: Setup, engine: str, sanitizers: str, jobs: int) -> list[Engine]:
    """The engines share the jobs, and each gets at least one. In a mix, the smaller half is sanitized."""
    kinds = [kind for name, kind in _ENGINES.items() if engine in (name, "both")]
    workers = max(jobs, len(kinds))
    sanitized = {"all": workers, "mixed": workers // 2, "none": 0}[sanitizers]
    return [
        kinds[index % len(kinds)](replace(setup, sanitized=index < sanitized)) for index in range(workers)
    ]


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
    corpus.name_foreign_files()
    corpus.release_held_before(engine.program.stat().st_mtime)
    # libFuzzer gives up on a corpus in which every entry mismatches or is cut short.
    corpus.add(programs.EMPTY)
    rig = engine.setup.rig
    if seeded:
        for path in sorted((ROOT / "corpus" / ("threads" if rig else "seeds")).glob("[!.]*")):
            program = programs.load(path)
            if not rig or programs.schedule(program) == rig.mode:
                corpus.add(program)
    return corpus
