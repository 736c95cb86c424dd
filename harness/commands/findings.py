"""objfuzz findings: lists a campaign's findings."""

from argparse import Namespace

from harness.baseline import Baseline
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.console import write_json


def main(options: Namespace) -> int:
    listing = Listing.of(Campaign.open(options.campaign), Baseline.load(options.baseline))
    if options.json:
        write_json(listing.as_json())
    else:
        listing.write()
    return 1 if listing.has_news else 0
