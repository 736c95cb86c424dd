"""How soon the fuzzer finds planted faults: `python -m bench.faults`. See docs/fault-benchmark.md."""

import argparse
import json
import math
import random
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field

from bench.fault_catalogue import GROUPS, Fault, chosen_faults
from bench.fault_hunt import BYTES, OPS, SANITIZERS, Hunt, Method, Target, hunts
from bench.fault_triage import TOOLS, Together, Triaged, together, triage
from bench.scratch import apply_patch, scratch_tree
from harness import ROOT
from harness.subjects.runtime.checker import DIFF
from harness.system.errors import UserError

_SHORTEST = 0.01  # times are rounded to this
_CPU_SECONDS_TOGETHER = 120


@dataclass(frozen=True)
class Result:
    fault: Fault
    hunts: list[Hunt] = field(default_factory=list)
    campaigns: list[Triaged] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.fault.name,
            "group": self.fault.group,
            "expected": self.fault.expected,
            "hunts": [asdict(one) for one in self.hunts],
            "campaigns": [asdict(one) for one in self.campaigns],
        }


def _methods(options: argparse.Namespace) -> list[Method]:
    methods = [Method(OPS, options.cap, sanitizers, options.replays) for sanitizers in options.sanitizers]
    return [method for method in (*methods, Method(BYTES, options.baseline)) if method.cap]


def measure(faults: Sequence[Fault], options: argparse.Namespace) -> Iterator[Result]:
    methods = _methods(options)
    programs = set(TOOLS if options.triage else [])
    for fault in faults:
        apply_patch(fault.patch, ROOT, dry_run=True)
        target = Target(fault.target)
        programs.update([target.checker], target.fuzzers(), *map(target.fuzzers, options.sanitizers))
    with scratch_tree(sorted(programs)) as scratch:
        for fault in faults:
            result, target = Result(fault), Target(fault.target)
            with scratch.patched(fault.patch):
                if options.triage:
                    result.campaigns.extend(
                        triage(scratch, target, seed, options.triage) for seed in options.seeds
                    )
                else:
                    for method in methods:
                        result.hunts.extend(hunts(scratch, target, method, options.seeds))
            yield result


def measure_together(faults: Sequence[Fault], options: argparse.Namespace) -> Iterator[Together]:
    """Each seed draws some of the faults of the diff target, from different files so that they all apply."""
    target = Target(DIFF)
    with scratch_tree([target.checker, *target.fuzzers(), *TOOLS]) as scratch:
        for seed in options.seeds:
            pool = [fault for fault in faults if fault.target == DIFF]
            random.Random(seed).shuffle(pool)
            drawn = list({fault.file: fault for fault in pool}.values())[: options.together]
            yield together(scratch, target, drawn, seed, options.triage or _CPU_SECONDS_TOGETHER)


def summarise_hunts(runs: Sequence[Hunt]) -> dict[str, float | None]:
    """A miss counts as slower than any find, so there is no median unless more than half are finds.

    In the geometric mean it counts as the cap.
    """
    median = statistics.median(math.inf if one.seconds is None else one.seconds for one in runs)
    found = sum(one.seconds is not None for one in runs)
    capped = [one.method.cap if one.seconds is None else max(one.seconds, _SHORTEST) for one in runs]
    return {
        "runs": len(runs),
        "found": found,
        "percent_found": round(100 * found / len(runs), 1),
        "median_seconds": None if math.isinf(median) else round(median, 2),
        "geometric_mean_seconds": round(statistics.geometric_mean(capped), 2),
    }


def summarise_campaigns(campaigns: Sequence[Triaged]) -> dict[str, float | None]:
    fruitful = [one for one in campaigns if one.repro_lines]
    lines = [count for one in fruitful for count in one.repro_lines]
    return {
        "runs": len(campaigns),
        "found": len(fruitful),
        "findings_per_found_fault": round(len(lines) / len(fruitful), 2) if fruitful else None,
        "median_repro_lines": statistics.median(lines) if lines else None,
    }


