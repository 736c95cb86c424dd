"""A throwaway copy of the tree, in which a benchmark changes the runtime and rebuilds it.

File times are kept, so ninja compiles only what a change touches. The user's sources are never written.
"""

import contextlib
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
_BUILD_STATE = ["build/.ninja_deps", "build/.ninja_log", "build/python.flags", "build/python.libs"]


class ChangeError(UserError):
    """A change does not apply, or the changed tree does not build."""


@dataclass(frozen=True)
class Scratch:
    root: Path  # the tree that is changed
    pristine: Path  # the same tree and programs, never changed

    @contextlib.contextmanager
    def patched(self, patch: Path) -> Iterator[None]:
        try:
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
def scratch_tree(targets: Sequence[str]) -> Iterator[Scratch]:
    """A copy in which these targets are up to date."""
    build.ensure_targets(list(targets))
    with tempfile.TemporaryDirectory(prefix="objfuzz-scratch-") as folder:
        scratch = Scratch(Path(folder, "changed"), Path(folder, "pristine"))
        for name in [*_SOURCES, *_BUILD_STATE, *{str(Path(target).parent) for target in targets}]:
            _copy(ROOT / name, scratch.pristine / name)
        # A source may have been saved since the build.
        _run(["ninja", "--quiet", *targets], scratch.pristine, "the copy does not build")
        _copy(scratch.pristine, scratch.root)
        yield scratch


def apply_patch(patch: Path, root: Path, *, dry_run: bool = False) -> None:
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
    _run([*command, f"--input={patch.absolute()}"], root, f"{patch.name} does not apply")


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, destination, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy2(source, destination)


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _run(command: list[str], folder: Path, failure: str) -> None:
    ended = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if ended.returncode != 0:
        lines = (ended.stdout + ended.stderr).splitlines()
        errors = [line for line in lines if "error: " in line]
        raise ChangeError(": ".join([failure, *(errors or lines)[:1]]))
