"""Brings the C programs up to date. `python -m harness.build TARGET...` does so for any ninja target."""

import contextlib
import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from harness import ROOT
from harness.console import say
from harness.errors import UserError
from harness.files import write_whole
from harness.installation import build_variables

BUILD = ROOT / "build"
CHECKER = BUILD / "asan/objfuzz-check"
LIFTER = BUILD / "asan/objfuzz-lift"
SANITIZED_RUNNER = BUILD / "asan/objfuzz-run"
RELEASE_RUNNER = BUILD / "release/objfuzz-run"


def fuzz_target(name: str) -> Path:
    return BUILD / f"asan/fuzz-{name}"


def ensure(*programs: Path) -> None:
    ensure_targets([str(program.relative_to(ROOT)) for program in programs])


def ensure_targets(targets: list[str]) -> None:
    with _locked():
        _run_ninja([], targets)


def ensure_modules(folder: Path, variables: Mapping[str, str], names: Iterable[str]) -> None:
    """Builds programs as extension modules of another CPython, from the objects of the sanitized variant."""
    relative = folder.relative_to(ROOT)
    with _locked():
        _run_ninja([], ["build/asan/objects"])
        folder.mkdir(parents=True, exist_ok=True)
        places = {"dir": str(relative), "builddir": str(relative)}
        _write_ninja(folder / "build.ninja", {**places, **variables}, "include ninja/extension.ninja\n")
        _run_ninja(["-f", f"{relative}/build.ninja"], [f"{relative}/{name}" for name in names])


def fingerprint(program: Path) -> str:
    """Changes whenever the program is built again."""
    status = program.stat()
    return f"{status.st_size:x}-{status.st_mtime_ns:x}"


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    BUILD.mkdir(exist_ok=True)
    lock = os.open(BUILD, os.O_RDONLY)
    try:
        _wait_for(lock)
        _write_ninja(BUILD / "config.ninja", build_variables())
        yield
    finally:
        os.close(lock)


def _wait_for(lock: int) -> None:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        if sys.stderr.isatty():
            say("waiting for another objfuzz to finish building")
        fcntl.flock(lock, fcntl.LOCK_EX)


def _write_ninja(path: Path, variables: Mapping[str, str], rest: str = "") -> None:
    lines = [f"{name} = {re.sub(r'[$ :]', r'$\g<0>', value)}\n" for name, value in variables.items()]
    contents = os.fsencode("".join(lines) + rest)
    if not path.exists() or path.read_bytes() != contents:
        write_whole(path, contents)


def _up_to_date(arguments: list[str]) -> bool:
    if shutil.which("ninja") is None:
        return False
    dry_run = subprocess.run(["ninja", "-n", *arguments], cwd=ROOT, capture_output=True)
    return dry_run.returncode == 0 and dry_run.stdout.endswith(b"no work to do.\n")


def _run_ninja(flags: list[str], targets: list[str]) -> None:
    if _up_to_date([*flags, *targets]):
        return
    if subprocess.run([ROOT / "harness/setup.sh", "packages"]).returncode != 0:
        raise UserError
    say(f"building {' '.join(targets)}")
    command = ["ninja", *([] if sys.stderr.isatty() else ["--quiet"]), *flags, *targets]
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode != 0:
        raise UserError("the build failed; its output is above")


if __name__ == "__main__":
    try:
        ensure_targets(sys.argv[1:])
    except UserError as error:
        if error.args:
            say(str(error))
        sys.exit(2)
