"""objfuzz accept: adds a finding to the user's baseline."""

from argparse import ArgumentParser, Namespace

from harness.campaign.folder import find_finding
from harness.cli import arguments
from harness.system.console import write_line
from harness.system.errors import UserError
from harness.triage.baseline import DEFAULT_PATH, accept

SUMMARY = "Add a finding to your baseline."
EXAMPLE = "leak-09bc --reason 'fixed in v2'"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_finding_id(parser)
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why it is accepted")
    arguments.add_baseline(parser)


def main(options: Namespace) -> int:
    if not options.reason.strip():
        raise UserError("the reason is empty")
    finding = find_finding(options.id, options.campaign)
    path = options.baseline or DEFAULT_PATH
    accept(finding, options.reason, path)
    write_line(f"Accepted {finding.id} in {path}.")
    return 0
