"""How many ops `fuzz` compares a second: beside Atheris, in each configuration, and as a campaign ages."""

import json
import os
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.timing import OBJFUZZ, show, timed
from harness import ROOT

_ATHERIS_SECONDS = 4
_CONFIGURATIONS = {
    "all": ["--jobs", "1", "--sanitizers", "all"],
    "none": ["--jobs", "1", "--sanitizers", "none"],
    "afl": ["--jobs", "1", "--sanitizers", "all", "--engine", "afl"],
    "module": ["--jobs", "1", "--module", "stdlib"],
}


@dataclass(frozen=True)
class Rate:
    per_cpu_second: float  # the launcher, self-test, loops and triage count as cost
    per_wall_second: float
    hooks: float  # ops a CPU second that entered a hook
    disturbances: float  # and had an operand resized, retyped or orphaned
    families: Counter[str]


def _fuzz(flags: list[str], seconds: int) -> Rate:
    with tempfile.TemporaryDirectory() as out:
        run = timed(OBJFUZZ, "fuzz", *flags, "--time", str(seconds), "--no-seeds", "--json", "--out", out)
    summary = json.loads(run.output)
    families = Counter({name: counts["compared_ops"] for name, counts in summary["families"].items()})
    counted = "ops" if "--module" in flags else "compared_ops"  # A module has no second side.
    compared, hooks, disturbances = (summary[key] for key in (counted, "hook_ops", "disturbing_ops"))
    return Rate(
        compared / run.cpu, compared / summary["seconds"], hooks / run.cpu, disturbances / run.cpu, families
    )


def _atheris(python: Path) -> float:
    run = timed(python, ROOT / "bench/atheris_peer.py", str(_ATHERIS_SECONDS))
    return float(json.loads(run.output)["ops_per_s"])


def show_rates(atheris: Path, seconds: int, rounds: int) -> None:
    for flags in _CONFIGURATIONS.values():
        _fuzz(flags, 1)  # builds what is missing
    peer, rates = [], []
    for _ in range(rounds):
        peer.append(_atheris(atheris))
        rates.append({name: _fuzz(flags, seconds) for name, flags in _CONFIGURATIONS.items()})
    for name in ("module", "all", "none"):
        ratios = [ours[name].per_cpu_second / theirs for ours, theirs in zip(rates, peer, strict=True)]
        show(f"fuzz {' '.join(_CONFIGURATIONS[name])}, against Atheris", ratios)
    show("AFL++, against libFuzzer", [one["afl"].per_cpu_second / one["all"].per_cpu_second for one in rates])
    print(f"ops a CPU second by Atheris: {statistics.median(peer):,.0f}")
    for name in _CONFIGURATIONS:
        rows = [(one[name].per_cpu_second, one[name].hooks, one[name].disturbances) for one in rates]
        compared, hooks, disturbances = map(statistics.median, zip(*rows, strict=True))
        print(
            f"{name}: {compared:,.0f} compared, {hooks:,.0f} enter a hook, {disturbances:,.0f} are disturbed"
        )
    mix = sum((one["all"].families for one in rates), Counter[str]())
    print("mix:", ", ".join(f"{name} {count / mix.total():.1%}" for name, count in mix.most_common()))


def show_scaling(seconds: int, rounds: int) -> None:
    """In wall time, so it needs two idle cores."""
    _fuzz(["--jobs", "1"], 1)  # builds what is missing
    rates = [[_fuzz(["--jobs", jobs], seconds).per_wall_second for jobs in "12"] for _ in range(rounds)]
    show("two jobs, against one", [two / one for one, two in rates])


@dataclass(frozen=True)
class Sample:
    ops: float
    cpu: float
    megabytes: float


def _process_tree(process: int) -> Iterator[list[str]]:
    """The fields of /proc/PID/stat after the name, for a process and its descendants."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        children = " ".join(path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children"))
    except OSError:  # it has just ended
        return
    yield fields
    for child in children.split():
        yield from _process_tree(int(child))


def _sample(process: int, ops: float) -> Sample:
    tree = list(_process_tree(process))
    ticks = sum(int(field) for fields in tree for field in fields[11:15])
    pages = max(int(fields[21]) for fields in tree)
    return Sample(ops, ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 2**20)


def show_ageing(minutes: int, out: Path) -> None:
    """Samples one campaign at each of its lines of progress."""
    flags = [*_CONFIGURATIONS["all"], "--time", f"{minutes}m", "--no-seeds", "--out", str(out)]
    samples = {0: Sample(0, 0, 0)}
    with subprocess.Popen([OBJFUZZ, "fuzz", *flags], stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr or ():
            if progress := re.search(r"(\d+) s: .* ([\d,]+) ops/s", line):
                elapsed = int(progress[1])
                samples[elapsed] = _sample(process.pid, elapsed * float(progress[2].replace(",", "")))
    ends = [
        samples[min(samples, key=lambda at: abs(at - 60 * minute))] for minute in (0, 1, minutes - 1, minutes)
    ]
    first, last = ((end.ops - start.ops) / (end.cpu - start.cpu) for start, end in (ends[:2], ends[2:]))
    show(f"minute {minutes}, against the first", [last / first])
    print(f"memory: {ends[1].megabytes:.0f} MB after a minute, {ends[3].megabytes:.0f} MB at the end")
