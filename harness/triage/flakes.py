"""Candidates that could not be confirmed. They are kept, since the worker did see something."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from harness.subjects.verdict import Symptom
from harness.system.files import read_record, write_record, write_whole


@dataclass(frozen=True)
class Flake:
    key: str
    repeats: int
    attempts: int
    symptom: Symptom | None = None
    replay_flags: list[str] = field(default_factory=list)
    obstacle: str | None = None  # why its check came to no verdict, if it did not


def store_flake(path: Path, flake: Flake, program: bytes, log: str) -> None:
    write_whole(path, program)
    if log:
        write_whole(path.with_suffix(".log"), log.encode(errors="backslashreplace"))
    write_record(path.with_suffix(".json"), flake)


def load_flakes(folder: Path) -> dict[Path, Flake]:
    """By the path of each one's program."""
    records = (path for path in sorted(folder.glob("*.json")) if re.fullmatch(r"[a-z]+-[\w-]+", path.stem))
    paths = (path.with_suffix("") for path in records if path.with_suffix("").is_file())
    return {path: read_record(path.with_suffix(".json"), Flake) for path in paths}
