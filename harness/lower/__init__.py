"""Lowers a Python script to an encoded program, or refuses it. docs/scripts.md gives the subset."""

import ast
import sys
import warnings
from pathlib import Path

from harness.errors import UserError
from harness.lower.statements import lower_module
from harness.lower.subset import Refusal
from harness.lower.tree import MAX_DEPTH, encode

MAX_SOURCE_BYTES = 1 << 20
_FRAMES_PER_LEVEL = 8


def lower_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    return lower_source(source, str(path))


def lower_source(source: bytes, name: str) -> bytes:
    recursion_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(recursion_limit + MAX_DEPTH * _FRAMES_PER_LEVEL)
    try:
        return encode(lower_module(_parse(source)))
    except Refusal as refusal:
        raise UserError(f"{name}:{refusal.line}: {refusal.reason}") from None
    finally:
        sys.setrecursionlimit(recursion_limit)


def _parse(source: bytes) -> ast.Module:
    """Also compiles, since the parser alone lets some syntax errors through."""
    if len(source) > MAX_SOURCE_BYTES:
        raise Refusal(1, f"the script is larger than {MAX_SOURCE_BYTES:,} bytes")
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<script>", "exec", dont_inherit=True, optimize=0)
            return ast.parse(source)
    except SyntaxError as error:
        raise Refusal(max(error.lineno or 1, 1), f"{type(error).__name__}: {error.msg}") from None
    except RecursionError, MemoryError:
        raise Refusal(1, "the script is nested too deeply for CPython's compiler") from None
