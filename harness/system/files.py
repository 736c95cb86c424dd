"""Stored files. Each is written whole and then renamed, and checked when it is read back."""

import dataclasses
import json
import os
import sys
import typing
from pathlib import Path
from typing import Any

from harness.system.errors import UserError

PARTIAL_SUFFIX = ".partial"


def write_whole(path: Path, contents: bytes) -> None:
    partial = path.with_name(f".{os.urandom(8).hex()}{PARTIAL_SUFFIX}")
    try:
        partial.write_bytes(contents)
        partial.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if partial.exists():
            partial.unlink()


def write_record(path: Path, record: Any) -> None:
    """Stores a dataclass as JSON."""
    write_whole(path, json.dumps(dataclasses.asdict(record), indent=2).encode() + b"\n")


def read_record[T](path: Path, kind: type[T]) -> T:
    try:
        return from_json(kind, json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is corrupt: {error}") from error


def from_json[T](kind: type[T], value: object) -> T:
    """Builds a dataclass from parsed JSON or TOML, or raises ValueError. Unknown keys are ignored."""
    return typing.cast(T, _convert(kind, value, "its contents"))


def _convert(kind: Any, value: Any, name: str) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if type(None) in arguments:
        return None if value is None else _convert(arguments[0], value, name)
    if origin is list and isinstance(value, list):
        return [_convert(arguments[0], item, name) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _convert(arguments[1], item, repr(key)) for key, item in value.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return kind(**_convert_fields(kind, value))
    if kind is float and type(value) in (int, float) and abs(value) <= sys.float_info.max:  # so no NaN
        return value
    if kind is str and isinstance(value, str):
        os.fsencode(value)  # Refuses a surrogate that neither a path nor a command could hold.
    if kind is not float and type(value) is kind:
        return value
    raise ValueError(f"wrong type for {name}")


def _convert_fields(kind: Any, values: dict[str, Any]) -> dict[str, Any]:
    converted = {}
    for field in dataclasses.fields(kind):
        has_default = field.default is not dataclasses.MISSING or callable(field.default_factory)
        if values.get(field.name) is not None:
            converted[field.name] = _convert(field.type, values[field.name], repr(field.name))
        elif not has_default:
            raise ValueError(f"{field.name!r} is missing")
    return converted
