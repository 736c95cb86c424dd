"""Programs in the form that oracle/prelude/portable.py runs. objfuzz-against makes and reduces them."""

import io
import re
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.program import programs
from harness.system import build, processes
from harness.system.errors import UserError

TOOL = build.BUILD / "asan/objfuzz-against"
HOOK = r"__\w+__|keys|mro"  # the names by which the object model calls a function
_START_OF_BODY = re.compile(r"^\w+ = \w+\(globals\(\), \[", re.MULTILINE)
_GUARD = re.compile(r"except: (\w+\.(?:un)?caught)\((\d+)\)$", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:import (\w+)(?: as (\w+))?|(?:def|class) (\w+)|(from .*))", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    program: bytes
    head: str  # the imports and helpers of its traced script, which need CPython
    body: str
    census: str

    @property
    def source(self) -> str:
        """The traced script, in a form that any interpreter can run."""
        lines = [
            verbatim or f"{alias or module or helper} = provided({(module or helper).rstrip('_')!r})"
            for module, alias, helper, verbatim in _DEFINITION.findall(self.head)
        ]
        # Not every interpreter's sys.exc_info() is right in a handler.
        body = _GUARD.sub(r"except BaseException as caught_: \1(\2, caught_)", self.body)
        return "\n".join([*lines, body])

    @property
    def guard_sites(self) -> list[int]:
        return [int(site) for _, site in _GUARD.findall(self.body)]

    def statement_at(self, site: int) -> str:
        """The line that reports that site; for a guard, the one before."""
        found = re.search(rf"^.*(?:\n *except: \w+\.\w+|\.value)\({site}[,)].*", self.body, re.MULTILINE)
        return found[0] if found else ""

    def role_of(self, function: str) -> str:
        """The special name to which a function is assigned, or else its own."""
        assignment = rf"({HOOK})['\"]?(?: = |, |: )(?:\w+\.value\(\d+, )?(?:\w+\()?{re.escape(function)}\b"
        found = [] if function.startswith("__") else re.findall(assignment, self.body)
        return found[-1] if found else function.rstrip("0123456789")

    def families_at(self, sites: Iterable[int]) -> list[str]:
        """The family of each op in those statements."""
        rows = dict(row.partition(" ")[::2] for row in self.census.splitlines())
        return " ".join(rows.get(str(site), "") for site in sites).split()


def generate(
    seed: int, focus: Sequence[str], avoided: Sequence[str], fresh: int, parents: list[Path]
) -> list[Case]:
    """So many fresh programs, and a mutation of each parent."""
    return _made_by("generate", str(seed), ",".join(focus), " ".join(avoided), str(fresh), *parents)


def lift(program: bytes) -> Case:
    with programs.as_files(program) as (path,):
        return _made_by("lift", path)[0]


def reduce(case: Case, is_wanted: Callable[[Case], bool], seconds: float) -> bool:
    """Offers ever smaller cases; the last that is wanted is the result. False if time runs out first."""
    deadline = time.monotonic() + seconds
    with (
        programs.as_files(case.program) as (path,),
        processes.started([TOOL, "reduce", path], stdin=subprocess.PIPE) as reducer,
    ):
        assert reducer.stdin and reducer.stdout
        with open(reducer.stdout.fileno(), "rb", closefd=False) as candidates:
            for candidate in _read_cases(candidates):
                if time.monotonic() > deadline:
                    return False
                reducer.stdin.write(b"y" if is_wanted(candidate) else b"n")
    return True


def _made_by(*arguments: str | Path) -> list[Case]:
    ended = processes.run([TOOL, *arguments])
    if ended.status != 0:
        raise UserError(f"{TOOL.name} failed: {ended.complaint}")
    return list(_read_cases(io.BytesIO(ended.stdout)))


def _read_cases(stream: io.BufferedIOBase) -> Iterator[Case]:
    while sizes := stream.readline().split():
        program, script, census = (stream.read(int(size)) for size in sizes)
        text = script.decode()
        if not (start := _START_OF_BODY.search(text)):
            return  # The tool was killed in the middle of a case.
        yield Case(program, text[: start.start()], text[start.start() :], census.decode())
