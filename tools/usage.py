"""Prints docs/usage.md, the copy of every command's help that the launcher shows before it has a Python.

python -m tools.usage > docs/usage.md
"""

import os
import re
import subprocess
import textwrap

from harness import ROOT
from harness.cli.command_line import command_names

_HEAD = """\
# Usage

This is what `--help` prints, except that flags which a command shares with `fuzz` are explained only there.
`tools/usage.py` writes this page, and [Commands](commands.md) explains more.
"""
_OPTION = re.compile(r"^  --.*\n(?: {4,}.*\n)*", re.MULTILINE)
_OPTIONAL_FLAGS = re.compile(r"\s+\[-(?:[^][]|\[[^][]*\])*\]")
_FEWEST_SHARED = 8


def page() -> str:
    commands = ["", *sorted([*command_names(), "doctor"])]
    helps = {name: _help(name) for name in commands}
    sections = [_HEAD]
    for name, text in helps.items():
        shown = text if name == "fuzz" else _without_shared(text, helps["fuzz"])
        sections.append(f"## {f'objfuzz {name}'.strip()}\n\n{textwrap.indent(shown, '    ')}")
    return "\n".join(sections)


def _help(command: str) -> str:
    env = os.environ | {"COLUMNS": "110", "NO_COLOR": "1"}
    return subprocess.check_output([ROOT / "objfuzz", *command.split(), "--help"], env=env, text=True)


def _without_shared(text: str, of_fuzz: str) -> str:
    explained = [option.split() for option in _OPTION.findall(of_fuzz)]
    shared = [option for option in _OPTION.findall(text) if option.split() in explained]
    if len(shared) < _FEWEST_SHARED:
        return text
    synopsis, rest = text.split("\n\n", 1)
    usage, program, command, *required = _OPTIONAL_FLAGS.sub("", synopsis).split()
    for option in shared:
        rest = rest.replace(option, "")
    names = " ".join(option.split()[0] for option in shared)
    listed = textwrap.fill(names, 110, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    rest = rest.replace("\nexample:", f"\nas for `fuzz`:\n{listed}\n\nexample:")
    return f"{' '.join([usage, program, command, '[OPTION...]', *required])}\n\n{rest}"


if __name__ == "__main__":
    print(page(), end="")
