"""A throwaway copy of the tree, in which a benchmark changes the runtime and rebuilds it.

File times are kept, so ninja compiles only what a change touches. The user's sources are never written.
"""

import contextlib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.system import build
from harness.system.errors import UserError

_SOURCES = [
    "build.ninja",
    "corpus",
    "examples",
    "fuzzers",
    "harness",
    "ninja",
    "objfuzz",
    "oracle",
    "runtime",
]
_FILE_HEADER = re.compile(r"^(--- a/|\+\+\+ b/)(.+)$", re.MULTILINE)
_BUILD_STATE = ["build/.ninja_deps", "build/.ninja_log", "build/python.flags", "build/python.libs"]


class ChangeError(UserError):
    """A change does not apply, or the changed tree does not build."""


@dataclass(frozen=True)
class Scratch:
    root: Path  # the tree that is changed
    pristine: Path  # the same tree and programs, never changed

    @contextlib.contextmanager
    def patched(self, *patches: Path) -> Iterator[None]:
        try:
            for patch in patches:
                apply_patch(patch, self.root)
            yield
        finally:
            self._restore()

    @contextlib.contextmanager
    def edited(self, source: Path | str, text: str) -> Iterator[None]:
        """Gives a file, named from the root, new contents."""
        try:
            (self.root / source).write_text(text)
            yield
        finally:
            self._restore()

    def build(self, *targets: str) -> None:
        _run(["ninja", "-j1", "--quiet", *targets], self.root, "the changed tree does not build")

    def _restore(self) -> None:
        """Puts objects back with their sources, which is cheaper than compiling them again."""
        for original in self.pristine.rglob("*"):
            copy = self.root / original.relative_to(self.pristine)
            if original.is_file() and _stamp(copy) != _stamp(original):
                copy.unlink(missing_ok=True)
                shutil.copy2(original, copy)


@contextlib.contextmanager
def scratch_tree(targets: Sequence[str], checkout: Path = ROOT) -> Iterator[Scratch]:
    """A copy in which these targets are up to date."""
    if checkout == ROOT:
        build.ensure_targets(list(targets))
    else:
        _run(["ninja", "--quiet", *targets], checkout, f"{checkout} does not build")
    with tempfile.TemporaryDirectory(prefix="objfuzz-scratch-") as folder:
        scratch = Scratch(Path(folder, "changed"), Path(folder, "pristine"))
        for name in [*_SOURCES, *_BUILD_STATE, *{str(Path(target).parent) for target in targets}]:
            _copy(checkout / name, scratch.pristine / name)
        # A source may have been saved since the build.
        _run(["ninja", "--quiet", *targets], scratch.pristine, "the copy does not build")
        _copy(scratch.pristine, scratch.root)
        yield scratch


def apply_patch(patch: Path, root: Path, *, dry_run: bool = False, reverse: bool = False) -> None:
    command = [
        "patch",
        "-p1",
        "--fuzz=0",
        "--force",
        "--silent",
        "--no-backup-if-mismatch",
        "--reject-file=-",
    ]
    command += ["--dry-run"] if dry_run else []
    command += ["--reverse"] if reverse else []
    text = _FILE_HEADER.sub(lambda header: header[1] + _place_in(root, header[2]), patch.read_text())
    _run(command, root, f"{patch.name} does not apply", text)


def _place_in(root: Path, file: str) -> str:
    """In another commit, a file that has moved is the one of its name in a place where this tree has none."""
    if (root / file).exists():
        return file
    namesakes = [path.relative_to(root) for path in (root / "runtime").rglob(Path(file).name)]
    moved = [path for path in namesakes if not (ROOT / path).exists()]
    return str(moved[0]) if len(moved) == 1 else file


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, destination, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy2(source, destination)


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _run(command: list[str], folder: Path, failure: str, given: str = "") -> None:
    ended = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True)
    if ended.returncode != 0:
        lines = (ended.stdout + ended.stderr).splitlines()
        errors = [line for line in lines if "error: " in line]
        raise ChangeError(": ".join([failure, *(errors or lines)[:1]]))
