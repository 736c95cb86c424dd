"""A campaign's corpus: programs named by their SHA-1, as libFuzzer names them.

Only such a file is an entry. Any other is a person's, and is never changed, moved or given to a worker.
An entry that ends a worker is held aside, or every restart would die on it again.
"""

import contextlib
import hashlib
import os
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

from harness.campaign.folder import Campaign
from harness.program import programs
from harness.system.console import say
from harness.system.errors import UserError, describe
from harness.system.files import write_whole

LONGEST_PROGRAM = 4096
_NAME = re.compile("[0-9a-f]{40}")
_MANY_ENTRIES, _SECONDS_OF_A_LISTING = 10_000, 30


def digest(program: bytes) -> str:
    return hashlib.sha1(program, usedforsecurity=False).hexdigest()


def read_entry(path: Path) -> bytes | None:
    """None if it is gone, not whole, or no entry."""
    try:
        program = path.read_bytes() if _NAME.fullmatch(path.name) and path.is_file() else b""
    except FileNotFoundError:
        return None
    return program if program.startswith(programs.MAGIC) and digest(program) == path.name else None


class Corpus:
    def __init__(self, campaign: Campaign, *, may_lag: bool = False) -> None:
        """If it may lag, a large one is listed seldom. What others change in it then shows late."""
        self.folder = campaign.corpus
        self._may_lag, self._listed_until = may_lag, 0.0
        self._listed: set[str] = set()
        self._held = campaign.held
        self._verified: set[str] = set()

    def size(self) -> int:
        return len(self.names())

    def names(self) -> set[str]:
        """Without reading them, so one may turn out to be no entry."""
        if time.monotonic() < self._listed_until:
            return set(self._listed)
        names = set(filter(_NAME.fullmatch, os.listdir(self.folder)))
        if self._may_lag and len(names) > _MANY_ENTRIES:
            self._listed, self._listed_until = set(names), time.monotonic() + _SECONDS_OF_A_LISTING
        return names

    def path_of(self, name: str) -> Path:
        return self.folder / name

    def read(self, name: str) -> bytes | None:
        return read_entry(self.folder / name)

    def sample(self, size: int, chance: random.Random) -> list[str]:
        """The names of at most so many whole entries."""
        names = sorted(self.names())
        chosen = chance.sample(names, size) if len(names) > size else names
        self._verified.update([name for name in chosen if name not in self._verified and self.read(name)])
        return [name for name in chosen if name in self._verified]

    def programs(self) -> Iterator[bytes]:
        """The entries, and what people's own programs and scripts stand for."""
        yield from filter(None, map(self.read, sorted(self.names())))
        yield from self.foreign_programs()

    def foreign_programs(self) -> Iterator[bytes]:
        for parent, folders, names in self.folder.walk():
            folders[:] = [name for name in folders if not name.startswith(".")]
            is_top = parent == self.folder
            for name in names:
                if not name.startswith(".") and not (is_top and _NAME.fullmatch(name)):
                    yield from _program_in(parent / name)

    def add(self, program: bytes) -> str:
        """It replaces only the start of the same program, which a worker of format 1 could leave."""
        path = self.folder / (name := digest(program))
        if name not in self._verified and not (self._held / name).exists():
            present = path.read_bytes() if path.is_file() else None
            if present is None or (present != program and program.startswith(present)):
                write_whole(path, program)
                self._listed.add(name)
        return name

    def hold(self, program: bytes) -> None:
        """Takes out the entry that a worker read as this program, if there is one."""
        names = [digest(program)]
        if len(program) == LONGEST_PROGRAM:
            names += [name for name in self.names() if (self.read(name) or b"").startswith(program)]
        for name in filter(self.read, dict.fromkeys(names)):
            self.path_of(name).replace(self._held / name)
            self._verified.discard(name)
            self._listed.discard(name)

    def release_held(self) -> None:
        for path in filter(read_entry, list(self._held.iterdir())):
            if not self.path_of(path.name).exists() or self.read(path.name):
                path.replace(self.path_of(path.name))
                self._listed.add(path.name)

    def remove(self, name: str) -> None:
        if self.read(name):
            self.path_of(name).unlink()
            self._verified.discard(name)
            self._listed.discard(name)


def _program_in(path: Path) -> Iterator[bytes]:
    try:
        if path.is_file() and (programs.is_script(path) or _starts_as_a_program(path)):
            yield programs.load(path)
    except (UserError, OSError) as error:
        say(f"not taken into the corpus: {describe(error)}")


def _starts_as_a_program(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(len(programs.MAGIC)) == programs.MAGIC
    return False
