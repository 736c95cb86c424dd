"""Finds the inputs that paths stand for, and checks them in parallel."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.runtime import scripts
from harness.subjects.runtime.checker import DIFF, INVARIANTS, LOOP, Checker, runs_alone
from harness.subjects.runtime.threads import scripts as threaded_scripts
from harness.subjects.verdict import Verdict
from harness.system import build, processes
from harness.system.errors import UserError, describe
from harness.triage.findings import Finding, Origin, is_finding

# One start of CPython serves a whole batch of programs.
_LARGEST_BATCH = 64


@dataclass(frozen=True)
class Input:
    path: Path
    named: bool  # by the user, rather than found in a folder
    program: bytes = b""
    is_script: bool = False
    alone: bool = False  # it must also run without the oracle
    expected: str | None = None  # the id under which it is stored
    error: str | None = None
    origin: Origin | None = None  # of a stored finding

    @property
    def looped(self) -> bool:
        return self.origin is not None and self.origin.target == LOOP


def gather(paths: Sequence[Path], *, lowers: bool = True) -> tuple[list[Input], int]:
    """The inputs, and how many files in folders are neither programs nor scripts."""
    inputs, skipped = [], 0
    for path in paths:
        path.stat()
        if not path.is_dir() or is_finding(path):
            inputs.append(_load(path, named=True, lowers=lowers))
            continue
        found = list(_walk(path))
        wanted = [entry for entry in found if _is_input(entry)]
        if not wanted:
            raise UserError(f"{path}: there is no program, script or finding in this folder")
        inputs += [_load(entry, named=False, lowers=lowers) for entry in wanted]
        skipped += len(found) - len(wanted)
    return inputs, skipped


def replay(inputs: Sequence[Input], checker: Checker, jobs: int) -> Iterator[tuple[Input, Verdict]]:
    """Gives the verdicts in the inputs' order."""
    if any(one.is_script for one in inputs):
        build.ensure(build.SANITIZED_RUNNER)
    if any(one.alone or not (one.is_script or one.error) for one in inputs):
        checker.ensure()
    batches = list(_batches(inputs, max(1, min(_LARGEST_BATCH, len(inputs) // jobs))))
    with processes.pool(jobs) as pool:
        verdicts = pool.map(functools.partial(_check_batch, checker), batches)
        yield from zip(inputs, itertools.chain.from_iterable(verdicts), strict=True)


def _walk(folder: Path) -> Iterator[Path]:
    """Files and findings. Hidden entries and links to folders are left alone."""
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if entry.is_dir(follow_symlinks=False) and not is_finding(entry):
            yield from _walk(entry)
        else:
            yield entry


def _is_input(path: Path) -> bool:
    if is_finding(path) or not path.exists():
        return True
    if not path.is_file():
        return False
    if path.suffix in (".py", programs.SUFFIX):
        return True
    with path.open("rb") as file:
        return file.read(len(programs.MAGIC)) == programs.MAGIC


def _load(path: Path, *, named: bool, lowers: bool) -> Input:
    try:
        if is_finding(path):
            finding = Finding.load(path)
            program = programs.load(finding.program)
            alone = runs_alone(finding.target) or programs.has_faults(program)
            return Input(path, named, program, alone=alone, expected=finding.id, origin=finding.record.origin)
        if programs.is_script(path) and not lowers:
            programs.read(path)
            return Input(path, named, is_script=True)
        program = programs.load(path)
        return Input(path, named, program, programs.is_script(path), programs.has_faults(program))
    except (UserError, OSError) as error:
        return Input(path, named, error=describe(error))


def _batches(inputs: Sequence[Input], size: int) -> Iterator[Sequence[Input]]:
    for single, run in itertools.groupby(inputs, lambda one: one.is_script or one.looped or bool(one.error)):
        yield from itertools.batched(run, 1 if single else size, strict=False)


def _check_batch(checker: Checker, batch: Sequence[Input]) -> list[Verdict]:
    first = batch[0]
    if first.error:
        return [Verdict(error=first.error)]
    if first.is_script and programs.schedule(first.program):
        verdicts = [threaded_scripts.check(first.path, first.program, checker)]
    elif first.is_script:
        verdicts = [scripts.check(first.path, first.program, checker.known, checker.oracle)]
    else:
        verdicts = checker.check([one.program for one in batch], LOOP if first.looped else DIFF)
    again = [index for index, one in enumerate(batch) if one.alone and not _settled(one, verdicts[index])]
    for index, verdict in zip(
        again, checker.check([batch[i].program for i in again], INVARIANTS), strict=True
    ):
        if verdict.finding:
            verdicts[index] = replace(verdicts[index], finding=verdict.finding)
    return verdicts


def _settled(input: Input, verdict: Verdict) -> bool:
    """Whether a run without the oracle could tell nothing more."""
    return bool(verdict.error or (verdict.finding and input.expected in (None, verdict.finding.id)))
