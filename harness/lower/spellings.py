"""Which op a piece of Python stands for, derived from the spellings in ops.def."""

import ast
import re

from harness.lower.tree import OPS


def _ops_spelled(pattern: str) -> dict[str, str]:
    """From the pattern's group to the op's name."""
    return {found[1]: name for name, op in OPS.items() if (found := re.fullmatch(pattern, op.spelling))}


def _operator_class(source: str) -> type[ast.AST]:
    kinds = (ast.operator, ast.cmpop, ast.boolop)
    return next(type(node) for node in ast.walk(ast.parse(source)) if isinstance(node, kinds))


CALLS = _ops_spelled(r"([\w.]+)\(.*\)")
ATTRIBUTES = _ops_spelled(r"\{0\}\.(\w+)")
_INFIX = _ops_spelled(r"\{0\} ([^{]+) \{1\}")
OPERATORS = {_operator_class(f"a {sign} b"): op for sign, op in _INFIX.items() if OPS[op].role != "STATEMENT"}
AUGMENTED = {_operator_class(f"a {sign} b"): op for sign, op in _INFIX.items() if OPS[op].role == "STATEMENT"}
