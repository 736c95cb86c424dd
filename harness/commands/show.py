"""objfuzz show: prints an input as a standalone script."""

import sys
from argparse import Namespace

from harness import build, programs
from harness.findings import load_program


def main(options: Namespace) -> int:
    program = load_program(options.file)
    build.ensure(build.LIFTER)
    sys.stdout.buffer.write(programs.lift(program, traced=options.traced))
    return 0
