"""Times the runtime's C API beside CPython's, on the calls of cases.c.

Each measurement has a process of its own, and the two sides take turns. CPython's side is a module that its
own executable loads, so it has the interpreter's usual optimisations and allocator.
"""

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.system import build

CASES = [
    "allocate and free",
    "compare",
    "hash",
    "arithmetic",
    "attribute hit",
    "attribute miss",
    "method call",
    "keyword call",
    "item",
    "repr",
    "cell",
    "weakref",
    "class creation",
    "collection",
]
COUNTING_CASES = ["owner count", "shared count"]

_FEW, _MANY = 10, 1_000_000
_MANY_CLASSES = 20_000  # as much memory as a million instances, more or less
_SECONDS = 0.02

# What exists beforehand is frozen, so that CPython's collections see only the case's objects.
_LOADER = """
import ctypes, gc, os, sys
module, name, size, seconds = sys.argv[1:]
report = ctypes.PyDLL(module).api_report
report.restype = ctypes.c_bool
gc.freeze()
os._exit(not report(name.encode(), ctypes.c_long(int(size)), ctypes.c_double(float(seconds))))
"""


@dataclass(frozen=True)
class Row:
    case: str
    objects: int
    ours: list[float]  # CPU nanoseconds an object, in each round
    theirs: list[float]

    @property
    def name(self) -> str:
        return f"{self.case}, {self.objects:,}"

    @property
    def ratios(self) -> list[float]:
        """How many times faster the runtime was, in each round."""
        return [theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=True)]


def api_rows(python: Path, rounds: int, cases: Sequence[str] = CASES) -> list[Row]:
    """The release runtime against a CPython that has the GIL."""
    return _rows("release", python, rounds, cases)


def counting_rows(python: Path, rounds: int) -> list[Row]:
    """The free-threaded release runtime against a free-threaded CPython."""
    return _rows("ft-release", python, rounds, COUNTING_CASES)


def _rows(variant: str, python: Path, rounds: int, cases: Sequence[str]) -> list[Row]:
    program = build.BUILD / variant / "bench-api"
    build.ensure(program)
    rows = [
        Row(case, size, [], [])
        for case in cases
        for size in (_FEW, _MANY_CLASSES if case == "class creation" else _MANY)
    ]
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "cases.so")
        _compile_module(python, module)
        for _ in range(rounds):
            for row in rows:
                row.ours.append(_nanoseconds([program], row))
                row.theirs.append(_nanoseconds([python, "-I", "-c", _LOADER, module], row))
    return rows


def _compile_module(python: Path, module: Path) -> None:
    ask = "import sysconfig; print(sysconfig.get_path('include'))"
    include = subprocess.check_output([python, "-I", "-c", ask], text=True).strip()
    flags = ["-std=gnu11", "-O2", "-DNDEBUG", "-DAPI_CPYTHON", "-fPIC", "-fno-plt", "-shared", "-I."]
    command = ["clang", *flags, "-isystem", include, "bench/api/cases.c", "-o", str(module)]
    subprocess.run(command, cwd=ROOT, check=True)


def _nanoseconds(command: list[str | Path], row: Row) -> float:
    return float(subprocess.check_output([*command, row.case, str(row.objects), str(_SECONDS)]))
