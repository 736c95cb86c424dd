"""Times one libFuzzer worker, from an empty corpus to the first finding that the planted fault causes."""

import json
import math
import os
import resource
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.scratch import Scratch
from harness import processes, programs
from harness.campaign.engine import Setup
from harness.campaign.libfuzzer import LibFuzzer
from harness.checker import Checker, runs_alone
from harness.errors import UserError
from harness.files import from_json
from harness.oracle import PINNED
from harness.verdict import Symptom, Verdict

CHECKER = "build/asan/objfuzz-check"
OPS, BYTES = "ops", "bytes"

_SEEDS_APART = 1000  # a restarted worker takes the next seed


@dataclass(frozen=True)
class Hunt:
    mutator: str
    seed: int
    cap: float
    seconds: float | None  # of CPU, or None if the cap came first
    finding: str | None  # its kind, or a mismatch's category
    set_aside: int  # inputs that ended a worker, but did not repeat, or failed without the fault too


def fuzz_target(target: str) -> str:
    return f"build/asan/fuzz-{target}"


def hunt(scratch: Scratch, target: str, mutator: str, cap: float, seed: int) -> Hunt:
    program = (
        _link_without_mutator(scratch, target) if mutator == BYTES else scratch.root / fuzz_target(target)
    )
    spent, set_aside = 0.0, 0
    with tempfile.TemporaryDirectory(prefix="objfuzz-hunt-") as name:
        corpus = Path(name, "corpus")
        corpus.mkdir()
        (corpus / "empty").write_bytes(programs.EMPTY)
        worker_seed = seed * _SEEDS_APART
        while spent < cap:
            folder = Path(name, str(worker_seed))
            folder.mkdir()
            spent += _run_worker(program, target, corpus, folder, worker_seed, cap - spent)
            worker_seed += 1
            artifact = next(folder.iterdir(), None)
            if artifact is None or spent > cap:
                continue
            if symptom := _caused_by_fault(scratch, target, artifact):
                return Hunt(mutator, seed, cap, round(spent, 2), symptom.category or symptom.kind, set_aside)
            set_aside += 1
            (corpus / artifact.name.rpartition("-")[2]).unlink(missing_ok=True)
    return Hunt(mutator, seed, cap, None, None, set_aside)


def _link_without_mutator(scratch: Scratch, target: str) -> Path:
    """libFuzzer finds a custom mutator and cross-over by name, so with those hidden it uses its own."""
    entry_points = "build/asan/targets/libfuzzer.o"
    hidden = [f"--localize-symbol=LLVMFuzzerCustom{name}" for name in ("Mutator", "CrossOver")]
    program = f"{fuzz_target(target)}-bytes"
    commands = subprocess.check_output(
        ["ninja", "-t", "commands", "-s", fuzz_target(target)], cwd=scratch.root, text=True
    )
    link = commands.replace(entry_points, f"{program}.o").replace(
        f"-o {fuzz_target(target)}", f"-o {program}"
    )
    subprocess.run(["llvm-objcopy", *hidden, entry_points, f"{program}.o"], cwd=scratch.root, check=True)
    subprocess.run(link, shell=True, cwd=scratch.root, check=True)
    return scratch.root / program


def _run_worker(program: Path, target: str, corpus: Path, folder: Path, seed: int, cap: float) -> float:
    """Runs it as a campaign would, but with no inbox, so that a mismatch ends it too. Gives its CPU time."""
    launch = LibFuzzer(Setup(target, PINNED, Checker.against(PINNED).environment)).prepare(
        corpus, folder, seed, None
    )
    limit = math.ceil(cap)
    with subprocess.Popen(
        [program, *launch.command[1:]],
        env=processes.environment(launch.environment),
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as worker:
        resource.prlimit(worker.pid, resource.RLIMIT_CPU, (limit, limit))
        _, status, usage = os.wait4(worker.pid, 0)
        worker.returncode = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime
    if worker.returncode == -signal.SIGKILL:
        return max(seconds, cap)
    if worker.returncode != 0 and not any(folder.iterdir()):
        raise UserError(
            f"a worker ended with no input to blame: {processes.describe_status(worker.returncode)}"
        )
    return seconds


def _caused_by_fault(scratch: Scratch, target: str, artifact: Path) -> Symptom | None:
    # Byte mutators also change the header, which a worker skips but the checker does not.
    artifact.write_bytes(programs.EMPTY + artifact.read_bytes()[len(programs.EMPTY) :])
    return None if check(scratch.pristine, target, artifact) else check(scratch.root, target, artifact)


def check(tree: Path, target: str, program: Path) -> Symptom | None:
    flags = ["--alone"] if runs_alone(target) else []
    ended = processes.run([tree / CHECKER, "check", *flags, program], Checker.against(PINNED).environment)
    if not ended.stdout:
        raise UserError(f"objfuzz-check failed: {ended.complaint}")
    return from_json(Verdict, json.loads(ended.stdout)).finding
