"""Runs the real `objfuzz fuzz` on planted faults, to see what its user would be left to read."""

import contextlib
import json
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.fault_catalogue import Fault
from bench.fault_hunt import Target
from bench.scratch import Scratch
from harness.campaign.folder import Campaign
from harness.system.errors import UserError
from harness.system.processes import last_line
from harness.system.watch import Limits, Meter

# What `fuzz` builds beside its target.
TOOLS = ["build/asan/objfuzz-lift", "build/asan/objfuzz-run"]
_SECONDS_BETWEEN_LOOKS = 0.5
_FOR_EVER = 100_000


@dataclass(frozen=True)
class Triaged:
    seed: int
    # For each stored finding that the fault causes: lines of code, without blanks and comments.
    repro_lines: list[int]
    untriaged: int


@dataclass(frozen=True)
class Together:
    """A campaign on several faults at once."""

    findings: dict[str, list[str]]  # by fault: the ids of those that no other of the faults causes
    stored: int
    cpu_seconds: float  # until each fault had one, or the time was up
    is_last_still_new: bool  # when all that the other faults cause is accepted

    @property
    def are_apart(self) -> bool:
        return all(self.findings.values())


def triage(scratch: Scratch, target: Target, seed: int, seconds: float) -> Triaged:
    scratch.build(target.checker, *target.fuzzers(), *TOOLS)
    with tempfile.TemporaryDirectory(prefix="objfuzz-triage-") as folder:
        flags = [*target.flags, "--no-seeds", "--seed", str(seed)]
        summary = _fuzz(scratch, Path(folder), flags, _FOR_EVER, seconds)
        if summary["untriaged"]:
            command = [str(scratch.root / "objfuzz"), "triage", "campaign", "--jobs", "1", "--json"]
            summary = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)
        caused = [
            one for one in summary["findings"] if not target.check(scratch.pristine, Path(one["program"]))
        ]
        lines = [_lines_of_code(Path(one["script"])) for one in caused]
    return Triaged(seed, lines, summary["untriaged"])


def together(
    scratch: Scratch, target: Target, faults: Sequence[Fault], seed: int, seconds: float
) -> Together:
    with tempfile.TemporaryDirectory(prefix="objfuzz-together-") as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        blame = _Blame(scratch, target, faults, folder)
        for fault in faults:
            stack.enter_context(scratch.patched(fault.patch))
        scratch.build(target.checker, *target.fuzzers(), *TOOLS)
        flags, started = [*target.flags, "--seed", str(seed)], _cpu_seconds()
        _fuzz(scratch, folder, flags, _FOR_EVER, seconds, lambda: all(blame.own_findings().values()))
        spent, own = _cpu_seconds() - started, blame.own_findings()
        last, causes = faults[-1].name, blame.causes()
        for id in [id for id in causes if causes[id] != [last]]:
            accept = [str(scratch.root / "objfuzz"), "accept", id, "--reason", "planted"]
            subprocess.run(accept, cwd=folder, capture_output=True, check=True)
        for candidate in Campaign(folder / "campaign").candidates():  # They alone would make the status 1.
            candidate.discard()
        again = _fuzz(scratch, folder, flags, 1)
        new = {one["id"] for one in again["findings"] if not one["known"]}
        return Together(own, len(causes), round(spent, 1), again["status"] == 1 and bool(new & {*own[last]}))


class _Blame:
    """Tells which faults cause a finding, by running its program with each of them alone."""

    def __init__(self, scratch: Scratch, target: Target, faults: Sequence[Fault], folder: Path) -> None:
        self._target, self._pristine = target, scratch.pristine
        self._findings = folder / "campaign/findings"
        self._trees = {fault.name: folder / fault.name for fault in faults}
        self._causes: dict[str, list[str]] = {}
        for fault in faults:
            with scratch.patched(fault.patch):
                scratch.build(target.checker)
                (copy := self._trees[fault.name] / target.checker).parent.mkdir(parents=True)
                shutil.copy(scratch.root / target.checker, copy)

    def causes(self) -> dict[str, list[str]]:
        """By the id of each finding that is stored so far."""
        for program in self._findings.glob("[!.]*/reduced.program"):
            if (id := program.parent.name) not in self._causes:
                trees = {} if self._target.check(self._pristine, program) else self._trees
                self._causes[id] = [name for name in trees if self._target.check(trees[name], program)]
        return self._causes

    def own_findings(self) -> dict[str, list[str]]:
        causes = self.causes()
        return {name: [id for id in causes if causes[id] == [name]] for name in self._trees}


def _fuzz(
    scratch: Scratch,
    folder: Path,
    flags: Sequence[str],
    seconds: float,
    cpu_seconds: float | None = None,
    until: Callable[[], bool] = bool,
) -> dict[str, Any]:
    """Its summary, with its exit status. It is interrupted after the CPU time, or when `until` holds."""
    command = [
        str(scratch.root / "objfuzz"),
        "fuzz",
        "--jobs",
        "1",
        "--json",
        "--time",
        f"{seconds:g}",
        *flags,
    ]
    with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
    with process:
        meter = Meter(process.pid, Limits(cpu_seconds))
        while process.poll() is None and not until() and not meter.passed_limit():
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        process.send_signal(signal.SIGINT)
    if not (summary := (folder / "out").read_text()):
        raise UserError(f"fuzz failed: {last_line((folder / 'err').read_text())}")
    return {**json.loads(summary), "status": process.returncode}


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _lines_of_code(script: Path) -> int:
    return sum(line.strip()[:1] not in ("", "#") for line in script.read_text().splitlines())
