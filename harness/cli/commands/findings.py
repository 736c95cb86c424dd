"""objfuzz findings: lists a campaign's findings."""

from argparse import ArgumentParser, Namespace

from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.cli import arguments
from harness.system.console import write_json
from harness.triage.baseline import Baseline

SUMMARY = "List a campaign's findings, crashes first."
EXAMPLE = "campaign"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_campaign(parser)
    arguments.add_baseline(parser)
    arguments.add_json(parser)


def main(options: Namespace) -> int:
    listing = Listing.of(Campaign.open(options.campaign), Baseline.load(options.baseline))
    if options.json:
        write_json(listing.as_json())
    else:
        listing.write()
    return 1 if listing.has_news else 0
