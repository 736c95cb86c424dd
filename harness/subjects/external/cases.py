"""Programs with what an interpreter should print for them. objfuzz-against makes and reduces them."""

import functools
import io
import re
import string
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.program import programs
from harness.subjects.cpython import defects
from harness.subjects.external.trace import START, events_of
from harness.system import build, processes
from harness.system.errors import UserError

TOOL = build.BUILD / "plain/objfuzz-against"
HOOK = r"__\w+__|keys|mro"  # the names by which the object model calls a function
_STATUS_BAD_INPUT = 2
_START_OF_BODY = re.compile(r"^(\w+) = \w+\(globals\(\), \[(.*)\n.*\n", re.MULTILINE)
_GUARD = re.compile(r"except: \w+\.(?:un)?caught\((\d+)\)$", re.MULTILINE)
_RAISED = re.compile(r"^\d+ raise (\w+\('?[a-z ]{0,12})", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:def|class|import) |from \w+ import )(?:\w+ as )?(\w+).*\n(?:(?: .*)?\n)*", re.M
)
# The lifter's own helpers keep their state in ways that a young interpreter may lack.
_PORTABLE_HELPERS = {
    "turn": """arrivals = {}
def turn(place, mask):
    arrivals[place] = arrivals.get(place, -1) + 1
    return arrivals[place] < 32 and mask >> arrivals[place] & 1
""",
    "constant": """constants = {}
def constant(number, *value):
    if value: constants[number] = value
    return constants.get(number)
""",
    "incref": "references = []\ndef incref(value): references.append(value)\n",
    "decref": "references = []\ndef decref():\n    if references: references.pop()\n",
    "tracer": "",
    "refcount": "",
    "pause_collector": "",
}


@dataclass(frozen=True)
class Case:
    program: bytes
    script: str  # as the lifter traces it, which needs CPython
    trace: str
    census: str  # a line for each top-level statement, with a letter from `a` for the family of each op
    operation_lines: str  # `SITE NAME` for each statement
    cut: str  # why it is shorter than the program that it was made from, as `reason: detail`

    @functools.cached_property
    def expected(self) -> list[str]:
        """The events of each top-level statement."""
        return self.trace.split(START)[1:]

    def operation_at(self, site: int | str) -> str:
        """What that statement does, such as `list.pop()`."""
        return f"\n{self.operation_lines}".partition(f"\n{site} ")[2].partition("\n")[0]

    @functools.cached_property
    def top_sites(self) -> list[str]:
        return re.findall(rf"^{self.tracer}\.start\((\d+)\)$", self.body, re.MULTILINE)

    @functools.cached_property
    def _header(self) -> re.Match[str]:
        found = _START_OF_BODY.search(self.script)
        assert found
        return found

    @property
    def tracer(self) -> str:
        return self._header[1]

    @functools.cached_property
    def body(self) -> str:
        """Its statements, with the calls of the tracer."""
        body = self.script[self._header.end() :].removesuffix(f"{self.tracer}.start(0)\n")
        return body.replace("=[None][0]", "=None")  # It only keeps CPython from sharing a tuple of defaults.

    @property
    def helpers(self) -> dict[str, str]:
        """The source that gives each module or helper that the body may name."""
        return _helpers_in(self.script[: self._header.start()])

    @functools.cached_property
    def source(self) -> str:
        """For oracle/prelude/portable.py. It leaves no variable behind for the next program in the file."""
        names = [name for name in re.findall(r'\("(\w+)", ', self._header[2]) if not name.startswith("__")]
        head = "".join(
            f"try: {source.strip()}\nexcept Exception: pass\n" if source.startswith("import") else source
            for name, source in self.helpers.items()
            if name != "gc"
        )
        body = _GUARD.sub(r"except BaseException as t_error: t_caught(\1, t_error)", self.body)
        body = re.sub(rf"{self.tracer}\.(?=start\(|value\(|enter\()", "t_", body)
        body = re.sub(r"gc_*\.collect\(\)", "t_collect()", body)
        clearing = "".join(f"{name} = None\ndel {name}\n" for name in names)
        return f"{head}{body}t_end()\n{clearing}"

    @property
    def guard_sites(self) -> list[int]:
        return [int(site) for site in _GUARD.findall(self.body)]

    @functools.cached_property
    def behaviours(self) -> list[str]:
        """For each top-level statement, its operation and the start of what that raises."""
        operations = dict(line.partition(" ")[::2] for line in self.operation_lines.splitlines())
        raised = (_RAISED.search(events) for events in self.expected)
        return [
            f"{operations.get(site, '').removeprefix('after ')} {found[1] if found else ''}"
            for site, found in zip(self.top_sites, raised, strict=False)
        ]

    def hooks_in(self, events: str) -> set[str]:
        """The roles of the functions that are entered in that part of its trace."""
        return {self.role_of(one.function, one.site) for one in events_of(events) if one.function}

    def role_of(self, function: str, site: int) -> str:
        """The special name to which the function of that site is assigned, or else its own."""
        if function.startswith("__"):
            return function
        entry = max(0, self.body.find(f".enter({site},"))
        uses = re.compile(rf"[( ]{re.escape(function)}\b(?!\()").finditer(self.body, entry)
        for place in [entry] if function == "<lambda>" else (use.start() for use in uses):
            line = self.body[self.body.rfind("\n", 0, place) + 1 : place]
            if hooks := re.findall(rf"({HOOK})['\"]?(?: = |,|:)", line):
                return str(hooks[-1])
        return function.rstrip("0123456789")


