"""Times libFuzzer workers, from an empty corpus to the first finding that the planted fault causes."""

import contextlib
import functools
import math
import os
import resource
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.scratch import Scratch
from harness import ROOT
from harness.campaign.engines.interface import NEW_ENTRIES
from harness.campaign.engines.libfuzzer import LibFuzzer
from harness.program import programs
from harness.subjects.crash import REPORT_SETTINGS
from harness.subjects.interface import LIBFUZZER, FuzzTarget
from harness.subjects.runtime.checker import DIFF, read_verdicts
from harness.subjects.runtime.subject import RuntimeSubject
from harness.subjects.verdict import Symptom
from harness.system import processes
from harness.system.errors import UserError

OPS, BYTES = "ops", "bytes"
# Whether each worker is sanitized. A mix takes two jobs.
SANITIZERS = {"all": [True], "mixed": [True, False], "none": [False]}

SEEDS_APART = 1000  # each worker, and each restart, takes the next seed


@dataclass(frozen=True)
class Method:
    mutator: str
    cap: float
    sanitizers: str = "all"
    replays: int = 0  # of each find

    @property
    def name(self) -> str:
        return self.mutator if self.sanitizers == "all" else f"{self.mutator}/{self.sanitizers}"


@dataclass(frozen=True)
class Hunt:
    method: Method
    seed: int
    seconds: float | None  # of CPU, or None if the cap came first
    finding: str | None  # its kind, or a mismatch's category
    set_aside: int  # inputs that ended a worker, but did not repeat, or failed without the fault too
    repeats: int = 0  # how many of the replays gave the same signature


@dataclass(frozen=True)
class Target:
    """The programs that serve a fault's `Target` tag, named from the root of a tree."""

    name: str

    @functools.cached_property
    def _subject(self) -> RuntimeSubject:
        return RuntimeSubject(self.name)

    @property
    def flags(self) -> list[str]:
        return self._subject.flags

    @property
    def checker(self) -> str:
        return str(self._subject.checker.program.relative_to(ROOT))

    @property
    def environment(self) -> dict[str, str]:
        return self._subject.checker.environment

    @functools.cache  # noqa: B019  # There are three targets.
    def fuzzers(self, sanitizers: str = "all") -> list[str]:
        """One for each worker."""
        targets = [self._subject.fuzz_target(LIBFUZZER, sanitized=one) for one in SANITIZERS[sanitizers]]
        return [str(Path(target.command[0]).relative_to(ROOT)) for target in targets]

    def check(self, tree: Path, program: Path) -> Symptom | None:
        return self.replay(tree, program, 1)[0]

    def replay(self, tree: Path, program: Path, times: int) -> list[Symptom | None]:
        """Each time in fresh processes."""
        flags = [] if self.name == DIFF else ["--alone"]
        command: list[str | Path] = [tree / self.checker, "check", *flags, *[program] * times]
        ended = processes.run(command, self.environment | REPORT_SETTINGS)
        return [verdict.finding for verdict in read_verdicts(ended, times)]


def hunts(scratch: Scratch, target: Target, method: Method, seeds: Sequence[int]) -> list[Hunt]:
    fuzzers = target.fuzzers(method.sanitizers)
    scratch.build(target.checker, *fuzzers)
    if method.mutator == BYTES:
        fuzzers = [_link_without_mutator(scratch, fuzzer) for fuzzer in fuzzers]
    return [_hunt(scratch, target, fuzzers, method, seed) for seed in seeds]


