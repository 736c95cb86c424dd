"""The inputs that ended a worker or its child, as either engine leaves them in the worker's folder."""

import re
from collections.abc import Collection
from pathlib import Path

from harness.campaign.corpus import digest
from harness.subjects.crash import read_crash
from harness.subjects.stacks import symbolized

LOG = "log"
_OF_LIBFUZZER = re.compile(r"(crash|leak|timeout|oom)-[0-9a-f]{40}")
_OF_A_CHILD = re.compile(r"(crash|timeout)-[0-9a-f]{16}")
_OWN_REPORT = re.compile(r"^objfuzz: (.*)|ERROR: libFuzzer: (timeout|out-of-memory)", re.MULTILINE)


def deaths(folder: Path) -> dict[Path, Path]:
    """Each input with its log. One of libFuzzer's that does not match its name was only half written."""
    found = {}
    for path in folder.iterdir():
        if _OF_A_CHILD.fullmatch(path.name):
            found[path] = path.with_suffix(".log")
        elif _OF_LIBFUZZER.fullmatch(path.name) and path.name.endswith(digest(path.read_bytes())):
            found[path] = folder / LOG
    return found


def read_log(log: Path) -> str:
    return log.read_text(errors="backslashreplace") if log.exists() else ""


def quick_keys(logs: Collection[str]) -> list[str]:
    symbolized("".join(log for log in logs if not _OWN_REPORT.search(log)))  # in one run of the symbolizer
    return [quick_key(log) for log in logs]


def quick_key(log: str) -> str:
    """Equal for deaths that likely have one cause. It only decides which of them are triaged."""
    if own := _OWN_REPORT.search(log):
        return re.sub(r"0x\w+|\d+", "N", own[1] or own[2])
    crash = read_crash(1, log)
    return crash.signature if crash else "no report"
