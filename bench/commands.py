"""Measures how each command that takes a script grows with it: `python -m bench.commands [COMMAND...]`.

Each shape is timed at one size and at ten times that, less the time for an empty script. Linear is 10x.
`replay` includes CPython, whose compiler is quadratic in the shapes cells, closures and globals.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT

COMMANDS = ("run", "replay", "show", "trace", "reduce")
_TIMER_NOISE = 0.01  # seconds

# Ends each script that `reduce` gets, which needs a finding to keep.
_FINDING = (ROOT / "oracle/defects/proxy_compared_with_dead_proxy.py").read_text()


def _each(template: str, count: int) -> str:
    return "".join(template.replace("#", str(number)) for number in range(count))


def _cells(size: int) -> str:
    bindings, uses = _each("    x# = #\n", size // 2), _each("x#, ", size // 2)
    return f"def f():\n{bindings}    return lambda: [{uses}]\nf()()\n"


def _nested(size: int) -> str:
    depth = max(1, min(size // 120, 190))
    return f"x = 1\n{_each(f'y = {"[" * depth}x, {"(" * 3}#,),),){"]" * depth}\n', size // depth)}"


# From a size to a script of about that many lines or items.
SHAPES: dict[str, Callable[[int], str]] = {
    "statements": lambda size: "x = 0\n" + _each("x += 1\n", size) + "print(x)\n",
    "names": lambda size: _each("name# = [#]\n", size),
    "locals": lambda size: "def f():\n" + _each("    name# = #\n", size) + "f()\n",
    "cells": _cells,
    "closures": lambda size: "def f():\n" + _each("    x# = 1\n    def g#(): return x#\n", size // 2),
    "globals": lambda size: _each("def f#():\n    global x#\n    x# = 1\n", size // 3),
    "functions": lambda size: _each("def f#(x):\n    return x\nf#(#)\n", size // 3),
    "classes": lambda size: _each("class C#:\n    def m(self):\n        self.x# = 1\nC#().m()\n", size // 4),
    "constants": lambda size: f"x = [\n{_each("(#, 'text#', #.5),\n", size)}]\nprint(len(x))\n",
    "nesting": _nested,
}


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU, children included
    megabytes: float  # the peak of its largest process


@dataclass(frozen=True)
class Row:
    command: str
    shape: str
    empty: Cost
    small: Cost
    large: Cost

    @property
    def growth(self) -> float:
        """Of the time that is owed to the script."""
        small, large = (cost.seconds - self.empty.seconds for cost in (self.small, self.large))
        return max(large, _TIMER_NOISE) / max(small, _TIMER_NOISE)

    def __str__(self) -> str:
        costs = [f"{cost.seconds:6.2f} s {cost.megabytes:5.0f} MB" for cost in (self.small, self.large)]
        return f"{self.command:<7}{self.shape:<11}{'  '.join(costs)}  {self.growth:5.1f}x"


def rows(
    size: int = 2000, commands: Iterable[str] = COMMANDS, shapes: Iterable[str] = SHAPES
) -> Iterator[Row]:
    for command in commands:
        _cost(command, "")  # builds what is missing
        empty = _cost(command, "")
        for shape in shapes:
            small, large = (_cost(command, SHAPES[shape](each)) for each in (size, 10 * size))
            yield Row(command, shape, empty, small, large)


def _cost(command: str, source: str) -> Cost:
    flags = ["--no-known"] if command == "reduce" else []
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        Path(folder, "script.py").write_text(_FINDING + source if command == "reduce" else source)
        words: list[str | Path] = [ROOT / "objfuzz", command, *flags, "script.py"]
        with subprocess.Popen(words, cwd=folder, stdout=output, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"objfuzz {command} failed: {output.read()[-2000:].decode(errors='replace')}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", choices=COMMANDS, help="default: all")
    parser.add_argument("--size", type=int, default=2000, help="lines of the small script")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="default: all")
    options = parser.parse_args()
    for row in rows(options.size, options.commands or COMMANDS, options.shape or SHAPES):
        print(row, flush=True)


if __name__ == "__main__":
    main()
