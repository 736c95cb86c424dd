"""The flags that name a subject, and the subject that they name."""

import argparse
import functools
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn, Protocol

from harness.subjects.cpython import options as cpython
from harness.subjects.external import options as external
from harness.subjects.interface import Subject
from harness.subjects.module import options as module
from harness.subjects.runtime import options as runtime
from harness.system.errors import UserError


class _Kind(Protocol):
    """The module `options` of a kind of subject."""

    def add_arguments(self, parser: ArgumentParser) -> None: ...

    def subject_of(self, options: Namespace) -> Subject | None: ...


# The first whose flags are given answers.
_KINDS: tuple[_Kind, ...] = (external, module, cpython, runtime)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--oracle", type=_program, metavar="PYTHON", help="a CPython from 3.13 on (default: the pinned one)"
    )
    parser.add_argument("--no-known", action="store_true", help="report CPython's known defects as findings")
    parser.add_argument(
        "--target",
        choices=("diff", "invariants", "threads", "loop"),
        help="compare the runtime with CPython (the default), run it alone with faults injected, or run "
        "threads; `loop` replays a program as a script in a loop on CPython",
    )
    parser.add_argument(
        "--mode",
        choices=("scheduled", "free", "cross-checked"),
        help="of --target threads (default: scheduled, or cross-checked with --oracle)",
    )
    for kind in _KINDS:
        kind.add_arguments(parser)


def choose(options: Namespace, *, is_stored: bool = False) -> Subject:
    """Flags that the options lack have their defaults."""
    complete = Namespace(**vars(parse([])) | vars(options), is_stored=is_stored)
    return next(subject for kind in _KINDS if (subject := kind.subject_of(complete)))


def from_flags(flags: Sequence[str]) -> Subject:
    return choose(parse(flags), is_stored=True)


def choose_like(stored: Sequence[str], options: Namespace, *, ignores_known: bool = False) -> Subject:
    """The subject of a stored finding, changed by the flags that the user gives."""
    defaults = vars(parse([]))
    given = {name: value for name, value in vars(options).items() if defaults.get(name, value) != value}

    def chosen(values: dict[str, object]) -> Subject:
        has_list = not values.get("against")
        flags = Namespace(**values | ({"no_known": True} if ignores_known and has_list else {}))
        return choose(flags, is_stored="module" not in given)

    try:
        return chosen(vars(parse(stored)) | given)
    except UserError:
        if not stored or not given.keys() & {"against", "module", "oracle"}:
            raise
    return chosen(given)  # The user's flags name another kind of subject.


def parse(flags: Sequence[str]) -> Namespace:
    return _parser().parse_args(flags)


class _StoredFlags(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"the stored flags of a subject are wrong: {message}")


@functools.cache
def _parser() -> ArgumentParser:
    parser = _StoredFlags(add_help=False, allow_abbrev=False)
    add_arguments(parser)
    return parser


def _program(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)
