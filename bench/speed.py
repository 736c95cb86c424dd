"""Measures each interface beside its peer: interleaved, in CPU time, with the spread over the rounds."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from bench import api, commands, latency, throughput
from bench.timing import OBJFUZZ, show, timed
from harness import ROOT

PARTS = ("fuzz", "jobs", "ageing", "api", "counting", "run", "latency", "resume", "growth")


def _script_ratio(script: Path) -> float:
    ours, theirs = timed(OBJFUZZ, "run", script), timed(sys.executable, script)
    if ours.output != theirs.output:
        sys.exit(f"{script} prints something else than on CPython")
    return theirs.cpu / ours.cpu


def _show_ratios(title: str, rows: dict[str, list[float]]) -> None:
    medians = [show(f"{title}: {name}", ratios) for name, ratios in rows.items()]
    show(f"{title}, geometric mean", [statistics.geometric_mean(medians)])


def _script_ratios(rounds: int) -> dict[str, list[float]]:
    scripts = sorted((ROOT / "bench/loops").glob("*.py"))
    _script_ratio(scripts[0])  # builds what is missing
    return {script.stem: [_script_ratio(script) for _ in range(rounds)] for script in scripts}


def _measure(part: str, options: argparse.Namespace) -> None:
    match part:
        case "fuzz":
            throughput.show_rates(options.atheris, options.seconds, options.rounds)
        case "jobs":
            throughput.show_scaling(options.seconds, options.rounds)
        case "ageing":
            with tempfile.TemporaryDirectory() as out:
                throughput.show_ageing(10, options.out or Path(out))
        case "api":
            rows = api.api_rows(Path(sys.executable), options.rounds)
            _show_ratios("C API", {row.name: row.ratios for row in rows})
        case "counting":
            rows = api.counting_rows(options.free_threaded, options.rounds)
            _show_ratios("free-threaded", {row.name: row.ratios for row in rows})
        case "run":
            _show_ratios("run", _script_ratios(options.rounds))
        case "latency":
            latency.show_latencies(options.rounds)
        case "resume":
            latency.show_resuming(options.rounds)
        case "growth":
            for growth in commands.rows():
                print(growth, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Run it with the oracle's Python.")
    parser.add_argument("parts", nargs="*", choices=PARTS, help="default: all")
    parser.add_argument("--atheris", type=Path, metavar="PYTHON", help="for fuzz: a Python that has Atheris")
    parser.add_argument("--free-threaded", type=Path, metavar="PYTHON", help="for counting: CPython 3.14.7t")
    parser.add_argument("--seconds", type=int, default=30, help="of fuzzing, in each round and configuration")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="a new folder, to keep the campaign of ageing"
    )
    options = parser.parse_args()
    parts = options.parts or PARTS
    for part, peer in (("fuzz", "atheris"), ("counting", "free_threaded")):
        if part in parts and not getattr(options, peer):
            parser.error(f"{part} needs --{peer.replace('_', '-')}")
    for part in parts:
        _measure(part, options)


if __name__ == "__main__":
    main()
