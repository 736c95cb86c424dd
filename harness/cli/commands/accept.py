"""objfuzz accept: adds a finding to the user's baseline."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.campaign import kinship
from harness.campaign.folder import find_finding
from harness.cli import arguments
from harness.program import programs
from harness.system.console import write_line
from harness.system.errors import UserError
from harness.triage.baseline import DEFAULT_PATH, FORMAT, NAMING, Baseline, Entry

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
    path: Path = options.baseline or DEFAULT_PATH
    baseline = Baseline.load(path) if path.exists(follow_symlinks=False) else Baseline(FORMAT)
    accepted = [finding, *kinship.related_to(finding)]
    for one in accepted:
        record, program = one.record, programs.load(one.program).hex()
        baseline.accepted[one.id] = Entry(
            options.reason, record.symptom.summary, one.target, program, record.origin.oracle, NAMING
        )
    baseline.save(path)
    write_line(f"Accepted {finding.id} in {path}.")
    for one in accepted[1:]:
        write_line(f"Also accepted, as likely the same cause: {one.id} {one.record.symptom.summary}")
    return 0
