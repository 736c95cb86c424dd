"""objfuzz keep: turns a finding into a regression script.

Its program goes beside it, since a script's output shows neither reference counts nor every hook call.
"""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness import IS_CHECKOUT, ROOT
from harness.campaign.folder import find_finding
from harness.cli import arguments
from harness.program import programs
from harness.system.console import command_line, write_line
from harness.system.errors import UserError
from harness.system.files import write_whole

SUMMARY = "Turn a finding into a regression script."
EXAMPLE = "crash-1f3a --name eq_frees_key"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_finding_id(parser)
    parser.add_argument("--name", required=True, help="the script's name")
    parser.add_argument(
        "--out",
        type=arguments.path,
        metavar="DIR",
        help="its folder (default: corpus/regressions in a checkout, else ./regressions)",
    )


def main(options: Namespace) -> int:
    name = options.name.removesuffix(".py")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise UserError(f"the name {options.name!r} must be letters, digits, `_` and `-`")
    finding = find_finding(options.id, options.campaign)
    folder: Path = options.out or (ROOT / "corpus/regressions" if IS_CHECKOUT else Path("regressions"))
    files = {
        folder / f"{name}.py": finding.script.read_bytes(),
        folder / f"{name}{programs.SUFFIX}": programs.load(finding.program),
    }
    for path, contents in files.items():
        if path.exists(follow_symlinks=False) and (not path.is_file() or path.read_bytes() != contents):
            raise UserError(f"{path} exists already; choose another name")
    folder.mkdir(parents=True, exist_ok=True)
    for path, contents in files.items():
        write_whole(path, contents)
    command = command_line("replay", *finding.record.origin.subject, *files)
    write_line(f"Kept {finding.id}. To check it: {command}")
    return 0
