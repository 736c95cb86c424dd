"""Measures each interface beside its peer: interleaved, in CPU time, with the spread over the rounds."""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OBJFUZZ = ROOT / "objfuzz"


def timed(command: Sequence[str | Path]) -> tuple[float, bytes]:
    """CPU seconds of the command and all its children, and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ended = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | {"PYTHONHASHSEED": "0"}
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if ended.returncode not in (0, 1):
        sys.exit(f"{command[0]} ended with status {ended.returncode}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, ended.stdout


def fuzzing_rate(seconds: int) -> float:
    """Compared ops a CPU second, from an empty corpus. The launcher, self-test and triage count as cost."""
    with tempfile.TemporaryDirectory() as out:
        flags = ["--time", str(seconds), "--jobs", "1", "--no-seeds", "--json", "--out", out]
        spent, summary = timed([OBJFUZZ, "fuzz", *flags])
    return float(json.loads(summary)["compared_ops"] / spent)


def atheris_rate(python: Path, seconds: int) -> float:
    _, rates = timed([python, ROOT / "bench/atheris_peer.py", str(seconds)])
    return float(json.loads(rates)["ops_per_s"])


def script_ratio(script: Path) -> float:
    ours, our_output = timed([OBJFUZZ, "run", script])
    theirs, their_output = timed([sys.executable, script])
    if our_output != their_output:
        sys.exit(f"{script} prints something else than on CPython")
    return theirs / ours


def report(name: str, ratios: list[float]) -> float:
    median = statistics.median(ratios)
    print(f"{name:<24} {median:5.2f}x  ({min(ratios):.2f} to {max(ratios):.2f})", flush=True)
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Run it with the oracle's Python.")
    parser.add_argument("--atheris", type=Path, metavar="PYTHON", help="a Python that has Atheris")
    parser.add_argument("--seconds", type=int, default=30, help="of fuzzing in each round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    scripts = sorted((ROOT / "bench/loops").glob("*.py"))
    script_ratio(scripts[0])  # builds what is missing
    medians = [
        report(f"run {path.stem}", [script_ratio(path) for _ in range(options.rounds)]) for path in scripts
    ]
    print(f"{'run, geometric mean':<24} {statistics.geometric_mean(medians):5.2f}x")
    if options.atheris:
        fuzzing_rate(1)
        rates = [
            (fuzzing_rate(options.seconds), atheris_rate(options.atheris, 5)) for _ in range(options.rounds)
        ]
        report("fuzz against Atheris", [ours / theirs for ours, theirs in rates])
        ours, theirs = (statistics.median(side) for side in zip(*rates, strict=True))
        print(f"ops a CPU second: {ours:,.0f} compared, {theirs:,.0f} by Atheris")


if __name__ == "__main__":
    main()
