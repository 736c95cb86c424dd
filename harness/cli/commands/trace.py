"""objfuzz trace: prints an input's trace on the runtime."""

import sys
from argparse import ArgumentParser, Namespace

from harness.cli import arguments
from harness.subjects.runtime.checker import Checker
from harness.system import build
from harness.triage.findings import load_program

SUMMARY = "Print an input's whole trace on the runtime."
EXAMPLE = "my_test.py"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_input(parser)


def main(options: Namespace) -> int:
    program = load_program(options.file)
    build.ensure(build.CHECKER)
    ended = Checker().trace(program)
    sys.stdout.buffer.write(ended.stdout)
    sys.stdout.flush()
    sys.stderr.write(ended.stderr)
    return ended.status if ended.status in (0, 2) else 1
