"""The inputs that ended a worker or its child, as either engine leaves them in the worker's folder."""

import re
from pathlib import Path

from harness.campaign.corpus import digest

LOG = "log"
_OF_LIBFUZZER = re.compile(r"(crash|leak|timeout|oom)-[0-9a-f]{40}")
_OF_AFL = re.compile(r"(crash|timeout)-[0-9a-f]{16}")
_HEADLINE = re.compile(
    r"^objfuzz: .*|^.*runtime error: |Fatal Python error: .*|ERROR: \w+: [\w-]+|ThreadSanitizer: data race",
    re.MULTILINE,
)
_FRAME = re.compile(r"^ *#\d+ .*\+(0x[0-9a-f]+)\)", re.MULTILINE)
_FRAMES_IN_KEY = 3


def deaths(folder: Path) -> dict[Path, Path]:
    """Each input with its log. One of libFuzzer's that does not match its name was only half written."""
    found = {}
    for path in folder.iterdir():
        if _OF_AFL.fullmatch(path.name):
            found[path] = path.with_suffix(".log")
        elif _OF_LIBFUZZER.fullmatch(path.name) and path.name.endswith(digest(path.read_bytes())):
            found[path] = folder / LOG
    return found


def read_log(log: Path) -> str:
    return log.read_text(errors="backslashreplace") if log.exists() else ""


def quick_key(log: str) -> str:
    """Equal for deaths that likely have one cause. It only decides which of them are triaged."""
    headline = _HEADLINE.search(log)
    if headline is None:
        return "no report"
    if "runtime error" in headline[0]:
        return headline[0]
    frames = _FRAME.findall(log, headline.end())[:_FRAMES_IN_KEY]
    return " ".join([re.sub(r"0x\w+|\d+", "N", headline[0]), *frames])
