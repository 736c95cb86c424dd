"""objfuzz report: runs the conformance suite on implementations, and writes it up."""

from argparse import ArgumentParser, Namespace

from harness.campaign.folder import Campaign
from harness.cli import arguments
from harness.report import run, stored
from harness.system.errors import UserError

SUMMARY = "Run the conformance suite and write a report."
EXAMPLE = "--against pypy3 --against micropython"


def add_arguments(parser: ArgumentParser) -> None:
    run.add_arguments(parser, "latest")
    parser.add_argument(
        "--campaign",
        type=arguments.path,
        metavar="DIR",
        help=f"one whose findings to show (default: {arguments.DEFAULT_CAMPAIGN}, if it is there)",
    )
    parser.add_argument("--coverage", action="store_true", help="also measure the runtime's coverage")


def main(options: Namespace) -> int:
    if options.coverage and options.no_runtime:
        raise UserError("--coverage is that of the runtime, which --no-runtime leaves out")
    campaign = Campaign.open(options.campaign) if options.campaign else Campaign(arguments.DEFAULT_CAMPAIGN)
    has_campaign = campaign.corpus.is_dir()
    with run.Run.start(options) as this:
        this.run_suite()
        if has_campaign:
            with this.evidence.step("cannot read the campaign"):
                stored.read_campaign(campaign.path, this.entrants, this.baseline, this.evidence)
        if options.coverage:
            this.measure_coverage(campaign if has_campaign else None)
        return this.finish()
