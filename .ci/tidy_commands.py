"""Reads ninja's compilation database, writes the part that clang-tidy should see, and prints its sources.

Each variant compiles most sources again. One command a source is enough: the sanitized one, if there is one,
since it has the debug checks in.
"""

import json
import sys
from pathlib import Path


def main() -> None:
    commands = [command for command in json.load(sys.stdin) if command["file"].endswith(".c")]
    commands.sort(key=lambda command: command["output"].startswith("build/asan/"))
    chosen = {command["file"]: command for command in commands if not command["file"].startswith("build/")}
    Path(sys.argv[1]).write_text(json.dumps(list(chosen.values())))
    print(*chosen, sep="\n")


if __name__ == "__main__":
    main()
