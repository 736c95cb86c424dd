"""Lowers a Python script to an encoded program, or refuses it. docs/scripts.md gives the subset.

Every `run` loads this package, so it keeps to modules that cost next to nothing to import: `_ast` has the
node classes of `ast` without its tools.
"""

import _thread
import gc
import sys
import warnings

from harness.program.lower.statements import lower_module
from harness.program.lower.subset import Refusal, parse
from harness.program.lower.tree import MAX_DEPTH, encode
from harness.system.errors import UserError

_FRAMES_PER_LEVEL = 8
_lock = _thread.allocate_lock()  # Lowering changes the recursion limit, the collector and warnings.


def lower_source(source: bytes, name: str) -> bytes:
    with _lock:
        return _lower(source, name)


def _lower(source: bytes, name: str) -> bytes:
    recursion_limit, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(recursion_limit + MAX_DEPTH * _FRAMES_PER_LEVEL)
    gc.disable()  # It would walk the growing trees again and again.
    try:
        with warnings.catch_warnings(action="ignore"):
            return encode(lower_module(parse(source), source))
    except Refusal as refusal:
        raise UserError(f"{name}:{refusal.line}: {refusal.reason}") from None
    except SyntaxError as error:
        raise UserError(f"{name}:{max(error.lineno or 1, 1)}: {type(error).__name__}: {error.msg}") from None
    except RecursionError, MemoryError:
        raise UserError(f"{name}:1: the script is nested too deeply") from None
    finally:
        sys.setrecursionlimit(recursion_limit)
        if collecting:
            gc.enable()
