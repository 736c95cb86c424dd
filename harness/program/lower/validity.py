"""Finds the syntax errors that the parser lets through.

CPython's compiler is the judge. But it is slow, and quadratic in closures and `global` statements, so it is
asked only about a script that has something unusual where those errors lie.
"""

import _ast as ast

from harness.program.lower.scopes import Scope, docstring

# The compiler allows about 20 open blocks. A loop is one, and a `try` up to three.
_SAFE_BLOCKS, _BLOCKS_OF_TRY = 18, 3


def check_validity(module: ast.Module, top: Scope, source: bytes) -> None:
    if (
        b"__debug__" in source
        or b"__future__" in source
        or not _is_plain(module.body, top, blocks=0, in_loop=False)
    ):
        ask_compiler(module)


def ask_compiler(module: ast.Module) -> None:
    compile(module, "<script>", "exec", dont_inherit=True, optimize=0)


def _is_plain(statements: list[ast.stmt], scope: Scope, blocks: int, in_loop: bool) -> bool:
    for node in statements:
        match node:
            case ast.Expr() | ast.Assign():
                continue
            case ast.Return():
                plain = scope.is_function
            case ast.FunctionDef() | ast.ClassDef():
                plain = node not in scope.inner or _is_plain_definition(node, scope.inner[node])
            case ast.If():
                plain = _is_plain(node.body + node.orelse, scope, blocks, in_loop)
            case ast.For() | ast.While():
                plain = _is_plain(node.body, scope, blocks + 1, in_loop=True)
                plain = plain and _is_plain(node.orelse, scope, blocks, in_loop)
            case ast.With():
                plain = _is_plain(node.body, scope, blocks + len(node.items), in_loop)
            case ast.Try():
                handling = [each for handler in node.handlers for each in handler.body]
                parts = node.body + handling + node.orelse + node.finalbody
                plain = all(handler.type for handler in node.handlers[:-1])
                plain = plain and _is_plain(parts, scope, blocks + _BLOCKS_OF_TRY, in_loop)
            case ast.Break() | ast.Continue():
                plain = in_loop
            case _:
                plain = not isinstance(node, ast.Global | ast.Nonlocal | ast.AnnAssign)
        if not plain:
            return False
    return blocks <= _SAFE_BLOCKS


def _is_plain_definition(node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> bool:
    """Declarations are plain at the start of a body, where no use can have come before them."""
    start, taken = int(docstring(node) is not None), set(scope.parameters)
    for statement in node.body[start:]:
        if not isinstance(statement, ast.Global | ast.Nonlocal):
            break
        for name in map(scope.mangle, statement.names):
            owner = scope.owner(name)
            if name in taken or (isinstance(statement, ast.Nonlocal) and owner in (scope, scope.top)):
                return False
            taken.add(name)
        start += 1
    return _is_plain(node.body[start:], scope, blocks=0, in_loop=False)
