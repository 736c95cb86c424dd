"""objfuzz report: runs the conformance suite on implementations, and writes it up."""

from argparse import ArgumentParser, Namespace

from harness.campaign.folder import Campaign
from harness.cli import arguments, reporting
from harness.system.errors import UserError

SUMMARY = "Run the conformance suite and write a report."
EXAMPLE = "--against pypy3 --against micropython"


def add_arguments(parser: ArgumentParser) -> None:
    reporting.add_arguments(parser, "latest")
    parser.add_argument(
        "--campaign",
        type=arguments.path,
        metavar="DIR",
        help=f"one whose findings to show (default: {arguments.DEFAULT_CAMPAIGN}, if it is there)",
    )
    parser.add_argument("--coverage", action="store_true", help="also measure the runtime's coverage")


def main(options: Namespace) -> int:
    campaign = Campaign.open(options.campaign) if options.campaign else Campaign(arguments.DEFAULT_CAMPAIGN)
    has_campaign = options.campaign or campaign.corpus.is_dir()
    with reporting.start(options) as report:
        if options.coverage and not report.runtime:
            raise UserError("--coverage is that of objfuzz's runtime, which this report leaves out")
        report.run_suite()
        if has_campaign:
            report.read_campaign(campaign.path)
        if options.coverage:
            report.measure_coverage(campaign)
        return reporting.finish(report, options)
