"""Reads ninja's compilation database, and prints the one command for clang-tidy of each source that is named.

Each variant compiles most sources again. A sanitized one is chosen if there is one, since it has the debug
checks in.
"""

import json
import sys


def main(sources: list[str]) -> None:
    commands = json.load(sys.stdin)
    commands.sort(key=lambda command: _merit(command["output"]))
    chosen = {command["file"]: command for command in commands if command["output"].endswith(".o")}
    if unbuilt := [source for source in sources if source not in chosen]:
        sys.exit(f"no variant in build.ninja compiles {', '.join(unbuilt)}")
    print(json.dumps([chosen[source] for source in sources]))


def _merit(output: str) -> tuple[bool, bool]:
    return output.startswith("build/asan/"), "san/" in output


if __name__ == "__main__":
    main(sys.argv[1:])
