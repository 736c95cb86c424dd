"""Tests the corpus by mutating the runtime: `python -m bench.mutants`.

Half of the mutants lose a counting call, and half have a condition flipped. They are ranked by a hash of the
seed and their own text, so a change elsewhere in the runtime leaves the choice nearly the same.
"""

import argparse
import hashlib
import itertools
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.scratch import ChangeError, Scratch, scratch_tree
from harness import ROOT
from harness.report.inputs import Inputs
from harness.subjects.crash import REPORT_SETTINGS
from harness.subjects.runtime.subject import RuntimeSubject
from harness.system import processes
from harness.system.errors import UserError

GOAL_PERCENT = 95
_VARIANT = "build/asan"
_RUNNER = f"{_VARIANT}/objfuzz-run"
_FUZZ_TARGETS = [f"{_VARIANT}/fuzz-diff", f"{_VARIANT}/fuzz-invariants"]
_REPLAY_TOOLS = [_RUNNER, f"{_VARIANT}/objfuzz-check", f"{_VARIANT}/objfuzz-lift"]
_SECONDS_TO_RUN = 30
_SECONDS_TO_REPLAY = 600

_COUNTING_CALL = re.compile(r"^ +(?P<name>obj_x?(?:in|de)cref)(?=\()", re.MULTILINE)
_CONDITION = re.compile(r"^ +(?:\} )?(?:else )?if (?=\()", re.MULTILINE)
_BRACKET_OR_LITERAL = re.compile(r"""[()]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


@dataclass(frozen=True)
class Mutant:
    file: Path  # from the root
    start: int
    old: str
    new: str

    def applied_to(self, source: str) -> str:
        return source[: self.start] + self.new + source[self.start + len(self.old) :]

    def describe(self, source: str) -> str:
        line = source.count("\n", 0, self.start) + 1
        return f"{self.file}:{line}: {' '.join(self.old.split())}"


def bracketed(source: str, start: int) -> str:
    """From the bracket at `start` to its partner."""
    depth = 0
    for token in _BRACKET_OR_LITERAL.finditer(source, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0:
            return source[start : token.end()]
    raise UserError("a bracket in the runtime is never closed")


def deleted_calls(file: Path, source: str) -> Iterator[Mutant]:
    for call in _COUNTING_CALL.finditer(source):
        argument = bracketed(source, call.end())
        yield Mutant(file, call.start("name"), call["name"] + argument, f"(void){argument}")


def flipped_conditions(file: Path, source: str) -> Iterator[Mutant]:
    for keyword in _CONDITION.finditer(source):
        condition = bracketed(source, keyword.end())
        yield Mutant(file, keyword.end() - len("if "), f"if {condition}", f"if (!{condition})")


def ranked(mutants: Iterator[Mutant], seed: int) -> list[Mutant]:
    repeats: Counter[str] = Counter()
    ranks = {}
    for mutant in mutants:
        name = f"{seed} {mutant.file} {mutant.old}"
        repeats[name] += 1
        ranks[mutant] = hashlib.sha256(f"{name} {repeats[name]}".encode()).digest()
    return sorted(ranks, key=ranks.__getitem__)


def draw(sources: dict[Path, str], seed: int) -> Iterator[Mutant]:
    """The two kinds in turn."""
    kinds = [
        ranked((mutant for file, source in sources.items() for mutant in kind(file, source)), seed)
        for kind in (deleted_calls, flipped_conditions)
    ]
    return itertools.chain.from_iterable(zip(*kinds, strict=False))


class Judge:
    """Runs the corpus, quickest way first, and stops at the first catch."""

    def __init__(self, scratch: Scratch, inputs: Inputs) -> None:
        self._scratch = scratch
        self._inputs = inputs
        self._env = RuntimeSubject().checker.environment | REPORT_SETTINGS
        self._endings = {program: self._ending(program) for program in inputs.lowered.values()}

    def catch(self) -> str | None:
        """What shows that the scratch tree is faulty."""
        return self._by_targets() or self._by_scripts() or self._by_replay()

    def _by_targets(self) -> str | None:
        for command in self._inputs.target_commands(self._scratch.root / _VARIANT):
            self._scratch.build(f"{_VARIANT}/{Path(command[0]).name}")
            if processes.run(command, self._env, _SECONDS_TO_RUN).status != 0:
                return Path(command[0]).name
        return None

    def _by_scripts(self) -> str | None:
        """The unchanged runtime stands in for CPython, with which `replay` has found it to agree."""
        self._scratch.build(_RUNNER)
        for script, program in self._inputs.lowered.items():
            if self._ending(program) != self._endings[program]:
                return script.name
        return None

    def _by_replay(self) -> str | None:
        """This also checks the heap after every statement of a program."""
        self._scratch.build(*_REPLAY_TOOLS)
        root = self._scratch.root
        ended = processes.run([root / "objfuzz", "replay", root / "corpus"], timeout=_SECONDS_TO_REPLAY)
        return "replay" if ended.status != 0 else None

    def _ending(self, program: Path) -> tuple[int, bytes]:
        ended = processes.run([self._scratch.root / _RUNNER, program], self._env, _SECONDS_TO_RUN)
        return ended.status, re.sub(rb" at 0x\w+", b"", ended.stdout)


def trials(scratch: Scratch, judge: Judge, seed: int) -> Iterator[tuple[str, str | None]]:
    """Each mutant that compiles, and what caught it."""
    files = sorted((scratch.pristine / "runtime").rglob("*.c"))
    sources = {file.relative_to(scratch.pristine): file.read_text() for file in files}
    for mutant in draw(sources, seed):
        source = sources[mutant.file]
        try:
            with scratch.edited(mutant.file, mutant.applied_to(source)):
                catch = judge.catch()
        except ChangeError as error:
            print(f"skipped  {mutant.describe(source)}: {error}", flush=True)
        else:
            yield mutant.describe(source), catch


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=50, help="how many mutants to try")
    parser.add_argument("--seed", type=int, default=1, help="decides which")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    caught = tried = 0
    with scratch_tree([*_FUZZ_TARGETS, *_REPLAY_TOOLS]) as scratch, tempfile.TemporaryDirectory() as folder:
        judge = Judge(scratch, Inputs.lowered_into(Path(folder)))
        if catch := judge.catch():
            raise UserError(f"the unchanged runtime fails ({catch}); see `objfuzz replay {ROOT / 'corpus'}`")
        for mutant, catch in itertools.islice(trials(scratch, judge, options.seed), options.count):
            print(f"caught   {mutant}  [{catch}]" if catch else f"SURVIVED {mutant}", flush=True)
            tried += 1
            caught += catch is not None
    print(f"The corpus catches {caught} of {tried} mutants.")
    return int(100 * caught < GOAL_PERCENT * tried)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        print(f"mutants: {error}", file=sys.stderr)
        sys.exit(2)
