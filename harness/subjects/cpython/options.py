"""The flags that name a CPython as the subject. They are shared ones: --oracle, and --target loop."""

from argparse import ArgumentParser, Namespace

from harness.subjects.interface import Subject
from harness.system.errors import UserError

LOOP = "loop"


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def subject_of(options: Namespace) -> Subject | None:
    if options.oracle is None and options.target != LOOP:
        return None
    from harness.subjects.cpython.oracle import Oracle
    from harness.subjects.cpython.subject import CPythonSubject
    from harness.subjects.runtime.subject import RuntimeSubject

    kind = CPythonSubject if options.oracle else RuntimeSubject
    target = None if options.target == LOOP else options.target
    subject = kind(target, options.mode, Oracle.named(options.oracle), no_known=options.no_known)
    if options.target != LOOP:
        return subject
    if loops := subject.second_check():
        return loops
    raise UserError(f"--target {LOOP} cannot run on {subject.name}")
