"""objfuzz export: prints a finding as a bug report or a test, or writes the conformance suite."""

import sys
from argparse import ArgumentParser, Namespace

from harness.campaign.folder import find_finding
from harness.cli import arguments
from harness.subjects import selection
from harness.system.console import counted, quoted, write_line
from harness.system.errors import UserError

SUMMARY = "Print a finding as a bug report or a test, or write the conformance suite."
EXAMPLE = "oracle-crash-1f3a --as issue"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--as",
        dest="form",
        choices=("issue", "unittest"),
        help="a bug report in Markdown (the default), or a test that fails until the bug is fixed",
    )
    arguments.add_finding_id(parser, nargs="?")
    parser.add_argument("--suite", action="store_true", help="write the suite, to be run with no objfuzz")
    parser.add_argument("--out", type=arguments.path, metavar="DIR", help="a new folder for the suite")
    arguments.add_jobs(parser)


def main(options: Namespace) -> int:
    if options.suite and options.out and options.id is None and not options.form:
        return _export_suite(options)
    if options.suite or options.out or options.id is None:
        raise UserError("export takes either `ID --as issue|unittest` or `--suite --out DIR`")
    from harness.triage.export import as_issue, as_unittest

    finding = find_finding(options.id, options.campaign)
    subject = selection.from_flags(finding.record.origin.subject)
    subject.ensure()
    text = as_unittest(finding, subject) if options.form == "unittest" else as_issue(finding, subject)
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    return 0


def _export_suite(options: Namespace) -> int:
    from harness.report.suite_export import export

    count = export(options.out, options.jobs)
    runner = quoted(options.out / "run.sh")
    write_line(f"Wrote {counted(count, 'script')}. To run them: sh {runner} INTERPRETER")
    return 0
