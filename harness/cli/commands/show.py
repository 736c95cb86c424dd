"""objfuzz show: prints an input as a standalone script."""

import sys
from argparse import ArgumentParser, Namespace

from harness.cli import arguments
from harness.program import programs
from harness.system import build
from harness.triage.findings import load_program

SUMMARY = "Print an input as a standalone script."
EXAMPLE = "campaign/findings/ID"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_input(parser)
    parser.add_argument("--traced", action="store_true", help="make the script print its trace")


def main(options: Namespace) -> int:
    program = load_program(options.file)
    build.ensure(build.LIFTER)
    sys.stdout.buffer.write(programs.lift(program, traced=options.traced))
    return 0
