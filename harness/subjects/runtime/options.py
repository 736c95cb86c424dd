"""The flags that name our runtime as the subject. They are the shared ones, so it always answers."""

from argparse import ArgumentParser, Namespace

from harness.subjects.interface import Subject


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def subject_of(options: Namespace) -> Subject:
    from harness.subjects.runtime.subject import RuntimeSubject

    return RuntimeSubject(options.target, options.mode, no_known=options.no_known)
