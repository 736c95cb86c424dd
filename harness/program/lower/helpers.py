"""Recognises the helpers of oracle/prelude/, which spell the ops that plain Python cannot.

Stored scripts hold copies of them, so the syntax tree of a released helper never changes.
"""

import _ast as ast
import os

from harness import TREE
from harness.program.lower.subset import parse, project_file

_FOLDER = "oracle/prelude/helpers"
_NAMES = {file.removesuffix(".py") for file in os.listdir(f"{TREE}/{_FOLDER}") if file.endswith(".py")}
_definitions: dict[str, ast.stmt] = {}


def helper_defined_by(statement: ast.stmt) -> str | None:
    """The helper whose definition this is. Underscores may follow its name, to keep it from a variable's."""
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return None
    name = statement.name.rstrip("_")
    return name if name in _NAMES and _same_fields(statement, _definition(name), but="name") else None


def _definition(name: str) -> ast.stmt:
    if name not in _definitions:
        _definitions[name] = parse(project_file(f"{_FOLDER}/{name}.py")).body[0]
    return _definitions[name]


def _same_fields(left: ast.AST, right: ast.AST, but: str = "") -> bool:
    return type(left) is type(right) and all(
        _same(getattr(left, field), getattr(right, field)) for field in left._fields if field != but
    )


def _same(left: object, right: object) -> bool:
    if isinstance(left, ast.AST) and isinstance(right, ast.AST):
        return _same_fields(left, right)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_same, left, right, strict=True))
    return type(left) is type(right) and left == right
