"""Which strings CPython has interned before it compiles a script's constants.

The compiler rebuilds a frozenset constant that holds such a string, and that changes its order.
"""

import _ast as ast
import sys

_PROBE = "import sys; print(*[x for x in sys.stdin.read().split() if sys.intern(x) is not x])"


def is_internable(value: object) -> bool:
    """A single character is not: it has only the one object anyway."""
    return isinstance(value, str) and len(value) > 1 and value.isascii() and f"_{value}".isidentifier()


def already_interned(words: set[str], module: ast.Module) -> set[str]:
    """Those that are the script's identifiers or the interpreter's own, which only a fresh one can tell."""
    if not words:
        return set()
    identifiers = identifiers_in(module)
    return words & identifiers | _interned_at_start(words - identifiers)


def identifiers_in(node: ast.AST) -> set[str]:
    identifiers = set()
    parts: list[object] = [node]
    for part in parts:
        if isinstance(part, str):
            identifiers.add(part)
        elif isinstance(part, list):
            parts += part
        elif isinstance(part, ast.AST) and not isinstance(part, ast.Constant):
            parts += [getattr(part, field) for field in part._fields]
    return identifiers


def _interned_at_start(words: set[str]) -> set[str]:
    if not words:
        return set()
    import subprocess  # slow to import, and seldom needed

    command = [sys.executable, "-I", "-c", _PROBE]
    return set(subprocess.check_output(command, input=" ".join(words), text=True).split())
