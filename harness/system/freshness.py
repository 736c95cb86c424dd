"""Remembers that targets were up to date, so that a warm start need not ask ninja.

A record holds the time of every file that ninja's answer rested on, and is void once any of them differs.
It only ever says "fresh" or "ask ninja". `run` loads this module, so it imports nothing slow.
"""

import marshal
import os
import sys

from harness import TREE

type Times = dict[str, int | None]

_FOLDER = f"{TREE}/build/.fresh"
_LONGEST_NAME = 200


def is_fresh(targets: list[str]) -> bool:
    try:
        with open(_record_path(targets), "rb") as file:
            subject, recorded = marshal.loads(file.read())
        return bool(subject == _subject(targets) and recorded == times_of(list(recorded)))
    except OSError, EOFError, ValueError, TypeError:
        return False


def times_of(files: list[str]) -> Times:
    """Names are from the root of the tree, as ninja's are. A missing file has no time."""
    times: Times = {}
    tree = os.open(TREE, os.O_PATH)
    for file in files:
        try:
            times[file] = os.stat(file, dir_fd=tree).st_mtime_ns
        except OSError:
            times[file] = None
    os.close(tree)
    return times


def record(targets: list[str], times: Times) -> None:
    """The times must have been read before ninja said that it had no work, or an edit could slip between."""
    os.makedirs(_FOLDER, exist_ok=True)
    with open(_record_path(targets), "wb") as file:  # Part of a record does not load.
        marshal.dump((_subject(targets), times), file)


def compiler() -> str:
    """The real path of the clang that PATH leads to, past a cache that stands in for it."""
    for folder in os.get_exec_path():
        if os.access(f"{folder}/clang", os.X_OK):
            path = os.path.realpath(f"{folder}/clang")
            if not path.endswith("ccache"):
                return path
    return ""


def _subject(targets: list[str]) -> list[str]:
    return [sys.executable, sys.base_prefix, compiler(), *targets]


def _record_path(targets: list[str]) -> str:
    return f"{_FOLDER}/{'+'.join(targets).replace('/', '-')[:_LONGEST_NAME]}.times"
