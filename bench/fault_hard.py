"""How soon this tree and an older one find the hard faults: `python -m bench.fault_hard`.

A hard fault is seldom met, so all are planted at once and one worker looks for them all. Each is taken out
when it is found, and the worker goes on from its corpus. See docs/fault-benchmark.md.
"""

import argparse
import contextlib
import itertools
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.fault_catalogue import HALVES, Fault, chosen_faults, hard_faults
from bench.fault_hunt import SEEDS_APART, Target
from bench.scratch import Scratch, apply_patch, scratch_tree
from harness import ROOT
from harness.campaign.engines.interface import NEW_ENTRIES
from harness.campaign.engines.libfuzzer import LibFuzzer
from harness.subjects.interface import FuzzTarget
from harness.subjects.runtime.checker import DIFF
from harness.system import processes
from harness.system.errors import UserError
from harness.system.watch import cpu_seconds

type Times = dict[str, float]  # by the name of each fault that was found

_ARTIFACT = re.compile("[a-z]+-[0-9a-f]+")
_TARGET = Target(DIFF)
(_FUZZER,) = _TARGET.fuzzers()
_ASK_FOR_ENVIRONMENT = (
    "import json; from bench.fault_hunt import Target; print(json.dumps(Target('diff').environment))"
)


@dataclass(frozen=True)
class Contestant:
    """A commit, with a checker for each fault that has only that fault."""

    scratch: Scratch
    environment: Mapping[str, str]
    checkers: Mapping[Fault, Path]

    def culprit(self, program: Path, suspects: Sequence[Fault]) -> Fault | None:
        if self._fails(self.scratch.pristine / _TARGET.checker, program):
            return None
        return next((fault for fault in suspects if self._fails(self.checkers[fault], program)), None)

    def _fails(self, checker: Path, program: Path) -> bool:
        ended = processes.run(
            [checker, "check", program], {**self.environment, "ASAN_OPTIONS": "symbolize=0"}
        )
        if ended.status not in (0, 1):
            raise UserError(f"objfuzz-check failed: {ended.complaint}")
        return ended.status == 1


@contextlib.contextmanager
def contestant(checkout: Path, faults: Sequence[Fault]) -> Iterator[Contestant]:
    asked = processes.run([sys.executable, "-c", _ASK_FOR_ENVIRONMENT], cwd=checkout)
    if asked.status != 0:
        raise UserError(f"{checkout} has no fault benchmark: {asked.complaint}")
    with scratch_tree([_TARGET.checker, _FUZZER], checkout) as scratch:
        checkers = {fault: scratch.root.parent / fault.name for fault in faults}
        for fault, checker in checkers.items():
            with scratch.patched(fault.patch):
                scratch.build(_TARGET.checker)
                shutil.copy(scratch.root / _TARGET.checker, checker)
        yield Contestant(scratch, json.loads(asked.stdout), checkers)


def search(side: Contestant, seed: int, cap: float) -> Times:
    left, times, spent = list(side.checkers), {}, 0.0
    with side.scratch.patched(*(fault.patch for fault in left)), tempfile.TemporaryDirectory() as name:
        (corpus := Path(name, "corpus")).mkdir()
        for worker_seed in itertools.count(seed * SEEDS_APART):
            side.scratch.build(_FUZZER)
            (folder := Path(name, str(worker_seed))).mkdir()
            seconds, artifact = _run_worker(side, corpus, folder, worker_seed, cap - spent)
            spent += seconds
            if not artifact:
                break
            (corpus / artifact.name.rpartition("-")[2]).unlink(missing_ok=True)
            if fault := side.culprit(artifact, left):
                times[fault.name] = round(spent, 2)
                left.remove(fault)
                apply_patch(fault.patch, side.scratch.root, reverse=True)
            else:
                print(f"seed {seed}: no single fault explains a death after {spent:.1f} s", file=sys.stderr)
            if not left:
                break
    return times


def _run_worker(
    side: Contestant, corpus: Path, folder: Path, seed: int, cap: float
) -> tuple[float, Path | None]:
    """Runs it as a campaign does. Gives its CPU time, and the input that failed unless time ran out.

    Loading the corpus again does not count, since a search for one fault would not do that.
    """
    loading = None if any(corpus.iterdir()) else 0.0
    (folder / NEW_ENTRIES).symlink_to(corpus)
    environment = {**side.environment, "OBJFUZZ_WORK": str(folder)}
    engine = LibFuzzer(FuzzTarget([str(side.scratch.root / _FUZZER)], environment))
    launch = engine.prepare(folder, corpus, [], seed)
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [*launch.command, "-verbosity=1", "-reload=0"],
            cwd=launch.cwd,
            env=processes.environment(launch.environment),
            stdin=subprocess.DEVNULL,
            stderr=log,
            process_group=0,
        ) as worker,
    ):
        try:
            while True:
                time.sleep(0.03)
                has_ended = os.waitid(os.P_PID, worker.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG)
                used = cpu_seconds(worker.pid)
                if loading is None and b"INITED" in (folder / "log").read_bytes():
                    loading = used
                seconds = 0 if loading is None else used - loading
                failed = [path for path in folder.iterdir() if _ARTIFACT.fullmatch(path.name)]
                if failed or seconds >= cap:
                    return seconds, min(failed, key=os.path.getmtime) if seconds < cap else None
                if has_ended:
                    raise UserError("a worker ended with no input to blame")
        finally:
            os.killpg(worker.pid, signal.SIGKILL)


def geometric_mean(faults: Sequence[Fault], searches: Sequence[Times], cap: float) -> float:
    """A miss counts as the cap."""
    return statistics.geometric_mean(times.get(fault.name, cap) for fault in faults for times in searches)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.fault_hard", description="Time the hard faults.")
    add = parser.add_argument
    add("faults", nargs="*", metavar="FAULT", help=f"a name, {' or '.join(HALVES)} (default: all)")
    add("--older", type=Path, metavar="FOLDER", help="also time this checkout of another commit")
    add("--seeds", nargs="+", type=int, default=[1], metavar="N", help="one run for each (default: 1)")
    add("--cap", type=int, default=60, metavar="S", help="CPU seconds a run (default: 60)")
    options = parser.parse_args()
    if options.cap < 1:
        parser.error("--cap must be at least 1")
    if options.older and not options.older.is_dir():
        parser.error(f"{options.older} is no folder")
    return options


def main() -> None:
    options = _parse_arguments()
    faults = chosen_faults(options.faults, hard_faults())
    checkouts = {**({"older": options.older.resolve()} if options.older else {}), "this tree": ROOT}
    for checkout, fault in itertools.product(checkouts.values(), faults):
        apply_patch(fault.patch, checkout, dry_run=True)
    means = []
    for title, checkout in checkouts.items():
        with contestant(checkout, faults) as side:
            searches = [search(side, seed, options.cap) for seed in options.seeds]
        for fault in faults:
            cells = [
                f"{times[fault.name]:8.2f}" if fault.name in times else f"{'-':>8}" for times in searches
            ]
            print(f"{fault.name:60}{fault.origin:12}{''.join(cells)}")
        means.append(geometric_mean(faults, searches, options.cap))
        found = f"{sum(map(len, searches))} of {len(faults) * len(searches)}"
        print(f"{title}: found {found}, geometric mean {means[-1]:.2f} s\n", flush=True)
    if options.older:
        print(f"This tree finds them {means[0] / means[1]:.2f} times as soon.")


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        print(f"bench.fault_hard: {error}", file=sys.stderr)
        sys.exit(2)
