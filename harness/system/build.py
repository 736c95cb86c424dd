"""Brings the C programs up to date.

`python -m harness.system.build TARGET...` builds ninja targets. With none, it tells ninja of this Python.
"""

import contextlib
import fcntl
import functools
import glob
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from harness import ROOT
from harness.system import freshness
from harness.system.console import say
from harness.system.errors import UserError
from harness.system.files import write_whole
from harness.system.installation import build_variables

BUILD = ROOT / "build"
CHECKER = BUILD / "asan/objfuzz-check"
LIFTER = BUILD / "asan/objfuzz-lift"
SANITIZED_RUNNER = BUILD / "asan/objfuzz-run"
CONFINER = BUILD / "module/objfuzz-confine"
RELEASE_RUNNER = BUILD / "release/objfuzz-run"


def fuzz_target(name: str, *, sanitized: bool = True) -> Path:
    return BUILD / f"{'asan' if sanitized else 'plain'}/fuzz-{name}"


def ensure(*programs: Path) -> None:
    ensure_targets([str(program.relative_to(ROOT)) for program in programs])


def ensure_targets(targets: list[str]) -> None:
    if freshness.is_fresh(targets):
        return
    with _locked():
        _configure_pinned()
        _forget_other_toolchain(BUILD)
        _bring_up_to_date([], targets)
        _remember(targets)


def ensure_modules(
    folder: Path, variables: Mapping[str, str], names: Iterable[str], rules: str = "ninja/extension.ninja"
) -> None:
    """Builds programs as extension modules of another CPython, from the objects of one variant."""
    relative = folder.relative_to(ROOT)
    ensure_targets([f"{variables['objects']}/objects"])
    with _locked():
        folder.mkdir(parents=True, exist_ok=True)
        places = {"dir": str(relative), "builddir": str(relative)}
        _write_ninja(folder / "build.ninja", {**places, **variables}, f"include {rules}\n")
        _write_compile_flags(folder, variables)
        _forget_other_toolchain(folder)
        _bring_up_to_date(["-f", f"{relative}/build.ninja"], [f"{relative}/{name}" for name in names])


@functools.cache
def sanitizer_library(name: str) -> str:
    """The path of the compiler's shared runtime, such as `asan`."""
    from harness.system import processes

    ended = processes.run([ROOT / "ninja/runtime_library.sh", f"{name}.so"])
    if ended.status != 0:
        raise UserError(ended.complaint)
    return os.fsdecode(ended.stdout).removesuffix("\n")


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


def _configure_pinned() -> None:
    variables = build_variables()
    _write_compile_flags(BUILD, variables)
    folder = variables["python_libdir"]
    library = f"{folder}/lib{variables['python_library']}.so"
    _write_flags(BUILD / "python.libs", library, "-Xlinker", f"-rpath={folder}")


def _forget_other_toolchain(folder: Path) -> None:
    """PATH chooses clang, which ninja cannot see. Without its log, ninja builds everything again."""
    record, compiler = folder / "toolchain", freshness.compiler()
    if record.exists() and record.read_bytes() != os.fsencode(compiler):
        (folder / ".ninja_log").unlink(missing_ok=True)
    _write_if_changed(record, compiler)


def _write_compile_flags(folder: Path, variables: Mapping[str, str]) -> None:
    headers = [f"-isystem{variables[name]}" for name in ("python_include", "python_platinclude")]
    home = re.sub(r'["\\]', r"\\\g<0>", variables.get("python_home", ""))
    _write_flags(folder / "python.flags", *headers, f'-DORACLE_HOME="{home}"')


def _write_flags(path: Path, *flags: str) -> None:
    """A response file, which the compiler reads as `@path`."""
    _write_if_changed(path, "".join(re.sub(r"""[\s'"\\]""", r"\\\g<0>", flag) + "\n" for flag in flags))


def _write_ninja(path: Path, variables: Mapping[str, str], rest: str) -> None:
    lines = [f"{name} = {_for_a_rule(value)}\n" for name, value in variables.items()]
    _write_if_changed(path, "".join(lines) + rest)


def _for_a_rule(value: str) -> str:
    """A rule gives a user's path to the shell between single quotes. ninja cannot escape a line break."""
    if re.search("[\r\n]", value):
        raise UserError(f"cannot build for {value}: its path holds a line break; move or rename it")
    return re.sub("[$ :]", r"$\g<0>", value.replace("'", r"'\''"))


def _write_if_changed(path: Path, text: str) -> None:
    contents = os.fsencode(text)
    if not path.exists() or path.read_bytes() != contents:
        write_whole(path, contents)


def _ask_ninja(*arguments: str) -> str:
    return os.fsdecode(subprocess.check_output(["ninja", *arguments], cwd=ROOT, stderr=subprocess.DEVNULL))


def _up_to_date(arguments: list[str]) -> bool:
    try:
        return _ask_ninja("-n", *arguments).endswith("no work to do.\n")
    except FileNotFoundError, subprocess.CalledProcessError:
        return False


def _remember(targets: list[str]) -> None:
    # With a ninja that cannot list inputs, or a tree that is read-only, each start asks ninja again.
    with contextlib.suppress(subprocess.CalledProcessError, OSError):
        inputs = shlex.split(_ask_ninja("-t", "inputs", *targets))
        headers = re.findall(r"^ {4}(.+)", _ask_ninja("-t", "deps", *inputs, *targets), re.MULTILINE)
        rules = [
            "build.ninja",
            "harness/system/build.py",
            *glob.glob("ninja/**", root_dir=ROOT, recursive=True),
        ]
        times = freshness.times_of(sorted({*targets, *inputs, *headers, *rules}))
        if _up_to_date(targets):
            freshness.record(targets, times)


def _bring_up_to_date(flags: list[str], targets: list[str]) -> None:
    if _up_to_date([*flags, *targets]):
        return
    if subprocess.run([ROOT / "harness/setup.sh", "packages"]).returncode != 0:
        raise UserError
    say(f"building {' '.join(targets)}")
    # Each compiler has a group of its own, and is ended by ninja when that is told to stop.
    command = ["setpriv", "--pdeathsig=TERM", "ninja", *flags, *targets]
    # A terminal shows progress. Elsewhere only a failure is shown, and ninja 1.10 has no --quiet.
    output = sys.stderr if sys.stderr.isatty() else subprocess.PIPE
    ended = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output)
    if ended.returncode != 0:
        sys.stderr.buffer.write(re.sub(rb"(?m)^\[\d+/\d+\] .*\n", b"", ended.stdout or b""))
        sys.stderr.flush()
        raise UserError("the build failed; its output is above")


if __name__ == "__main__":
    try:
        if sys.argv[1:]:
            ensure_targets(sys.argv[1:])
        else:
            _configure_pinned()
    except UserError as error:
        if error.args:
            say(str(error))
        sys.exit(2)
