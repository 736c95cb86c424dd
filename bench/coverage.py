"""Measures how much of runtime/ the committed corpus covers: `python -m bench.coverage`."""

import argparse
import sys
from pathlib import Path

from harness.report import coverage
from harness.report.results import Covered, Share
from harness.system.errors import UserError

LINES_GOAL, BRANCHES_GOAL = 95.0, 85.0


def percent(share: Share) -> float:
    return 100 * share.count / share.total if share.total else 100


def print_row(name: str, covered: Covered) -> None:
    shares = (covered.lines, covered.branches)
    print(f"{name:40}", *(f"{percent(share):6.2f}% {share.count:6}/{share.total:<6}" for share in shares))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worst", type=int, default=12, metavar="N", help="how many files to list")
    parser.add_argument("--listing", type=Path, metavar="FILE", help="write the source with its counts")
    options = parser.parse_args()
    with coverage.profile() as counts:
        summary = coverage.summary(counts)
        if options.listing:
            options.listing.write_bytes(coverage.listing(counts))
    print(f"{'':40} {'lines':^21} {'branches':^21}")
    for name, covered in coverage.worst_files(summary)[: options.worst]:
        print_row(name, covered)
    print_row(f"all {len(summary.files)} files", summary.total)
    return int(percent(summary.total.lines) < LINES_GOAL or percent(summary.total.branches) < BRANCHES_GOAL)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        print(f"coverage: {error}", file=sys.stderr)
        sys.exit(2)
