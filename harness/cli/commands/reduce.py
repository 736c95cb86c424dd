"""objfuzz reduce: shrinks an input, writes the result and prints it as a script."""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

from harness.cli import arguments
from harness.program import programs
from harness.program.reduce_script import reduce_script
from harness.subjects import selection
from harness.subjects.interface import Subject
from harness.subjects.verdict import Symptom, Verdict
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
    failing = _failing_script(subject, file) if is_script else _failing_program(subject, file, original)
    suffix = ".py" if failing.program is None else programs.SUFFIX
    require_new(out := options.out or Path(f"{file.resolve().stem}.reduced{suffix}"))
    if failing.program is not None:
        if not (reduction := failing.subject.reduce(failing.program, None)):
            raise UserError(f"{file}: its finding does not repeat reliably enough to be reduced")
        original, reduced = failing.program, reduction.program
        script = find_repro(failing.subject, reduction, finding.record.rate if finding else Rate()).script
    elif programs.is_script(out):
        script = reduced = _reduced_script(subject, file, failing.symptom)
    else:
        raise UserError(f"{file} fails only as a script, so the name of the result must end in .py")
    require_new(out)
    write_whole(out, script if programs.is_script(out) else reduced)
    sys.stdout.buffer.write(script)
    say(f"reduced from {len(original):,} to {len(reduced):,} bytes; wrote {out}")
    return 0


@dataclass(frozen=True)
class _Failing:
    subject: Subject
    symptom: Symptom
    program: bytes | None  # none if only the script fails so


def _failing_program(subject: Subject, file: Path, program: bytes) -> _Failing:
    (verdict,) = subject.check([program])
    if verdict.finding:
        return _Failing(subject, verdict.finding, program)
    if second := subject.second_check():
        second.ensure()
        if symptom := second.check([program])[0].finding:
            return _Failing(second, symptom, program)
    raise _nothing_to_keep(file, verdict)


def _failing_script(subject: Subject, file: Path) -> _Failing:
    """Its program is reduced if that fails in the same way, since a trace shows more than the output does."""
    verdict = subject.check_script(file)
    try:
        failing = _failing_program(subject, file, programs.load(file))
    except UserError:
        if not verdict.finding:
            raise _nothing_to_keep(file, verdict) from None
        return _Failing(subject, verdict.finding, None)
    if verdict.finding and verdict.finding.kind != failing.symptom.kind:
        return _Failing(subject, verdict.finding, None)
    return failing


def _reduced_script(subject: Subject, file: Path, symptom: Symptom) -> bytes:
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:

        def still_fails(source: bytes) -> bool:
            (path := Path(folder, file.name)).write_bytes(source)
            now = subject.check_variant(path, file).finding
            return now is not None and now.is_like(symptom)

        if not still_fails(source := programs.read(file)):
            raise UserError(
                f"{file}: it fails only sometimes, or only where it can write files or start programs"
            )
        return reduce_script(source, still_fails, None)


def _nothing_to_keep(file: Path, verdict: Verdict) -> UserError:
    why = f" (it ran only up to {verdict.cut.reason}: {verdict.cut.detail})" if verdict.cut else ""
    cause = f"{file}: it has no finding{why}, so there is nothing to keep while shrinking it"
    return UserError(verdict.error or cause)