def summarise(results: Sequence[Result]) -> dict[str, dict[str, float | None]]:
    runs = defaultdict(list)
    for result in results:
        for one in result.hunts:
            runs[f"{result.fault.group}, {one.method.name}"].append(one)
    summary = {name: summarise_hunts(runs[name]) for name in sorted(runs)}
    if campaigns := [one for result in results for one in result.campaigns]:
        summary["triage"] = summarise_campaigns(campaigns)
    return summary


def _describe_hunt(one: Hunt) -> str:
    outcome = f"> {one.method.cap:g} s" if one.seconds is None else f"{one.seconds:.2f} s {one.finding}"
    if one.method.replays and one.finding:
        outcome += f", repeated {one.repeats} of {one.method.replays} times"
    return f"{one.method.name} {outcome}" + (f" ({one.set_aside} set aside)" if one.set_aside else "")


def _describe_campaign(one: Triaged) -> str:
    findings = f"findings {len(one.repro_lines)}, lines {one.repro_lines}"
    return f"{findings}, untriaged {one.untriaged}"


def _row(result: Result) -> str:
    fault = result.fault
    cells = [*map(_describe_hunt, result.hunts), *map(_describe_campaign, result.campaigns)]
    return (
        f"{fault.name:40}{fault.group:10}{fault.expected:11}"
        + " ".join(f"{cell:24}" for cell in cells).rstrip()
    )


def _seconds(text: str) -> float:
    if not 0 <= (seconds := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number of seconds")
    return seconds


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.faults", description="Time the finding of faults.")
    add = parser.add_argument
    add("faults", nargs="*", metavar="FAULT", help=f"a name, {' or '.join(GROUPS)} (default: all)")
    add("--seeds", nargs="+", type=int, default=[1], metavar="N", help="one run for each (default: 1)")
    add("--cap", type=_seconds, default=60, metavar="S", help="CPU seconds a run (default: 60; 0 for no run)")
    add("--baseline", type=_seconds, metavar="S", help="also run libFuzzer's byte mutators, with this cap")
    add(
        "--sanitizers", nargs="+", choices=SANITIZERS, default=["all"], help="one run for each (default: all)"
    )
    add("--replays", type=int, default=0, metavar="N", help="replay each find so often (default: 0)")
    add("--triage", type=_seconds, metavar="S", help="instead, count the findings of S CPU seconds of `fuzz`")
    add("--together", type=int, metavar="N", help="instead, run a campaign on N faults at once for each seed")
    add("--json", action="store_true", help="print one JSON document, and the rows on standard error")
    return parser.parse_args()


def _describe_together(one: Together) -> str:
    counts = ", ".join(f"{name} {len(ids)}" for name, ids in one.findings.items())
    apart = "all apart" if one.are_apart else "NOT ALL FOUND"
    last = "still new" if one.is_last_still_new else "NOT REPORTED"
    outcome = f"{apart} after {one.cpu_seconds} CPU-s, {one.stored} stored ({counts})"
    return f"{outcome}; with the others accepted, the last is {last}"


def main() -> None:
    options = _parse_arguments()
    if options.together:
        draws = []
        for draw in measure_together(chosen_faults(options.faults), options):
            print(_describe_together(draw), file=sys.stderr if options.json else sys.stdout, flush=True)
            draws.append(asdict(draw))
        if options.json:
            print(json.dumps({"draws": draws}, indent=2))
        return
    results = []
    for result in measure(chosen_faults(options.faults), options):
        print(_row(result), file=sys.stderr if options.json else sys.stdout, flush=True)
        results.append(result)
    summary = summarise(results)
    if options.json:
        print(json.dumps({"faults": [result.as_json() for result in results], "summary": summary}, indent=2))
        return
    for group, figures in summary.items():
        cells = [
            f"{name.replace('_', ' ')} {'-' if value is None else value}" for name, value in figures.items()
        ]
        print(f"{group}: {', '.join(cells)}")


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        print(f"bench.faults: {error}", file=sys.stderr)
        sys.exit(2)
