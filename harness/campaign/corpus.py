"""A campaign's corpus: programs named by their SHA-1, as libFuzzer names them.

An entry that ends a worker is held aside, or every restart would die on it again.
"""

import contextlib
import hashlib
import os
import random
import re
from collections.abc import Iterator
from pathlib import Path

from harness.campaign.folder import Campaign
from harness.program import programs
from harness.system.files import write_whole

LONGEST_PROGRAM = 4096
_NAME = re.compile("[0-9a-f]{40}")


def digest(program: bytes) -> str:
    return hashlib.sha1(program, usedforsecurity=False).hexdigest()


class Corpus:
    def __init__(self, campaign: Campaign) -> None:
        self._folder = campaign.corpus
        self._held = campaign.held

    def size(self) -> int:
        return len(os.listdir(self._folder))

    def names(self) -> set[str]:
        return {name for name in os.listdir(self._folder) if not name.startswith(".")}

    def path_of(self, name: str) -> Path:
        return self._folder / name

    def read(self, name: str) -> bytes | None:
        """None if the entry is gone, or not whole."""
        try:
            program = (self._folder / name).read_bytes()
        except FileNotFoundError, IsADirectoryError:
            return None
        return program if digest(program) == name else None

    def programs(self) -> Iterator[bytes]:
        """The whole entries, and users' own files."""
        for folder, _, names in self._folder.walk():
            for name in (name for name in names if not name.startswith(".")):
                with contextlib.suppress(FileNotFoundError):  # A running campaign has moved it.
                    program = (folder / name).read_bytes()
                    if digest(program) == name or not _NAME.fullmatch(name):
                        yield program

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

    def name_foreign_files(self) -> None:
        """Gives users' own files their proper names. Only between workers."""
        foreign = [self._folder / name for name in os.listdir(self._folder) if not _NAME.fullmatch(name)]
        for path in [file for top in foreign for file in (top, *top.rglob("*")) if file.is_file()]:
            path.replace(self._folder / digest(path.read_bytes()))

    def tidy(self) -> None:
        """Also drops what a dying worker left half written."""
        self.name_foreign_files()
        for name in self.names():
            if _NAME.fullmatch(name) and self.read(name) is None:
                (self._folder / name).unlink()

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