def _hunt(scratch: Scratch, target: Target, fuzzers: Sequence[str], method: Method, seed: int) -> Hunt:
    spent, set_aside = 0.0, 0
    with tempfile.TemporaryDirectory(prefix="objfuzz-hunt-") as name:
        corpus = Path(name, "corpus")
        corpus.mkdir()
        (corpus / "empty").write_bytes(programs.EMPTY)
        first_seed = seed * SEEDS_APART
        while spent < method.cap:
            folder = Path(name, str(first_seed))
            folder.mkdir()
            workers_by_seed = {
                first_seed + index: scratch.root / fuzzer for index, fuzzer in enumerate(fuzzers)
            }
            spent += _run_workers(workers_by_seed, target, corpus, folder, method.cap - spent)
            first_seed += len(workers_by_seed)
            for artifact in _artifacts(folder) if spent <= method.cap else []:
                if symptom := _caused_by_fault(scratch, target, artifact):
                    again = target.replay(scratch.root, artifact, method.replays) if method.replays else []
                    repeats = sum(one is not None and one.signature == symptom.signature for one in again)
                    return Hunt(
                        method, seed, round(spent, 2), symptom.category or symptom.kind, set_aside, repeats
                    )
                set_aside += 1
                (corpus / artifact.name.rpartition("-")[2]).unlink(missing_ok=True)
    return Hunt(method, seed, None, None, set_aside)


def _artifacts(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*-*"))


def _link_without_mutator(scratch: Scratch, fuzzer: str) -> str:
    """libFuzzer finds a custom mutator and cross-over by name, so with those hidden it uses its own."""
    entry_points = str(Path(fuzzer).parent / "targets/libfuzzer.o")
    hidden = [f"--localize-symbol=LLVMFuzzerCustom{name}" for name in ("Mutator", "CrossOver")]
    program = f"{fuzzer}-bytes"
    commands = subprocess.check_output(["ninja", "-t", "commands", "-s", fuzzer], cwd=scratch.root, text=True)
    link = commands.replace(entry_points, f"{program}.o").replace(f"-o {fuzzer}", f"-o {program}")
    subprocess.run(["llvm-objcopy", *hidden, entry_points, f"{program}.o"], cwd=scratch.root, check=True)
    subprocess.run(link, shell=True, cwd=scratch.root, check=True)
    return program


def _run_workers(
    workers_by_seed: dict[int, Path], target: Target, corpus: Path, folder: Path, cap: float
) -> float:
    """Runs a program for each seed as a campaign would, but with no inbox, so that a mismatch ends it too.

    The first to end ends them all. Gives their CPU time.
    """
    limit = math.ceil(cap / len(workers_by_seed))
    with contextlib.ExitStack() as stack:
        workers: dict[int, subprocess.Popen[bytes]] = {}
        for seed, program in workers_by_seed.items():
            (own := folder / str(seed)).mkdir()
            (own / NEW_ENTRIES).symlink_to(corpus)
            launch = LibFuzzer(FuzzTarget([str(program)], target.environment)).prepare(own, corpus, [], seed)
            worker = subprocess.Popen(
                launch.command,
                cwd=launch.cwd,
                env=processes.environment(launch.environment),
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=next(iter(workers), 0),
            )
            stack.enter_context(worker)
            stack.callback(worker.kill)
            resource.prlimit(worker.pid, resource.RLIMIT_CPU, (limit, limit))
            workers[worker.pid] = worker
        ended = os.waitid(os.P_PGID, next(iter(workers)), os.WEXITED | os.WNOWAIT)
        assert ended
        first = workers[ended.si_pid]
        seconds = sum(map(_reap, workers.values()))
    if first.returncode == -signal.SIGKILL:
        return max(seconds, cap)
    if first.returncode != 0 and not _artifacts(folder):
        raise UserError(
            f"a worker ended with no input to blame: {processes.describe_status(first.returncode)}"
        )
    return seconds


def _reap(worker: subprocess.Popen[bytes]) -> float:
    os.kill(worker.pid, signal.SIGKILL)  # `worker.kill` might reap it, and lose its time
    _, status, usage = os.wait4(worker.pid, 0)
    worker.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime


def _caused_by_fault(scratch: Scratch, target: Target, artifact: Path) -> Symptom | None:
    # Byte mutators also change the magic, which a worker skips but the checker does not.
    program = artifact.read_bytes()
    artifact.write_bytes(programs.MAGIC + program[len(programs.MAGIC) :])
    return None if target.check(scratch.pristine, artifact) else target.check(scratch.root, artifact)
