"""Prints docs/usage.md, the copy of every command's help that the launcher shows before it has a Python.

python -m tools.usage > docs/usage.md
"""

import os
import subprocess
import textwrap

from harness import ROOT
from harness.cli.command_line import command_names

_HEAD = """\
# Usage

What `--help` prints. `tools/usage.py` writes this page; [Commands](commands.md) explains more.
"""


def page() -> str:
    commands = [[], *([name] for name in sorted([*command_names(), "doctor"]))]
    return "\n".join([_HEAD, *map(_section, commands)])


def _section(command: list[str]) -> str:
    env = os.environ | {"COLUMNS": "110", "NO_COLOR": "1"}
    text = subprocess.check_output([ROOT / "objfuzz", *command, "--help"], env=env, text=True)
    return f"## {' '.join(['objfuzz', *command])}\n\n{textwrap.indent(text, '    ')}"


if __name__ == "__main__":
    print(page(), end="")
