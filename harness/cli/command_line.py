"""The command line's grammar. Each command is the module of its name in harness/cli/commands."""

import argparse
import importlib
import os
from typing import NoReturn

from harness.cli import commands
from harness.system.errors import UserError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see `{self.prog} --help`)")


def parse(words: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="objfuzz",
        description="Find bugs in C extensions, in CPython and in other Python implementations.",
        epilog="example:\n  objfuzz fuzz --time 10m\n\n"
        "exit status: 0 nothing new, 1 findings, 2 bad usage, bad input or a broken set-up",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        suggest_on_error=True,
    )
    # The launcher itself answers --version and doctor.
    parser.add_argument(
        "--version", action="store_true", help="print the versions of objfuzz, its format and its oracle"
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    names = command_names()
    # Loading the other commands would cost more than most runs of this one.
    for name in words[:1] if words and words[0] in names else names:
        module = importlib.import_module(f"harness.cli.commands.{name}")
        subparser = subparsers.add_parser(
            name,
            help=module.SUMMARY,
            description=module.SUMMARY,
            epilog=f"example:\n  objfuzz {name} {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(main=module.main)
    subparsers.add_parser("doctor", help="Say what is missing and the command that installs it.")
    options = parser.parse_args(words)
    if options.command is None:
        parser.error("name a command, such as fuzz")
    return options


def command_names() -> list[str]:
    files = os.listdir(commands.__path__[0])
    return sorted(file.removesuffix(".py") for file in files if file.endswith(".py") and file[0].isalpha())
