"""The command line's grammar. Each command is the module of its name in harness/commands."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from harness import VERSION
from harness.errors import UserError

TARGETS = ("diff", "invariants")
_DEFAULT_CAMPAIGN = Path("campaign")
_ANY_INPUT = "a program, a script (*.py) or a finding's folder"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see `{self.prog} --help`)")


type Commands = argparse._SubParsersAction[Parser]


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="objfuzz",
        description="Fuzz a C runtime of Python's object model against CPython.",
        epilog="example:\n  objfuzz fuzz --time 10m\n\n"
        "exit status: 0 nothing new, 1 findings, 2 bad usage, bad input or a broken set-up",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=f"objfuzz {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for add in (_add_fuzz, _add_replay, _add_viewers, _add_finding_tools, _add_merge):
        add(commands)
    _command(commands, "doctor", "Say what is missing and the command that installs it.", "")
    options = parser.parse_args(arguments)
    if options.command is None:
        parser.error("name a command, such as fuzz")
    return options


def _add_fuzz(commands: Commands) -> None:
    fuzz = _command(commands, "fuzz", "Run or resume a campaign.", "--time 10m --focus weakref,collect")
    fuzz.add_argument("--time", type=duration, default=60.0, help="such as 90s, 10m or 8h (default: 1m)")
    _add_jobs(fuzz)
    fuzz.add_argument(
        "--engine",
        choices=("libfuzzer", "afl", "both"),
        default="libfuzzer",
        help="`both` share the jobs and the corpus (default: %(default)s)",
    )
    fuzz.add_argument(
        "--target",
        choices=TARGETS,
        default="diff",
        help="compare with CPython (the default), or check the runtime alone with faults injected",
    )
    fuzz.add_argument(
        "--focus",
        type=families,
        default=[],
        metavar="AREAS",
        help="op families to favour, with commas between",
    )
    _add_oracle(fuzz)
    fuzz.add_argument("--seed", type=_between(0, 2**32 - 1), metavar="N", help="default: a random one")
    fuzz.add_argument("--no-seeds", action="store_true", help="leave corpus/seeds out")
    fuzz.add_argument(
        "--out", type=path, default=_DEFAULT_CAMPAIGN, metavar="DIR", help="its folder (default: %(default)s)"
    )
    _add_baseline(fuzz)
    _add_json(fuzz)


def _add_replay(commands: Commands) -> None:
    replay = _command(
        commands, "replay", "Check inputs, sanitized and against CPython.", "corpus/conformance my_test.py"
    )
    replay.add_argument(
        "paths", nargs="+", type=path, metavar="PATH", help=f"{_ANY_INPUT}, or a folder of them"
    )
    replay.add_argument(
        "--bisect",
        action="store_true",
        help="for `git bisect run`: exit 0 if gone, 1 for the same finding, else 125; ignores known lists",
    )
    _add_oracle(replay)
    _add_jobs(replay)
    _add_baseline(replay)
    _add_json(replay)


def _add_viewers(commands: Commands) -> None:
    run = _command(commands, "run", "Run an input on the release runtime.", "my_test.py")
    show = _command(commands, "show", "Print an input as a standalone script.", "campaign/findings/ID")
    trace = _command(commands, "trace", "Print an input's whole trace on the runtime.", "my_test.py")
    reduce = _command(
        commands, "reduce", "Shrink an input, keeping its finding.", "crash-1f3a --out small.py"
    )
    for parser in (run, show, trace, reduce):
        parser.add_argument("file", type=path, metavar="FILE", help=_ANY_INPUT)
    show.add_argument("--traced", action="store_true", help="make the script print its trace")
    _add_oracle(reduce)
    reduce.add_argument(
        "--out",
        type=path,
        metavar="FILE",
        help="where the result goes, as a script if it ends in .py (default: NAME.reduced.program)",
    )


def _add_finding_tools(commands: Commands) -> None:
    findings = _command(commands, "findings", "List a campaign's findings, crashes first.", "campaign")
    findings.add_argument(
        "campaign",
        nargs="?",
        type=path,
        default=_DEFAULT_CAMPAIGN,
        metavar="DIR",
        help="default: %(default)s",
    )
    _add_baseline(findings)
    _add_json(findings)

    keep = _command(
        commands, "keep", "Turn a finding into a regression script.", "crash-1f3a --name eq_frees_key"
    )
    _add_finding_id(keep)
    keep.add_argument("--name", required=True, help="the script's name")
    keep.add_argument("--out", type=path, metavar="DIR", help="its folder (default: corpus/regressions)")

    accept = _command(
        commands, "accept", "Add a finding to your baseline.", "leak-09bc --reason 'fixed in v2'"
    )
    _add_finding_id(accept)
    accept.add_argument("--reason", required=True, metavar="TEXT", help="why it is accepted")
    _add_baseline(accept)


def _add_merge(commands: Commands) -> None:
    merge = _command(
        commands, "merge", "Unite campaigns and minimise the corpus.", "monday tuesday --out all"
    )
    merge.add_argument("campaigns", nargs="+", type=path, metavar="DIR", help="a campaign")
    merge.add_argument("--out", type=path, required=True, metavar="DIR", help="a new or existing campaign")
    _add_json(merge)


def _command(commands: Commands, name: str, summary: str, example: str) -> Parser:
    return commands.add_parser(
        name,
        help=summary,
        description=summary,
        epilog=f"example:\n  objfuzz {name} {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def _add_finding_id(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help="a finding's id, the start of it, or its folder")
    parser.add_argument(
        "--campaign", type=path, default=_DEFAULT_CAMPAIGN, metavar="DIR", help="default: %(default)s"
    )


def _add_oracle(parser: Parser) -> None:
    parser.add_argument(
        "--oracle", type=path, metavar="PYTHON", help="a CPython from 3.13 to 3.15 (default: the pinned one)"
    )
    parser.add_argument("--no-known", action="store_true", help="report CPython's known defects as findings")


def _add_jobs(parser: Parser) -> None:
    cores = os.process_cpu_count() or 1
    parser.add_argument(
        "--jobs", type=_between(1, 1024), default=cores, metavar="N", help="default: every core"
    )


def _add_baseline(parser: Parser) -> None:
    parser.add_argument(
        "--baseline", type=path, metavar="FILE", help="accepted findings (default: objfuzz-baseline.json)"
    )


def _add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def duration(text: str) -> float:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)([smh]?)", text)
    if not match or float(match[1]) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 90s, 10m or 8h")
    return float(match[1]) * {"": 1, "s": 1, "m": 60, "h": 3600}[match[2]]


def families(text: str) -> list[str]:
    from harness import programs

    names, choices = [name.strip() for name in text.split(",")], programs.families()
    for name in names:
        if name not in choices:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
    return names


def _between(lowest: int, highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", text) or not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {lowest} to {highest}")
        return int(text)

    return number
