"""objfuzz run: becomes the release runtime, running an input.

Start-up is most of a small script's time, so `execute` needs nothing that is slow to import.
"""

import os

from harness import TREE
from harness.program import programs
from harness.system import freshness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import NoReturn

SUMMARY = "Run an input on the release runtime."
EXAMPLE = "my_test.py"


def add_arguments(parser: ArgumentParser) -> None:
    from harness.cli import arguments

    arguments.add_input(parser)
    parser.add_argument(
        "--time", type=arguments.duration, metavar="T", help="CPU time at most (default: 10s)"
    )


def main(options: Namespace) -> NoReturn:
    execute(str(options.file), options.time)


def execute(file: str, seconds: float | None = None) -> NoReturn:
    program = _load(file)
    runner = _built(f"build/{'ft-' if programs.schedule(program) else ''}release/objfuzz-run")
    _make_standard_input(program)
    limit = ["--seconds", str(seconds)] if seconds else []
    os.execv(runner, [runner, "--name", _shown(file), "--explain-crashes", *limit, "-"])


def _load(file: str) -> bytes:
    if not os.path.isdir(file):
        return programs.load(file)
    from pathlib import Path

    from harness.triage.findings import load_program

    return load_program(Path(file))


def _built(target: str) -> str:
    if not freshness.is_fresh([target]):
        from harness.system import build

        build.ensure_targets([target])
    return f"{TREE}/{target}"


def _make_standard_input(contents: bytes) -> None:
    """Through a pipe. A child writes what does not fit in it."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    rest = contents[os.write(writing, contents) :]
    if rest and os.fork() == 0:
        try:
            os.close(reading)
            os.set_blocking(writing, True)
            with open(writing, "wb") as pipe:
                pipe.write(rest)
        finally:
            os._exit(0)
    os.close(writing)
    os.dup2(reading, 0)
    os.set_inheritable(0, True)  # It was closed, if the pipe got that number.


def _shown(file: str) -> str:
    if file.isprintable():
        return file
    from harness.system.console import printable

    return printable(file)
