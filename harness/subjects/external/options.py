"""The flags that name another implementation as the subject. Every command loads this, so it loads little."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from harness.subjects.interface import Subject
from harness.system.errors import UserError

_FOREIGN_FLAGS = ("oracle", "no_known", "target", "mode", "module")
OWN_FLAGS = ("against_name", "language_version", "time_limit", "avoid")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--against", metavar="INTERPRETER", help="compare this command, which runs a script, with CPython"
    )
    parser.add_argument("--against-name", type=_name, metavar="NAME", help="what to call that interpreter")
    parser.add_argument(
        "--language-version", type=_version, metavar="3.N", help="the version of Python that it implements"
    )
    parser.add_argument(
        "--time-limit",
        type=_seconds,
        metavar="SECONDS",
        help="the CPU time that it gets for a script or a program",
    )
    parser.add_argument(
        "--avoid",
        type=_words,
        metavar="WORD,...",
        help="leave these out of its programs, as in weakref,__del__",
    )


def subject_of(options: Namespace) -> Subject | None:
    is_given = options.against is not None
    for name in _FOREIGN_FLAGS if is_given else OWN_FLAGS:
        if getattr(options, name, None) and is_given:
            raise UserError(
                f"--against compares an interpreter with the pinned CPython, so it takes no {flag(name)}"
            )
        if getattr(options, name, None):
            raise UserError(f"{flag(name)} belongs to --against")
    if not is_given:
        return None
    from harness.subjects.external.subject import ExternalSubject

    return ExternalSubject(options.against, **{name: getattr(options, name) for name in OWN_FLAGS})


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _name(text: str) -> str:
    return _matching(r"\w[\w.+-]{0,39}", text, "one word of at most 40 characters")


def _version(text: str) -> str:
    return _matching(r"3\.[0-9]{1,2}", text, "a version such as 3.9")


def _seconds(text: str) -> str:
    return _matching(r"(?=.*[1-9])[0-9]{1,6}(\.[0-9]+)?", text, "a positive number of seconds")


def _words(text: str) -> str:
    return _matching(r"\w+(,\w+)*", text, "names with commas between them")


def _matching(pattern: str, text: str, wanted: str) -> str:
    if not re.fullmatch(pattern, text):
        raise ArgumentTypeError(f"{text!r} is not {wanted}")
    return text
