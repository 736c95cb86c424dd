"""The build backend for pip (PEP 517 and 660). It needs no library, so objfuzz installs with no index.

A wheel holds the tree as data and one shell command. The installing Python runs only this file, and
nothing is compiled until the command first runs.
"""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import runpy
import shlex
import stat
import subprocess
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).resolve().parent.parent
_VERSION = runpy.run_path(str(_ROOT / "harness/__init__.py"))["VERSION"]
_NAME = f"objfuzz-{_VERSION}"
_TAG = "py3-none-any"
_WHEEL = f"Wheel-Version: 1.0\nGenerator: objfuzz\nRoot-Is-Purelib: true\nTag: {_TAG}\n"
_METADATA = f"""\
Metadata-Version: 2.2
Name: objfuzz
Version: {_VERSION}
Summary: Fuzzes Python's object protocol in CPython, C extensions and other implementations
Classifier: Operating System :: POSIX :: Linux
Requires-Python: >=3.8
Description-Content-Type: text/markdown

"""
_GENERATED = {"build", "campaign", "dist", "PKG-INFO"}


class File(NamedTuple):
    contents: bytes
    mode: int = 0o644


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    tree = _read_tree()
    # The launcher names the tree's copy in the cache after this, so no other tree's build is ever used.
    tree[".installed"] = File(f"{_VERSION}-{_digest(_listing(tree))[:12]}\n".encode())
    files = {f"{_NAME}.data/data/share/objfuzz/{name}": file for name, file in tree.items()}
    return _write_wheel(wheel_directory, tree["distribution/command.sh"], files)


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """Its command runs the checkout itself."""
    command = f'#!/bin/sh\nexec {shlex.quote(str(_ROOT / "objfuzz"))} "$@"\n'
    return _write_wheel(wheel_directory, File(os.fsencode(command), 0o755), {})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    tree = _read_tree()
    path = Path(sdist_directory, f"{_NAME}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        for name, file in {**tree, "PKG-INFO": _metadata()}.items():
            entry = tarfile.TarInfo(f"{_NAME}/{name}")
            entry.size, entry.mode = len(file.contents), file.mode
            archive.addfile(entry, io.BytesIO(file.contents))
    return path.name


def _write_wheel(folder: str, command: File, files: dict[str, File]) -> str:
    files[f"{_NAME}.data/scripts/objfuzz"] = command
    files[f"{_NAME}.dist-info/METADATA"] = _metadata()
    files[f"{_NAME}.dist-info/WHEEL"] = File(_WHEEL.encode())
    record = f"{_NAME}.dist-info/RECORD"
    files[record] = File(_listing(files) + f"{record},,\r\n".encode())

    path = Path(folder, f"{_NAME}-{_TAG}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, file in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | file.mode) << 16
            wheel.writestr(entry, file.contents, zipfile.ZIP_DEFLATED)
    return path.name


def _read_tree() -> dict[str, File]:
    paths = {name: _ROOT / name for name in sorted(_source_names())}
    return {
        name: File(path.read_bytes(), 0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)
        for name, path in paths.items()
        if path.is_file()
    }


def _source_names() -> list[str]:
    """What git tracks, which leaves out a user's campaigns; or all of an unpacked archive."""
    if (_ROOT / ".git").exists():
        return os.fsdecode(subprocess.check_output(["git", "ls-files", "-z"], cwd=_ROOT)).split("\0")
    paths = [path.relative_to(_ROOT) for path in _ROOT.rglob("*")]
    return [str(path) for path in paths if path.parts[0] not in _GENERATED and path.suffix != ".pyc"]


def _metadata() -> File:
    return File(_METADATA.encode() + (_ROOT / "README.md").read_bytes())


def _listing(files: dict[str, File]) -> bytes:
    """The rows of a wheel's RECORD."""
    text = io.StringIO()
    csv.writer(text).writerows(
        (name, f"sha256={_digest(file.contents)}", len(file.contents)) for name, file in files.items()
    )
    return text.getvalue().encode()


def _digest(contents: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")
