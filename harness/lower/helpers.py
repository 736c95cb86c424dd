"""Recognises the helpers of oracle/prelude/, which spell the ops that plain Python cannot."""

import ast
from functools import cache

from harness.lower.subset import ROOT

_FILES = {path.stem: path for path in (ROOT / "oracle/prelude/helpers").glob("*.py")}


def helper_defined_by(statement: ast.stmt) -> str | None:
    """The helper whose definition this is. Underscores may follow its name, to keep it from a variable's."""
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return None
    name = statement.name.rstrip("_")
    return name if name in _FILES and _shape(statement) == _shape_of_helper(name) else None


@cache
def _shape_of_helper(name: str) -> list[str]:
    return _shape(ast.parse(_FILES[name].read_bytes()).body[0])


def _shape(definition: ast.stmt) -> list[str]:
    return [ast.dump(part) for part in ast.iter_child_nodes(definition)]
