"""The flag `--against`. Commands load this module even without the flag, so it loads little."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from harness.system.console import say
from harness.system.errors import UserError

if TYPE_CHECKING:
    from harness.subjects.external.subject import Subject

NOT_COMPARED = "not-compared"
# These are about the runtime, its oracle or its engines.
_FOREIGN_FLAGS = ("--oracle", "--no-known", "--engine", "--target", "--sanitizers")


def add_against(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--against", metavar="INTERPRETER", help="compare this command, which runs a script, with CPython"
    )


def subject_of(options: Namespace) -> Subject:
    from harness.subjects.external.subject import Subject

    for word in sys.argv[1:]:
        if (flag := word.partition("=")[0]) in _FOREIGN_FLAGS:
            raise UserError(
                f"--against compares an interpreter with the pinned CPython, so it takes no {flag}"
            )
    subject = Subject.named(options.against)
    if subject.caveat:
        say(subject.caveat)
    return subject
