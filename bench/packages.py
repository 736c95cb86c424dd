"""Fuzzes each module in turn, and prints a table of its findings.

python -m bench.packages --oracle PYTHON --out DIR [--time TIME] MODULE...
"""

import argparse
import json
import statistics
import subprocess
from collections import Counter
from pathlib import Path

from harness import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oracle", required=True)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--time", default="2m")
    parser.add_argument("modules", nargs="+")
    options = parser.parse_args()
    print("| Module | Findings | By kind | Median lines of a repro |\n|---|---|---|---|")
    for module in options.modules:
        campaign = options.out / module
        flags = [f"--module={module}", f"--oracle={options.oracle}", f"--time={options.time}", "--jobs=1"]
        command = [str(ROOT / "objfuzz"), "fuzz", *flags, f"--out={campaign}", "--json"]
        ended = subprocess.run(command, capture_output=True, text=True)
        if not ended.stdout:
            print(f"| {module} | | {ended.stderr.strip().splitlines()[-1]} | |", flush=True)
            continue
        kinds = Counter(finding["kind"] for finding in json.loads(ended.stdout)["findings"])
        repros = [path.read_text().splitlines() for path in campaign.glob("findings/*/repro.py")]
        lengths = [sum(not line.startswith("#") for line in lines) for lines in repros]
        by_kind = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        print(
            f"| {module} | {kinds.total()} | {by_kind} | {statistics.median(lengths or [0]):g} |", flush=True
        )


if __name__ == "__main__":
    main()
