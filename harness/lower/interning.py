"""Which strings CPython has interned before it compiles a script's constants.

The compiler rebuilds a frozenset constant that holds such a string, and that changes its order.
"""

import ast
import sys

_PROBE = "import sys; print(*[x for x in sys.stdin.read().split() if sys.intern(x) is not x])"


def is_internable(value: object) -> bool:
    """A single character is not: it has only the one object anyway."""
    return isinstance(value, str) and len(value) > 1 and value.isascii() and f"_{value}".isidentifier()


def already_interned(words: set[str], module: ast.Module) -> set[str]:
    """Those that are the script's identifiers or the interpreter's own, which only a fresh one can tell."""
    if not words:
        return set()
    import subprocess  # slow to import, and seldom needed

    own = subprocess.check_output([sys.executable, "-I", "-c", _PROBE], input=" ".join(words), text=True)
    identifiers = {
        field
        for node in ast.walk(module)
        if not isinstance(node, ast.Constant)
        for _, field in ast.iter_fields(node)
        if isinstance(field, str)
    }
    return set(own.split()) | words & identifiers
