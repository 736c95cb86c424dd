"""Stored files. Each is written under a hidden name and then renamed, and checked when it is read back."""

import contextlib
import dataclasses
import fcntl
import functools
import json
import math
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.system.errors import UserError

if TYPE_CHECKING:
    import cattrs

_LOCK = ".objfuzz-lock"
_DRAFT = re.compile(r"\.[0-9a-f]{16}\.partial")


def draft_beside(path: Path) -> Path:
    return path.with_name(f".{os.urandom(8).hex()}.partial")


def is_draft(path: Path) -> bool:
    return _DRAFT.fullmatch(path.name) is not None


def write_whole(path: Path, contents: bytes) -> None:
    """What was there stays, unless the new file reads back whole."""
    draft = draft_beside(path)
    try:
        draft.write_bytes(contents)
        if draft.read_bytes() != contents:
            raise UserError(f"cannot write {path}: it does not read back as it was written")
        draft.replace(path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise UserError(f"cannot write {path}: {error.strerror}") from error
        raise


def copy_if_new(source: Path, folder: Path) -> None:
    """For a file that is named by its contents. A running campaign may have removed it."""
    with contextlib.suppress(FileNotFoundError):
        if not (folder / source.name).exists():
            write_whole(folder / source.name, source.read_bytes())


def make_writable_folder(path: Path) -> None:
    if path.exists(follow_symlinks=False) and not path.is_dir():
        raise UserError(f"{path}: {'not a folder' if path.exists() else 'a link to nothing'}")
    path.mkdir(parents=True, exist_ok=True)
    if not os.access(path, os.W_OK):
        raise UserError(f"{path}: the folder is read-only")


def is_empty(folder: Path) -> bool:
    """But for what a killed objfuzz, or a new file system, leaves there."""
    return all(one.name in (_LOCK, "lost+found") or is_draft(one) for one in folder.iterdir())


@contextlib.contextmanager
def locked_folder(path: Path) -> Iterator[None]:
    """Makes the folder, and refuses it if another objfuzz has it. The lock dies with this process."""
    make_writable_folder(path)
    # NFS shares a lock between its clients only if it is on a file that is open for writing.
    with (path / _LOCK).open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"{path}: another objfuzz is using this folder; choose another --out") from None
        yield


def require_new(path: Path) -> None:
    """For a command's output, which must never replace a person's file."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"cannot write {path}: {'it is a folder' if path.is_dir() else 'no such folder'}")
    if path.exists(follow_symlinks=False):
        raise UserError(f"{path} exists already; choose another name")
    if not os.access(path.parent, os.W_OK):
        raise UserError(f"cannot write {path}: the folder is read-only")


@contextlib.contextmanager
def exclusive_access(folder: Path) -> Iterator[None]:
    """Waits until no other objfuzz changes a shared file in the folder. It leaves no file behind."""
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


def write_record(path: Path, record: Any) -> None:
    """Stores a dataclass as JSON."""
    write_whole(path, json.dumps(dataclasses.asdict(record), indent=2).encode() + b"\n")


def read_record[T](path: Path, kind: type[T], upgrade: Callable[[Any], object] = lambda parsed: parsed) -> T:
    """`upgrade` turns the JSON of an earlier format into today's."""
    try:
        return from_json(kind, upgrade(json.loads(path.read_bytes())))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is corrupt: {error}") from error


def from_json[T](kind: type[T], value: object) -> T:
    """Builds a dataclass from parsed JSON or TOML, or raises ValueError. Unknown keys are ignored."""
    import cattrs

    try:
        return _converter().structure(value, kind)
    except (cattrs.BaseValidationError, TypeError, AttributeError) as error:
        raise ValueError(cattrs.transform_error(error)[0]) from error


@functools.cache
def _converter() -> cattrs.Converter:
    import cattrs

    converter = cattrs.Converter()
    for kind in (bool, int, float, str):
        converter.register_structure_hook(kind, _without_coercion)
    return converter


def _without_coercion(value: Any, kind: type) -> Any:
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise TypeError
    if kind is float and not math.isfinite(value):
        raise ValueError
    if kind is str:
        os.fsencode(value)  # Refuses a surrogate that neither a path nor a command could hold.
    return value
