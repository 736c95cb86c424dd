"""objfuzz triage: empties a campaign's inboxes without fuzzing."""

from argparse import ArgumentParser, Namespace

from harness.campaign.folder import Campaign
from harness.campaign.triage import triage_all
from harness.cli import arguments
from harness.cli.commands import findings
from harness.triage.baseline import Baseline

SUMMARY = "Examine the candidates that a campaign has left, without fuzzing."
EXAMPLE = "campaign"


def add_arguments(parser: ArgumentParser) -> None:
    findings.add_arguments(parser)
    arguments.add_jobs(parser)


def main(options: Namespace) -> int:
    baseline = Baseline.load(options.baseline)
    with Campaign.acquire(Campaign.open(options.campaign).path) as campaign:
        triage_all(campaign, baseline, options.jobs)
    return findings.main(options)
