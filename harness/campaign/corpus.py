"""A campaign's corpus: programs named by their SHA-1, as libFuzzer names them.

An entry that ends a worker is held aside, or every restart would die on it again.
"""

import hashlib
import os
import random
import re
from pathlib import Path

from harness import programs
from harness.campaign.folder import Campaign
from harness.files import write_whole

LONGEST_PROGRAM = 4096


def digest(program: bytes) -> str:
    return hashlib.sha1(program, usedforsecurity=False).hexdigest()


class Corpus:
    def __init__(self, campaign: Campaign) -> None:
        self._folder = campaign.corpus
        self._held = campaign.held

    def size(self) -> int:
        return sum(1 for _ in self._folder.iterdir())

    def names(self) -> set[str]:
        return {name for name in os.listdir(self._folder) if not name.startswith(".")}

    def path_of(self, name: str) -> Path:
        return self._folder / name

    def add(self, program: bytes) -> str:
        name = digest(program)
        if not (self._folder / name).exists() and not (self._held / name).exists():
            write_whole(self._folder / name, program)
        return name

    def copy_sample(self, folder: Path, size: int, randomness: random.Random) -> int:
        """Makes a corpus of some entries and the empty program, and gives its size."""
        entries = sorted(path for path in self._folder.iterdir() if path.is_file())
        chosen = {path.read_bytes() for path in randomness.sample(entries, min(size, len(entries)))}
        folder.mkdir()
        for program in (sample := chosen | {programs.EMPTY}):
            (folder / digest(program)).write_bytes(program)
        return len(sample)

    def tidy(self) -> None:
        """Drops what a dying worker left half written, and names users' own files. Only between workers."""
        for path in [path for path in self._folder.rglob("*") if path.is_file()]:
            proper = self._folder / digest(path.read_bytes())
            if re.fullmatch("[0-9a-f]{40}", path.name) and path.name != proper.name:
                path.unlink()
            elif path != proper:
                path.replace(proper)

    def hold(self, program: bytes) -> None:
        """Takes out the entry that a worker read as this program, if there is one."""
        entries = [self._folder / digest(program)]
        if len(program) == LONGEST_PROGRAM:
            longer = (path for path in self._folder.iterdir() if path.stat().st_size > LONGEST_PROGRAM)
            entries += [path for path in longer if path.is_file() and path.read_bytes().startswith(program)]
        for entry in entries:
            if entry.exists():
                entry.replace(self._held / entry.name).touch()

    def release_held_before(self, built: float) -> None:
        """Gives entries another chance once the fault may have been fixed."""
        for path in list(self._held.iterdir()):
            if path.stat().st_mtime < built:
                path.replace(self._folder / path.name)

    def replace_with(self, folder: Path) -> None:
        """Empties the folder into the corpus, and only then drops the rest."""
        kept = {path.replace(self._folder / path.name) for path in list(folder.iterdir())}
        folder.rmdir()
        for path in list(self._folder.iterdir()):
            if path not in kept and path.is_file():
                path.unlink()
