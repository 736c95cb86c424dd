"""The flags that several commands share, and the readers of their values."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path

DEFAULT_CAMPAIGN = Path("campaign")
ANY_INPUT = "a program, a script (*.py) or a finding's folder"


def add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=path, metavar="FILE", help=ANY_INPUT)


def add_finding_id(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument(
        "id", nargs=nargs, metavar="ID", help="a finding's id, the start of it, or its folder"
    )
    parser.add_argument(
        "--campaign", type=path, default=DEFAULT_CAMPAIGN, metavar="DIR", help="default: %(default)s"
    )


def add_campaign(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "campaign", nargs="?", type=path, default=DEFAULT_CAMPAIGN, metavar="DIR", help="default: %(default)s"
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    cores = os.process_cpu_count() or 1
    parser.add_argument(
        "--jobs", type=between(1, 1024), default=cores, metavar="N", help="default: every core"
    )


def add_baseline(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--baseline", type=path, metavar="FILE", help="accepted findings (default: objfuzz-baseline.json)"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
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
    from harness.program import programs

    names, choices = [name.strip() for name in text.split(",")], programs.focus_words()
    for name in names:
        if name not in choices:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
    return names


def between(lowest: int, highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", text) or not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {lowest} to {highest}")
        return int(text)

    return number
