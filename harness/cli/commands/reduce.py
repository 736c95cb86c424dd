"""objfuzz reduce: shrinks an input, writes the result and prints it as a script."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import arguments
from harness.program import programs
from harness.subjects.cpython.oracle import Oracle
from harness.subjects.external.options import add_against, subject_of
from harness.subjects.runtime.checker import DIFF, INVARIANTS, LOOP, Checker
from harness.subjects.runtime.repro import repro_script
from harness.system.console import say
from harness.system.errors import UserError
from harness.system.files import write_whole
from harness.triage.findings import load_program

SUMMARY = "Shrink an input, keeping its finding."
EXAMPLE = "crash-1f3a --out small.py"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_input(parser)
    arguments.add_oracle(parser)
    add_against(parser)
    parser.add_argument(
        "--out",
        type=arguments.path,
        metavar="FILE",
        help="where the result goes, as a script if it ends in .py (default: NAME.reduced.program)",
    )


def main(options: Namespace) -> int:
    program = load_program(options.file)
    out: Path = options.out or Path(f"{options.file.resolve().stem}.reduced{programs.SUFFIX}")
    if out.is_dir() or not out.parent.is_dir():
        raise UserError(f"cannot write {out}: {'it is a folder' if out.is_dir() else 'no such folder'}")
    if not os.access(out.parent, os.W_OK):
        raise UserError(f"cannot write {out}: the folder is read-only")
    reduced, script = (_on_runtime if options.against is None else _on_interpreter)(program, options)
    write_whole(out, script if programs.is_script(out) else reduced)
    sys.stdout.buffer.write(script)
    say(f"reduced from {len(program):,} to {len(reduced):,} bytes; wrote {out}")
    return 0


def _on_runtime(program: bytes, options: Namespace) -> tuple[bytes, bytes]:
    """The reduced program, and its repro."""
    checker = Checker.against(Oracle.named(options.oracle), no_known=options.no_known)
    checker.ensure()
    cut = None
    for target in (DIFF, INVARIANTS, LOOP):
        (verdict,) = checker.check([program], target)
        if verdict.finding:
            break
        cut = cut or verdict.cut
    else:
        why = f" (it ran only up to {cut.reason}: {cut.detail})" if cut else ""
        raise UserError(
            f"{options.file}: it has no finding{why}, so there is nothing to keep while shrinking it"
        )
    result = checker.reduce(program, target)
    if result is None:
        raise UserError(f"{options.file}: its finding does not repeat reliably enough to be reduced")
    return result.program, repro_script(result.program, result.symptom, checker)


def _on_interpreter(program: bytes, options: Namespace) -> tuple[bytes, bytes]:
    from harness.subjects.external.replay import reduce

    return reduce(options.file, program, subject_of(options))
