"""Prints the C API's speed beside CPython's. Run it with the oracle's Python."""

import argparse
import statistics
import sys
from pathlib import Path

from bench.api import CASES, Row, api_rows, counting_rows


def show(rows: list[Row]) -> None:
    for row in rows:
        ours, theirs, ratio = (statistics.median(values) for values in (row.ours, row.theirs, row.ratios))
        spread = f"({min(row.ratios):.2f} to {max(row.ratios):.2f})"
        print(f"{row.name:<30} {ours:8.1f} ns {theirs:8.1f} ns {ratio:6.2f}x  {spread}")
    mean = statistics.geometric_mean(statistics.median(row.ratios) for row in rows)
    print(f"{'geometric mean':<54} {mean:6.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", choices=CASES, metavar="CASE", help="the default is all")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--free-threaded", type=Path, metavar="PYTHON", help="time counting instead, against this build"
    )
    options = parser.parse_args()
    if options.free_threaded:
        show(counting_rows(options.free_threaded, options.rounds))
    else:
        show(api_rows(Path(sys.executable), options.rounds, options.cases or CASES))


main()
