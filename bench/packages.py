"""Fuzzes each module in turn, and prints a table of its findings.

python -m bench.packages --oracle PYTHON --out DIR [--seconds N] MODULE... [--twin=MODULE]
"""

import argparse
import json
import signal
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import ROOT
from harness.system.processes import last_line
from harness.system.watch import Limits, Meter


def _fuzz(flags: list[str], cpu_seconds: float) -> tuple[str, str]:
    """Its summary and its errors. Triage counts towards the time."""
    command = [str(ROOT / "objfuzz"), "fuzz", *flags, "--time=24h", "--json"]
    with tempfile.TemporaryFile("w+") as summary, tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(command, stdout=summary, stderr=errors) as process:
            meter = Meter(process.pid, Limits(cpu_seconds))
            while process.poll() is None and not meter.passed_limit():
                time.sleep(0.2)
            process.send_signal(signal.SIGINT)
        summary.seek(0)
        errors.seek(0)
        return summary.read(), errors.read()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oracle", required=True)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time, for each module")
    parser.add_argument("modules", nargs="+")
    options, rest = parser.parse_known_args()
    print("| Module | Findings | By kind | Median lines of a repro |\n|---|---|---|---|")
    for module in options.modules:
        campaign = options.out / module
        flags = [f"--module={module}", f"--oracle={options.oracle}", "--jobs=1", f"--out={campaign}", *rest]
        summary, complaint = _fuzz(flags, options.seconds)
        if not summary:
            print(f"| {module} | | {last_line(complaint)} | |", flush=True)
            continue
        kinds = Counter(finding["kind"] for finding in json.loads(summary)["findings"])
        repros = [path.read_text().splitlines() for path in campaign.glob("findings/*/repro.py")]
        lengths = [sum(not line.startswith("#") for line in lines) for lines in repros]
        by_kind = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        print(
            f"| {module} | {kinds.total()} | {by_kind} | {statistics.median(lengths or [0]):g} |", flush=True
        )


if __name__ == "__main__":
    main()
