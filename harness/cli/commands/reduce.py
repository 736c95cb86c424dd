"""objfuzz reduce: shrinks an input, writes the result and prints it as a script."""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import arguments
from harness.program import programs
from harness.subjects import selection
from harness.subjects.interface import Subject
from harness.subjects.verdict import Verdict
from harness.system.console import say
from harness.system.errors import UserError
from harness.system.files import require_new, write_whole
from harness.triage.evidence import Rate
from harness.triage.findings import Finding, is_finding, load_program
from harness.triage.repro import find_repro

SUMMARY = "Shrink an input, keeping its finding."
EXAMPLE = "crash-1f3a --out small.py"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_input(parser)
    selection.add_arguments(parser)
    parser.add_argument(
        "--out",
        type=arguments.path,
        metavar="FILE",
        help="a new file for the result, as a script if it ends in .py (default: NAME.reduced.*)",
    )


def main(options: Namespace) -> int:
    file: Path = options.file
    finding = Finding.load(file) if is_finding(file) else None
    is_script = programs.is_script(file) and not file.is_dir()
    original = programs.read(file) if is_script else load_program(file)
    if options.out:
        require_new(options.out)
    subject = selection.choose_like(finding.record.origin.subject if finding else [], options)
    subject.ensure()
    program = _lowered(file) if is_script else original
    failing = _failing_on(subject, program) if program else None
    if is_script and not failing and not (verdict := subject.check_script(file)).finding:
        raise _nothing_to_keep(file, verdict)
    if not is_script and not failing:
        raise _nothing_to_keep(file, subject.check([original])[0])
    out = options.out or Path(f"{file.resolve().stem}.reduced{programs.SUFFIX if failing else '.py'}")
    require_new(out)
    if program and failing:
        if not (reduction := failing.reduce(program, None)):
            raise UserError(f"{file}: its finding does not repeat reliably enough to be reduced")
        original, reduced = program, reduction.program
        script = find_repro(failing, reduction, finding.record.rate if finding else Rate()).script
    elif programs.is_script(out):
        script = reduced = _reduced_script(subject, file)
    else:
        raise UserError(f"{file} fails only as a script, so the name of the result must end in .py")
    require_new(out)
    write_whole(out, script if programs.is_script(out) else reduced)
    sys.stdout.buffer.write(script)
    say(f"reduced from {len(original):,} to {len(reduced):,} bytes; wrote {out}")
    return 0


def _lowered(script: Path) -> bytes | None:
    """A script outside the subset may still be one that the subject runs."""
    try:
        return programs.load(script)
    except UserError:
        return None


def _failing_on(subject: Subject, program: bytes) -> Subject | None:
    if subject.check([program])[0].finding:
        return subject
    if second := subject.second_check():
        second.ensure()
    return second if second and second.check([program])[0].finding else None


def _reduced_script(subject: Subject, file: Path) -> bytes:
    from harness.program.reduce_script import reduce_script

    with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:

        def finding_of(source: bytes) -> str | None:
            (path := Path(folder, file.name)).write_bytes(source)
            try:
                symptom = subject.check_script(path).finding
            except UserError:
                return None
            return symptom.id if symptom else None

        source = programs.read(file)
        if not (wanted := finding_of(source)):
            raise UserError(f"{file}: it fails only in its own folder, or only sometimes")
        return reduce_script(source, lambda smaller: finding_of(smaller) == wanted, None)


def _nothing_to_keep(file: Path, verdict: Verdict) -> UserError:
    why = f" (it ran only up to {verdict.cut.reason}: {verdict.cut.detail})" if verdict.cut else ""
    return UserError(
        verdict.error or f"{file}: it has no finding{why}, so there is nothing to keep while shrinking it"
    )
