"""Reads ninja's compilation database, and prints the commands for clang-tidy of the sources that are named.

Each variant compiles most sources again. One command is enough, a sanitized one if there is one, since it has
the debug checks in. A source with code of its own for free threading gets a second.
"""

import json
import sys
from pathlib import Path

_FREE_THREADED = "OBJ_FREE_THREADED"


def main(sources: list[str]) -> None:
    commands = [command for command in json.load(sys.stdin) if command["output"].endswith(".o")]
    commands.sort(key=lambda command: "asan/" in command["output"])
    best = {(command["file"], _FREE_THREADED in command["command"]): command for command in commands}
    chosen = []
    for source in sources:
        found = [best[source, threaded] for threaded in (False, True) if (source, threaded) in best]
        if not found:
            sys.exit(f"no variant in build.ninja compiles {source}")
        chosen += found if _FREE_THREADED in Path(source).read_text() else found[:1]
    print(json.dumps(chosen))


if __name__ == "__main__":
    main(sys.argv[1:])