def generate(
    seed: int,
    focus: str,
    words: Sequence[str],
    forms: Sequence[int],
    fresh: int,
    parents: Sequence[Path] = (),
) -> list[Case]:
    """So many fresh programs, and a mutation of each parent, without those words and forms of syntax."""
    avoided = " ".join(words), " ".join(map(str, forms))
    return _made_by("generate", str(seed), focus, *avoided, str(fresh), *parents)


def samples(suspects: Collection[int] = ()) -> list[tuple[Case, set[int]]]:
    """Small programs, each with the numbers of the forms of syntax in it.

    They are the smallest for each form that is generated, or else some ordinary ones for each suspect.
    """
    made = _made_by("witnesses", *map(str, suspects)) if suspects else _made_by("samples")
    distinct = {case.program: case for case in made}
    return [(case, set(map(int, case.operation_lines.split()))) for case in distinct.values()]


def lift(batch: Sequence[tuple[bytes, str]]) -> list[Case]:
    """Each has a mask, in which an `x` drops the top-level statement at its position.

    There are fewer cases than programs if our runtime fails on one.
    """
    with programs.as_files(*(program for program, _ in batch)) as paths:
        words = [word for path, (_, mask) in zip(paths, batch, strict=True) for word in (str(path), mask)]
        return _made_by("lift", *words) if words else []


def slices(case: Case, index: int) -> list[Case]:
    """Parts of the program in which that statement comes last and does the same. The smallest is first."""
    return _made_from(case.program, "slice", "." * (index + 1) + "x" * len(case.expected))


def candidates(program: bytes, answers: str, count: int) -> list[Case]:
    """The reducer's next ones, after a `y` or an `n` for each earlier one. None are left at its end."""
    return _made_from(program, "candidates", answers, str(count))


def stable_length(case: Case) -> int:
    """The number of statements before the first that rests on an address."""
    return sum(len(stable.expected) for stable in _made_from(case.program, "stable"))


@functools.cache
def families() -> dict[str, str]:
    """Their names, by the letters of a census."""
    names = processes.run([TOOL, "families"]).stdout.decode().split()
    return dict(zip(string.ascii_lowercase, names, strict=False))


def _made_from(program: bytes, command: str, *arguments: str) -> list[Case]:
    with programs.as_files(program) as (path,):
        return _made_by(command, path, *arguments)


def _made_by(*arguments: str | Path) -> list[Case]:
    ended = processes.run([TOOL, *arguments], _settings())
    if ended.status == _STATUS_BAD_INPUT:
        raise UserError(f"{TOOL.name} failed: {ended.complaint}")
    return list(_read_cases(io.BytesIO(ended.stdout)))


@functools.cache
def _settings() -> dict[str, str]:
    return {"OBJFUZZ_KNOWN": ",".join(defect.name for defect in defects.of_oracle())}


def _read_cases(stream: io.BytesIO) -> Iterator[Case]:
    while sizes := stream.readline().split():
        program, *texts = (stream.read(int(size)) for size in sizes)
        yield Case(program, *(text.decode(errors="replace") for text in texts))


@functools.lru_cache(maxsize=256)
def _helpers_in(head: str) -> dict[str, str]:
    """A helper's name has underscores after it where a variable has taken the plain one."""
    helpers = {}
    for found in _DEFINITION.finditer(head):
        name, source = found[1], found[0].rstrip() + "\n"
        if (portable := _PORTABLE_HELPERS.get(name.rstrip("_"))) is not None:
            source = portable.replace(f"def {name.rstrip('_')}(", f"def {name}(")
        helpers[name] = re.sub(r"^from builtins import (\w+) as (\w+)", r"\2 = \1", source)
    return helpers
