"""objfuzz nightly: resumes a campaign on each implementation, replays the corpus, and writes a report."""

from argparse import ArgumentParser, Namespace

from harness.campaign.run import Settings
from harness.cli import arguments, reporting

SUMMARY = "Fuzz, replay and report, compared with the night before."
EXAMPLE = "--time 1h --against ./build/python"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--time",
        type=arguments.duration,
        default=600.0,
        help="for fuzzing, shared equally by the implementations (default: 10m)",
    )
    parser.add_argument(
        "--focus", type=arguments.families, default=[], metavar="AREAS", help="what to favour, as for `fuzz`"
    )
    reporting.add_arguments(parser, "nightly")
    parser.add_argument("--no-coverage", action="store_true", help="do not measure the runtime's coverage")


def main(options: Namespace) -> int:
    with reporting.start(options) as report:
        for entrant in report.entrants:
            seconds = options.time / len(report.entrants)
            report.fuzz(
                entrant, Settings(seconds, options.jobs, focus=options.focus, baseline=report.baseline)
            )
        report.run_suite()
        if report.runtime:
            report.replay_corpus(report.runtime)
            if not options.no_coverage:
                report.measure_coverage(report.campaign_of(report.runtime))
        return reporting.finish(report, options)
