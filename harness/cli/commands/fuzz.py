"""objfuzz fuzz: runs or resumes a campaign."""

from argparse import ArgumentParser, Namespace

from harness.campaign.folder import Campaign
from harness.campaign.run import Run, Settings
from harness.cli import arguments
from harness.subjects import selection
from harness.system.console import write_json
from harness.triage.baseline import Baseline

SUMMARY = "Run or resume a campaign."
EXAMPLE = "--time 10m --focus weakref,collect"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_jobs(parser)
    parser.add_argument(
        "--out",
        type=arguments.path,
        default=arguments.DEFAULT_CAMPAIGN,
        metavar="DIR",
        help="its folder (default: %(default)s)",
    )
    add_search_arguments(parser)


def add_search_arguments(parser: ArgumentParser) -> None:
    """What is fuzzed and how, wherever it runs."""
    parser.add_argument(
        "--time", type=arguments.duration, default=60.0, help="such as 90s, 10m or 8h (default: 1m)"
    )
    parser.add_argument(
        "--engine",
        choices=("libfuzzer", "afl", "both", "generator"),
        help="`both` share the jobs and the corpus (default: libfuzzer, or with --against, generator)",
    )
    parser.add_argument(
        "--focus",
        type=arguments.families,
        default=[],
        metavar="AREAS",
        help="op families or types to favour, with commas between",
    )
    parser.add_argument(
        "--sanitizers",
        choices=("all", "mixed", "none"),
        default="all",
        help="`mixed`: half the jobs run unsanitized, and each entry is replayed (default: %(default)s)",
    )
    selection.add_arguments(parser)
    parser.add_argument(
        "--seed", type=arguments.between(0, 2**32 - 1), metavar="N", help="default: a random one"
    )
    parser.add_argument("--no-seeds", action="store_true", help="leave corpus/seeds out")
    arguments.add_baseline(parser)
    arguments.add_json(parser)


def main(options: Namespace) -> int:
    run = run_of(options)
    if not options.out.exists():
        run.subject.ensure()  # A subject that cannot be used leaves no folder behind.
    with Campaign.acquire(options.out) as campaign:
        summary = run.on(campaign)
    if options.json:
        write_json(summary.as_json())
    else:
        summary.write()
    return summary.status


def run_of(options: Namespace) -> Run:
    settings = Settings(
        seconds=options.time,
        jobs=options.jobs,
        seed=options.seed,
        engine=options.engine,
        sanitizers=options.sanitizers,
        focus=options.focus,
        seeded=not options.no_seeds,
        baseline=Baseline.load(options.baseline),
    )
    return Run(selection.choose(options), settings)
